//! The first moves that any thread has proven to lose, so that no other thread plays one.

use ahash::AHashMap;
use parking_lot::Mutex;

use super::Analysis;
use super::root_move::RootMove;
use crate::eval::Score;
use crate::position::board::Point;

/// Each thread takes the lock only once an iteration.
#[derive(Default)]
pub struct Refutations(pub(super) Mutex<AHashMap<Point, Score>>);

impl Refutations {
    /// Tells the other threads which of `moves` lose, and learns the same from them. A move that
    /// is only now known to lose goes to the back.
    pub(super) fn exchange(&self, moves: &mut [RootMove]) {
        let mut known = self.0.lock();
        moves.sort_by_key(|root| !root.is_lost() && known.contains_key(&root.pick.point));
        for root in moves {
            if let Some(&loss) = known.get(&root.pick.point) {
                if !root.is_lost() {
                    root.score = loss;
                }
                root.refute(loss);
            }
            known.extend(root.refutation.map(|loss| (root.pick.point, loss)));
        }
    }

    /// Whether the analysis recommends a move without knowing that it loses.
    pub(super) fn contradict(&self, analysis: &Analysis) -> bool {
        !analysis.score().is_loss() && self.0.lock().contains_key(&analysis.best_move())
    }
}
