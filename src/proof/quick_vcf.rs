//! A quick search for a victory by continuous fours (VCF).
//!
//! Every win that it finds is real. It misses some: it follows only connected fours that build
//! something, and only if a [`Sketch`] sees hope in them. It gives up after a fixed number of them.

use super::sketch::Sketch;
use crate::position::board::{Bitboard, Direction, Point};
use crate::position::rules::Variant;
use crate::position::threats::{Forced, Position, Replies, Shape, Steps, Threat};

/// A forced win for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Win {
    pub first: Point,
    /// Up to and including the five.
    pub plies: usize,
}

/// Looks for a VCF for the side to move, trying at most `budget` fours, and as many in each sketch.
#[inline(always)]
pub fn find_vcf<V: Variant>(position: &mut Position<V>, budget: i32) -> Option<Win> {
    if !has_prospects(position) {
        return None;
    }
    Vcf { position, budget, zone: None }.attack(None)
}

/// If the opponent would have a VCF after a pass, the moves that may stop it.
pub fn vcf_threat<V: Variant>(position: &mut Position<V>, budget: i32) -> Option<Replies> {
    position.pass();
    let mut search = Vcf { position, budget, zone: Some(Bitboard::EMPTY) };
    let found = search.attack(None).zip(search.zone);
    position.undo();
    let (win, zone) = found?;
    let points = zone & position.empty() | position.fours(position.side());
    Some(Replies { points, others_lose_in: win.plies + 1 })
}

#[inline(always)]
fn has_prospects<V: Variant>(position: &Position<V>) -> bool {
    let side = position.side();
    position.has(side, Threat::FourPlus)
        | position.has(side, Threat::FourThree)
        | position.has(side, Threat::OpenFour)
        | (position.has(side, Threat::Four) && position.may_trap())
}

struct Vcf<'a, V> {
    position: &'a mut Position<V>,
    budget: i32,
    /// Where an earlier stone of the defender's could upset the win. It is `None` if not asked for,
    /// and becomes so if the win hangs on a foul, which a stone anywhere may change.
    zone: Option<Bitboard>,
}

impl<V: Variant> Vcf<'_, V> {
    fn attack(&mut self, previous: Option<Point>) -> Option<Win> {
        let side = self.position.side();
        match self.position.forced_result() {
            Some(Forced::Loss) => return None,
            // The longer static wins are played out, since that is what maps their zone.
            Some(Forced::Win { first, plies }) if plies <= 3 || self.zone.is_none() => {
                self.note_four(first);
                return Some(Win { first, plies });
            }
            _ => {}
        }
        if self.position.faces_five() {
            return self.try_fours(self.position.blocks() & self.position.fours(side));
        }
        if self.position.has(side, Threat::FourThree)
            && let Some(win) = self.try_fours(self.position.points(side, Threat::FourThree))
        {
            return Some(win);
        }
        let mut fours = self.position.points(side, Threat::FourPlus);
        if previous.is_some() || self.position.may_trap() {
            fours |= self.position.points(side, Threat::Four);
        }
        let is_connected = |&four: &Point| previous.is_none_or(|it| it.shares_line_with(four));
        let mut fours = fours.into_iter().filter(is_connected).peekable();
        while fours.peek().is_some() {
            let four = Sketch::hopeful_four(self.position, &mut fours, self.budget)?;
            if let Some(win) = self.try_four(four) {
                return Some(win);
            }
        }
        None
    }

    fn try_fours(&mut self, fours: Bitboard) -> Option<Win> {
        fours.into_iter().find_map(|four| self.try_four(four))
    }

    fn try_four(&mut self, first: Point) -> Option<Win> {
        if self.budget <= 0 || self.position.is_foul(first) {
            return None;
        }
        self.budget -= 1;
        self.position.make_forcing(first);
        let plies = self.defend(first);
        self.position.undo();
        let plies = plies? + 1;
        self.note_four(first);
        Some(Win { first, plies })
    }

    /// The plies to the five, if every block of the four just played loses.
    fn defend(&mut self, four: Point) -> Option<usize> {
        let mut longest = 2;
        for block in self.position.blocks() {
            if self.position.is_foul(block) {
                self.zone = None;
                continue;
            }
            self.position.make_forcing(block);
            let win = self.attack(Some(four));
            self.position.undo();
            longest = longest.max(win?.plies + 1);
            self.note_block(block);
        }
        Some(longest)
    }

    /// Adds the points that would spoil the attacker's four on `point`.
    fn note_four(&mut self, point: Point) {
        let (position, attacker) = (&*self.position, self.position.side());
        let Some(zone) = &mut self.zone else { return };
        *zone |= position.four_spoilers(point, attacker);
        for direction in Direction::ALL {
            // In Caro a stone can leave a four standing, yet give it a second defence.
            if V::ENDS_BLOCK && position.shapes(point, attacker).along(direction) >= Shape::Four {
                Steps::ALL.points(point, direction).for_each(|point| zone.insert(point));
            }
        }
        if position.is_suspect(point, attacker) {
            self.zone = None;
        }
    }

    /// Adds the defender's block, and the points that would make it a four or more.
    fn note_block(&mut self, point: Point) {
        let (position, defender) = (&*self.position, self.position.side());
        let Some(zone) = &mut self.zone else { return };
        zone.insert(point);
        for direction in Direction::ALL {
            let steps = match position.shapes(point, defender).along(direction) {
                Shape::ClosedThree => {
                    position.tables().gains(position.code(point, direction), defender)
                }
                shape if shape > Shape::ClosedThree => Steps::ALL,
                _ => continue,
            };
            steps.points(point, direction).for_each(|point| zone.insert(point));
        }
    }
}
