//! What a search is asked, and what it answers.

use std::time::Duration;

use web_time::Instant;

use super::Exclusions;
use crate::eval::Score;
use crate::position::board::Point;
use crate::support::stop::Stop;

/// When a search ends. With no limit set, it runs until it is stopped or the result is proven.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    /// The most time that this move may take.
    pub turn: Option<Duration>,
    /// The game clock of the side to move.
    pub clock: Option<Clock>,
    /// When the time began to run, if that was before the search.
    pub started: Option<Instant>,
    /// The most moves to make. On one thread, this gives the same result in every run.
    pub nodes: Option<u64>,
    /// The last iteration.
    pub depth: Option<u32>,
    /// How many best moves to give lines for. 0 counts as 1.
    pub lines: usize,
    /// Ends the search from another thread.
    pub stop: Stop,
    /// Whether a person is waiting for the best answer, rather than a game for a move. The search
    /// then goes on after an only move or a first proof, and spells its lines out.
    pub is_analysis: bool,
    pub(crate) exclusions: Exclusions,
}

impl Limits {
    /// A limit by time alone.
    pub fn time(turn: Duration) -> Self {
        Self { turn: Some(turn), ..Self::default() }
    }

    /// A limit by nodes alone.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }
}

/// One player's game clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    /// The time left for the game, this move's increment included.
    pub left: Duration,
    /// The time that is added for each move.
    pub increment: Duration,
}

/// A move and its expected continuation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// For the side to move.
    pub score: Score,
    /// Both sides' moves in turn. Never empty.
    pub moves: Vec<Point>,
}

/// The findings of a search, so far or in the end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// The best first. Never empty.
    pub lines: Vec<Line>,
    /// The last complete iteration.
    pub depth: u32,
    /// The moves made, by all threads.
    pub nodes: u64,
    /// The time taken.
    pub time: Duration,
}

impl Analysis {
    /// The move to play.
    pub fn best_move(&self) -> Point {
        self.lines[0].moves[0]
    }

    /// The value of the position for the side to move.
    pub fn score(&self) -> Score {
        self.lines[0].score
    }
}

/// What the main thread of a search tells as it goes.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "study"), expect(dead_code, reason = "only hosts show each move"))]
pub enum Progress<'a> {
    /// A first move is about to be searched.
    Trying(Point),
    Tried {
        point: Point,
        is_lost: bool,
    },
    Iteration(&'a Analysis),
}
