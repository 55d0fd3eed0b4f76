//! `kagetsu review`. docs/review.md is its manual.

mod outputs;
mod report;

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::arguments::{EvaluationArguments, PROCEDURE_HELP, PoolArguments, print, progress_bar};
use super::book_argument::BookArgument;
use super::position::PositionArguments;
use crate::formats::record::Record;
use crate::games::procedure::{Action, Procedure};
use crate::position::game::Game;
use crate::search::Limits;
use crate::study::review::{GameOpening, Reviewer, Summary};
use outputs::{ReviewFileArguments, ReviewFiles};

const USUAL_TIME: Duration = Duration::from_millis(400);

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    position: PositionArguments,
    #[arg(long, value_name = "NAME", help = PROCEDURE_HELP)]
    procedure: Option<Procedure>,
    /// The number of first moves that the players did not choose; 0 judges every move [default: as
    /// the file tells, and at least 5 if the procedure is unknown]
    #[arg(long, value_name = "N")]
    given: Option<usize>,
    /// The time for each position [default: 400ms]
    #[arg(long, value_parser = humantime::parse_duration)]
    time: Option<Duration>,
    /// A limit for each position that gives the same review in every run
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    #[command(flatten)]
    files: ReviewFileArguments,
    #[command(flatten)]
    book: BookArgument,
    /// Print JSON: one object for each game, on a line of its own
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pool: PoolArguments,
    #[command(flatten)]
    evaluation: EvaluationArguments,
}

/// A game that is to be reviewed.
struct Subject {
    /// Its place in its file, from 1.
    number: usize,
    record: Record,
    game: Game,
    opening: GameOpening,
}

pub fn run(mut arguments: Arguments) -> Result<()> {
    arguments.position.source.procedure = arguments.procedure;
    let subjects = subjects(&arguments)?;
    let count = subjects.len();
    let mut files = ReviewFiles::new(&arguments.files, arguments.position.file(), count > 1);
    let turn = arguments.time.or(arguments.nodes.is_none().then_some(USUAL_TIME));
    let limits = Limits { turn, nodes: arguments.nodes, ..Limits::default() };
    let reviewer =
        Reviewer { options: arguments.evaluation.options()?, limits, book: arguments.book.open()? };
    let work = subjects.iter().map(|subject| Reviewer::work(&subject.game, &subject.opening));
    let (pool, bar) = (arguments.pool.pool()?, progress_bar(work.sum::<usize>() as u64, 0));
    let (mut summary, mut printed, mut written) = (Summary::default(), Ok(()), Ok(()));
    for (Subject { number, record, game, opening }, done) in subjects.into_iter().zip(1..) {
        let review = pool.install(|| reviewer.review(&record, &game, opening, || bar.inc(1)));
        summary.add(&review);
        let totals = (done == count).then_some(&summary);
        let text = match arguments.json {
            true => report::json(&review, &record, number, totals),
            false => report::text(&review, &record, (count > 1).then_some(number), totals),
        };
        // Neither a closed pipe nor a file that cannot be written loses the other's output.
        printed = printed.and_then(|()| bar.suspend(|| print(text)));
        written = files.add(&review, &record, number, &summary).and(written);
        if printed.is_err() && !files.are_wanted() {
            break;
        }
    }
    bar.finish_and_clear();
    written.and(printed).and(arguments.book.check(&reviewer.book))
}

/// Among many games, one that cannot be reviewed is left out with a warning.
fn subjects(arguments: &Arguments) -> Result<Vec<Subject>> {
    let records = records(arguments)?;
    let (first, is_alone) =
        (arguments.position.source.number.map_or(1, usize::from), records.len() == 1);
    let mut subjects = Vec::new();
    for (record, number) in records.into_iter().zip(first..) {
        match subject(arguments, record, number, is_alone) {
            Err(error) if !is_alone => eprintln!("warning: game {number} is left out: {error:#}"),
            subject => subjects.push(subject?),
        }
    }
    ensure!(!subjects.is_empty(), "there are no games to review");
    Ok(subjects)
}

/// Typed moves may hold the steps of the procedure, such as `swap`.
fn records(Arguments { position, procedure, .. }: &Arguments) -> Result<Vec<Record>> {
    let has_steps =
        |actions: &Vec<Action>| actions.iter().any(|each| !matches!(each, Action::Place(_)));
    let typed = Action::list(&position.text()).ok().filter(has_steps);
    match (procedure, typed.filter(|_| position.file().is_none())) {
        (Some(procedure), Some(actions)) => {
            let mut state = position.source.game.procedure_game(*procedure)?;
            actions.into_iter().try_for_each(|action| state.enter(action))?;
            Ok(vec![position.cut(state.record(|_| String::new()).finish())?])
        }
        _ => position.records(),
    }
}

fn subject(
    arguments: &Arguments,
    record: Record,
    number: usize,
    is_alone: bool,
) -> Result<Subject> {
    let &Arguments { procedure, given, .. } = arguments;
    let game = arguments.position.replay(&record)?;
    ensure!(!game.moves().is_empty(), "there are no moves to review");
    let opening = match GameOpening::of(&record, &game, procedure, given) {
        Err(error) if !is_alone || procedure.is_none() => {
            eprintln!(
                "warning: game {number} does not follow its procedure, so its opening is not judged: {error}"
            );
            GameOpening::unknown(&record, &game, given)
        }
        opening => opening.context("the game does not follow the procedure")?,
    };
    Ok(Subject { number, record, game, opening })
}
