//! The limits that a player thinks under.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::search::{Clock, Limits};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Control {
    pub turn: Option<Duration>,
    pub game: Option<Duration>,
    pub increment: Duration,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    pub threads: Option<usize>,
    pub hash_mebibytes: Option<u32>,
}

impl Control {
    pub fn has_limit(&self) -> bool {
        self.turn.is_some() || self.game.is_some() || self.nodes.is_some() || self.depth.is_some()
    }

    /// The limits of a move, with `left` on the game clock.
    pub fn limits(&self, left: Option<Duration>) -> Limits {
        let clock = left.map(|left| Clock { left, increment: self.increment });
        Limits { turn: self.turn, clock, nodes: self.nodes, depth: self.depth, ..Limits::default() }
    }
}
