//! The complete search for a victory by continuous fours.

use super::allowance::{Allowance, Spent};
use super::memory::{Memory, Remembered};
use crate::board::Point;
use crate::rules::Variant;
use crate::threats::{Position, Threat, Win};

/// The credit of each pass but the last. A four that builds nothing costs 1, and one far from the
/// last 2. Nearly all wins need few of those in a row, whereas n unrelated fours make 2^n positions.
const DETOURS: [u16; 6] = [0, 2, 3, 5, 8, 12];

/// A later pass counts as more, whatever is left.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Credit {
    /// What a four that costs nothing restores it to.
    full: u16,
    left: u16,
}

impl Credit {
    /// It never runs out, and marks a position that has no VCF at all.
    const ENDLESS: Self = Self::of(u16::MAX);

    const fn of(full: u16) -> Self {
        Self { full, left: full }
    }

    fn less(self, cost: u16) -> Option<Self> {
        Some(Self { left: self.left.checked_sub(cost)?, ..self })
    }
}

/// No VCF was found with this much credit.
struct Failure {
    credit: Credit,
    worth: u8,
}

impl Remembered for Failure {
    fn worth(&self) -> u32 {
        self.worth.into()
    }
}

impl Remembered for Win {
    fn worth(&self) -> u32 {
        self.plies as u32
    }
}

/// What uses up a line's credit.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cost {
    Detours,
    Fours,
}

/// A four that is still to be tried.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Pending {
    /// The credit that it leaves.
    rest: Credit,
    promise: u8,
    point: Point,
}

pub struct Fours {
    /// Those of each position on the current line.
    pending: Vec<Pending>,
    failures: Memory<Failure>,
    /// Spelling out a win follows these. To find one again from its middle can take far longer.
    wins: Memory<Win>,
    cost: Cost,
    /// How often a line was cut off for want of credit. If that stays the same, a failure is final.
    cuts: u64,
}

impl Fours {
    pub fn new(bytes: usize) -> Self {
        Self {
            pending: Vec::new(),
            failures: Memory::new(bytes / 16 * 15, 0),
            wins: Memory::new(bytes / 16, 0),
            cost: Cost::Detours,
            cuts: 0,
        }
    }

    /// A VCF for the side to move; `None` means that there is none.
    pub fn find<V: Variant>(
        &mut self,
        position: &mut Position<V>,
        allowance: &mut Allowance,
    ) -> Result<Option<Win>, Spent> {
        let credits = DETOURS.map(Credit::of).into_iter().chain([Credit::ENDLESS]);
        self.deepen(Cost::Detours, credits, position, allowance)
    }

    /// As [`Self::find`], but only along connected fours, so `None` proves nothing.
    pub fn glance<V: Variant>(
        &mut self,
        position: &mut Position<V>,
        allowance: &mut Allowance,
    ) -> Result<Option<Win>, Spent> {
        self.deepen(Cost::Detours, [Credit::of(0)], position, allowance)
    }

    /// As [`Self::find`], with as few fours as possible.
    pub fn shortest<V: Variant>(
        &mut self,
        position: &mut Position<V>,
        allowance: &mut Allowance,
    ) -> Result<Option<Win>, Spent> {
        self.deepen(
            Cost::Fours,
            (0..u16::MAX).map(|left| Credit { full: 0, left }),
            position,
            allowance,
        )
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
        credits: impl IntoIterator<Item = Credit>,
        position: &mut Position<V>,
        allowance: &mut Allowance,
    ) -> Result<Option<Win>, Spent> {
        if std::mem::replace(&mut self.cost, cost) != cost {
            self.failures.retain(|_, failure| failure.credit == Credit::ENDLESS);
            self.wins.retain(|_, _| false);
        }
        if let Some(&win) = self.wins.get(position.hash()) {
            return Ok(Some(win));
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
        credit: Credit,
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
        let start = self.pending.len();
        self.push_fours(position, previous, credit);
        // The cheapest and best come off the stack first.
        self.pending[start..].sort_unstable();
        while self.pending.len() > start
            && let Some(Pending { rest, point: first, .. }) = self.pending.pop()
        {
            if position.is_foul(first) {
                continue;
            }
            position.make_forcing(first);
            let plies = Self::after_blocks(position, |position| {
                self.attack(position, allowance, Some(first), rest)
            });
            position.undo();
            if let Some(plies) = plies? {
                self.pending.truncate(start);
                let win = Win { first, plies: plies + 1 };
                self.wins.insert(position.hash(), win);
                return Ok(Some(win));
            }
        }
        let worth = (position.moves_made() - nodes + 1).ilog2() as u8;
        let credit = if self.cuts == cuts { Credit::ENDLESS } else { credit };
        self.failures.insert(position.hash(), Failure { credit, worth });
        Ok(None)
    }

    fn has_failed(&mut self, hash: u64, credit: Credit) -> bool {
        let failure = self.failures.get(hash).filter(|failure| failure.credit >= credit);
        self.cuts += u64::from(failure.is_some_and(|failure| failure.credit != Credit::ENDLESS));
        failure.is_some()
    }

    /// Stacks the fours that are within `credit`, do not ignore an enemy four, and may be new.
    fn push_fours<V: Variant>(
        &mut self,
        position: &Position<V>,
        previous: Option<Point>,
        credit: Credit,
    ) {
        let (side, is_forced) = (position.side(), position.faces_five());
        let mut points = position.fours(side);
        if is_forced {
            points &= position.blocks();
        }
        for point in points {
            let threat = position.threat(point, side);
            let is_near = previous.is_some_and(|previous| previous.shares_line_with(point));
            let rest = match self.cost {
                _ if credit == Credit::ENDLESS => Some(credit),
                Cost::Fours => credit.less(1),
                Cost::Detours if is_forced => Some(credit),
                Cost::Detours => {
                    let is_far = previous.is_some() && !is_near && threat < Threat::FourThree;
                    let is_bare = threat == Threat::Four && !position.may_trap();
                    match 2 * u16::from(is_far) + u16::from(is_bare) {
                        0 => Some(Credit::of(credit.full)),
                        cost => credit.less(cost),
                    }
                }
            };
            let Some(rest) = rest else {
                self.cuts += 1;
                continue;
            };
            // Most fours lead to a known position, which is seen without making the two moves.
            if !position.hash_after_block(point).is_some_and(|hash| self.has_failed(hash, rest)) {
                self.pending.push(Pending {
                    rest,
                    promise: threat as u8 + 2 * u8::from(is_near),
                    point,
                });
            }
        }
    }

    /// The plies to the five, if `attack` wins after every block of a four.
    fn after_blocks<V: Variant>(
        position: &mut Position<V>,
        mut attack: impl FnMut(&mut Position<V>) -> Result<Option<Win>, Spent>,
    ) -> Result<Option<usize>, Spent> {
        let mut longest = 2;
        for block in position.blocks() {
            if !position.is_foul(block) {
                position.make_forcing(block);
                let win = attack(position);
                position.undo();
                let Some(win) = win? else { return Ok(None) };
                longest = longest.max(win.plies + 1);
            }
        }
        Ok(Some(longest))
    }
}
