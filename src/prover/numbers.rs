//! Depth-first proof-number search for a victory by continuous threats.

use super::allowance::{Allowance, Spent};
use super::fours::Fours;
use super::memory::{Memory, Remembered};
use super::moves::Expansion;
use super::temperament::Turn;
use crate::board::{Colour, Point};
use crate::eval::Evaluator;
use crate::rules::Variant;
use crate::threats::{Position, Threat, Win};

const INFINITE: u32 = u32::MAX;
/// What the open positions own, on average.
const CHILDREN_BYTES: usize = 100;

/// The estimated work to show that the side to move gets its way, and that it does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbers {
    pub success: u32,
    pub failure: u32,
}

impl Numbers {
    const SUCCESS: Self = Self { success: 0, failure: INFINITE };
    const FAILURE: Self = Self { success: INFINITE, failure: 0 };
    const UNLIMITED: Self = Self { success: INFINITE, failure: INFINITE };

    fn is_settled(self) -> bool {
        self.success == 0 || self.failure == 0
    }
}

/// A move, with the numbers of the position after it as seen by the side that makes it.
#[derive(Clone, Copy)]
pub struct Child {
    pub point: Point,
    /// Added to the child's `success` for as long as it is open, so that the policy is not forgotten.
    pub toll: u16,
    pub numbers: Numbers,
}

pub struct Entry {
    /// For the side to move.
    numbers: Numbers,
    /// The move that succeeds, or else the one that took the most work to refute.
    pub best: Option<Point>,
    /// If the attacker wins, the most plies that the five can take.
    plies: u16,
    nodes: u32,
    /// Empty once the position is settled.
    children: Vec<Child>,
}

impl Remembered for Entry {
    fn heap_bytes(&self) -> usize {
        // The allocator has a header, and rounds up.
        self.children.capacity() * size_of::<Child>()
            + 32 * usize::from(self.children.capacity() > 0)
    }

    fn worth(&self) -> u32 {
        (self.nodes | 1).ilog2() + 2 * u32::from(self.numbers.is_settled())
    }
}

/// What has been learnt about positions of one rule and size, for either attacker.
pub struct Knowledge {
    pub fours: Fours,
    table: Memory<Entry>,
}

impl Knowledge {
    pub fn for_fours(bytes: usize) -> Self {
        Self { fours: Fours::new(bytes), table: Memory::new(0, CHILDREN_BYTES) }
    }

    pub fn for_threats(bytes: usize) -> Self {
        Self { fours: Fours::new(bytes / 8), table: Memory::new(bytes / 8 * 7, CHILDREN_BYTES) }
    }
}

pub struct Prover<'a, V, E> {
    pub position: &'a mut Position<V>,
    pub evaluator: &'a mut E,
    pub knowledge: &'a mut Knowledge,
    pub attacker: Colour,
    pub allowance: Allowance,
    /// Whether every threat is tried. Until then, a failure only means that the likely ones fail.
    pub is_thorough: bool,
    /// Before this ply, the first pass tries every attack too.
    pub wide_plies: usize,
    pub turn: Turn,
}

impl<V: Variant, E: Evaluator> Prover<'_, V, E> {
    /// Whether the attacker wins by threats, whoever is to move.
    pub fn wins_by_threats(&mut self) -> Result<bool, Spent> {
        Ok(self.wins_in_pass(false)? || self.wins_in_pass(true)?)
    }

    /// A win of the attacker, who is to move, if the likely threats give one within the allowance.
    pub fn likely_win(&mut self) -> Option<Win> {
        self.is_thorough = false;
        self.develop(Numbers::UNLIMITED).ok()?;
        let entry = self.proven(self.position.hash(), self.attacker)?;
        Some(Win { first: entry.best?, plies: entry.plies.into() })
    }

    fn wins_in_pass(&mut self, is_thorough: bool) -> Result<bool, Spent> {
        self.is_thorough = is_thorough;
        self.turn.begin(self.position.moves_made());
        loop {
            let numbers = self.develop(Numbers::UNLIMITED)?;
            if numbers.is_settled() {
                return Ok(numbers == self.won(self.position.side()));
            }
            self.turn.change(self.position.moves_made());
        }
    }

    /// The numbers of a position that the attacker wins, with `side` to move.
    fn won(&self, side: Colour) -> Numbers {
        if side == self.attacker { Numbers::SUCCESS } else { Numbers::FAILURE }
    }

    /// Each attacker and each pass keeps its own entries. Wins hold in both passes, and are kept
    /// with the first.
    fn key(&self, hash: u64, is_thorough: bool) -> u64 {
        hash.rotate_left(2 * self.attacker as u32 + u32::from(is_thorough))
    }

    /// The two turns share what is settled, but each has its own estimates of the rest.
    fn open_key(&self, hash: u64) -> u64 {
        self.key(hash, self.is_thorough).rotate_left(8 * u32::from(self.turn.is_second))
    }

    /// The entry of a position that the attacker is known to win.
    pub fn proven(&self, hash: u64, side: Colour) -> Option<&Entry> {
        let entry = self.knowledge.table.get(self.key(hash, false));
        entry.filter(|entry| entry.numbers == self.won(side))
    }

    fn known(&self, hash: u64, side: Colour) -> Option<&Entry> {
        let table = &self.knowledge.table;
        let proven = self.is_thorough.then(|| self.proven(hash, side)).flatten();
        let entry = proven.or_else(|| table.get(self.key(hash, self.is_thorough)));
        if self.turn.is_second && !entry.is_some_and(|entry| entry.numbers.is_settled()) {
            return table.get(self.open_key(hash));
        }
        entry
    }

    /// Works on the position until one of its numbers reaches its limit, or the turn is over.
    fn develop(&mut self, limits: Numbers) -> Result<Numbers, Spent> {
        let (hash, side, nodes) =
            (self.position.hash(), self.position.side(), self.position.moves_made());
        if let Some(entry) = self.known(hash, side).filter(|entry| entry.numbers.is_settled()) {
            return Ok(entry.numbers);
        }
        self.allowance.check(nodes)?;
        let mut entry = match self.knowledge.table.remove(self.open_key(hash)) {
            Some(entry) => entry,
            None => self.new_entry()?,
        };
        if !entry.numbers.is_settled() {
            self.develop_children(&mut entry, limits)?;
        }
        entry.nodes = entry
            .nodes
            .saturating_add((self.position.moves_made() - nodes).try_into().unwrap_or(u32::MAX));
        let numbers = entry.numbers;
        let key = if numbers.is_settled() {
            entry.children = Vec::new();
            self.key(hash, self.is_thorough && numbers != self.won(side))
        } else {
            self.open_key(hash)
        };
        self.knowledge.table.insert(key, entry);
        Ok(numbers)
    }

    fn new_entry(&mut self) -> Result<Entry, Spent> {
        let open = Numbers { success: 1, failure: 1 };
        let (numbers, best, plies, children) = match self.expand()? {
            Expansion::Win(Win { first, plies }) => {
                (Numbers::SUCCESS, Some(first), plies, Vec::new())
            }
            Expansion::Escape => (Numbers::SUCCESS, None, 0, Vec::new()),
            Expansion::Loss => (Numbers::FAILURE, None, 2, Vec::new()),
            Expansion::Open { children, others_lose_in } => (open, None, others_lose_in, children),
        };
        Ok(Entry { numbers, best, plies: plies as u16, nodes: 0, children })
    }

    fn develop_children(&mut self, entry: &mut Entry, limits: Numbers) -> Result<(), Spent> {
        let opponent = !self.position.side();
        // Transpositions may have worked on the children since this position was last visited.
        for child in entry.children.iter_mut().filter(|child| !child.numbers.is_settled()) {
            if let Some(known) = self.known(self.position.hash_after(child.point), opponent) {
                child.numbers = flipped(known.numbers);
                if known.numbers == self.won(opponent) {
                    entry.plies = entry.plies.max(known.plies + 1);
                }
            }
        }
        loop {
            let (numbers, best, runner_up) = combine(&entry.children);
            entry.numbers = numbers;
            if numbers.success >= limits.success
                || numbers.failure >= limits.failure
                || numbers.is_settled()
                || self.turn.is_over(self.position.moves_made())
            {
                entry.best = match numbers.success {
                    0 => Some(entry.children[best].point),
                    _ => (numbers.failure == 0)
                        .then(|| self.most_stubborn(&entry.children))
                        .flatten(),
                };
                return Ok(());
            }
            let child = &mut entry.children[best];
            // Going a quarter past the runner-up saves changing back and forth between the two.
            let success = limits.success.min(runner_up.saturating_add(runner_up / 4 + 1));
            let child_limits = Numbers {
                success: (success - u32::from(child.toll)).max(child.numbers.success + 1),
                failure: (limits.failure - numbers.failure).saturating_add(child.numbers.failure),
            };
            self.position.make(child.point);
            let result = self.develop(flipped(child_limits));
            self.position.undo();
            child.numbers = flipped(result?);
            if child.numbers == flipped(self.won(opponent)) {
                let proven = self.proven(self.position.hash_after(child.point), opponent);
                entry.plies = entry.plies.max(proven.expect("it was stored last").plies + 1);
            }
        }
    }

    fn most_stubborn(&self, children: &[Child]) -> Option<Point> {
        let (position, opponent) = (&self.position, !self.position.side());
        let nodes =
            |point| self.known(position.hash_after(point), opponent).map_or(0, |entry| entry.nodes);
        // Fours that only put off the end would make a line long and tell nothing.
        let is_four = |point| position.threat(point, position.side()) >= Threat::Four;
        children
            .iter()
            .map(|child| child.point)
            .max_by_key(|&point| (!is_four(point), nodes(point)))
    }
}

fn flipped(numbers: Numbers) -> Numbers {
    Numbers { success: numbers.failure, failure: numbers.success }
}

/// A position's numbers, its most promising child, and the `success` of the next one.
fn combine(children: &[Child]) -> (Numbers, usize, u32) {
    // Sums stop well short of infinity, which only a settled position may reach.
    const MOST: u32 = INFINITE / 2;
    let (mut numbers, mut best, mut runner_up) = (Numbers::FAILURE, 0, INFINITE);
    for (index, child) in children.iter().enumerate() {
        if child.numbers.success == 0 {
            return (Numbers::SUCCESS, index, INFINITE);
        }
        if child.numbers.failure == 0 {
            continue;
        }
        let success = (child.numbers.success + u32::from(child.toll)).min(MOST);
        numbers.failure = (numbers.failure + child.numbers.failure).min(MOST);
        runner_up = runner_up.min(success.max(numbers.success));
        if success < numbers.success {
            (numbers.success, best) = (success, index);
        }
    }
    (numbers, best, runner_up)
}
