//! A question to the solver, and its answer.

use std::time::{Duration, Instant};

use rayon::prelude::*;
use serde::Serialize;

use super::allowance::{Allowance, Spent};
use super::fours::Fours;
use super::memory::Memory;
use super::numbers::Prover;
use super::proof::Proof;
use crate::board::{Colour, Point};
use crate::engine::{Options, with_evaluator};
use crate::eval::Evaluator;
use crate::game::Game;
use crate::rules::{Variant, with_variant};
use crate::search::Stop;
use crate::threats::Position;

/// What the open positions of the proof-number search own, on average.
const CHILDREN_BYTES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Mode {
    /// A win by fours alone
    Vcf,
    /// A win by fours, and by moves that threaten a VCF
    Vct,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Win,
    /// There is no win of this kind.
    NoWin,
    /// A limit was reached.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Problem {
    /// In progress. If the defender is to move, the attacker's last move must have been a threat.
    pub game: Game,
    pub attacker: Colour,
    pub mode: Mode,
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The threads, the memory for all of them together, and the evaluation that guides them.
    pub options: Options,
    pub time: Option<Duration>,
    /// For each thread.
    pub nodes: Option<u64>,
    /// In a VCF, use as few fours as possible.
    pub shortest: bool,
    pub wants_proof: bool,
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub verdict: Verdict,
    /// For a win: both sides' moves, up to the five or the four that cannot be answered.
    pub line: Vec<Point>,
    pub proof: Option<Proof>,
    /// The moves made, and the time from the position being set to the verdict.
    pub nodes: u64,
    pub time: Duration,
}

/// With several threads, each searches in another order on the current rayon pool, and the first
/// to reach a verdict stops the rest.
pub fn solve(problem: &Problem, settings: &Settings) -> Solution {
    let threads = if problem.mode == Mode::Vct { settings.options.threads.max(1) } else { 1 };
    let (stop, rule) = (Stop::default(), problem.game.rule());
    let attempt = |temperament| {
        with_variant!(rule, V => with_evaluator!(&settings.options, rule, evaluator => {
            let (game, bytes) = (&problem.game, settings.options.hash_bytes / threads);
            let (for_fours, for_threats) = if problem.mode == Mode::Vct { (bytes / 8, bytes / 8 * 7) } else { (bytes, 0) };
            let prover = Prover {
                position: Position::<V>::new(game.board(), game.side_to_move()),
                evaluator,
                attacker: problem.attacker,
                allowance: Allowance::default(),
                fours: Fours::new(for_fours),
                table: Memory::new(for_threats, CHILDREN_BYTES),
                is_thorough: false,
                temperament,
            };
            prover.answer(problem, settings, &stop)
        }))
    };
    if threads == 1 {
        return attempt(0);
    }
    let solutions: Vec<Solution> = (0..threads).into_par_iter().map(attempt).collect();
    let nodes = solutions.iter().map(|solution| solution.nodes).sum();
    let first = solutions
        .into_iter()
        .min_by_key(|solution| (solution.verdict == Verdict::Unknown, solution.time));
    Solution { nodes, ..first.expect("there is a thread") }
}

impl<V: Variant, E: Evaluator> Prover<V, E> {
    fn answer(mut self, problem: &Problem, settings: &Settings, stop: &Stop) -> Solution {
        self.evaluator.reset(&self.position);
        let started = Instant::now();
        let deadline = settings.time.and_then(|time| started.checked_add(time));
        self.allowance = Allowance::new(deadline, settings.nodes, stop.clone());
        let verdict = match self.wins(problem.mode, settings.shortest) {
            Ok(true) => Verdict::Win,
            Ok(false) => Verdict::NoWin,
            Err(Spent) => Verdict::Unknown,
        };
        let (nodes, time) = (self.position.moves_made(), started.elapsed());
        let mut solution = Solution { verdict, line: Vec::new(), proof: None, nodes, time };
        if verdict != Verdict::Unknown {
            stop.raise();
        }
        if verdict == Verdict::Win {
            // Spelling a win out means finding again whatever the table has forgotten.
            self.allowance = Allowance::default();
            let mut extraction = self.extraction(problem.mode, settings.shortest);
            solution.line = extraction.line();
            solution.proof = settings.wants_proof.then(|| extraction.proof(&problem.game));
        }
        solution
    }

    fn wins(&mut self, mode: Mode, shortest: bool) -> Result<bool, Spent> {
        match mode {
            Mode::Vct => self.wins_by_threats(),
            Mode::Vcf if self.position.side() != self.attacker => {
                self.fours.answers_lose(&mut self.position, &mut self.allowance)
            }
            Mode::Vcf if shortest => {
                Ok(self.fours.shortest(&mut self.position, &mut self.allowance)?.is_some())
            }
            Mode::Vcf => Ok(self.fours.find(&mut self.position, &mut self.allowance)?.is_some()),
        }
    }
}
