//! Growing a proof best-first.
//!
//! This is a depth-first proof-number search whose numbers are costs in lemmas. The engine
//! suggests the attacker's moves one at a time. A move is kept until it looks several times as
//! costly as the next, and its hardest defence is taken first, so a bad move is dropped early.

mod attack;
mod defence;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ahash::AHashMap;
use parking_lot::Mutex;

pub use defence::Standing;

use web_time::Instant;

use super::ledger::Ledger;
use super::progress::Progress;
use super::tools::Toolbox;
use super::tree::Cost;
use crate::book::BookError;
use crate::position::board::Point;
use crate::position::game::Game;
use crate::proof::lemma::Refutation;
use crate::search::{Analysis, Exclusions, Limits};
use crate::support::shard::Shard;
use crate::support::stop::Stop;

pub enum Halt {
    /// The time is up, or the user has had enough.
    Stopped,
    Failed(BookError),
}

impl From<BookError> for Halt {
    fn from(error: BookError) -> Self {
        Self::Failed(error)
    }
}

/// For each answer that has won after one of the defences to a move, its latest lemma. The same
/// answer to another defence starts from that.
type Models = Mutex<AHashMap<Point, Arc<Refutation>>>;

/// What holds for the work on one position.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub game: &'a Game,
    /// The work is put aside once the cost is above this.
    pub limit: Cost,
    /// `None` once the shards have parted.
    pub shard: Option<Shard>,
    pub recall: Option<&'a Recall<'a>>,
}

/// Raised when the work on a position is put aside, so that all threads below it come back.
pub struct Recall<'a> {
    is_raised: AtomicBool,
    above: Option<&'a Recall<'a>>,
}

impl Task<'_> {
    fn is_recalled(&self) -> bool {
        std::iter::successors(self.recall, |it| it.above).any(|it| it.is_raised.load(Relaxed))
    }
}

pub struct Search<'a> {
    pub ledger: Ledger<'a>,
    pub tools: Toolbox,
    pub progress: &'a Progress<'a>,
    pub stop: Stop,
    pub deadline: Option<Instant>,
    /// A move that is put aside is forgotten, but for its cost, if it holds more than this.
    pub most_idle_bytes: usize,
}

impl Search<'_> {
    fn check_time(&self) -> Result<(), Halt> {
        self.progress.tell();
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if is_late || self.stop.is_raised() { Err(Halt::Stopped) } else { Ok(()) }
    }

    /// The game must be in progress.
    pub fn think(&self, game: &Game, nodes: u64, without: &[Point]) -> Result<Analysis, Halt> {
        let limits = Limits {
            turn: self.deadline.map(|end| end.saturating_duration_since(Instant::now())),
            stop: self.stop.clone(),
            exclusions: Exclusions::first_moves(without.iter().copied()),
            ..Limits::nodes(nodes)
        };
        let analysis = self.tools.with(|tools| tools.engine.search_raw(game, &limits, &mut |_| {}));
        self.check_time().map(|()| analysis.expect("the game is in progress"))
    }
}
