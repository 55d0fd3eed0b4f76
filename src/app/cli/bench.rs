//! `kagetsu bench`

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;

use super::arguments::EvaluationArguments;
use crate::engine::{Engine, Options};
use crate::eval::network::simd::InstructionSet;
use crate::position::board::Point;
use crate::position::game::Game;
use crate::search::Limits;

/// Rule, size and moves, from the engine's own games.
const POSITIONS: &str = include_str!("bench.txt");

#[derive(clap::Args)]
pub struct Arguments {
    /// The depth of each search
    #[arg(long, default_value_t = 14)]
    depth: u32,
    /// Search threads. Only one gives a stable signature
    #[arg(long, default_value_t = 1)]
    threads: usize,
    /// Use no vector instructions; the signature must not change
    #[arg(long)]
    scalar: bool,
    #[command(flatten)]
    evaluation: EvaluationArguments,
}

pub fn games() -> Result<Vec<Game>> {
    let game = |line: &str| {
        let words: Vec<&str> = line.split_whitespace().collect();
        let moves =
            words[2..].iter().map(|word| word.parse()).collect::<Result<Vec<Point>, _>>()?;
        Ok(Game::from_moves(words[0].parse()?, words[1].parse()?, &moves)?)
    };
    POSITIONS.lines().map(game).collect()
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let &Arguments { depth, threads, scalar, .. } = arguments;
    let mut engine = Engine::new(Options {
        threads,
        instruction_set: if scalar { InstructionSet::slowest() } else { InstructionSet::fastest() },
        hash_bytes: 16 << 20,
        ..arguments.evaluation.options()?
    });
    let (mut nodes, mut time, mut signature) = (0, Duration::ZERO, crc32fast::Hasher::new());
    let mut output = io::stdout();
    for game in games()? {
        // A first search builds the rule's tables, which is not what is timed.
        engine.search(&game, &Limits::nodes(1))?;
        engine.clear();
        let analysis = engine.search(&game, &Limits { depth: Some(depth), ..Limits::default() })?;
        let result = format!(
            "{:<3} {:>6} {:>9} nodes",
            analysis.best_move(),
            analysis.score(),
            analysis.nodes
        );
        writeln!(
            output,
            "{:<9} {} {:3} stones: {result}",
            game.rule(),
            game.size(),
            game.stone_count()
        )?;
        signature.update(result.as_bytes());
        (nodes, time) = (nodes + analysis.nodes, time + analysis.time);
    }
    let speed = nodes as f64 / time.as_secs_f64();
    writeln!(output, "nodes {nodes}\nnodes/s {speed:.0}\nsignature {:08x}", signature.finalize())?;
    Ok(())
}
