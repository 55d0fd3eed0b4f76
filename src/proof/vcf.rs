//! The complete search for a victory by continuous fours.

use super::failures::{Credit, Failures};
use super::limits::{LimitReached, ProofLimits};
use super::table::{BoundedTable, Remembered};
use crate::position::board::Point;
use crate::position::rules::Variant;
use crate::position::threats::{Position, Threat};
use crate::proof::Win;

/// The credit of each pass but the last. A four that builds nothing costs 1, and one far from the
/// last 2. Nearly all wins need few of those in a row, whereas n unrelated fours make 2^n positions.
const DETOURS: [u8; 6] = [0, 2, 3, 5, 8, 12];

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
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pending {
    /// The credit that it leaves.
    rest: Credit,
    promise: u8,
    point: Point,
    /// Its answer, if that is known without making it.
    block: Option<Point>,
}

pub struct VcfSolver {
    /// Those of each position on the current line.
    pending: Vec<Pending>,
    failures: Failures,
    /// Spelling out a win follows these. To find one again from its middle can take far longer.
    wins: BoundedTable<Win>,
    cost: Cost,
    /// How often a line was cut off for want of credit. If that stays the same, a failure is final.
    cuts: u64,
}

impl VcfSolver {
    pub fn new(bytes: usize) -> Self {
        Self {
            pending: Vec::new(),
            failures: Failures::new(bytes / 16 * 15),
            wins: BoundedTable::new(bytes / 16, 0),
            cost: Cost::Detours,
            cuts: 0,
        }
    }

    /// A VCF for the side to move; `None` means that there is none.
    pub fn find<V: Variant>(
        &mut self,
        position: &mut Position<V>,
        proof_limits: &mut ProofLimits,
    ) -> Result<Option<Win>, LimitReached> {
        let credits = DETOURS.map(Credit::of).into_iter().chain([Credit::ENDLESS]);
        self.deepen(Cost::Detours, credits, position, proof_limits)
    }

    /// As [`Self::find`], but only along connected fours, so `None` proves nothing.
    pub fn glance<V: Variant>(
        &mut self,
        position: &mut Position<V>,
        proof_limits: &mut ProofLimits,
    ) -> Result<Option<Win>, LimitReached> {
        self.deepen(Cost::Detours, [Credit::of(0)], position, proof_limits)
    }

    /// As [`Self::find`], with as few fours as possible.
    pub fn shortest<V: Variant>(
        &mut self,
        position: &mut Position<V>,
        proof_limits: &mut ProofLimits,
    ) -> Result<Option<Win>, LimitReached> {
        let credits = (0..u8::MAX).map(|left| Credit { full: 0, left }).chain([Credit::ENDLESS]);
        self.deepen(Cost::Fours, credits, position, proof_limits)
    }

    /// Whether the side to move faces a four, and loses to a VCF after every block.
    pub fn answers_lose<V: Variant>(
        &mut self,
        position: &mut Position<V>,
        proof_limits: &mut ProofLimits,
    ) -> Result<Option<usize>, LimitReached> {
        if !position.faces_five() || position.has(position.side(), Threat::Five) {
            return Ok(None);
        }
        Self::after_blocks(position, |position| self.find(position, proof_limits))
    }

    fn deepen<V: Variant>(
        &mut self,
        cost: Cost,
        credits: impl IntoIterator<Item = Credit>,
        position: &mut Position<V>,
        proof_limits: &mut ProofLimits,
    ) -> Result<Option<Win>, LimitReached> {
        if std::mem::replace(&mut self.cost, cost) != cost {
            self.failures.keep_final();
            self.wins.retain(|_, _| false);
        }
        if let Some(&win) = self.wins.get(position.hash()) {
            return Ok(Some(win));
        }
        for credit in credits {
            let cuts = self.cuts;
            let win = self.attack(position, proof_limits, None, credit)?;
            if win.is_some() || self.cuts == cuts {
                return Ok(win);
            }
        }
        Ok(None)
    }

    fn attack<V: Variant>(
        &mut self,
        position: &mut Position<V>,
        proof_limits: &mut ProofLimits,
        previous: Option<Point>,
        credit: Credit,
    ) -> Result<Option<Win>, LimitReached> {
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
        proof_limits.check(position.moves_made())?;
        let (cuts, nodes) = (self.cuts, position.moves_made());
        let start = self.pending.len();
        self.push_fours(position, previous, credit);
        // The cheapest and best come off the stack first.
        self.pending[start..].sort_unstable();
        while self.pending.len() > start
            && let Some(Pending { rest, point: first, block, .. }) = self.pending.pop()
        {
            if position.is_foul(first) {
                continue;
            }
            let plies = Self::after_four(position, first, block, |position| {
                self.attack(position, proof_limits, Some(first), rest)
            });
            if let Some(plies) = plies? {
                self.pending.truncate(start);
                let win = Win { first, plies: plies + 1 };
                self.wins.insert(position.hash(), win);
                return Ok(Some(win));
            }
        }
        let credit = if self.cuts == cuts { Credit::ENDLESS } else { credit };
        self.failures.insert(position.hash(), credit, position.moves_made() - nodes);
        Ok(None)
    }

    #[inline(always)]
    fn has_failed(&mut self, hash: u64, credit: Credit) -> bool {
        let failure = self.failures.get(hash).filter(|&failure| failure >= credit);
        self.cuts += u64::from(failure.is_some_and(|failure| failure != Credit::ENDLESS));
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
        let start = self.pending.len();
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
                    match 2 * u8::from(is_far) + u8::from(is_bare) {
                        0 => Some(Credit::of(credit.full)),
                        cost => credit.less(cost),
                    }
                }
            };
            let Some(rest) = rest else {
                self.cuts += 1;
                continue;
            };
            let promise = threat as u8 + 2 * u8::from(is_near);
            let block = position.plain_block(point);
            if let Some(block) = block {
                self.failures.prefetch(position.hash_after_exchange(point, block));
            }
            self.pending.push(Pending { rest, promise, point, block });
        }
        // Most fours lead to a known position, which is seen without making the two moves.
        let mut kept = start;
        for index in start..self.pending.len() {
            let four @ Pending { point, block, rest, .. } = self.pending[index];
            let hash = block.map(|block| position.hash_after_exchange(point, block));
            self.pending[kept] = four;
            kept += usize::from(!hash.is_some_and(|hash| self.has_failed(hash, rest)));
        }
        self.pending.truncate(kept);
    }

    /// As [`Self::after_blocks`], for a four that is not yet made.
    #[inline(always)]
    fn after_four<V: Variant>(
        position: &mut Position<V>,
        four: Point,
        block: Option<Point>,
        mut attack: impl FnMut(&mut Position<V>) -> Result<Option<Win>, LimitReached>,
    ) -> Result<Option<usize>, LimitReached> {
        let plies = if let Some(block) = block {
            position.make_exchange(four, block);
            let win = attack(position);
            position.undo();
            win.map(|win| win.map(|win| win.plies + 1))
        } else {
            position.make_forcing(four);
            Self::after_blocks(position, attack)
        };
        position.undo();
        plies
    }

    /// The plies to the five, if `attack` wins after every block of a four.
    fn after_blocks<V: Variant>(
        position: &mut Position<V>,
        mut attack: impl FnMut(&mut Position<V>) -> Result<Option<Win>, LimitReached>,
    ) -> Result<Option<usize>, LimitReached> {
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
