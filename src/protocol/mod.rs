//! The Gomocup protocol, and a part of Yixin-Board's dialect. docs/protocol.md lists the commands.
//!
//! One thread reads and parses the input. Another carries the commands out in order, and searches.

mod command;
mod input;
mod lines;
mod session;
mod settings;
mod table;

use std::io::{self, BufRead, Write};

pub use lines::{LineError, read_line};

use crate::engine::Options;

/// Answers the commands of `input` until `END` or the end of the input.
pub fn serve(
    input: impl BufRead + Send + 'static,
    output: impl Write,
    options: Options,
) -> io::Result<()> {
    session::Session::new(output, options).run(input::spawn_reader(input)?)
}
