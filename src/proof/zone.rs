//! Relevance zones: where further stones of the defender's could upset a win.
//!
//! A win that holds after a pass also holds after any defence outside its zone, so those defences
//! need not be tried. docs/proofs.md proves it. A zone may be too large, but never too small.

use crate::position::board::{Bitboard, Direction, Point, REACH};
use crate::position::rules::Rule;

pub struct Zone {
    /// Tells apart the zones of one walk through a proof. 0 is the one that nobody will read.
    pub number: u64,
    /// One more stone is harmless outside this.
    pub near: Bitboard,
    /// Two more are harmless if both are outside `near`, and one is outside this too.
    wide: Bitboard,
}

impl Zone {
    pub const UNREAD: Self = Self::new(0);

    pub const fn new(number: u64) -> Self {
        Self { number, near: Bitboard::EMPTY, wide: Bitboard::EMPTY }
    }

    pub fn is_read(&self) -> bool {
        self.number != 0
    }

    /// For a point that the attacker plays.
    pub fn add(&mut self, point: Point) {
        self.near.insert(point);
        self.wide.insert(point);
    }

    /// For a point where the attacker would make five.
    pub fn add_five(&mut self, point: Point, rule: Rule) {
        self.add(point);
        if rule.ends_block() && self.is_read() {
            for direction in Direction::ALL {
                (-REACH..=REACH).for_each(|steps| self.add(point.step(direction, steps)));
            }
        }
    }

    /// For a turn of the defender's, in which the further stones must not let it make five.
    pub fn add_turn(&mut self, defenders: Bitboard, empty: Bitboard) {
        if self.is_read() {
            let [twos, threes] = defenders.crowded_rows(&(defenders | empty));
            self.near |= threes;
            self.wide |= twos;
        }
    }

    /// For a ruling on a foul that a stone anywhere could change.
    pub fn add_board(&mut self) {
        (self.near, self.wide) = (Bitboard::FULL, Bitboard::FULL);
    }

    /// For the win after a pass. It stands for defences that are not tried, each one stone more.
    pub fn add_pass(&mut self, after_pass: &Self) {
        self.near |= after_pass.wide;
        self.wide = Bitboard::FULL;
    }
}
