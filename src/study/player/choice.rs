//! What a player could do, and what that is worth.

use crate::eval::Score;
use crate::games::procedure::Action;
use crate::position::board::Point;

/// What offers lose each time their number doubles. The opponent keeps whichever was overrated, so
/// the worst of them is worse than the last one seemed.
const DOUBT: f32 = 40.0;

/// A whole turn, or its beginning.
#[derive(Clone, Debug)]
pub struct Choice {
    pub actions: Vec<Action>,
    /// For the player who makes it.
    pub worth: Score,
    pub is_from_book: bool,
    /// If offers follow, the ranking that `worth` comes from.
    pub fifth_moves: Vec<FifthMove>,
}

impl Choice {
    pub(super) fn new(actions: Vec<Action>, worth: Score, is_from_book: bool) -> Self {
        Self { actions, worth, is_from_book, fifth_moves: Vec::new() }
    }

    pub(super) fn of(action: Action, worth: Score, is_from_book: bool) -> Self {
        Self::new(vec![action], worth, is_from_book)
    }
}

/// A move that Black could offer. Its scores are Black's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FifthMove {
    pub point: Point,
    /// What the search found for this move.
    pub alone: Score,
    /// What the offers are worth if this is the worst of them.
    pub worth: Score,
}

impl FifthMove {
    /// As the worst of `count` offers.
    pub(super) fn new(point: Point, alone: Score, count: usize) -> Self {
        let doubt = (DOUBT * (count as f32).log2()) as i32;
        Self { point, alone, worth: if alone.is_proven() { alone } else { alone - doubt } }
    }
}
