//! `kagetsu solve`

mod batch;
mod full;
mod report;
mod survey;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::arguments::{EvaluationArguments, output_file, pool, thread_count};
use super::book_argument::BookArgument;
use super::outputs;
use super::position::PositionArguments;
use super::wording::{joined, score_json, verdict};
use crate::book::{self, Book};
use crate::engine::Options;
use crate::engine::solver::{Problem, Solution, SolverSettings, Verdict};
use crate::proof::Mode;
use crate::proof::tree::Proof;
use crate::support::shard::Shard;
use crate::support::{files, memory};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    position: PositionArguments,
    /// The kind of win [default: vct, or in a batch each row's kind]
    #[arg(long)]
    mode: Option<Kind>,
    /// The limit for each position that is solved [default: 10s, or none with --mode full]
    #[arg(long, value_parser = humantime::parse_duration)]
    time: Option<Duration>,
    /// A further limit, which gives the same result in every run on one thread
    #[arg(long)]
    nodes: Option<u64>,
    /// Find the VCF with the fewest fours
    #[arg(long)]
    shortest: bool,
    /// Cores to use [default: 1, or all with --mode full, --all, --defend and --batch]
    #[arg(long, value_parser = thread_count)]
    threads: Option<NonZeroUsize>,
    /// Memory for the whole process, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 256, value_parser = clap::value_parser!(u32).range(1..=1 << 20))]
    hash: u32,
    /// Write the proof: for a viewer if FILE ends in .sgf or (with --mode full) in .lib, else for
    /// `kagetsu verify`
    #[arg(long, value_name = "FILE", group = "task", value_parser = output_file(&["json", "sgf", "lib"]))]
    proof: Option<PathBuf>,
    /// With --mode full, how many moves deep a proof goes as .sgf or .lib [default: 7]
    #[arg(long, value_name = "PLIES", requires = "proof")]
    depth: Option<NonZeroUsize>,
    /// List every winning first move
    #[arg(long, group = "task")]
    all: bool,
    /// List the moves of the side to move that stop its opponent's win, and refute the others
    #[arg(long, group = "task")]
    defend: bool,
    /// Solve a table with the columns id, kind, side, black and white
    #[arg(long, value_name = "FILE", group = "task", conflicts_with_all = ["moves", "black", "white", "side"])]
    batch: Option<PathBuf>,
    /// Check the proof of each win in the batch
    #[arg(long, requires = "batch")]
    verify: bool,
    /// With --mode full, prove only part I of N. `kagetsu book merge` joins the books
    #[arg(long, value_name = "I/N", requires = "book", conflicts_with = "task")]
    shard: Option<Shard>,
    #[command(flatten)]
    book: BookArgument,
    /// Print JSON: one object, or in a batch one for each row
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    evaluation: EvaluationArguments,
}

/// What `--mode` takes.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Kind {
    /// A win by fours alone
    Vcf,
    /// A win by fours, and by moves that threaten a VCF
    Vct,
    /// Any win or loss, quiet moves included
    Full,
}

impl Arguments {
    fn mode(&self) -> Option<Mode> {
        self.mode.map(|kind| if kind == Kind::Vcf { Mode::Vcf } else { Mode::Vct })
    }
}

/// What each position of one command is solved with.
struct Solver<'a> {
    settings: SolverSettings,
    book: Option<&'a Book>,
}

impl Solver<'_> {
    fn solve(&self, problem: &Problem) -> Solution {
        book::solve(self.book, problem, &self.settings)
    }
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let book = arguments.book.open()?;
    let code = answer(arguments, book.as_deref())?;
    arguments.book.check(&book).map(|()| code)
}

fn answer(arguments: &Arguments, book: Option<&Book>) -> Result<ExitCode> {
    if arguments.mode == Some(Kind::Full) {
        return full::run(arguments, book).map(|()| ExitCode::SUCCESS);
    }
    ensure!(arguments.shard.is_none(), "--shard needs --mode full");
    ensure!(arguments.depth.is_none(), "--depth needs --mode full");
    arguments.proof.iter().try_for_each(|path| outputs::check_name(path, &["json", "sgf"]))?;
    let &Arguments { time, nodes, shortest, json, .. } = arguments;
    let is_many = arguments.all || arguments.defend || arguments.batch.is_some();
    let pool = pool(arguments.threads.or(NonZeroUsize::new(usize::from(!is_many))))?;
    // Many positions get a thread each; one gets them all.
    let (threads, at_once) =
        if is_many { (1, pool.current_num_threads()) } else { (pool.current_num_threads(), 1) };
    let bytes = (u64::from(arguments.hash) << 20).saturating_sub(book.map_or(0, Book::memory));
    let hash_bytes = memory::for_tables(bytes, pool.current_num_threads()) / at_once;
    let options = Options { threads, hash_bytes, ..arguments.evaluation.options()? };
    let settings = SolverSettings {
        options,
        time: time.or(Some(Duration::from_secs(10))),
        nodes,
        shortest,
        wants_proof: arguments.proof.is_some() || arguments.verify,
        ..SolverSettings::default()
    };
    let solver = Solver { settings, book };
    if let Some(path) = &arguments.batch {
        return pool.install(|| batch::run(path, arguments, &solver));
    }
    let mode = arguments.mode().unwrap_or(Mode::Vct);
    ensure!(!shortest || mode == Mode::Vcf, "--shortest needs --mode vcf");
    ensure!(
        arguments.position.is_given(),
        "give a position: moves, a file, or --black and --white"
    );
    let game = arguments.position.in_progress()?;
    let problem = Problem { attacker: game.side_to_move(), game, mode };
    let text = pool.install(|| match arguments {
        Arguments { all: true, .. } => Ok(survey::winning_moves(&problem, &solver, json)),
        Arguments { defend: true, .. } => Ok(survey::defences(&problem, &solver, json)),
        _ => solve_one(&problem, &solver, arguments),
    })?;
    writeln!(io::stdout(), "{text}")?;
    Ok(ExitCode::SUCCESS)
}

fn solve_one(problem: &Problem, solver: &Solver, arguments: &Arguments) -> Result<String> {
    let solution = solver.solve(problem);
    // A search may have proven a win that needs quiet moves, or a loss.
    let known = solver.book.filter(|_| solution.verdict != Verdict::Win);
    let known = known.and_then(|book| book.entry(&problem.game)?.proof()).map(|it| it.score);
    let text = match (arguments.json, known) {
        (true, None) => report::json(&solution).to_string(),
        (true, Some(score)) => {
            joined(report::json(&solution), json!({ "book": score_json(score) })).to_string()
        }
        (false, None) => report::text(problem, &solution),
        (false, Some(score)) => {
            let (text, side) = (report::text(problem, &solution), problem.attacker);
            format!("{text}\nThe book has it proven that {side} {}.", verdict(score))
        }
    };
    match (&arguments.proof, &solution.proof) {
        (Some(path), Some(proof)) => {
            // The verdict may have taken long, so it is not lost with the file.
            write_proof(path, proof)
                .with_context(|| path.display().to_string())
                .inspect_err(|_| drop(writeln!(io::stdout(), "{text}")))?;
        }
        (Some(path), None) => eprintln!("no win was found, so {} was not written", path.display()),
        (None, _) => {}
    }
    Ok(text)
}

fn write_proof(path: &Path, proof: &Proof) -> Result<()> {
    let is_sgf = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("sgf"));
    Ok(files::replace(path, if is_sgf { proof.to_sgf()? } else { proof.to_json() }.as_bytes())?)
}
