//! `kagetsu analyze`

use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use super::arguments::{SearchArguments, print};
use super::book_argument::BookArgument;
use super::coloured;
use super::position::{Given, PositionArguments};
use super::wording::{board, caption, joined, position_json, score_json, verdict};
use crate::book;
use crate::engine::Engine;
use crate::games::notation::names;
use crate::position::game::Game;
use crate::position::symmetry::duplicates;
use crate::search::{Analysis, Exclusions, Limits, Progress};
use crate::study::player::Player;

const USUAL_TIME: Duration = Duration::from_secs(5);
/// Where standard error is no terminal, iterations from this time on are logged to it.
const LOG_AFTER: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(after_help = "With no limit, it thinks for 5 s.")]
pub struct Arguments {
    #[command(flatten)]
    position: PositionArguments,
    /// How many best moves to show
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    lines: u16,
    /// Show only one of the moves that are mirror images
    #[arg(long)]
    distinct: bool,
    #[command(flatten)]
    search: SearchArguments,
    #[command(flatten)]
    book: BookArgument,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let options = arguments.search.options()?;
    let limits = Limits { lines: arguments.lines.into(), ..arguments.search.limits(USUAL_TIME) };
    let game = match arguments.position.given()? {
        Given::Plain(place) => arguments.position.in_progress_of(&place.into_line())?,
        Given::Coloured(game) => {
            ensure!(arguments.book.path().is_none(), "a book holds no three-colour games");
            return coloured::analyze(
                &game,
                Player::new(options, None, 0),
                &limits,
                arguments.json,
            );
        }
    };
    let (mut engine, book) =
        (Engine::new(options), arguments.book.open_for(game.rule(), game.size())?);
    let exclusions =
        Exclusions::first_moves(if arguments.distinct { duplicates(&game) } else { Vec::new() });
    let limits = Limits { exclusions, is_analysis: true, ..limits };
    if !arguments.json {
        print(format_args!("{}\n\n{}\n", board(&game), caption(&game)))?;
    }
    let live = ProgressBar::no_length().with_style(ProgressStyle::with_template("{msg}")?);
    let analysis = book::search(book.as_deref(), &mut engine, &game, &limits, &mut |event| {
        let Progress::Iteration(analysis) = event else { return };
        match io::stderr().is_terminal() {
            true => live.set_message(table(analysis)),
            false if analysis.time >= LOG_AFTER && !arguments.json => {
                eprintln!("{}", table(analysis))
            }
            false => {}
        }
    })?;
    live.finish_and_clear();
    print(if arguments.json { json(&game, &analysis).to_string() } else { table(&analysis) })?;
    arguments.book.check(&book)
}

fn json(game: &Game, Analysis { lines, depth, nodes, time }: &Analysis) -> Value {
    let lines = lines.iter().map(|line| {
        joined(json!({ "move": line.moves[0], "line": line.moves }), score_json(line.score))
    });
    let found = json!({ "lines": lines.collect::<Vec<_>>(), "depth": depth, "nodes": nodes, "ms": time.as_millis() });
    joined(position_json(game), found)
}

fn table(Analysis { lines, depth, nodes, time }: &Analysis) -> String {
    let rows = lines.iter().zip(1..).map(|(line, rank)| {
        format!("\n{rank:2}. {:>11}  {}", verdict(line.score), names(&line.moves))
    });
    format!("Depth {depth}, {nodes} nodes, {:.1} s", time.as_secs_f64()) + &rows.collect::<String>()
}
