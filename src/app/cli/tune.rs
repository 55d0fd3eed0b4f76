//! `kagetsu tune`

use std::io::{self, Write};

use anyhow::{Result, ensure};

use super::arguments::{EvaluationArguments, progress_bar};
use super::conditions::ConditionArguments;
use crate::app::arena::Demand;
use crate::app::arena::tuning::Tuning;
use crate::search::Parameters;

/// Pairs between two reports of the parameters so far.
const REPORT_INTERVAL: u64 = 100;

#[derive(clap::Args)]
pub struct Arguments {
    /// Pairs of games to play
    #[arg(long, default_value_t = 2000)]
    pairs: u32,
    /// How far one won game moves the parameters, in nudges
    #[arg(long, default_value_t = 0.02)]
    rate: f64,
    /// Parameters to leave as they are
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    freeze: Vec<String>,
    #[command(flatten)]
    conditions: ConditionArguments,
    #[command(flatten)]
    evaluation: EvaluationArguments,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { pairs, rate, freeze, conditions, evaluation } = arguments;
    let common = conditions.conditions(None);
    common.rule.plain()?;
    ensure!(conditions.control().has_limit(), "give --turn, --match, --nodes or --depth");
    for name in freeze {
        ensure!(
            Parameters::default().entries().iter().any(|entry| entry.0 == name),
            "{name:?} is not a parameter"
        );
    }
    let tuning = Tuning {
        options: evaluation.options()?,
        conditions: common,
        control: conditions.control(),
        openings: &conditions.openings(&common, Demand { at_first: *pairs, now: *pairs })?.list,
        frozen: freeze,
        pairs: *pairs,
        rate: *rate,
        seed: conditions.seed,
    };
    let bar = progress_bar((*pairs).into(), 0);
    let on_pair = |parameters: &Parameters| {
        bar.inc(1);
        // Read first: the bar is locked while it is suspended.
        let done = bar.position();
        if done.is_multiple_of(REPORT_INTERVAL) {
            bar.suspend(|| eprintln!("after {done} pairs: {}", as_engine(parameters)));
        }
    };
    let tuned = conditions.pool()?.install(|| tuning.run(on_pair));
    bar.finish_and_clear();
    Ok(writeln!(io::stdout(), "{}", as_engine(&tuned))?)
}

/// What `kagetsu match --engine` takes.
fn as_engine(parameters: &Parameters) -> String {
    let mut parameters = parameters.clone();
    let settings: Vec<_> = parameters
        .entries()
        .into_iter()
        .map(|(name, value, _)| format!("{name}={value}"))
        .collect();
    format!("self:{}", settings.join(","))
}
