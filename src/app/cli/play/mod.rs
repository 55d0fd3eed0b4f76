//! `kagetsu play`. docs/play.md is its manual.

mod command;
mod lines;
mod opponent;
mod screen;
mod session;
mod terminal;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use humantime::parse_duration;

use super::arguments::{EvaluationArguments, PROCEDURE_HELP, thread_count};
use super::player::PlayerArguments;
use super::position::file_among;
use super::source::SourceArguments;
use crate::engine::Options;
use crate::engine::level::Level;
use crate::games::TimeControl;
use crate::games::any_game::AnyGame;
use crate::games::opening::named::Named;
use crate::games::procedure::{Action, Procedure};
use opponent::Opponent;
use session::{PlaySession, Setup};

const USUAL_TURN: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Seat {
    Black,
    White,
    Red,
    /// People in every seat
    #[value(alias = "both")]
    All,
    /// Watch the engine play itself
    None,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// The first moves, such as h8 i9; or a saved game
    #[arg(value_name = "MOVES|FILE")]
    moves: Vec<OsString>,
    /// The colours that people start with; the engine takes the rest [default: the one to move]
    #[arg(long, alias = "color", value_delimiter = ',', ignore_case = true)]
    colour: Vec<Seat>,
    /// From 1, which a beginner can beat, to 10, which is full strength
    #[arg(long, default_value = "5")]
    level: Level,
    #[arg(long, value_name = "NAME", help = PROCEDURE_HELP)]
    procedure: Option<Procedure>,
    /// The engine's time for a move or a hint [default: 1s, or its share of --match]
    #[arg(long, value_parser = parse_duration)]
    turn: Option<Duration>,
    /// Each player's time for the game, such as 5m. Whoever runs out loses
    #[arg(long = "match", value_name = "TIME", value_parser = parse_duration)]
    game_time: Option<Duration>,
    /// Added to that after each turn
    #[arg(long, value_parser = parse_duration, requires = "game_time")]
    increment: Option<Duration>,
    /// Call the game drawn once N stones stand on the board
    #[arg(long, value_name = "N")]
    draw_after: Option<NonZeroUsize>,
    /// Search threads
    #[arg(long, default_value = "1", value_parser = thread_count)]
    threads: NonZeroUsize,
    #[command(flatten)]
    source: SourceArguments,
    #[command(flatten)]
    player: PlayerArguments,
    #[command(flatten)]
    evaluation: EvaluationArguments,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let states = first_states(arguments)?;
    let now = &states[states.len() - 1];
    let (rule, size) = (now.rule(), now.board().size());
    ensure!(
        rule.players() == 3 || !arguments.colour.contains(&Seat::Red),
        "only three-player has a red player"
    );
    let is_human = |seat: usize| match &arguments.colour[..] {
        [] => seat == now.actor(),
        seats => seats.iter().any(|&taken| taken == Seat::All || taken as usize == seat),
    };
    let control = TimeControl {
        turn: arguments.turn.or(arguments.game_time.is_none().then_some(USUAL_TURN)),
        game: arguments.game_time,
        increment: arguments.increment.unwrap_or_default(),
        ..TimeControl::default()
    };
    let setup = Setup {
        humans: std::array::from_fn(is_human),
        level: arguments.level,
        control,
        draw_after: arguments.draw_after.map(usize::from),
    };
    let options = Options { threads: arguments.threads.get(), ..arguments.evaluation.options()? };
    let book = arguments.player.book.open_for(rule.base(), size)?;
    let opponent = Opponent::new(arguments.player.player(options, book.clone()));
    let session = PlaySession::new(setup, states);
    match io::stdin().is_terminal() && io::stdout().is_terminal() {
        true => terminal::run(session, &opponent),
        false => lines::run(session, &opponent),
    }?;
    arguments.player.book.check(&book)
}

fn first_states(Arguments { moves, source, procedure, .. }: &Arguments) -> Result<Vec<AnyGame>> {
    if let Some(path) = file_among(moves) {
        ensure!(procedure.is_none(), "a saved game has its own procedure; leave out --procedure");
        return AnyGame::replay(&source.one_of_any_rule(path)?)
            .with_context(|| path.display().to_string());
    }
    let (rule, size) = source.game.any_under(*procedure);
    let mut any_game = AnyGame::new(rule, size, *procedure)?;
    let mut states = vec![any_game.clone()];
    let actions =
        Action::list(&Named::spell_out(&moves.join(" ".as_ref()).to_string_lossy(), size))?;
    for (index, &action) in actions.iter().enumerate() {
        if command::declines(&any_game, &actions[index..]) {
            any_game.apply(Action::Stay)?;
        }
        any_game.enter(action)?;
        states.push(any_game.clone());
    }
    Ok(states)
}
