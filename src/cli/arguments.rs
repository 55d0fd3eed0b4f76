//! Arguments and helpers that several commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::board::Size;
use crate::engine::{Evaluation, Options};
use crate::eval::network::Network;
use crate::rules::Rule;

#[derive(clap::Args)]
pub struct GameArguments {
    /// freestyle, standard, renju, caro or caro8
    #[arg(long, default_value = "freestyle")]
    pub rule: Rule,
    /// The board's side, or WIDTHxHEIGHT, from 5 to 26
    #[arg(long, default_value = "15")]
    pub size: Size,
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
    #[arg(long)]
    threads: Option<NonZeroUsize>,
}

impl PoolArguments {
    pub fn pool(&self) -> Result<ThreadPool> {
        pool(self.threads)
    }
}

/// A pool of `threads`, or of one for each core.
pub fn pool(threads: Option<NonZeroUsize>) -> Result<ThreadPool> {
    let threads = threads.map_or(0, |threads| threads.get().min(Options::MAX_THREADS));
    ThreadPoolBuilder::new().num_threads(threads).build().context("cannot start the threads")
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
