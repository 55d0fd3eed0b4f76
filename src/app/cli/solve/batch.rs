//! `--batch`: solving a table of problems.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use clap::ValueEnum;
use csv::StringRecord;
use rayon::prelude::*;
use serde_json::json;

use super::{Arguments, Solver, report};
use crate::app::cli::arguments::progress_bar;
use crate::app::cli::position::set_up;
use crate::engine::solver::{Problem, Solution};
use crate::games::notation::move_list;
use crate::proof::Mode;
use crate::proof::verify::{Thoroughness, verify};
use crate::support::files;

const REQUIRED: [&str; 3] = ["side", "black", "white"];
/// Rows are solved so many at a time, and then printed in their order.
const CHUNK: usize = 256;

struct BatchRow {
    id: String,
    problem: Problem,
}

/// Exits with 1 if a row was bad or a proof failed, after solving all the others.
pub fn run(path: &Path, arguments: &Arguments, solver: &Solver) -> Result<ExitCode> {
    let rows = read(path, arguments).with_context(|| path.display().to_string())?;
    let mut is_clean = true;
    let mut complain = |error: anyhow::Error| {
        eprintln!("{}: {error:#}", path.display());
        is_clean = false;
    };
    let rows: Vec<BatchRow> =
        rows.into_iter().filter_map(|row| row.map_err(&mut complain).ok()).collect();
    let bar = progress_bar(rows.len() as u64, 0);
    let solve_row = |row: &BatchRow| {
        let mut solution = solver.solve(&row.problem);
        let check = solution.proof.take().map(|proof| verify(&proof, Thoroughness::Zones));
        bar.inc(1);
        (solution, check)
    };
    for rows in rows.chunks(CHUNK) {
        let results: Vec<_> = rows.par_iter().with_max_len(1).map(solve_row).collect();
        for (row, (solution, check)) in rows.iter().zip(results) {
            let text = describe(row, &solution, check.as_ref().map(Result::is_ok), arguments.json);
            bar.suspend(|| writeln!(io::stdout(), "{text}"))?;
            if let Some(Err(flaw)) = check {
                complain(anyhow!("{:?}: the proof fails: {flaw}", row.id));
            }
        }
    }
    bar.finish_and_clear();
    Ok(ExitCode::from(u8::from(!is_clean)))
}

fn describe(row: &BatchRow, solution: &Solution, verified: Option<bool>, as_json: bool) -> String {
    let mut object = report::json(solution);
    if as_json {
        (object["id"], object["verified"]) = (json!(row.id), json!(verified));
        return object.to_string();
    }
    let (id, verdict) =
        (row.id.replace(char::is_control, " "), object["verdict"].as_str().unwrap_or_default());
    format!(
        "{id}\t{verdict}\t{:.3}\t{}",
        solution.time.as_secs_f64() * 1000.0,
        crate::games::notation::names(&solution.line)
    )
}

fn read(path: &Path, arguments: &Arguments) -> Result<Vec<Result<BatchRow>>> {
    let text = files::read_text(path)?;
    // Spreadsheets save with any of these, and people put a title above the header.
    for delimiter in *b"\t;," {
        let mut builder = csv::ReaderBuilder::new();
        // In a table with tabs, a quotation mark that is never closed must not swallow later rows.
        let is_quoted = delimiter != b'\t'
            || text.lines().all(|line| line.matches('"').count().is_multiple_of(2));
        builder
            .delimiter(delimiter)
            .quoting(is_quoted)
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All);
        let records: Vec<StringRecord> =
            builder.from_reader(text.as_bytes()).into_records().collect::<Result<_, _>>()?;
        let mut records =
            records.iter().filter(|record| record.iter().any(|field| !field.is_empty()));
        if let Some(header) =
            records.find(|record| REQUIRED.iter().all(|name| column(record, name).is_some()))
        {
            // The reader's own line count passes over blank lines.
            let (mut offset, mut line) = (0, 1);
            let parse = |record: &StringRecord| {
                let start = record.position().map_or(0, |position| position.byte() as usize);
                let start = text.len() - text[start..].trim_start_matches('\n').len();
                line += text[std::mem::replace(&mut offset, start)..start].matches('\n').count();
                row(header, record, line, arguments).with_context(|| format!("line {line}"))
            };
            return Ok(records.map(parse).collect());
        }
    }
    Err(anyhow!("found no header row with the columns side, black and white"))
}

fn column(header: &StringRecord, name: &str) -> Option<usize> {
    header.iter().position(|field| field.eq_ignore_ascii_case(name))
}

fn row(
    header: &StringRecord,
    record: &StringRecord,
    line: usize,
    arguments: &Arguments,
) -> Result<BatchRow> {
    let optional = |name| record.get(column(header, name)?);
    let field = |name| optional(name).with_context(|| format!("the column {name} is missing"));
    let kind = |text| {
        Mode::from_str(text, true).map_err(|_| anyhow!("the kind {text:?} is neither vcf nor vct"))
    };
    let mode =
        arguments.mode().map(Ok).or_else(|| optional("kind").map(kind)).unwrap_or(Ok(Mode::Vct))?;
    let ((rule, size), side) = (arguments.position.source.game.get()?, field("side")?.parse()?);
    let game =
        set_up(rule, size, &move_list(field("black")?)?, &move_list(field("white")?)?, side)?;
    let id = optional("id").map_or_else(|| format!("line {line}"), str::to_owned);
    Ok(BatchRow { id, problem: Problem { game, attacker: side, mode } })
}
