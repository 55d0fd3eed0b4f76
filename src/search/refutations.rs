//! The first moves that any thread has proven to lose, so that no other thread plays one.

use ahash::AHashMap;
use parking_lot::Mutex;

use super::Analysis;
use crate::eval::Score;
use crate::position::board::Point;

/// Each thread takes the lock only once an iteration.
#[derive(Default)]
pub struct Refutations(pub(super) Mutex<AHashMap<Point, Score>>);

impl Refutations {
    /// Whether the analysis recommends a move without knowing that it loses.
    pub(super) fn contradict(&self, analysis: &Analysis) -> bool {
        !analysis.score().is_loss() && self.0.lock().contains_key(&analysis.best_move())
    }
}
