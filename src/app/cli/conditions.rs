//! The arguments that say how games are played, shared by `match` and `tune`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use ahash::AHashSet;
use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use humantime::parse_duration;
use rayon::ThreadPool;

use super::arguments::{GameArguments, PROCEDURE_HELP, pool, thread_count};
use crate::app::arena::Conditions;
use crate::engine::Options;
use crate::formats::openings;
use crate::games::TimeControl;
use crate::games::any_game::AnyRule;
use crate::games::opening::{Recipe, set};
use crate::games::procedure::Procedure;
use crate::games::tricolour::ColouredGame;
use crate::position::board::{Point, Size};

/// For a board that has no built-in set, openings are made on the spot: so many, so quickly.
const MOST_IMPROVISED: u32 = 500;
const IMPROVISED_NODES: u64 = 2000;
/// Well below the number of random starts that there are.
const MOST_RANDOM: u32 = 5000;

#[derive(clap::Args)]
pub struct ConditionArguments {
    #[command(flatten)]
    game: GameArguments,
    /// The time for each move, such as 300ms or 5s
    #[arg(long, value_parser = parse_duration)]
    turn: Option<Duration>,
    /// Each player's time for a game
    #[arg(long = "match", value_name = "TIME", value_parser = parse_duration)]
    game_time: Option<Duration>,
    /// Added to that before each move
    #[arg(long, value_parser = parse_duration, requires = "game_time")]
    increment: Option<Duration>,
    /// Nodes for each move
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The depth of each search
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// How late a move may be
    #[arg(long, default_value = "1s", value_parser = parse_duration)]
    tolerance: Duration,
    /// Search threads for each engine
    #[arg(long, value_parser = thread_count)]
    threads: Option<NonZeroUsize>,
    /// Each engine's hash table, in MiB
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..=4096))]
    hash: Option<u32>,
    /// Call a game drawn once N stones stand on the board
    #[arg(long, value_name = "N")]
    draw_after: Option<NonZeroUsize>,
    /// Offsets or move lists, one opening a line [default: the built-in set]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    #[arg(long, value_name = "NAME", help = PROCEDURE_HELP, conflicts_with = "openings")]
    procedure: Option<Procedure>,
    /// Unless 0, shuffles the openings. Also decides Kagetsu's proposals
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Games at a time
    #[arg(long, default_value = "1", value_parser = thread_count)]
    concurrency: NonZeroUsize,
}

impl ConditionArguments {
    pub fn conditions(&self) -> Conditions {
        let ((rule, size), draw_after) =
            (self.game.any_under(self.procedure), self.draw_after.map(usize::from));
        Conditions { rule, size, procedure: self.procedure, tolerance: self.tolerance, draw_after }
    }

    pub fn control(&self) -> TimeControl {
        TimeControl {
            turn: self.turn,
            game: self.game_time,
            increment: self.increment.unwrap_or_default(),
            nodes: self.nodes,
            depth: self.depth,
            threads: self.threads.map(usize::from),
            hash_mebibytes: self.hash,
        }
    }

    pub fn pool(&self) -> Result<ThreadPool> {
        pool(Some(self.concurrency))
    }

    /// The openings in playing order, for a match that could use `wanted` of them.
    pub fn openings(&self, wanted: u32) -> Result<Vec<Vec<Point>>> {
        let (rule, size) = self.game.any_under(self.procedure);
        self.conditions().start()?;
        let AnyRule::Plain(rule) = rule else {
            ensure!(
                self.openings.is_none(),
                "{rule} starts from random stones, and takes no --openings"
            );
            return Ok(random_starts(size, self.seed, wanted));
        };
        let mut openings = match &self.openings {
            _ if self.procedure.is_some() => vec![Vec::new()],
            Some(path) => {
                openings::load(path, rule, size).with_context(|| path.display().to_string())?
            }
            None => openings::built_in(rule, size).unwrap_or_else(|| {
                let recipe = Recipe::for_matches(rule, size, IMPROVISED_NODES);
                set::generate(
                    &recipe,
                    &Options::default(),
                    self.seed,
                    wanted.min(MOST_IMPROVISED),
                    || {},
                )
            }),
        };
        ensure!(!openings.is_empty(), "found no balanced opening for this board; give --openings");
        if self.seed != 0 {
            Rng::with_seed(self.seed).shuffle(&mut openings);
        }
        Ok(openings)
    }
}

/// No two are equal.
fn random_starts(size: Size, seed: u64, wanted: u32) -> Vec<Vec<Point>> {
    let (mut random, mut seen) = (Rng::with_seed(seed), AHashSet::new());
    let starts = std::iter::repeat_with(|| ColouredGame::random_start(size, &mut random));
    let is_new = |start: &Vec<Point>| {
        seen.insert((start[0].min(start[2]), start[1], start[0].max(start[2])))
    };
    starts.filter(is_new).take(wanted.min(MOST_RANDOM) as usize).collect()
}
