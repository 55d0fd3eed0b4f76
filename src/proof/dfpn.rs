//! Depth-first proof-number search for a victory by continuous threats.

use super::limits::LimitReached;
use super::moves::Expansion;
use super::numbers::{Child, Numbers, combine, flipped};
use super::prover::{ProofEntry, Prover};
use crate::eval::Evaluator;
use crate::position::board::{Colour, Point};
use crate::position::rules::Variant;
use crate::position::threats::Threat;
use crate::proof::Win;

impl<V: Variant, E: Evaluator> Prover<'_, V, E> {
    /// Whether the attacker wins by threats, whoever is to move.
    pub fn wins_by_threats(&mut self) -> Result<bool, LimitReached> {
        Ok(self.wins_in_pass(false)? || self.wins_in_pass(true)?)
    }

    /// A win of the attacker, who is to move, if the likely threats give one within the limits.
    pub fn likely_win(&mut self) -> Option<Win> {
        self.is_thorough = false;
        self.develop(Numbers::UNLIMITED).ok()?;
        let entry = self.proven(self.position.hash(), self.attacker)?;
        Some(Win { first: entry.best?, plies: entry.plies.into() })
    }

    fn wins_in_pass(&mut self, is_thorough: bool) -> Result<bool, LimitReached> {
        self.is_thorough = is_thorough;
        self.priors.begin(self.position.moves_made());
        loop {
            let numbers = self.develop(Numbers::UNLIMITED)?;
            if numbers.is_settled() {
                return Ok(numbers == self.won(self.position.side()));
            }
            self.priors.change(self.position.moves_made());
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
        self.key(hash, self.is_thorough).rotate_left(8 * u32::from(self.priors.is_second))
    }

    /// The entry of a position that the attacker is known to win.
    pub fn proven(&self, hash: u64, side: Colour) -> Option<&ProofEntry> {
        let entry = self.proof_tables.table.get(self.key(hash, false));
        entry.filter(|entry| entry.numbers == self.won(side))
    }

    fn known(&self, hash: u64, side: Colour) -> Option<&ProofEntry> {
        let table = &self.proof_tables.table;
        let proven = self.is_thorough.then(|| self.proven(hash, side)).flatten();
        let entry = proven.or_else(|| table.get(self.key(hash, self.is_thorough)));
        if self.priors.is_second && !entry.is_some_and(|entry| entry.numbers.is_settled()) {
            return table.get(self.open_key(hash));
        }
        entry
    }

    /// Works on the position until one of its numbers reaches its limit, or the turn is over.
    fn develop(&mut self, limits: Numbers) -> Result<Numbers, LimitReached> {
        let (hash, side, nodes) =
            (self.position.hash(), self.position.side(), self.position.moves_made());
        if let Some(entry) = self.known(hash, side).filter(|entry| entry.numbers.is_settled()) {
            return Ok(entry.numbers);
        }
        self.proof_limits.check(nodes)?;
        let mut entry = match self.proof_tables.table.remove(self.open_key(hash)) {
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
        self.proof_tables.table.insert(key, entry);
        Ok(numbers)
    }

    fn new_entry(&mut self) -> Result<ProofEntry, LimitReached> {
        let open = Numbers { success: 1, failure: 1 };
        let (numbers, best, plies, children) = match self.expand()? {
            Expansion::Win(Win { first, plies }) => {
                (Numbers::SUCCESS, Some(first), plies, Vec::new())
            }
            Expansion::Escape => (Numbers::SUCCESS, None, 0, Vec::new()),
            Expansion::Loss => (Numbers::FAILURE, None, 2, Vec::new()),
            Expansion::Open { children, others_lose_in } => (open, None, others_lose_in, children),
        };
        Ok(ProofEntry { numbers, best, plies: plies as u16, nodes: 0, children })
    }

    fn develop_children(
        &mut self,
        entry: &mut ProofEntry,
        limits: Numbers,
    ) -> Result<(), LimitReached> {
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
                || self.priors.is_over(self.position.moves_made())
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
