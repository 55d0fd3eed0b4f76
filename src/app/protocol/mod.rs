//! The Gomocup protocol and Yixin-Board's dialect. docs/protocol.md and docs/yixin-board.md list
//! the commands.
//!
//! One thread reads and parses the input. Another carries the commands out in order, and searches.

mod blocks;
mod command;
mod display;
mod dump;
mod host;
mod host_board;
mod input;
mod lines;
mod openings;
mod parse;
mod session;
mod settings;

use std::io::{self, BufRead, Write};
use std::time::Instant;

use command::HostCommand;
pub use lines::{LineTooLong, read_line};

use crate::study::player::Player;
use crate::support::stop::Stop;

/// Answers the commands of `input` until `END` or the end of the input.
pub fn serve(
    input: impl BufRead + Send + 'static,
    output: impl Write,
    player: Player,
) -> io::Result<()> {
    session::HostSession::new(output, player).run(input::spawn_reader(input)?)
}

/// As [`serve`], for fuzzing: every search is stopped at once, and no command may touch a file or
/// ask for memory.
pub fn rehearse(mut input: &[u8], output: impl Write, player: Player) {
    let is_harmless = |command: &Result<HostCommand, _>| match command {
        Ok(HostCommand::DumpHash(_) | HostCommand::LoadHash(_)) => false,
        Ok(HostCommand::Info(key, _)) => key != "hash_size",
        _ => true,
    };
    let stop = Stop::default();
    stop.raise();
    let commands = std::iter::once(Ok(HostCommand::Info("hash_size".to_owned(), 1)))
        .chain(std::iter::from_fn(|| parse::read_command(&mut input)).filter(is_harmless));
    let requests = commands.map(|command| input::Request {
        command,
        received: Instant::now(),
        stop: stop.clone(),
        superseded: stop.clone(),
    });
    session::HostSession::new(output, player).run(requests).ok();
}
