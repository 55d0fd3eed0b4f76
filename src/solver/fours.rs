//! The complete search for a victory by continuous fours.

use arrayvec::ArrayVec;

use super::allowance::{Allowance, Spent};
use super::memory::{Memory, Remembered};
use crate::board::{Point, Size};
use crate::rules::Variant;
use crate::threats::{Position, Threat, Win};

/// How many fours a line may hold that are bare, or far from the one before, in each pass. Nearly
/// all wins need few, whereas n unrelated fours make 2^n positions.
const DETOURS: [u16; 5] = [0, 1, 3, 7, EXHAUSTED];
/// A credit that never runs out, and the mark of a position that has no VCF at all.
const EXHAUSTED: u16 = u16::MAX;

/// No VCF was found with this much credit.
struct Failure {
    credit: u16,
    worth: u8,
}

impl Remembered for Failure {
    fn worth(&self) -> u32 {
        self.worth.into()
    }
}

/// What uses up a line's credit.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cost {
    Detours,
    Fours,
}

pub struct Fours {
    failures: Memory<Failure>,
    cost: Cost,
    /// How often a line was cut off for want of credit. If that stays the same, a failure is final.
    cuts: u64,
}

impl Fours {
    pub fn new(bytes: usize) -> Self {
        Self { failures: Memory::new(bytes, 0), cost: Cost::Detours, cuts: 0 }
    }

    /// A VCF for the side to move; `None` means that there is none.
    pub fn find<V: Variant>(
        &mut self,
        position: &mut Position<V>,
        allowance: &mut Allowance,
    ) -> Result<Option<Win>, Spent> {
        self.deepen(Cost::Detours, DETOURS, position, allowance)
    }

    /// As [`Self::find`], but only along connected fours, so `None` proves nothing.
    pub fn glance<V: Variant>(
        &mut self,
        position: &mut Position<V>,
        allowance: &mut Allowance,
    ) -> Result<Option<Win>, Spent> {
        self.deepen(Cost::Detours, [0], position, allowance)
    }

    /// As [`Self::find`], with as few fours as possible.
    pub fn shortest<V: Variant>(
        &mut self,
        position: &mut Position<V>,
        allowance: &mut Allowance,
    ) -> Result<Option<Win>, Spent> {
        self.deepen(Cost::Fours, 0..EXHAUSTED, position, allowance)
    }

    /// Whether the side to move faces a four, and loses to a VCF after every block.
    pub fn answers_lose<V: Variant>(
        &mut self,
        position: &mut Position<V>,
        allowance: &mut Allowance,
    ) -> Result<bool, Spent> {
        if !position.faces_five() || position.has(position.side(), Threat::Five) {
            return Ok(false);
        }
        let plies = Self::after_blocks(position, |position| self.find(position, allowance));
        Ok(plies?.is_some())
    }

    fn deepen<V: Variant>(
        &mut self,
        cost: Cost,
        credits: impl IntoIterator<Item = u16>,
        position: &mut Position<V>,
        allowance: &mut Allowance,
    ) -> Result<Option<Win>, Spent> {
        if std::mem::replace(&mut self.cost, cost) != cost {
            self.failures.retain(|_, failure| failure.credit == EXHAUSTED);
        }
        for credit in credits {
            let cuts = self.cuts;
            let win = self.attack(position, allowance, None, credit)?;
            if win.is_some() || self.cuts == cuts {
                return Ok(win);
            }
        }
        Ok(None)
    }

    fn attack<V: Variant>(
        &mut self,
        position: &mut Position<V>,
        allowance: &mut Allowance,
        previous: Option<Point>,
        credit: u16,
    ) -> Result<Option<Win>, Spent> {
        let side = position.side();
        if position.has(side, Threat::Five) {
            return Ok(position
                .points(side, Threat::Five)
                .into_iter()
                .next()
                .map(|first| Win { first, plies: 1 }));
        }
        if !position.has_fours(side) || self.has_failed(position.hash(), credit) {
            return Ok(None);
        }
        allowance.check(position.moves_made())?;
        let (cuts, nodes) = (self.cuts, position.moves_made());
        for (cost, first) in self.ordered(position, previous) {
            let Some(rest) = credit.checked_sub(cost.into()) else {
                self.cuts += 1;
                break;
            };
            let rest = if credit == EXHAUSTED { credit } else { rest };
            // Most fours lead to a known position, which is seen without making the two moves.
            let is_known =
                position.hash_after_block(first).is_some_and(|hash| self.has_failed(hash, rest));
            if is_known || position.is_foul(first) {
                continue;
            }
            position.make(first);
            let plies = Self::after_blocks(position, |position| {
                self.attack(position, allowance, Some(first), rest)
            });
            position.undo();
            if let Some(plies) = plies? {
                return Ok(Some(Win { first, plies: plies + 1 }));
            }
        }
        let worth = (position.moves_made() - nodes + 1).ilog2() as u8;
        let credit = if self.cuts == cuts { EXHAUSTED } else { credit };
        self.failures.insert(position.hash(), Failure { credit, worth });
        Ok(None)
    }

    fn has_failed(&mut self, hash: u64, credit: u16) -> bool {
        let failure = self.failures.get(hash).filter(|failure| failure.credit >= credit);
        self.cuts += u64::from(failure.is_some_and(|failure| failure.credit != EXHAUSTED));
        failure.is_some()
    }

    /// The fours that do not ignore an enemy four, each with its cost, the cheapest and best first.
    fn ordered<V: Variant>(
        &self,
        position: &Position<V>,
        previous: Option<Point>,
    ) -> ArrayVec<(u8, Point), { Size::MAX_AREA }> {
        let (side, is_forced) = (position.side(), position.faces_five());
        let mut points = position.fours(side);
        if is_forced {
            points &= position.blocks();
        }
        let cost = |point: Point| match (self.cost, position.threat(point, side)) {
            (Cost::Fours, _) => 1,
            (_, threat) if is_forced || threat >= Threat::FourThree => 0,
            (_, threat) => {
                let is_far = previous.is_some_and(|previous| !previous.shares_line_with(point));
                u8::from(is_far) + u8::from(threat == Threat::Four && !position.may_trap())
            }
        };
        let mut fours: ArrayVec<_, _> =
            points.into_iter().map(|point| (cost(point), point)).collect();
        fours.sort_unstable_by_key(|&(cost, point)| {
            (cost, std::cmp::Reverse(position.threat(point, side)), point)
        });
        fours
    }

    /// The plies to the five, if `attack` wins after every block of a four.
    fn after_blocks<V: Variant>(
        position: &mut Position<V>,
        mut attack: impl FnMut(&mut Position<V>) -> Result<Option<Win>, Spent>,
    ) -> Result<Option<usize>, Spent> {
        let mut longest = 2;
        for block in position.blocks() {
            if !position.is_foul(block) {
                position.make(block);
                let win = attack(position);
                position.undo();
                let Some(win) = win? else { return Ok(None) };
                longest = longest.max(win.plies + 1);
            }
        }
        Ok(Some(longest))
    }
}
