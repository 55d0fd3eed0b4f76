//! Each colour's threats, by point and by class.

use super::Threat;
use crate::position::board::{Bitboard, Colour, Grid, Point};

/// The number of threat classes, rounded up to a power of two. Indexing modulo this number costs
/// less than a bounds check.
const CLASSES: usize = Threat::COUNT.next_power_of_two();

#[derive(Clone, Debug, PartialEq)]
pub struct ThreatIndex {
    pub by_point: Grid<[Threat; 2]>,
    /// The points of each class. The set for `Threat::None` is inverted: it starts empty, and a
    /// point is toggled into it on leaving that class. So it holds the points that have a threat.
    pub by_class: [[Bitboard; CLASSES]; 2],
    /// The number of points in each class. That for `Threat::None` is never read, and may wrap.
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
