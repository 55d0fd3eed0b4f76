//! `kagetsu openings`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::arguments::{EvaluationArguments, GameArguments, PoolArguments, progress_bar};
use crate::board::Point;
use crate::engine::{Engine, Options};
use crate::files;
use crate::game::Game;
use crate::opening::{Recipe, file, set};
use crate::search::Limits;

/// `check` calls an opening balanced if its win rate is within this of one half.
const BALANCED: f64 = 0.15;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make distinct balanced openings, in the offset format
    Generate {
        /// How many
        #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
        count: u32,
        /// The same seed gives the same openings
        #[arg(long, default_value_t = 0)]
        seed: u64,
        /// The size of the search that must find an opening balanced
        #[arg(long, default_value_t = 20_000)]
        nodes: u64,
        /// Write to FILE instead of standard output
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        #[command(flatten)]
        common: Common,
    },
    /// Print each opening of a file with Black's win rate, and count those from 35% to 65%
    Check {
        file: PathBuf,
        /// The size of each search
        #[arg(long, default_value_t = 200_000)]
        nodes: u64,
        #[command(flatten)]
        common: Common,
    },
}

#[derive(clap::Args)]
struct Common {
    #[command(flatten)]
    game: GameArguments,
    #[command(flatten)]
    pool: PoolArguments,
    #[command(flatten)]
    evaluation: EvaluationArguments,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    match &arguments.command {
        Command::Generate { count, seed, nodes, out, common } => {
            generate(*count, *seed, *nodes, out.as_deref(), common)
        }
        Command::Check { file, nodes, common } => check(file, *nodes, common),
    }
}

fn generate(count: u32, seed: u64, nodes: u64, out: Option<&Path>, common: &Common) -> Result<()> {
    let GameArguments { rule, size } = common.game;
    let (recipe, options) = (Recipe::for_matches(rule, size, nodes), common.evaluation.options()?);
    let bar = progress_bar(count.into(), 0);
    let openings = common
        .pool
        .pool()?
        .install(|| set::generate(&recipe, &options, seed, count, || bar.inc(1)));
    bar.finish_and_clear();
    let text = file::to_text(&openings, size);
    match out {
        Some(path) => {
            files::replace(path, text.as_bytes()).with_context(|| path.display().to_string())?
        }
        None => io::stdout().write_all(text.as_bytes())?,
    }
    ensure!(
        openings.len() == count as usize,
        "found only {} distinct balanced openings",
        openings.len()
    );
    Ok(())
}

fn check(path: &Path, nodes: u64, common: &Common) -> Result<()> {
    let GameArguments { rule, size } = common.game;
    let openings = file::load(path, rule, size).with_context(|| path.display().to_string())?;
    let options =
        Options { hash_bytes: Options::hash_for_nodes(nodes), ..common.evaluation.options()? };
    let bar = progress_bar(openings.len() as u64, 0);
    let rate = |engine: &mut Engine, moves: &Vec<Point>| {
        engine.clear();
        let score =
            engine.search(&Game::from_moves(rule, size, moves)?, &Limits::nodes(nodes))?.score();
        bar.inc(1);
        Ok(if moves.len().is_multiple_of(2) { score } else { -score }.win_rate())
    };
    let rates = || {
        openings
            .par_iter()
            .map_init(|| Engine::new(options.clone()), rate)
            .collect::<Result<Vec<f64>>>()
    };
    let rates = common.pool.pool()?.install(rates)?;
    bar.finish_and_clear();
    let mut output = io::stdout().lock();
    for (moves, rate) in openings.iter().zip(&rates) {
        let moves: String = moves.iter().map(|point| format!(" {point}")).collect();
        writeln!(output, "{:5.1}%{moves}", 100.0 * rate)?;
    }
    let balanced = rates.iter().filter(|&rate| (rate - 0.5).abs() <= BALANCED).count();
    Ok(writeln!(output, "{balanced} of {} are balanced", rates.len())?)
}
