//! The Gomocup protocol and Yixin-Board's dialect. docs/protocol.md and docs/yixin-board.md list
//! the commands.
//!
//! One thread reads and parses the input. Another carries the commands out in order, and searches.

mod blocks;
mod command;
mod display;
mod dump;
mod input;
mod lines;
mod openings;
mod parse;
mod session;
mod settings;
mod table;

use std::io::{self, BufRead, Write};

pub use lines::{LineError, read_line};

use crate::agent::Agent;

/// Answers the commands of `input` until `END` or the end of the input.
pub fn serve(
    input: impl BufRead + Send + 'static,
    output: impl Write,
    agent: Agent,
) -> io::Result<()> {
    session::Session::new(output, agent).run(input::spawn_reader(input)?)
}
