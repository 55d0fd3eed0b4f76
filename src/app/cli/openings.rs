//! `kagetsu openings`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde_json::json;

use super::arguments::{
    EvaluationArguments, GameArguments, PoolArguments, output_file, print, progress_bar, write_out,
};
use super::wording::percent;
use crate::engine::{Engine, Options};
use crate::formats::openings;
use crate::games::notation::names;
use crate::games::opening::{Recipe, named, set};
use crate::position::board::{Colour, Point, Size};
use crate::position::game::Game;
use crate::position::rules::Rule;
use crate::search::Limits;

/// `check` calls an opening balanced if its win rate is within this of one half.
const BALANCED: f64 = 0.15;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: OpeningsCommand,
}

#[derive(clap::Subcommand)]
enum OpeningsCommand {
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
        #[arg(long, value_name = "FILE", value_parser = output_file(&[]))]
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
    /// Print the 26 openings of renju, each with Black's win rate if both sides then play freely
    List {
        /// The size of each search
        #[arg(long, default_value_t = 400_000)]
        nodes: u64,
        /// Print a JSON list
        #[arg(long)]
        json: bool,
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
        OpeningsCommand::Generate { count, seed, nodes, out, common } => {
            generate(*count, *seed, *nodes, out.as_deref(), common)
        }
        OpeningsCommand::Check { file, nodes, common } => check(file, *nodes, common),
        OpeningsCommand::List { nodes, json, common } => list(*nodes, *json, common),
    }
}

fn generate(count: u32, seed: u64, nodes: u64, out: Option<&Path>, common: &Common) -> Result<()> {
    let (rule, size) = common.game.get()?;
    let (recipe, options) = (Recipe::for_matches(rule, size, nodes), common.evaluation.options()?);
    let bar = progress_bar(count.into(), 0);
    let openings = common
        .pool
        .pool()?
        .install(|| set::generate(&recipe, &options, seed, count, || bar.inc(1)));
    bar.finish_and_clear();
    write_out(out, openings::to_text(&openings, size).as_bytes())?;
    ensure!(
        openings.len() == count as usize,
        "found only {} distinct balanced openings",
        openings.len()
    );
    Ok(())
}

fn check(path: &Path, nodes: u64, common: &Common) -> Result<()> {
    let (rule, size) = common.game.get()?;
    let openings = openings::load(path, rule, size).with_context(|| path.display().to_string())?;
    let rates = black_win_rates(&openings, (rule, size), nodes, common)?;
    for (moves, &rate) in openings.iter().zip(&rates) {
        print(format_args!("{:>6} {}", percent(rate), names(moves)))?;
    }
    let balanced = rates.iter().filter(|&rate| (rate - 0.5).abs() <= BALANCED).count();
    print(format_args!("{balanced} of {} are balanced", rates.len()))
}

fn list(nodes: u64, as_json: bool, common: &Common) -> Result<()> {
    ensure!(common.game.get()?.1 == Size::default(), "the 26 openings are listed on 15x15 only");
    let openings = named::ALL.each_ref().map(|named| named.moves().to_vec());
    let game = (common.game.rule()?.unwrap_or(Rule::Renju), Size::default());
    let rows = named::ALL.iter().zip(black_win_rates(&openings, game, nodes, common)?);
    if as_json {
        let row = |(named, rate): (&named::Named, f64)| {
            let mut row = json!(named);
            (row["moves"], row["black_win_rate"], row["verdict"]) =
                (json!(named.moves()), json!(rate), json!(verdict(rate)));
            row
        };
        return print(rows.map(row).collect::<serde_json::Value>());
    }
    rows.into_iter().try_for_each(|(named, rate)| {
        let (named::Named { code, japanese, chinese, .. }, moves) = (named, names(&named.moves()));
        print(format_args!(
            "{code:4}{japanese:10}{chinese}  {moves:10} {:>6}  {}",
            percent(rate),
            verdict(rate)
        ))
    })
}

fn verdict(black_win_rate: f64) -> &'static str {
    match black_win_rate {
        0.85.. => "Black is far ahead",
        0.55.. => "Black is ahead",
        0.45.. => "even",
        0.15.. => "White is ahead",
        _ => "White is far ahead",
    }
}

fn black_win_rates(
    openings: &[Vec<Point>],
    (rule, size): (Rule, Size),
    nodes: u64,
    common: &Common,
) -> Result<Vec<f64>> {
    let options =
        Options { hash_bytes: Options::hash_for_nodes(nodes), ..common.evaluation.options()? };
    let bar = progress_bar(openings.len() as u64, 0);
    let rate = |engine: &mut Engine, moves: &Vec<Point>| {
        engine.clear();
        let game = Game::from_moves(rule, size, moves)?;
        let score = engine.search(&game, &Limits::nodes(nodes))?.score();
        bar.inc(1);
        Ok(score.between(game.side_to_move(), Colour::Black).win_rate())
    };
    let rates = || openings.par_iter().map_init(|| Engine::new(options.clone()), rate).collect();
    let rates = common.pool.pool()?.install(rates);
    bar.finish_and_clear();
    rates
}
