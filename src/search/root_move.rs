//! What a search has learnt about one of its first moves.

use super::picker::Pick;
use super::refutations::Refutations;
use super::worker::Variation;
use crate::eval::Score;

pub struct RootMove {
    pub pick: Pick,
    /// From the last time that the move was the best.
    pub score: Score,
    /// The quickest loss that has been proven after this move, by any thread or by the prover.
    pub refutation: Option<Score>,
    pub variation: Variation,
    pub nodes: u64,
}

impl RootMove {
    pub fn new(pick: Pick, score: Score) -> Self {
        let variation = [pick.point].into_iter().collect();
        Self { pick, score, refutation: None, variation, nodes: 0 }
    }

    pub fn is_lost(&self) -> bool {
        self.refutation.is_some()
    }

    pub fn refute(&mut self, loss: Score) {
        self.refutation = Some(self.refutation.map_or(loss, |known| known.min(loss)));
    }

    /// The proof that overrules a search's `score`. A win stays proven even if the table has since
    /// lost a part of it.
    pub fn overruling(&self, score: Score) -> Option<Score> {
        let win = (self.score.is_win() && score < self.score).then_some(self.score);
        win.or(self.refutation.filter(|&loss| loss < score))
    }
}

/// Tells the other threads which of `moves` lose, and learns the same from them. A move that is
/// only now known to lose goes to the back.
pub fn exchange_refutations(moves: &mut [RootMove], refutations: &Refutations) {
    let mut known = refutations.0.lock();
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
