//! Keys that identify positions.

use crate::board::{Cell, Point};

pub const WHITE_TO_MOVE: u64 = stone_key(Point::NOWHERE, Cell::Neutral);

/// The SplitMix64 finaliser of the stone's number: cheaper than a table, which would take cache.
#[inline(always)]
pub const fn stone_key(point: Point, cell: Cell) -> u64 {
    let mut key = ((point.index() * 4 + cell as usize) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    key = (key ^ key >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    key = (key ^ key >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    key ^ key >> 31
}
