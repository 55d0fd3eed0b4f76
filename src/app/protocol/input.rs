//! The thread that reads commands, also while a search runs.

use std::io::{self, BufRead};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::command::HostCommand;
use super::inbox::{Inbox, Request};
use super::parse::read_command;
use crate::support::stop::Stop;

/// How long a piped script's searches may go on once the input has closed. The host may be dead.
const GRACE: Duration = Duration::from_secs(600);

pub fn spawn_reader(input: impl BufRead + Send + 'static) -> io::Result<Arc<Inbox>> {
    let inbox = Arc::new(Inbox::default());
    let shared = Arc::clone(&inbox);
    std::thread::Builder::new().spawn(move || forward(input, &shared))?;
    Ok(inbox)
}

fn forward(mut input: impl BufRead, inbox: &Inbox) {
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
        // While this thread waits for room it could not read a stop, so the search ends now.
        if stops || inbox.is_full() {
            std::mem::take(&mut stop).raise();
        }
        inbox.push(Request {
            command,
            received: Instant::now(),
            stop: stop.clone(),
            superseded: superseded.clone(),
        });
    }
    superseded.raise();
    inbox.close();
    std::thread::sleep(GRACE);
    stop.raise();
}
