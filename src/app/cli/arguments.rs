//! Arguments and helpers that several commands share.

use std::fmt::Display;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::{PathBufValueParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::outputs;
use crate::engine::{Evaluation, Options};
use crate::eval::network::Network;
use crate::games::any_game::AnyRule;
use crate::games::procedure::{Procedure, ProcedureGame};
use crate::games::tricolour::ColouredRule;
use crate::position::board::Size;
use crate::position::game::Game;
use crate::position::rules::Rule;
use crate::search::Limits;
use crate::support::files;

pub const PROCEDURE_HELP: &str = "The opening procedure: pro, long-pro, swap1, swap, swap2, rif, \
    yamaguchi, soosorv-N, tarannikov, taraguchi-10 or lianhuan. swap1 implies --rule freestyle, \
    the other four of the first five standard, and the last six renju";

#[derive(clap::Args)]
pub struct GameArguments {
    /// freestyle, standard, renju, caro or caro8; for play, show, analyze and match also red1, red3,
    /// red5, equal-turns and three-player [default: freestyle]
    #[arg(long)]
    rule: Option<AnyRule>,
    /// The board's side, or WIDTHxHEIGHT, from 5 to 26 [default: 15, or 19 for three-player]
    #[arg(long)]
    pub size: Option<Size>,
}

impl GameArguments {
    /// That of `--rule`, for a command that has no three-colour games.
    pub fn rule(&self) -> Result<Option<Rule>> {
        Ok(self.rule.map(AnyRule::plain).transpose()?)
    }

    pub fn is_given(&self) -> bool {
        self.rule.is_some() || self.size.is_some()
    }

    pub fn coloured_rule(&self) -> Option<ColouredRule> {
        if let Some(AnyRule::Coloured(rule)) = self.rule { Some(rule) } else { None }
    }

    pub fn get(&self) -> Result<(Rule, Size)> {
        self.under(None)
    }

    pub fn under(&self, procedure: Option<Procedure>) -> Result<(Rule, Size)> {
        let (rule, size) = self.any_under(procedure);
        Ok((rule.plain()?, size))
    }

    pub fn any_under(&self, procedure: Option<Procedure>) -> (AnyRule, Size) {
        let usual = procedure.map_or(Rule::default(), |procedure| procedure.usual_rule);
        let rule = self.rule.unwrap_or(AnyRule::Plain(usual));
        (rule, self.size.unwrap_or(rule.usual_size()))
    }

    /// An empty board, at the first step of `procedure`.
    pub fn procedure_game(&self, procedure: Procedure) -> Result<ProcedureGame> {
        let (rule, size) = self.under(Some(procedure))?;
        procedure.check_fits(size)?;
        Ok(ProcedureGame::new(Some(procedure), Game::new(rule, size)))
    }
}

/// The limits and resources of one search.
#[derive(clap::Args)]
pub struct SearchArguments {
    /// The time to think, such as 500ms or 5s
    #[arg(long, value_parser = humantime::parse_duration)]
    time: Option<Duration>,
    /// A limit that gives the same result in every run on one thread
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The depth of the search
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Search threads
    #[arg(long, default_value = "1", value_parser = thread_count)]
    threads: NonZeroUsize,
    /// The hash table, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 128, value_parser = clap::value_parser!(u32).range(1..=4096))]
    hash: u32,
    #[command(flatten)]
    evaluation: EvaluationArguments,
}

impl SearchArguments {
    /// `usual` is the time if no limit is given.
    pub fn limits(&self, usual: Duration) -> Limits {
        let turn = self.time.or((self.nodes.is_none() && self.depth.is_none()).then_some(usual));
        Limits { turn, nodes: self.nodes, depth: self.depth, ..Limits::default() }
    }

    pub fn options(&self) -> Result<Options> {
        let hash_bytes = (self.hash as usize).saturating_mul(1 << 20);
        Ok(Options { threads: self.threads.get(), hash_bytes, ..self.evaluation.options()? })
    }
}

#[derive(clap::Args)]
pub struct EvaluationArguments {
    /// Use this network instead of the built-in one
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
    /// Use the pattern evaluator instead of a network
    #[arg(long, conflicts_with = "net")]
    patterns: bool,
}

impl EvaluationArguments {
    pub fn options(&self) -> Result<Options> {
        let evaluation = match &self.net {
            Some(path) => Evaluation::Network(
                Network::load(path).with_context(|| path.display().to_string())?,
            ),
            None if self.patterns => Evaluation::Patterns,
            None => Evaluation::Embedded,
        };
        Ok(Options { evaluation, ..Options::default() })
    }
}

#[derive(clap::Args)]
pub struct PoolArguments {
    /// How many cores to use [default: all]
    #[arg(long, value_parser = thread_count)]
    threads: Option<NonZeroUsize>,
}

impl PoolArguments {
    pub fn pool(&self) -> Result<ThreadPool> {
        pool(self.threads)
    }
}

pub fn thread_count(text: &str) -> Result<NonZeroUsize> {
    let count =
        text.parse().ok().filter(|count: &NonZeroUsize| count.get() <= Options::MAX_THREADS);
    count.with_context(|| format!("give a number from 1 to {}", Options::MAX_THREADS))
}

/// A pool of `threads`, or of one for each core.
pub fn pool(threads: Option<NonZeroUsize>) -> Result<ThreadPool> {
    let threads = threads.map_or(0, NonZeroUsize::get);
    // The full solver recurses as deep as a game is long, and takes up other work while it waits.
    let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(16 << 20);
    builder.build().context("cannot start the threads")
}

/// A bar on standard error, which shows only if that is a terminal.
pub fn progress_bar(length: u64, done: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len}  {msg}  {eta} left");
    let bar = ProgressBar::new(length)
        .with_position(done)
        .with_style(style.expect("the template is valid"));
    bar.reset_eta();
    bar
}

/// Unlike `println!`, it does not panic if the pipe is closed.
pub fn print(text: impl Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// Parses the path of a file to write. `endings` are those of the formats that go there.
pub fn output_file(endings: &'static [&'static str]) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| {
        outputs::check_folder(&path)
            .and_then(|()| outputs::check_name(&path, endings))
            .map(|()| path)
    })
}

/// To the file, atomically, or else to standard output.
pub fn write_out(path: Option<&Path>, bytes: &[u8]) -> Result<()> {
    match path {
        Some(path) => files::replace(path, bytes).with_context(|| path.display().to_string()),
        None => Ok(io::stdout().write_all(bytes)?),
    }
}
