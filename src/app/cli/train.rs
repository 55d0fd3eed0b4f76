//! `kagetsu train`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::arguments::{PoolArguments, output_file, progress_bar};
use crate::app::training::{Dataset, Schedule, Trainer};
use crate::eval::network::Weights;
use crate::support::files;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files that `kagetsu selfplay` wrote
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The network to write. Until it is done, FILE.checkpoint lets the same command resume
    #[arg(long, value_name = "FILE", value_parser = output_file(&[]))]
    out: PathBuf,
    /// Start from this network instead of from random weights
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Passes over the games
    #[arg(long, default_value_t = 2)]
    epochs: u32,
    /// The greatest learning rate. It falls to zero over the run
    #[arg(long, default_value_t = 0.0015)]
    rate: f32,
    /// Weight decay
    #[arg(long, default_value_t = 0.3)]
    decay: f32,
    /// Batches in each step, and so the most cores that are of use
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..))]
    batches: u8,
    /// Decides the first weights and the order of the positions
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    pool: PoolArguments,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let &Arguments { epochs, rate, decay, seed, batches, .. } = arguments;
    ensure!(
        (0.0..=1.0).contains(&rate) && (0.0..=100.0).contains(&decay),
        "--rate is from 0 to 1, and --decay from 0 to 100"
    );
    let name = |path: &PathBuf| path.display().to_string();
    let start = arguments
        .from
        .as_ref()
        .map(|path| Weights::load(path).with_context(|| name(path)))
        .transpose()?;
    let mut dataset = Dataset::default();
    for path in &arguments.games {
        dataset.add_file(path).with_context(|| name(path))?;
    }
    let (samples, held_out) = (dataset.training.count(), dataset.held_out.count());
    ensure!(samples > 0, "the files hold no positions to learn from");
    writeln!(io::stdout(), "{samples} positions to learn from, {held_out} held out")?;
    writeln!(
        io::stdout(),
        "their scores fit the results at a scale of {}",
        dataset.scale_fit.scale()
    )?;

    let plan = Schedule { epochs, rate, decay, seed, batches_per_step: batches.into() };
    let mut trainer = Trainer::new(&dataset, plan, start.as_ref());
    let checkpoint = arguments.out.with_added_extension("checkpoint");
    match std::fs::read(&checkpoint) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        bytes => trainer
            .resume(&bytes.with_context(|| name(&checkpoint))?)
            .with_context(|| name(&checkpoint))?,
    }
    let pool = arguments.pool.pool()?;
    let bar = progress_bar(
        u64::from(epochs) * samples as u64,
        u64::from(trainer.epochs_done) * samples as u64,
    );
    loop {
        // Also before the first epoch, so that a folder that cannot be written is found at once.
        files::replace(&checkpoint, &trainer.checkpoint()).with_context(|| name(&checkpoint))?;
        if trainer.epochs_done >= epochs {
            break;
        }
        let (seen, unseen) =
            pool.install(|| (trainer.epoch(|samples| bar.inc(samples as u64)), trainer.validate()));
        let report = format!(
            "epoch {} after {} s\n  training: {seen}\n  held out: {unseen}",
            trainer.epochs_done,
            bar.elapsed().as_secs()
        );
        bar.suspend(|| writeln!(io::stdout(), "{report}"))?;
    }
    bar.finish_and_clear();
    files::replace(&arguments.out, &trainer.weights().to_bytes())
        .with_context(|| name(&arguments.out))?;
    std::fs::remove_file(&checkpoint).with_context(|| name(&checkpoint))
}
