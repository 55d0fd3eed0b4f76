//! The engine as its users see it: options, and a search that takes a game.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::board::Size;
use crate::eval::network::Network;
use crate::game::{Game, MoveError};
use crate::level::Level;
use crate::rules::{Rule, with_variant};
use crate::search::{
    Analysis, Budget, Limits, Parameters, Progress, Searcher, Shared, Table, Worker,
};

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
    /// Forgo the vector instructions, to check that they change nothing.
    pub(crate) scalar: bool,
    pub(crate) parameters: Parameters,
    pub(crate) level: Level,
    /// Decides what a weak level overlooks.
    pub(crate) seed: u64,
}

impl Options {
    pub(crate) const MAX_THREADS: usize = 256;
    pub(crate) const MAX_HASH_BYTES: u64 = 1 << 32;

    /// The prover's part of the hash. Tidying a larger one could make a move late.
    fn prover_bytes(&self) -> usize {
        (self.hash_bytes / 5).min(32 << 20)
    }

    fn table_bytes(&self) -> usize {
        (self.hash_bytes as u64).min(Self::MAX_HASH_BYTES) as usize - self.prover_bytes()
    }

    /// A table that suits searches of `nodes`, and is quick to clear between them.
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
            scalar: false,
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
    /// The game that `table` and `searchers` are for.
    prepared: Option<(Rule, Size)>,
    searchers: Vec<Box<dyn Searcher>>,
    /// Runs all searchers but the first, which runs on the caller's thread.
    helpers: Option<ThreadPool>,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new(Options::default())
    }
}

impl Engine {
    /// Settings out of range are clamped.
    pub fn new(options: Options) -> Self {
        let threads = options.threads.clamp(1, Options::MAX_THREADS);
        // If the system refuses more threads, one still plays.
        let pool = || ThreadPoolBuilder::new().num_threads(threads - 1).build().ok();
        Self {
            table: Table::new(options.table_bytes()),
            prepared: None,
            searchers: Vec::new(),
            helpers: (threads > 1).then(pool).flatten(),
            options,
        }
    }

    /// The settings that the engine was made with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Forgets earlier searches, so that the next is as that of a new engine.
    pub fn clear(&mut self) {
        self.table.clear();
        self.searchers.iter_mut().for_each(|searcher| searcher.clear());
    }

    /// Finds the best move. It is a foul only if all empty points are.
    ///
    /// # Errors
    /// [`MoveError::GameOver`], if the game has ended.
    pub fn search(&mut self, game: &Game, limits: &Limits) -> Result<Analysis, MoveError> {
        self.search_with_progress(game, limits, |_| {})
    }

    /// As [`Self::search`], and calls `progress` after each iteration.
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
        self.table.begin_search();
        let shared = &Shared {
            table: &self.table,
            parameters,
            limits,
            budget,
            prover_bytes: self.options.prover_bytes(),
            finished: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
        };
        let root = (game.board(), game.side_to_move());
        let (main, others) = self.searchers.split_first_mut().expect("there is a thread");
        let Some(pool) = &self.helpers else {
            return main.think(shared, root, 0, progress);
        };
        let opinions = &Mutex::new(Vec::new());
        let first = pool.in_place_scope(|scope| {
            for (index, helper) in others.iter_mut().enumerate() {
                scope.spawn(move |_| {
                    let opinion = helper.think(shared, root, index + 1, &mut |_| {});
                    opinions.lock().push(opinion);
                });
            }
            let analysis = main.think(shared, root, 0, progress);
            shared.finished.store(true, Ordering::Relaxed);
            analysis
        });
        let best = opinions.lock().drain(..).fold(first, better_opinion);
        Analysis { nodes: shared.nodes.load(Ordering::Relaxed), time: budget.elapsed(), ..best }
    }

    pub(crate) fn set_level(&mut self, level: Level) {
        self.options.level = level;
    }

    /// The hash table, as a search of this game would find it.
    pub(crate) fn table(&mut self, rule: Rule, size: Size) -> &mut Table {
        self.prepare(rule, size);
        &mut self.table
    }

    /// Builds what a search of this game needs, which the search would otherwise spend its time on.
    pub(crate) fn prepare(&mut self, rule: Rule, size: Size) {
        if self.prepared.replace((rule, size)) != Some((rule, size)) {
            let threads = 1 + self.helpers.as_ref().map_or(0, ThreadPool::current_num_threads);
            self.table.clear();
            self.searchers.clear();
            self.searchers.resize_with(threads, || searcher(rule, &self.options));
        }
    }
}

/// The one place where the evaluator and the instruction set become types.
macro_rules! with_evaluator {
    ($options:expr, $rule:expr, $evaluator:ident => $body:expr) => {
        match $options.evaluation.network() {
            Some(network) => $crate::eval::network::simd::with_kernels!($options.scalar, kernels => {
                let $evaluator = $crate::eval::network::NetworkEvaluator::new(kernels, &network, $rule);
                $body
            }),
            None => {
                let $evaluator = $crate::eval::PatternEvaluator;
                $body
            }
        }
    };
}
pub(crate) use with_evaluator;

fn searcher(rule: Rule, options: &Options) -> Box<dyn Searcher> {
    with_variant!(rule, V => with_evaluator!(options, rule, evaluator => Box::new(Worker::<V, _>::new(evaluator))))
}

/// A helper overrules the main thread with a quicker proven win, or with a deeper search.
fn better_opinion(best: Analysis, other: Analysis) -> Analysis {
    let overrules = match best.score().is_win() || other.score().is_win() {
        true => other.score() > best.score(),
        false => other.depth > best.depth && !best.score().is_loss(),
    };
    if overrules && best.lines.len() == 1 { other } else { best }
}
