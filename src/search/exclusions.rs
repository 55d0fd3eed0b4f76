//! Moves that the user has ruled out.

use ahash::AHashSet;

use crate::position::board::{Bitboard, Colour, Point};
use crate::position::rules::Variant;
use crate::position::threats::Position;

/// Static wins and VCFs below the root do not heed these. A proven result assumes them, so the
/// hash table must be cleared when any but `first_moves` change.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Exclusions {
    /// Ignored if they leave no legal move.
    pub first_moves: Vec<Point>,
    /// Points that a colour never plays.
    pub banned: AHashSet<(Colour, Point)>,
    /// The hashes of positions that are never entered.
    pub positions: AHashSet<u64>,
}

impl Exclusions {
    #[cfg(feature = "study")]
    pub fn first_moves(points: impl IntoIterator<Item = Point>) -> Self {
        Self { first_moves: points.into_iter().collect(), ..Self::default() }
    }

    #[inline(always)]
    pub fn reach_below_root(&self) -> bool {
        !(self.banned.is_empty() && self.positions.is_empty())
    }

    #[inline(always)]
    pub(super) fn bar<V: Variant>(&self, position: &Position<V>, point: Point) -> bool {
        self.reach_below_root() && self.lists(position.side(), point, position.hash_after(point))
    }

    #[cold]
    fn lists(&self, side: Colour, point: Point, hash: u64) -> bool {
        self.banned.contains(&(side, point)) || self.positions.contains(&hash)
    }

    /// What remains of the `legal` moves of the root.
    pub(super) fn narrow<V: Variant>(&self, root: &Position<V>, legal: Bitboard) -> Bitboard {
        let listed = legal - self.first_moves.iter().copied().collect();
        let allowed: Bitboard =
            listed.into_iter().filter(|&point| !self.bar(root, point)).collect();
        if allowed.is_empty() { legal } else { allowed }
    }
}
