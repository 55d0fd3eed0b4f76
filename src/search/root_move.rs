//! What a search has learnt about one of its first moves.

use super::Line;
use super::picker::Pick;
use super::worker::Variation;
use crate::eval::Score;

pub struct RootMove {
    pub pick: Pick,
    /// From the last time that the move was the best.
    pub score: Score,
    /// A loss that the prover has shown, which the search may not see.
    pub refutation: Option<Score>,
    pub variation: Variation,
    pub nodes: u64,
    pub is_lost: bool,
}

impl RootMove {
    pub fn new(pick: Pick, score: Score) -> Self {
        let variation = [pick.point].into_iter().collect();
        Self { pick, score, refutation: None, variation, nodes: 0, is_lost: false }
    }

    /// The proof that overrules a search's `score`. A win stays proven even if the table has since
    /// lost a part of it.
    pub fn overruling(&self, score: Score) -> Option<Score> {
        let win = (self.score.is_win() && score < self.score).then_some(self.score);
        win.or(self.refutation.filter(|&loss| loss < score))
    }

    pub fn line(&self) -> Line {
        Line { score: self.score, moves: self.variation.to_vec() }
    }
}
