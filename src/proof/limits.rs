//! When the solver must give up.

use web_time::Instant;

use crate::support::stop::Stop;

/// Nodes between two looks at the clock.
const POLL_INTERVAL: u64 = 512;

/// A limit was reached. It unwinds the whole search, so that nothing unfinished is remembered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LimitReached;

#[derive(Default)]
pub struct ProofLimits {
    deadline: Option<Instant>,
    nodes: Option<u64>,
    stop: Stop,
    /// Raised when another thread has the answer.
    decided: Option<Stop>,
    next_poll: u64,
}

impl ProofLimits {
    pub fn new(deadline: Option<Instant>, nodes: Option<u64>, stop: Stop) -> Self {
        Self { deadline, nodes, stop, decided: None, next_poll: 0 }
    }

    pub fn racing(self, decided: &Stop) -> Self {
        Self { decided: Some(decided.clone()), ..self }
    }

    #[inline(always)]
    pub fn check(&mut self, nodes: u64) -> Result<(), LimitReached> {
        if nodes < self.next_poll {
            return Ok(());
        }
        self.next_poll = (nodes + POLL_INTERVAL).min(self.nodes.unwrap_or(u64::MAX));
        let is_spent = self.stop.is_raised()
            || self.decided.as_ref().is_some_and(Stop::is_raised)
            || self.nodes.is_some_and(|limit| nodes >= limit)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if is_spent { Err(LimitReached) } else { Ok(()) }
    }
}
