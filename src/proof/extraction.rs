//! Spelling out a win that has been found: its main line, and its whole proof.

use ahash::AHashMap;

use super::Mode;
use super::tree::{Proof, ProofStep};
use super::{ProofLimits, ProofTables, Prover};
use crate::eval::{Candidate, Evaluator};
use crate::position::board::Point;
use crate::position::game::Game;
use crate::position::rules::Variant;
use crate::position::threats::Threat;
use crate::proof::Win;

const NO_LIMIT: &str = "extraction has no limit";

pub struct Extraction<'a, V, E> {
    prover: Prover<'a, V, E>,
    mode: Mode,
    shortest: bool,
    steps: Vec<ProofStep>,
    /// The step that wins each position, so that transpositions are spelt out once.
    step_of: AHashMap<(u64, bool), usize>,
}

impl<'a, V: Variant, E: Evaluator> Extraction<'a, V, E> {
    /// The prover's position must be won.
    pub fn new(prover: Prover<'a, V, E>, mode: Mode, shortest: bool) -> Self {
        // Spelling a win out means finding again whatever the table has forgotten.
        let prover = Prover { proof_limits: ProofLimits::default(), ..prover };
        Self { prover, mode, shortest, steps: Vec::new(), step_of: AHashMap::new() }
    }

    pub fn line(&mut self) -> Vec<Point> {
        let mut line = Vec::new();
        loop {
            let (position, attacker) = (&self.prover.position, self.prover.attacker);
            let (is_attacker, is_last) =
                (position.side() == attacker, position.has(attacker, Threat::Five));
            let Some(point) =
                (if is_attacker { Some(self.attack(self.mode)) } else { self.defence() })
            else {
                break;
            };
            line.push(point);
            self.prover.position.make(point);
            if is_attacker && is_last {
                break;
            }
        }
        line.iter().for_each(|_| self.prover.position.undo());
        line
    }

    /// The winning move of a position in which the attacker wins by `mode`.
    fn attack(&mut self, mode: Mode) -> Point {
        let prover = &mut self.prover;
        let Prover { position, proof_tables: ProofTables { fours, .. }, proof_limits, .. } = prover;
        let win = match mode {
            Mode::Vcf if self.shortest => fours.shortest(position, proof_limits),
            Mode::Vcf => fours.find(position, proof_limits),
            Mode::Vct => fours.glance(position, proof_limits),
        };
        if let Some(Win { first, .. }) = win.expect(NO_LIMIT) {
            return first;
        }
        assert!(prover.wins_by_threats().expect(NO_LIMIT), "a position in a proof is won");
        let entry = prover.proven(prover.position.hash(), prover.attacker);
        entry.and_then(|entry| entry.best).expect("the entry was stored last, so it is still there")
    }

    /// The defence that shows the most; `None` if a four cannot be answered, or no move is left.
    fn defence(&mut self) -> Option<Point> {
        let prover = &mut self.prover;
        let (hash, side) = (prover.position.hash(), prover.position.side());
        let stubborn = prover.proven(hash, side).and_then(|entry| entry.best);
        if let Some(point) =
            stubborn.filter(|&point| prover.position.threat(point, side) < Threat::Four)
        {
            return Some(point);
        }
        prover.is_thorough = true;
        let zone = prover.threat_zone().expect(NO_LIMIT)?.points;
        let position = &prover.position;
        // Against two open threes nothing is in the zone, yet the line must go on.
        let points =
            if zone.is_empty() && !position.faces_five() { position.empty() } else { zone };
        let legal = points.into_iter().filter(|&point| !position.is_foul(point));
        let mut candidates: Vec<_> = legal.map(|point| Candidate { point, logit: 0 }).collect();
        if candidates.is_empty() && !position.faces_five() {
            return position.empty().into_iter().find(|&point| !position.is_foul(point));
        }
        prover.evaluator.policy(position, &mut candidates);
        let is_four = |point| position.threat(point, side) >= Threat::Four;
        candidates
            .iter()
            .max_by_key(|candidate| (!is_four(candidate.point), candidate.logit))
            .map(|best| best.point)
    }

    /// The attacker must be to move.
    pub fn proof(mut self, game: &Game) -> Proof {
        self.step(self.mode);
        Proof::new(game, self.steps)
    }

    /// Adds the steps that win the position, and returns the first.
    fn step(&mut self, mode: Mode) -> usize {
        let key = (self.prover.position.hash(), mode == Mode::Vcf);
        if let Some(&index) = self.step_of.get(&key) {
            return index;
        }
        let (play, index) = (self.attack(mode), self.steps.len());
        self.step_of.insert(key, index);
        self.steps.push(ProofStep { play, defences: Vec::new(), otherwise: None });
        if self.prover.position.has(self.prover.attacker, Threat::Five) {
            return index;
        }
        self.prover.position.make(play);
        let points = if self.prover.position.faces_five() {
            self.prover.position.blocks()
        } else {
            self.prover.position.pass();
            self.steps[index].otherwise = Some(self.step(Mode::Vcf));
            self.prover.position.undo();
            self.prover.position.empty()
        };
        for defence in points {
            if !self.prover.position.is_foul(defence) {
                self.prover.position.make(defence);
                if !self.steps[index].otherwise.is_some_and(|threat| self.still_wins(threat)) {
                    let next = self.step(mode);
                    self.steps[index].defences.push((defence, next));
                }
                self.prover.position.undo();
            }
        }
        self.prover.position.undo();
        index
    }

    /// Whether the VCF that starts with a finished step wins in the present position too.
    fn still_wins(&mut self, index: usize) -> bool {
        let (position, play) = (&mut self.prover.position, self.steps[index].play);
        if position.has(position.side(), Threat::Five) {
            return true;
        }
        if !position.empty().contains(play) || position.is_foul(play) {
            return false;
        }
        position.make(play);
        let is_forcing = position.faces_five() && !position.has(position.side(), Threat::Five);
        let wins =
            is_forcing && position.blocks().into_iter().all(|block| self.block_loses(index, block));
        self.prover.position.undo();
        wins
    }

    fn block_loses(&mut self, index: usize, block: Point) -> bool {
        if self.prover.position.is_foul(block) {
            return true;
        }
        let Some(&(_, next)) = self.steps[index].defences.iter().find(|defence| defence.0 == block)
        else {
            return false;
        };
        self.prover.position.make(block);
        let loses = self.still_wins(next);
        self.prover.position.undo();
        loses
    }
}
