//! The engine, thinking on a thread of its own so that the board stays alive.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use anyhow::{Result, bail};
use parking_lot::Mutex;

use crate::engine::level::Level;
use crate::games::any_game::{AnyGame, AnyGameError};
use crate::search::Limits;
use crate::study::player::{Choice, Player};
use crate::support::stop::Stop;

pub struct Opponent(Arc<Mutex<Player>>);

/// A search under way. Dropping it ends the search.
pub struct Thought {
    answer: Receiver<Result<Choice, AnyGameError>>,
    stop: Stop,
}

impl Opponent {
    pub fn new(player: Player) -> Self {
        Self(Arc::new(Mutex::new(player)))
    }

    pub fn think(&self, any_game: AnyGame, level: Level, limits: Limits) -> Thought {
        let ((sender, answer), player, stop) = (channel(), self.0.clone(), limits.stop.clone());
        std::thread::spawn(move || {
            let mut player = player.lock();
            player.engine.start_at_level(level);
            sender.send(player.decide(&any_game, &limits)).ok();
        });
        Thought { answer, stop }
    }
}

impl Thought {
    /// `None` if it has not ended within `wait`.
    pub fn answer(&self, wait: Duration) -> Result<Option<Choice>> {
        match self.answer.recv_timeout(wait) {
            Ok(choice) => Ok(Some(choice?)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => bail!("the search has failed"),
        }
    }
}

impl Drop for Thought {
    fn drop(&mut self) {
        self.stop.raise();
    }
}
