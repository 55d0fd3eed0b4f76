//! `kagetsu demo`

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;
use fastrand::Rng;

use super::arguments::{EvaluationArguments, GameArguments};
use crate::board::Point;
use crate::engine::{Engine, Options};
use crate::game::Game;
use crate::opening::Recipe;
use crate::search::Limits;

#[derive(clap::Args)]
pub struct Arguments {
    /// The first moves, such as h8 i9 [default: a random balanced opening]
    moves: Vec<Point>,
    #[command(flatten)]
    game: GameArguments,
    /// The time for each move
    #[arg(long, default_value = "100ms", value_parser = humantime::parse_duration)]
    turn: Duration,
    /// Search threads
    #[arg(long, default_value_t = 1)]
    threads: usize,
    #[command(flatten)]
    evaluation: EvaluationArguments,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (rule, size) = arguments.game.get();
    let mut engine =
        Engine::new(Options { threads: arguments.threads, ..arguments.evaluation.options()? });
    let recipe = Recipe { rule, size, stones: 3..=5, nodes: 5000, tolerance: 60 };
    let opening = match &arguments.moves[..] {
        [] => recipe.find(&mut engine, &mut Rng::new(), 2000).unwrap_or_default(),
        moves => moves.to_vec(),
    };
    let mut game = Game::from_moves(rule, size, &opening)?;
    let mut output = io::stdout();
    writeln!(output, "{game}\n")?;
    while let Ok(analysis) = engine.search(&game, &Limits::time(arguments.turn)) {
        let (number, side, point) =
            (game.moves().len() + 1, game.side_to_move(), analysis.best_move());
        writeln!(
            output,
            "{number:3}. {side} {point:<3}  score {:>5}  depth {}",
            analysis.score(),
            analysis.depth
        )?;
        game.play(point)?;
    }
    writeln!(output, "\n{game}")?;
    game.outcome().map_or(Ok(()), |outcome| writeln!(output, "\nResult: {outcome}."))?;
    Ok(())
}
