//! The arguments that say how games are played, shared by `match` and `tune`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use humantime::parse_duration;
use rayon::ThreadPool;

use super::arguments::{GameArguments, PROCEDURE_HELP, pool, thread_count};
use crate::app::arena::{Conditions, Demand, Openings};
use crate::formats::openings;
use crate::games::TimeControl;
use crate::games::procedure::{Action, Procedure};
use crate::position::board::Point;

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
    /// A match that has `begun` keeps the rule that its procedure implied then.
    pub fn conditions(&self, begun: Option<&Conditions>) -> Conditions {
        let (mut rule, size) = self.game.any_under(self.procedure);
        if self.procedure.is_some() && matches!(self.game.rule(), Ok(None)) {
            let begun = begun.filter(|begun| begun.procedure == self.procedure);
            rule = begun.map_or(rule, |begun| begun.rule);
        }
        let draw_after = self.draw_after.map(usize::from);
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

    /// There is at least one.
    pub fn openings(&self, conditions: &Conditions, demand: Demand) -> Result<Openings> {
        conditions.start()?;
        let openings = match &self.openings {
            Some(path) => {
                let list = load(path, conditions).with_context(|| path.display().to_string())?;
                Openings::given(list, conditions.size, self.seed)
            }
            None => Openings::usual(conditions, self.seed, demand),
        };
        ensure!(
            !openings.list.is_empty(),
            "found no balanced opening for this board; give --openings"
        );
        Ok(openings)
    }
}

/// A set that was made for ordinary games may hold openings that run past the deadline of a red.
fn load(path: &Path, conditions: &Conditions) -> Result<Vec<Vec<Point>>> {
    let (rule, start) = (conditions.rule, conditions.start()?);
    let mut list = openings::load(path, rule.base(), conditions.size)?;
    let count = list.len();
    list.retain(|moves| {
        let mut any_game = start.clone();
        moves.iter().all(|&point| any_game.apply(Action::Place(point)).is_ok())
            && any_game.ending(None).is_none()
    });
    let cause = "misses the deadline of a red or breaks a duty";
    ensure!(!list.is_empty(), "under {rule}, every opening {cause}");
    if list.len() < count {
        let left_out = count - list.len();
        eprintln!("{left_out} of the {count} openings are left out: under {rule}, each {cause}.");
    }
    Ok(list)
}
