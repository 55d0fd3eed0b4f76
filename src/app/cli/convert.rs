//! `kagetsu convert`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;
use serde_json::{Value, json};

use super::arguments::{output_file, print, write_out};
use super::position::PositionArguments;
use super::{outputs, source};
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
    /// The encoding of the text of a library that is written [default: --encoding, or one that holds the text]
    #[arg(long, value_name = "NAME", value_parser = source::encoding)]
    lib_encoding: Option<&'static Encoding>,
    /// Print one JSON object, with the main line of each game
    #[arg(long)]
    json: bool,
}

pub fn run(Arguments { position, to, out, lib_encoding, json }: &Arguments) -> Result<()> {
    let by_name = || clap::ValueEnum::from_str(out.as_ref()?.extension()?.to_str()?, true).ok();
    let format = to.or_else(by_name).unwrap_or(Format::Moves);
    if let Some(out) = out {
        outputs::check_name(out, format.ending().as_slice())
            .context("the name of OUT and --to differ")?;
    }
    ensure!(position.is_given(), "give a file, moves, or --black and --white");
    let needs_file = format == Format::Lib && (*json || io::stdout().is_terminal());
    ensure!(out.is_some() || !needs_file, "a library is binary: give -o OUT");
    let mut records = position.records_of_any_rule()?;
    let games: Vec<_> = records.iter().filter(|_| *json).map(summary).collect();
    if matches!(position.source.game.rule(), Ok(None)) {
        records.iter_mut().for_each(Record::forget_assumed_rule);
    }
    let written = record::write(&records, format, lib_encoding.or(position.source.encoding))
        .with_context(|| position.text())?;
    written.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    if out.is_some() || !json {
        write_out(out.as_deref(), &written.bytes)?;
    }
    if *json {
        let text = out.is_none().then(|| String::from_utf8_lossy(&written.bytes));
        print(json!({ "games": games, "text": text }))?;
    }
    Ok(())
}

fn summary(record: &Record) -> Value {
    let moves: Vec<_> = record.main_line().iter().map(|node| node.point).collect();
    json!({ "rule": record.rule, "size": record.size, "moves": moves, "nodes": record.nodes.len() - 1 })
}
