//! The Gomocup protocol and Yixin-Board's dialect. docs/protocol.md and docs/yixin-board.md list
//! the commands.
//!
//! One thread reads and parses the input. Another carries the commands out in order, and searches.
//! During a search, a third answers the commands of the database.

mod blocks;
mod command;
mod database;
mod database_parse;
mod display;
mod dump;
mod fields;
mod host;
mod host_board;
mod inbox;
mod input;
mod lines;
mod openings;
mod output;
mod parse;
mod session;
mod settings;

use std::io::{self, BufRead, Write};
use std::path::PathBuf;
use std::time::Instant;

use command::{DatabaseCommand, HostCommand};
pub use database::names_yixin_database;
use inbox::{Inbox, Request};
pub use lines::{LineTooLong, read_line};
use output::HostOutput;
use session::HostSession;

use crate::book::Book;
use crate::study::player::Player;
use crate::support::stop::Stop;

/// Answers the commands of `input` until `END` or the end of the input. The player's book is the
/// one at `book_path`, open for reading, if that exists.
pub fn serve(
    input: impl BufRead + Send + 'static,
    output: impl Write + Send + 'static,
    player: Player,
    book_path: Option<PathBuf>,
) -> io::Result<()> {
    let inbox = input::spawn_reader(input)?;
    HostSession::new(HostOutput::new(output), player, book_path).run(&inbox)
}

/// As [`serve`], for fuzzing: every search is stopped at once, the database is in memory, and no
/// command may touch a file or ask for memory.
pub fn rehearse(mut input: &[u8], output: impl Write + Send + 'static, player: Player) {
    let is_harmless = |command: &Result<HostCommand, _>| match command {
        Ok(HostCommand::DumpHash(_) | HostCommand::LoadHash(_)) => false,
        Ok(HostCommand::Database(command)) => !matches!(
            command,
            DatabaseCommand::Use(_) | DatabaseCommand::Open(_) | DatabaseCommand::Transfer(..)
        ),
        Ok(HostCommand::Info(key, _)) => key != "hash_size",
        _ => true,
    };
    let stop = Stop::default();
    stop.raise();
    let commands = std::iter::once(Ok(HostCommand::Info("hash_size".to_owned(), 1)))
        .chain(std::iter::from_fn(|| parse::read_command(&mut input)).filter(is_harmless));
    let inbox = Inbox::holding(commands.map(|command| Request {
        command,
        received: Instant::now(),
        stop: stop.clone(),
        superseded: stop.clone(),
    }));
    let player = Player { book: Some(Book::in_memory().into()), ..player };
    HostSession::new(HostOutput::new(output), player, None).run(&inbox).ok();
}
