//! The engine, thinking on a thread of its own so that the board stays alive.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use anyhow::{Result, bail};
use parking_lot::Mutex;

use crate::agent::{Agent, Choice};
use crate::level::Level;
use crate::search::Limits;
use crate::sitting::{Sitting, SittingError};
use crate::stop::Stop;

pub struct Opponent(Arc<Mutex<Agent>>);

/// A search under way. Dropping it ends the search.
pub struct Thought {
    answer: Receiver<Result<Choice, SittingError>>,
    stop: Stop,
}

impl Opponent {
    pub fn new(agent: Agent) -> Self {
        Self(Arc::new(Mutex::new(agent)))
    }

    pub fn think(&self, sitting: Sitting, level: Level, limits: Limits) -> Thought {
        let ((sender, answer), agent, stop) = (channel(), self.0.clone(), limits.stop.clone());
        std::thread::spawn(move || {
            let mut agent = agent.lock();
            // A weak level is not to profit from what a hint has found.
            if agent.engine.options().level != level {
                agent.engine.set_level(level);
                agent.engine.clear();
            }
            sender.send(agent.decide(&sitting, &limits)).ok();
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
