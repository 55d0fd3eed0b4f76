//! `kagetsu review`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::arguments::{
    EvaluationArguments, PoolArguments, output_file, print, progress_bar, write_out,
};
use super::outputs;
use super::position::PositionArguments;
use super::show::players;
use super::wording::{board, caption};
use crate::formats::record::notation::name;
use crate::formats::record::{Record, sgf};
use crate::search::Limits;
use crate::study::review::{Review, Settings, study};

const USUAL_TIME: Duration = Duration::from_millis(400);

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    position: PositionArguments,
    /// The time for each position [default: 400ms]
    #[arg(long, value_parser = humantime::parse_duration)]
    time: Option<Duration>,
    /// A limit for each position that gives the same review in every run
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Write a page to step through the game on
    #[arg(long, value_name = "OUT", value_parser = output_file(&["html", "htm"]))]
    html: Option<PathBuf>,
    /// Write the game with remarks, and the better lines as variations
    #[arg(long, value_name = "OUT", value_parser = output_file(&["sgf"]))]
    sgf: Option<PathBuf>,
    /// Write the proof of each forced win to DIR/move-N.json, for `kagetsu verify`
    #[arg(long, value_name = "DIR")]
    proofs: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pool: PoolArguments,
    #[command(flatten)]
    evaluation: EvaluationArguments,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let record = arguments.position.record()?;
    let game = arguments.position.replay(&record)?;
    ensure!(!game.moves().is_empty(), "there are no moves to review");
    let turn = arguments.time.or(arguments.nodes.is_none().then_some(USUAL_TIME));
    let limits = Limits { turn, nodes: arguments.nodes, ..Limits::default() };
    let settings = Settings { options: arguments.evaluation.options()?, limits };
    let bar = progress_bar(game.moves().len() as u64 + 1, 0);
    let review =
        Review::new(arguments.pool.pool()?.install(|| study(&game, &settings, || bar.inc(1))));
    bar.finish_and_clear();
    // Neither a closed pipe nor a file that cannot be written loses the other's output.
    let printed = print(if arguments.json {
        review.json(&record).to_string()
    } else {
        text(&review, &record)
    });
    write_files(&review, &record, arguments).and(printed)
}

fn write_files(review: &Review, record: &Record, arguments: &Arguments) -> Result<()> {
    if let Some(path) = &arguments.html {
        write_out(Some(path), review.html(record).as_bytes())?;
    }
    if let Some(path) = &arguments.sgf {
        write_out(Some(path), sgf::write(&review.record(record)).as_bytes())?;
    }
    let Some(folder) = &arguments.proofs else { return Ok(()) };
    std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    let wins = review.moves.iter().map(|reviewed| &reviewed.win).chain([&review.last_win]);
    for (win, number) in wins.zip(1..).filter_map(|(win, number)| Some((win.as_ref()?, number))) {
        let path = folder.join(format!("move-{number}.json"));
        outputs::check_apart(&path, arguments.position.file())?;
        write_out(Some(&path), win.proof.to_json().as_bytes())?;
    }
    Ok(())
}

fn text(review: &Review, record: &Record) -> String {
    let mut lines = vec![board(&review.game), String::new()];
    lines.extend(players(record.info()));
    lines.extend([caption(&review.game), String::new()]);
    for (index, reviewed) in review.moves.iter().enumerate() {
        let (number, side, played) = (reviewed.number, reviewed.side, name(reviewed.played));
        lines.extend(
            review.remark(index).map(|remark| format!("{number:3}. {side} {played:<4} {remark}")),
        );
    }
    lines.push(match review.losing_move() {
        Some(reviewed) => format!("\n{} lost the game at move {}.", reviewed.side, reviewed.number),
        None if review.moves.iter().any(|reviewed| reviewed.mark.is_some()) => {
            "\nNo one move lost the game.".to_owned()
        }
        None => "No mistakes were found.".to_owned(),
    });
    lines.join("\n")
}
