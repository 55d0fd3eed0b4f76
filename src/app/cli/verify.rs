//! `kagetsu verify`

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::arguments::{PoolArguments, print, progress_bar};
use super::source::{LetterArguments, SourceArguments};
use crate::engine::Options;
use crate::formats::full_proof;
use crate::formats::proof::ProofError;
use crate::games::notation::{line_text, names};
use crate::proof::verify::{Flaw, Thoroughness};
use crate::study::solving::audit::{Claim, ClaimStatus, Gap, Library, Report};
use crate::study::solving::checking::{CheckError, Checked, check_any};
use crate::support::files;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file that `kagetsu solve --proof` wrote, or a library whose labels claim wins
    file: PathBuf,
    /// In a proof, try even the defences that provably cannot matter. That takes far longer
    #[arg(long)]
    plain: bool,
    /// In a library, the size of each search for a win that it does not spell out
    #[arg(long, default_value_t = 50_000, value_parser = clap::value_parser!(u64).range(1..=1 << 40))]
    nodes: u64,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pool: PoolArguments,
    #[command(flatten)]
    letters: LetterArguments,
    #[command(flatten)]
    source: SourceArguments,
}

/// Exits with 1 if the proof, or one of the claims, does not hold.
pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let name = || arguments.file.display().to_string();
    let holds = match check(arguments).with_context(name)? {
        Some(checked) => print(proof_text(&checked, arguments.json)).map(|()| checked.is_ok()),
        None => audit(arguments),
    };
    Ok(ExitCode::from(u8::from(!holds?)))
}

/// `None` if the file is no proof.
fn check(arguments: &Arguments) -> Result<Option<Result<Checked, Flaw>>> {
    let thoroughness = if arguments.plain { Thoroughness::Plain } else { Thoroughness::Zones };
    let mut file = BufReader::new(File::open(&arguments.file)?);
    let length = file.get_ref().metadata()?.len();
    if !full_proof::is_one(file.fill_buf()?) {
        files::check_length(length)?;
    }
    let bar = progress_bar(length, 0).with_message("bytes");
    let checked = arguments.pool.pool()?.install(|| check_any(bar.wrap_read(file), thoroughness));
    bar.finish_and_clear();
    match checked {
        Ok(checked) => Ok(Some(Ok(checked))),
        Err(CheckError::Flawed(flaw)) => Ok(Some(Err(flaw))),
        Err(CheckError::Unreadable(ProofError::Foreign)) => Ok(None),
        Err(CheckError::Unreadable(error)) => Err(error.into()),
    }
}

fn proof_text(checked: &Result<Checked, Flaw>, as_json: bool) -> String {
    match (checked.as_ref().map(|it| (it.winner, it.game.rule(), it.defences)), as_json) {
        (Ok((winner, rule, count)), false) => {
            format!("The proof holds: {winner} wins in {rule}. {count} defences were tried.")
        }
        (Ok((winner, rule, count)), true) => {
            json!({ "holds": true, "winner": winner, "rule": rule, "defences": count }).to_string()
        }
        (Err(flaw), false) => format!("The proof fails: {flaw}."),
        (Err(flaw), true) => json!({ "holds": false, "flaw": flaw.to_string() }).to_string(),
    }
}

/// Tells whether all claims hold.
fn audit(arguments: &Arguments) -> Result<bool> {
    let (path, letters) = (&arguments.file, arguments.letters.get());
    let records = arguments.source.all(path).context("not a Kagetsu proof, nor a library")?;
    let libraries = records.iter().map(|record| Library::new(record, letters));
    let libraries = libraries.collect::<Result<Vec<_>, _>>()?;
    let count: usize = libraries.iter().map(Library::claim_count).sum();
    ensure!(
        count > 0,
        "{}: not a Kagetsu proof, and no label such as a or c claims a win",
        path.display()
    );
    let (bar, pool) =
        (progress_bar(count as u64, 0).with_message("claims"), arguments.pool.pool()?);
    let mut report = Report { claims: Vec::new(), gaps: Vec::new() };
    for library in libraries.into_iter().filter(|library| library.claim_count() > 0) {
        let part =
            pool.install(|| library.audit(&Options::default(), arguments.nodes, &|| bar.inc(1)));
        report.claims.extend(part.claims);
        report.gaps.extend(part.gaps);
    }
    bar.finish_and_clear();
    print(if arguments.json { serde_json::to_string(&report)? } else { audit_text(&report) })?;
    Ok(report.claims.iter().all(|claim| claim.status == ClaimStatus::Holds))
}

fn audit_text(Report { claims, gaps }: &Report) -> String {
    let (mut text, mut counts, mut held) = (String::new(), [0; 3], None::<&Claim>);
    for claim @ Claim { moves, winner, status } in claims {
        let line = line_text(moves);
        let is_implied =
            held.is_some_and(|it| moves.starts_with(&it.moves) && it.winner == *winner);
        match status {
            ClaimStatus::Holds if is_implied => {}
            ClaimStatus::Holds => {
                text += &format!("holds    {line}: {winner} wins\n");
                held = Some(claim);
            }
            ClaimStatus::Unproven => {}
            ClaimStatus::False { refutation } if refutation.is_empty() => {
                text += &format!("false    {line}: the game is over, and {winner} has not won\n");
            }
            ClaimStatus::False { refutation } => {
                text += &format!("false    {line}: {} wins, by {}\n", !*winner, names(refutation));
            }
        }
        counts[match status {
            ClaimStatus::Holds => 0,
            ClaimStatus::Unproven => 1,
            ClaimStatus::False { .. } => 2,
        }] += 1;
    }
    for Gap { moves, defences } in gaps {
        let lack = match defences.is_empty() {
            true => "the winning move".to_owned(),
            false => format!("the defences {}", line_text(defences)),
        };
        text += &format!("missing  {}: {lack}\n", line_text(moves));
    }
    let [hold, unproven, wrong] = counts;
    text + &format!(
        "Of {} claims, {hold} hold, {unproven} are unproven and {wrong} are false.",
        claims.len()
    )
}
