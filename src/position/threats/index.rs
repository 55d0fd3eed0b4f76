//! Each colour's threats, by point and by class.

use super::Threat;
use crate::position::board::{Bitboard, Colour, Grid, Point};

/// A power of two, so that a threat indexes it without a check.
const CLASSES: usize = Threat::COUNT.next_power_of_two();

#[derive(Clone, Debug, PartialEq)]
pub struct ThreatIndex {
    pub by_point: Grid<[Threat; 2]>,
    /// The class `None` starts empty, so it is toggled into the set of all points outside it.
    pub by_class: [[Bitboard; CLASSES]; 2],
    /// The count of `None` means nothing, and may wrap.
    pub counts: [[u32; CLASSES]; 2],
}

impl ThreatIndex {
    pub fn new() -> Self {
        Self {
            by_point: Grid::filled([Threat::None; 2]),
            by_class: [[Bitboard::EMPTY; _]; 2],
            counts: [[0; _]; 2],
        }
    }

    #[inline(always)]
    pub fn replace(&mut self, point: Point, colour: Colour, new: Threat) -> Threat {
        let old = std::mem::replace(&mut self.by_point[point][colour], new);
        let (sets, counts) = (&mut self.by_class[colour], &mut self.counts[colour]);
        for (class, change) in [(old as usize % CLASSES, -1), (new as usize % CLASSES, 1)] {
            sets[class].toggle(point);
            counts[class] = counts[class].wrapping_add_signed(change);
        }
        old
    }
}
