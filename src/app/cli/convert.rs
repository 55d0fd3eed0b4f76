//! `kagetsu convert`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::arguments::{output_file, print, write_out};
use super::outputs;
use super::position::PositionArguments;
use crate::formats::record::{self, Format, Record};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    position: PositionArguments,
    /// The format to write [default: as OUT ends, or else moves]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Format>,
    /// Write to OUT instead of standard output
    #[arg(short, long, value_name = "OUT", value_parser = output_file(&["sgf", "lib", "psq"]))]
    out: Option<PathBuf>,
    /// Print one JSON object, with the main line of each game
    #[arg(long)]
    json: bool,
}

pub fn run(Arguments { position, to, out, json }: &Arguments) -> Result<()> {
    let by_name = || clap::ValueEnum::from_str(out.as_ref()?.extension()?.to_str()?, true).ok();
    let format = to.or_else(by_name).unwrap_or(Format::Moves);
    if let Some(out) = out {
        outputs::check_name(out, format.ending().as_slice())
            .context("the name of OUT and --to differ")?;
    }
    ensure!(position.is_given(), "give a file, moves, or --black and --white");
    let needs_file = format == Format::Lib && (*json || io::stdout().is_terminal());
    ensure!(out.is_some() || !needs_file, "a library is binary: give -o OUT");
    let records = position.records()?;
    let written = record::write(&records, format, position.source.encoding)
        .with_context(|| position.text())?;
    written.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    if out.is_some() || !json {
        write_out(out.as_deref(), &written.bytes)?;
    }
    if *json {
        let game = |record: &Record| {
            let moves: Vec<_> = record.main_line().iter().map(|node| node.point).collect();
            json!({ "rule": record.rule, "size": record.size, "moves": moves, "nodes": record.nodes.len() - 1 })
        };
        let text = out.is_none().then(|| String::from_utf8_lossy(&written.bytes));
        print(json!({ "games": records.iter().map(game).collect::<Vec<_>>(), "text": text }))?;
    }
    Ok(())
}
