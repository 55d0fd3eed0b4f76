//! The limits that a player thinks under.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::search::{Clock, Limits};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeControl {
    pub turn: Option<Duration>,
    pub game: Option<Duration>,
    pub increment: Duration,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    pub threads: Option<usize>,
    pub hash_mebibytes: Option<u32>,
}

impl TimeControl {
    pub fn has_limit(&self) -> bool {
        self.turn.is_some() || self.game.is_some() || self.nodes.is_some() || self.depth.is_some()
    }

    /// The limits of a move, with `left` on the game clock.
    pub fn limits(&self, left: Option<Duration>) -> Limits {
        let clock = left.map(|left| Clock { left, increment: self.increment });
        Limits { turn: self.turn, clock, nodes: self.nodes, depth: self.depth, ..Limits::default() }
    }
}

/// What one player has used of a game clock, and has earned by increments.
#[derive(Clone, Copy, Debug, Default)]
pub struct GameClock {
    used: Duration,
    left: Option<Duration>,
    increment: Duration,
}

impl GameClock {
    pub fn new(control: TimeControl) -> Self {
        Self { used: Duration::ZERO, left: control.game, increment: control.increment }
    }

    pub fn used(self) -> Duration {
        self.used
    }

    /// `None` if the game has no clock.
    pub fn left(self) -> Option<Duration> {
        self.left
    }

    #[must_use]
    pub fn after(self, time: Duration) -> Self {
        Self {
            used: self.used + time,
            left: self.left.map(|left| left.saturating_sub(time)),
            ..self
        }
    }

    #[must_use]
    pub fn incremented(self) -> Self {
        Self { left: self.left.map(|left| left.saturating_add(self.increment)), ..self }
    }
}
