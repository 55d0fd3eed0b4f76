//! `kagetsu selfplay`

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ahash::AHashSet;
use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use rayon::prelude::*;

use super::arguments::{EvaluationArguments, PoolArguments, output_file, progress_bar};
use crate::app::training::record::GamesWriter;
use crate::app::training::selfplay::{SelfPlaySettings, play};
use crate::engine::{Engine, Options};
use crate::games::any_game::AnyRule;
use crate::position::board::Size;
use crate::position::rules::Rule;
use crate::support::shard::Shard;

#[derive(clap::Args)]
pub struct Arguments {
    /// The file to add the games to. The same command resumes
    #[arg(long, value_name = "FILE", value_parser = output_file(&[]))]
    out: PathBuf,
    /// How many games this seed should have
    #[arg(long)]
    games: u32,
    /// Nodes for each move
    #[arg(long, default_value_t = 3000)]
    nodes: u64,
    /// Decides the openings; use a new one for new games
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Play only this rule [default: a mixture of all rules and sizes]
    #[arg(long, value_parser = |name: &str| name.parse().and_then(AnyRule::plain))]
    rule: Option<Rule>,
    /// The board for --rule
    #[arg(long, default_value = "15", requires = "rule")]
    size: Size,
    /// Play only part I of N
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    pool: PoolArguments,
    #[command(flatten)]
    evaluation: EvaluationArguments,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let &Arguments { games, nodes, seed, rule, size, shard, .. } = arguments;
    let settings = SelfPlaySettings { seed, nodes, game: rule.map(|rule| (rule, size)) };
    let hash_bytes = Options::hash_for_nodes(nodes);
    let options = Options { hash_bytes, ..arguments.evaluation.options()? };
    let name = || arguments.out.display().to_string();
    let is_wanted = |number| number < games && shard.owns(number);
    let (mut done, mut last_done) = (AHashSet::new(), None);
    let writer = GamesWriter::open(&arguments.out, |record| {
        let is_on_its_board = (record.rule, record.size) == settings.board_of(record.number);
        if record.seed == seed && is_wanted(record.number) && is_on_its_board {
            done.insert(record.number);
            last_done = Some(record);
        }
    });
    let writer = Mutex::new(writer.with_context(name)?);

    let missing = || (0..games).filter(|&number| is_wanted(number) && !done.contains(&number));
    // A game does not store its nodes or its network, but the same ones would play it again.
    if let (None, Some(stored)) = (missing().next(), last_done) {
        ensure!(
            play(&mut Engine::new(options.clone()), &settings, stored.number) == stored,
            "{} has all these games of seed {seed}, but played with other nodes, another network \
             or another version; choose a new --seed",
            name()
        );
    }
    let (bar, positions) = (progress_bar(missing().count() as u64, 0), AtomicUsize::new(0));
    arguments.pool.pool()?.install(|| {
        missing().par_bridge().try_for_each_init(
            || Engine::new(options.clone()),
            |engine, number| {
                let record = play(engine, &settings, number);
                positions.fetch_add(record.turns.len(), Relaxed);
                bar.inc(1);
                writer.lock().append(&record).with_context(name)
            },
        )
    })?;
    bar.finish_and_clear();
    let (games, seconds) = (bar.position(), bar.elapsed().as_secs());
    eprintln!("added {games} games with {} positions in {seconds} s", positions.into_inner());
    Ok(())
}
