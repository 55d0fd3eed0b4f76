//! The thread that reads commands, also while a search runs.

use std::io::{self, BufRead};
use std::sync::mpsc::{Receiver, SyncSender, TrySendError, sync_channel};
use std::time::{Duration, Instant};

use super::command::{HostCommand, Refusal};
use super::parse::read_command;
use crate::support::stop::Stop;

/// The commands that may wait for a search to end before it is stopped for them.
const BACKLOG: usize = 1024;
/// How long a piped script's searches may go on once the input has closed. The host may be dead.
const GRACE: Duration = Duration::from_secs(600);

pub struct Request {
    pub command: Result<HostCommand, Refusal>,
    pub received: Instant,
    /// Raised by a later command that stops searches. It belongs to this request from the start,
    /// so a stop can neither be lost nor hit a later search.
    pub stop: Stop,
    /// Raised by any later command.
    pub superseded: Stop,
}

pub fn spawn_reader(input: impl BufRead + Send + 'static) -> io::Result<Receiver<Request>> {
    let (sender, receiver) = sync_channel(BACKLOG);
    std::thread::Builder::new().spawn(move || forward(input, sender))?;
    Ok(receiver)
}

fn forward(mut input: impl BufRead, sender: SyncSender<Request>) {
    let (mut stop, mut superseded) = (Stop::default(), Stop::default());
    let mut is_yixin = false;
    while let Some(command) = read_command(&mut input) {
        std::mem::take(&mut superseded).raise();
        is_yixin |= command == Ok(HostCommand::YixinGreeting);
        let stops = match &command {
            Ok(HostCommand::Stop | HostCommand::End) => true,
            // Piskvork's "move now".
            Ok(HostCommand::Info(key, 0)) => key == "timeout_turn",
            // Yixin-Board begins a new game without stopping the old search.
            Ok(HostCommand::Start(_) | HostCommand::StartWithSides(_)) => is_yixin,
            _ => false,
        };
        if stops {
            std::mem::take(&mut stop).raise();
        }
        let request = Request {
            command,
            received: Instant::now(),
            stop: stop.clone(),
            superseded: superseded.clone(),
        };
        if let Err(TrySendError::Full(request)) = sender.try_send(request) {
            std::mem::take(&mut stop).raise();
            sender.send(Request { stop: stop.clone(), ..request }).ok();
        }
    }
    superseded.raise();
    drop(sender);
    std::thread::sleep(GRACE);
    stop.raise();
}
