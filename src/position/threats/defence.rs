//! Results that need no search, and the moves that can answer a threat.
//!
//! A set of defences may be too large but never too small: a move outside it provably loses.

use super::{Position, Shape, Threat};
use crate::position::board::{Bitboard, Colour, Direction, Point};
use crate::position::rules::Variant;

/// A result that the threats alone decide, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forced {
    /// `first` leads to a five within so many plies.
    Win { first: Point, plies: usize },
    /// The opponent's five cannot be stopped.
    Loss,
}

/// The only moves that may hold, and how soon all others lose.
#[derive(Clone, Copy, Debug)]
pub struct Replies {
    pub points: Bitboard,
    pub others_lose_in: usize,
}

impl<V: Variant> Position<V> {
    /// Whether the opponent threatens five.
    #[inline(always)]
    pub fn faces_five(&self) -> bool {
        self.has(!self.side(), Threat::Five)
    }

    /// Whether either side could make five.
    #[inline(always)]
    pub fn has_fives(&self) -> bool {
        self.faces_five() | self.has(self.side(), Threat::Five)
    }

    #[inline(always)]
    pub fn forced_result(&self) -> Option<Forced> {
        let side = self.side();
        let win = |threat, plies| {
            let first =
                self.points(side, threat).into_iter().find(|&point| !self.is_foul(point))?;
            Some(Forced::Win { first, plies })
        };
        if self.has(side, Threat::Five) {
            return win(Threat::Five, 1);
        }
        if self.faces_five() {
            let mut blocks = self.blocks().into_iter();
            return blocks.all(|point| self.is_foul(point)).then_some(Forced::Loss);
        }
        if self.has(side, Threat::OpenFour) {
            return win(Threat::OpenFour, 3);
        }
        // With fouls, the open four that must follow may turn out to be forbidden.
        if !V::has_fouls(side) && !self.has_fours(!side) {
            for threat in [Threat::FourThree, Threat::DoubleThree] {
                if self.has(side, threat) {
                    return win(threat, 5);
                }
            }
        }
        None
    }

    /// The answers to the opponent's four or open three, if there is one. Fouls are not removed.
    #[inline(always)]
    pub fn replies(&self) -> Option<Replies> {
        if self.faces_five() {
            Some(Replies { points: self.blocks(), others_lose_in: 2 })
        } else if self.has(!self.side(), Threat::OpenFour) {
            let points = self.three_defences()? | self.fours(self.side());
            Some(Replies { points, others_lose_in: 4 })
        } else {
            None
        }
    }

    /// The points that stop every five that the opponent threatens.
    pub fn blocks(&self) -> Bitboard {
        let attacker = !self.side();
        let fives = self.points(attacker, Threat::Five);
        if !V::ENDS_BLOCK {
            return if self.count(attacker, Threat::Five) == 1 { fives } else { Bitboard::EMPTY };
        }
        let mut blocks = self.empty();
        for five in fives {
            for direction in Direction::ALL {
                if self.shapes(five, attacker).along(direction) == Shape::Five {
                    let spoilers = self.spoilers(five, direction, attacker);
                    blocks &= spoilers.chain([five]).collect();
                }
            }
        }
        blocks
    }

    /// The points that may stop every open four of the opponent's; `None` if there is no sure one.
    fn three_defences(&self) -> Option<Bitboard> {
        let attacker = !self.side();
        (self.points(attacker, Threat::OpenFour).into_iter())
            .filter(|&point| !self.is_suspect(point, attacker))
            .map(|point| self.four_spoilers(point, attacker))
            .reduce(|left, right| left & right)
    }

    /// `point`, and the points that lessen a four that `attacker` would make there.
    pub fn four_spoilers(&self, point: Point, attacker: Colour) -> Bitboard {
        let mut spoilers = Bitboard::EMPTY;
        spoilers.insert(point);
        for direction in Direction::ALL {
            if self.shapes(point, attacker).along(direction) >= Shape::Four {
                self.spoilers(point, direction, attacker).for_each(|point| spoilers.insert(point));
            }
        }
        spoilers
    }

    fn spoilers(
        &self,
        point: Point,
        direction: Direction,
        colour: Colour,
    ) -> impl Iterator<Item = Point> {
        self.tables().spoilers(self.code(point, direction), colour).points(point, direction)
    }

    #[inline(always)]
    pub fn has_fours(&self, colour: Colour) -> bool {
        self.has(colour, Threat::Four)
            | self.has(colour, Threat::FourPlus)
            | self.has(colour, Threat::FourThree)
            | self.has(colour, Threat::OpenFour)
    }

    /// Whether even a bare four might win, by making the opponent block on a foul.
    #[inline(always)]
    pub fn may_trap(&self) -> bool {
        let defender = !self.side();
        V::has_fouls(defender)
            && (self.has(defender, Threat::Foul) || self.has(defender, Threat::DoubleThree))
    }

    /// The block of a four on `point`, if it has just one that is surely legal.
    #[inline(always)]
    pub fn plain_block(&self, point: Point) -> Option<Point> {
        let side = self.side();
        let direction = self.shapes(point, side).line_of_four()?;
        let block = self
            .tables()
            .gains(self.code(point, direction), side)
            .points(point, direction)
            .next()?;
        let is_plain = !V::ENDS_BLOCK
            && self.threat(point, side) < Threat::OpenFour
            && !(V::has_fouls(!side)
                && (self.threat(block, !side) == Threat::Foul || self.is_suspect(block, !side)));
        is_plain.then_some(block)
    }

    /// The points where `colour` would threaten five.
    pub fn fours(&self, colour: Colour) -> Bitboard {
        self.points(colour, Threat::Four)
            | self.points(colour, Threat::FourPlus)
            | self.points(colour, Threat::FourThree)
            | self.points(colour, Threat::OpenFour)
    }
}
