//! A question to the solver, and its answer.

#[cfg(all(test, feature = "study"))]
mod tests;

use std::time::Duration;

use rayon::prelude::*;
use web_time::Instant;

use crate::engine::{Options, with_evaluator};
use crate::eval::Evaluator;
use crate::position::board::{Colour, Point};
use crate::position::game::{Game, MoveError};
use crate::position::rules::{Variant, with_variant};
use crate::position::threats::Position;
#[cfg(feature = "study")]
use crate::proof::refuter::{Refuter, RuleRefuter, ThreatSearch};
use crate::proof::tree::Proof;
use crate::proof::{
    Extraction, LimitReached, Mode, PriorSchedule, ProofLimits, ProofTables, Prover,
};
use crate::search::{Budget, Limits};
use crate::support::stop::Stop;

/// A composed problem hides its key in the first two attacks, which the policy then ranks low.
const WIDE_PLIES: usize = 3;

/// Whether the attacker wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "study", derive(serde::Serialize), serde(rename_all = "kebab-case"))]
pub enum Verdict {
    /// Proven against every legal defence.
    Win,
    /// There is no win of this kind.
    NoWin,
    /// A limit was reached.
    Unknown,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(["win", "no-win", "unknown"][*self as usize])
    }
}

#[derive(Clone, Debug)]
pub struct Problem {
    /// In progress. If the defender is to move, the attacker's last move must have been a threat.
    pub game: Game,
    pub attacker: Colour,
    pub mode: Mode,
}

#[derive(Clone, Debug, Default)]
pub struct SolverSettings {
    /// The threads, the memory for all of them together, and the evaluation that guides them.
    pub options: Options,
    pub time: Option<Duration>,
    /// For each thread.
    pub nodes: Option<u64>,
    pub stop: Stop,
    /// In a VCF, use as few fours as possible.
    pub shortest: bool,
    pub wants_proof: bool,
}

/// What the solver found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// A limit never gives [`Verdict::NoWin`].
    pub verdict: Verdict,
    /// For a win: both sides' moves, up to the five or the four that cannot be answered.
    pub line: Vec<Point>,
    pub(crate) proof: Option<Proof>,
    /// For a win: the most plies that the five can take, against any defence.
    #[cfg_attr(not(feature = "study"), expect(dead_code, reason = "books and training read it"))]
    pub(crate) plies: Option<usize>,
    /// The moves made, by all threads.
    pub nodes: u64,
    /// The time from the position being set to the verdict.
    pub time: Duration,
}

/// Looks for a forced win of the side to move. `limits.depth` and `limits.lines` have no effect,
/// and `limits.nodes` is for each thread. Several threads run on the current rayon pool.
///
/// ```
/// use kagetsu::{Game, Limits, Mode, Options, Rule, Size, Verdict, solve};
///
/// let mut game = Game::new(Rule::Renju, Size::default());
/// for point in ["h8", "h9", "i9", "a1", "j8", "a15"] {
///     game.play(point.parse()?)?;
/// }
/// let verdict = |mode| solve(&game, mode, &Options::default(), &Limits::default());
/// assert_eq!(verdict(Mode::Vcf)?.verdict, Verdict::NoWin);
/// assert_eq!(verdict(Mode::Vct)?.verdict, Verdict::Win);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// [`MoveError::GameOver`], if the game has ended.
pub fn solve(
    game: &Game,
    mode: Mode,
    options: &Options,
    limits: &Limits,
) -> Result<Solution, MoveError> {
    solve_within(game, mode, (options, limits), false)
}

pub fn solve_within(
    game: &Game,
    mode: Mode,
    (options, limits): (&Options, &Limits),
    wants_proof: bool,
) -> Result<Solution, MoveError> {
    game.check_in_progress()?;
    let budget = Budget::new(limits, game.size().area() - game.stone_count());
    let threads = options.threads.min(Options::MAX_THREADS);
    let settings = SolverSettings {
        options: Options { threads, hash_bytes: options.affordable_hash(), ..options.clone() },
        time: budget.deadline().map(|end| end.saturating_duration_since(Instant::now())),
        nodes: limits.nodes,
        stop: limits.stop.clone(),
        wants_proof,
        ..SolverSettings::default()
    };
    Ok(Problem { game: game.clone(), attacker: game.side_to_move(), mode }.solve(&settings))
}

impl Problem {
    /// With several threads, each searches in another order on the current rayon pool, and the first
    /// to reach a verdict stops the rest.
    pub fn solve(&self, settings: &SolverSettings) -> Solution {
        let threads = if self.mode == Mode::Vct { settings.options.threads.max(1) } else { 1 };
        let (decided, rule) = (Stop::default(), self.game.rule());
        let attempt = |thread| {
            let (game, bytes) = (&self.game, settings.options.hash_bytes / threads);
            let proof_tables = &mut match self.mode {
                Mode::Vcf => ProofTables::for_fours(bytes),
                Mode::Vct => ProofTables::for_threats(bytes),
            };
            with_variant!(rule, V => with_evaluator!(&settings.options, rule, evaluator => {
                let prover = Prover {
                    position: &mut Position::<V>::new(game.board(), game.side_to_move()),
                    evaluator: &mut { evaluator },
                    proof_tables,
                    attacker: self.attacker,
                    proof_limits: ProofLimits::default(),
                    is_thorough: false,
                    wide_plies: WIDE_PLIES,
                    priors: PriorSchedule::new(thread),
                };
                answer(prover, self, settings, &decided)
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
}

/// One for a thread of the full solver.
#[cfg(feature = "study")]
pub fn refuter(rule: crate::Rule, options: &Options) -> Box<dyn Refuter> {
    let tables = ProofTables::for_threats(options.hash_bytes);
    with_variant!(rule, V => with_evaluator!(options, rule, evaluator => {
        Box::new(RuleRefuter::<V>::new(ThreatSearch { evaluator, tables })) as Box<dyn Refuter>
    }))
}

fn answer<V: Variant, E: Evaluator>(
    mut prover: Prover<V, E>,
    problem: &Problem,
    settings: &SolverSettings,
    decided: &Stop,
) -> Solution {
    prover.evaluator.reset(prover.position);
    let started = Instant::now();
    let deadline = settings.time.and_then(|time| started.checked_add(time));
    prover.proof_limits =
        ProofLimits::new(deadline, settings.nodes, settings.stop.clone()).racing(decided);
    let (verdict, plies) = match plies_to_win(&mut prover, problem.mode, settings.shortest) {
        Ok(Some(plies)) => (Verdict::Win, Some(plies)),
        Ok(None) => (Verdict::NoWin, None),
        Err(LimitReached) => (Verdict::Unknown, None),
    };
    let (nodes, time) = (prover.position.moves_made(), started.elapsed());
    let mut solution = Solution { verdict, line: Vec::new(), proof: None, plies, nodes, time };
    if verdict != Verdict::Unknown {
        decided.raise();
    }
    if verdict == Verdict::Win {
        let mut extraction = Extraction::new(prover, problem.mode, settings.shortest);
        solution.line = extraction.line();
        solution.proof = settings.wants_proof.then(|| extraction.proof(&problem.game));
    }
    solution
}

fn plies_to_win<V: Variant, E: Evaluator>(
    prover: &mut Prover<V, E>,
    mode: Mode,
    shortest: bool,
) -> Result<Option<usize>, LimitReached> {
    let Prover {
        position, proof_tables: ProofTables { fours, .. }, proof_limits, attacker, ..
    } = prover;
    match mode {
        Mode::Vct => {
            let wins = prover.wins_by_threats()?;
            let entry = prover.proven(prover.position.hash(), prover.position.side());
            Ok(wins.then(|| entry.expect("it was stored last").plies.into()))
        }
        Mode::Vcf if position.side() != *attacker => fours.answers_lose(position, proof_limits),
        Mode::Vcf if shortest => Ok(fours.shortest(position, proof_limits)?.map(|win| win.plies)),
        Mode::Vcf => Ok(fours.find(position, proof_limits)?.map(|win| win.plies)),
    }
}
