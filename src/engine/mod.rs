//! The engine as its users see it: options, and a search that takes a game.

pub mod level;
mod policy;
pub mod solver;

use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use crate::engine::level::Level;
use crate::eval::Calibration;
use crate::eval::network::Network;
use crate::eval::network::simd::InstructionSet;
use crate::position::board::Size;
use crate::position::game::{Game, MoveError};
use crate::position::rules::{Rule, with_variant};
use crate::search::{
    Analysis, Budget, Limits, Parameters, Progress, Refutations, Searcher, Shared, Table,
    ThreadPool, Worker,
};
use crate::support::memory;

/// How positions are judged.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Evaluation {
    /// By the network inside the program.
    #[default]
    Embedded,
    /// By another network.
    Network(Network),
    /// By counting threats, which is far weaker.
    Patterns,
}

impl Evaluation {
    pub(crate) fn network(&self) -> Option<Network> {
        match self {
            Self::Embedded => Some(Network::embedded()),
            Self::Network(network) => Some(network.clone()),
            Self::Patterns => None,
        }
    }
}

/// The settings of an [`Engine`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Search threads, from 1 to 256. The default is 1.
    pub threads: usize,
    /// The size of the hash tables, from 64 KiB to 4 GiB. The default is 32 MiB.
    pub hash_bytes: usize,
    /// How positions are judged.
    pub evaluation: Evaluation,
    /// How well it plays. The default is [`Level::FULL`].
    pub level: Level,
    /// Decides what a weak level overlooks, and how it opens under a procedure.
    pub seed: u64,
    /// The fastest, except to check that the others give the same.
    pub(crate) instruction_set: InstructionSet,
    pub(crate) parameters: Parameters,
}

impl Options {
    pub(crate) const MAX_THREADS: usize = 256;
    pub(crate) const MAX_HASH_BYTES: u64 = 1 << 32;

    /// The hash, or as much of it as the system can give.
    pub(crate) fn affordable_hash(&self) -> usize {
        memory::affordable((self.hash_bytes as u64).min(Self::MAX_HASH_BYTES) as usize)
    }

    /// A table that suits searches of `nodes`, and is quick to clear between them.
    #[cfg(feature = "study")]
    pub(crate) fn hash_for_nodes(nodes: u64) -> usize {
        nodes.saturating_mul(128).clamp(1 << 18, 1 << 24) as usize
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: 1,
            hash_bytes: 32 << 20,
            evaluation: Evaluation::default(),
            instruction_set: InstructionSet::fastest(),
            parameters: Parameters::default(),
            level: Level::FULL,
            seed: 0,
        }
    }
}

/// Searches games of any rule and size. Engines share nothing but constants.
pub struct Engine {
    options: Options,
    table: Table,
    /// The part of the hash that is the prover's.
    prover_bytes: usize,
    /// The game that `table` and `pool` are for.
    prepared: Option<(Rule, Size)>,
    pub(crate) pool: ThreadPool,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new(Options::default())
    }
}

impl Engine {
    /// Settings out of range are clamped. If the system refuses the threads or the memory, the
    /// engine makes do with less.
    pub fn new(options: Options) -> Self {
        let pool = ThreadPool::new(options.threads.clamp(1, Options::MAX_THREADS));
        let hash_bytes = options.affordable_hash();
        // Tidying a larger one could make a move late.
        let prover_bytes = (hash_bytes / 5).min(32 << 20);
        let table = Table::new(hash_bytes - prover_bytes);
        Self { options, table, prover_bytes, prepared: None, pool }
    }

    /// The settings that the engine was made with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Forgets earlier searches, so that the next is as that of a new engine.
    pub fn clear(&mut self) {
        self.table.clear();
        self.pool.clear();
    }

    /// Finds the best move. It is a foul only if all empty points are. If a search thread panics,
    /// the best move found until then is returned, and the engine stays usable.
    ///
    /// # Errors
    /// [`MoveError::GameOver`], if the game has ended.
    pub fn search(&mut self, game: &Game, limits: &Limits) -> Result<Analysis, MoveError> {
        self.search_with_progress(game, limits, |_| {})
    }

    /// As [`Self::search`], and calls `progress` after each iteration.
    ///
    /// ```
    /// use kagetsu::{Engine, Game, Limits, Rule, Size};
    ///
    /// let game = Game::from_moves(Rule::Freestyle, Size::default(), &["h8".parse()?])?;
    /// let limits = Limits::default();
    /// let analysis = Engine::default().search_with_progress(&game, &limits, |so_far| {
    ///     if so_far.depth == 3 {
    ///         limits.stop.raise();
    ///     }
    /// })?;
    /// assert_eq!(analysis.depth, 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn search_with_progress(
        &mut self,
        game: &Game,
        limits: &Limits,
        mut progress: impl FnMut(&Analysis),
    ) -> Result<Analysis, MoveError> {
        self.search_watched(game, limits, &mut |event| {
            if let Progress::Iteration(analysis) = event {
                progress(analysis);
            }
        })
    }

    pub(crate) fn search_watched(
        &mut self,
        game: &Game,
        limits: &Limits,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Analysis, MoveError> {
        let calibration = Calibration::of(game);
        let stated = |mut analysis: Analysis| {
            analysis.lines.iter_mut().for_each(|line| line.score = calibration.stated(line.score));
            analysis
        };
        let found = self.search_raw(game, limits, &mut |event| match event {
            Progress::Iteration(so_far) => progress(Progress::Iteration(&stated(so_far.clone()))),
            _ => progress(event),
        });
        found.map(stated)
    }

    /// Its scores are on the network's own scale, with no [`Calibration`].
    pub(crate) fn search_raw(
        &mut self,
        game: &Game,
        limits: &Limits,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Analysis, MoveError> {
        game.check_in_progress()?;
        let (mut limits, mut parameters) = (limits.clone(), self.options.parameters.clone());
        let Options { level, seed, .. } = self.options;
        let Some(seen) = level.weaken(game, seed, &mut limits, &mut parameters) else {
            return Ok(self.run(game, &limits, &parameters, progress));
        };
        // What holds on a board with overlooked stones is no proof, and is not announced.
        let mut analysis = self.run(&seen, &limits, &parameters, &mut |_| {});
        analysis.lines.iter_mut().for_each(|line| line.score = line.score.unproven());
        Ok(analysis)
    }

    fn run(
        &mut self,
        game: &Game,
        limits: &Limits,
        parameters: &Parameters,
        progress: &mut dyn FnMut(Progress),
    ) -> Analysis {
        let budget = Budget::new(limits, game.size().area() - game.stone_count());
        self.prepare(game.rule(), game.size());
        // A node takes about a microsecond.
        let ends = [budget.limit(), limits.nodes.map(Duration::from_micros)];
        self.table.begin_search(ends.into_iter().flatten().min());
        let shared = &Shared {
            table: &self.table,
            parameters,
            limits,
            budget,
            prover_bytes: self.prover_bytes,
            finished: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
            refutations: Refutations::default(),
        };
        self.pool.think(shared, game, progress)
    }

    /// Changes the threads and the hash. The old ones go first, to make room.
    #[cfg(feature = "cli")]
    pub(crate) fn resize(&mut self, threads: usize, hash_bytes: usize) {
        if (self.options.threads, self.options.hash_bytes) != (threads, hash_bytes) {
            (self.table, self.pool) = (Table::new(0), ThreadPool::new(1));
            *self = Self::new(Options { threads, hash_bytes, ..self.options.clone() });
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn set_level(&mut self, level: Level) {
        self.options.level = level;
    }

    /// A weak level is not to profit from what a stronger one has found.
    #[cfg(feature = "study")]
    pub(crate) fn start_at_level(&mut self, level: Level) {
        if std::mem::replace(&mut self.options.level, level) != level {
            self.clear();
        }
    }

    /// The hash table, as a search of this game would find it.
    #[cfg(feature = "study")]
    pub(crate) fn table(&mut self, rule: Rule, size: Size) -> &mut Table {
        self.prepare(rule, size);
        &mut self.table
    }

    /// Builds what a search of this game needs, which the search would otherwise spend its time on.
    pub(crate) fn prepare(&mut self, rule: Rule, size: Size) {
        if self.prepared.replace((rule, size)) != Some((rule, size)) || !self.pool.is_ready() {
            self.table.clear();
            self.pool.reset(|| searcher(rule, &self.options));
        }
    }
}

/// The one place where the evaluator becomes a type.
macro_rules! with_evaluator {
    ($options:expr, $rule:expr, $evaluator:ident => $body:expr) => {
        match $options.evaluation.network() {
            Some(network) => $crate::engine::in_own_frame(|| {
                let set = $options.instruction_set;
                let $evaluator = $crate::eval::network::NetworkEvaluator::new(set, &network, $rule);
                $body
            }),
            None => $crate::engine::in_own_frame(|| {
                let $evaluator = $crate::eval::PatternEvaluator;
                $body
            }),
        }
    };
}
pub(crate) use with_evaluator;

/// In one frame, the locals of all rules and evaluators would take most of Windows's 1 MiB of stack.
#[inline(never)]
pub(crate) fn in_own_frame<T>(work: impl FnOnce() -> T) -> T {
    work()
}

fn searcher(rule: Rule, options: &Options) -> Box<dyn Searcher> {
    with_variant!(rule, V => with_evaluator!(options, rule, evaluator => {
        Box::new(Worker::<V, _>::new(evaluator)) as Box<dyn Searcher>
    }))
}
