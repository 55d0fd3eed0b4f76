//! Keys that identify positions.

use crate::position::board::{Board, Cell, Colour, Point};

pub const WHITE_TO_MOVE: u64 = stone_key(Point::NOWHERE, Cell::Neutral);

/// The SplitMix64 finaliser of the stone's number: cheaper than a table, which would take cache.
#[inline(always)]
pub const fn stone_key(point: Point, cell: Cell) -> u64 {
    let mut key = ((point.index() * 4 + cell as usize) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    key = (key ^ key >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    key = (key ^ key >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    key ^ key >> 31
}

/// What a [`Position`](super::Position) keeps up to date. Hash dumps depend on it.
pub fn hash_of(board: &Board, side: Colour) -> u64 {
    let stones = board.size().points().filter(|&point| board.cell(point) != Cell::Empty);
    stones.fold([0, WHITE_TO_MOVE][side], |hash, point| hash ^ stone_key(point, board.cell(point)))
}
