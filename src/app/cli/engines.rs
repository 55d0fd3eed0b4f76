//! The `--engine` arguments of a match.

use anyhow::{Context, Result, ensure};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use crate::app::arena::{Conditions, Entrant};
use crate::games::TimeControl;
use crate::search::Parameters;

const ID: &str = "engines";

/// For each engine, its command and then its settings. Clap's derive would lose that grouping.
pub struct EngineArguments(Vec<Vec<String>>);

impl EngineArguments {
    /// Each in one line.
    pub fn texts(&self) -> Vec<String> {
        self.0.iter().map(|words| words.join(" ")).collect()
    }

    /// Their names differ.
    pub fn entrants(&self, conditions: &Conditions, control: TimeControl) -> Result<Vec<Entrant>> {
        let entrant = |words: &[String]| {
            let entrant = Entrant::parse(&words[0], &words[1..], control)?;
            let (rule, size) = (conditions.rule.base(), conditions.size);
            let is_useful = entrant.book().is_none_or(|book| book.has_positions(rule, size));
            ensure!(is_useful, "the book has nothing for {rule} on {size}");
            Ok::<_, anyhow::Error>(entrant)
        };
        let entrants = (self.0.iter())
            .map(|words| entrant(words).with_context(|| format!("--engine {}", words.join(" "))));
        let mut entrants = entrants.collect::<Result<Vec<_>>>()?;
        let names: Vec<String> = entrants.iter().map(|entrant| entrant.name.clone()).collect();
        for (entrant, number) in entrants.iter_mut().zip(1..) {
            if names.iter().filter(|&name| *name == entrant.name).count() > 1 {
                entrant.name += &format!(" #{number}");
            }
        }
        Ok(entrants)
    }
}

impl FromArgMatches for EngineArguments {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let engines = matches.get_occurrences::<String>(ID).into_iter().flatten();
        Ok(Self(engines.map(|words| words.cloned().collect()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|engines| *self = engines)
    }
}

impl Args for EngineArguments {
    fn augment_args(command: Command) -> Command {
        let help = "A Gomocup program's command, or `self`, and then settings of its own. \
            Give two or more engines, and three for three-player";
        let engine = Arg::new(ID).long("engine").value_names(["CMD", "KEY=VALUE"]).help(help);
        let engine = engine.num_args(1..).action(ArgAction::Append);
        command.arg(engine.required_unless_present("merge")).after_long_help(settings_help())
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

fn settings_help() -> String {
    let mut text = String::from(
        "An engine's settings follow it, as in: --engine ./pbrain-other name=Other turn=3s\n\
         Those of `self` may also be written self:KEY=VALUE,KEY=VALUE.\n\n\
         Settings of any engine: name, turn, match, increment, nodes, depth, threads, hash (MiB).\n\
         Settings of a program: dir (where it starts), info.KEY (sent as INFO KEY VALUE).\n\
         Settings of `self`: level (1 to 10), net and book (files), evaluation (network or patterns),\n\
         opening (search or random), reds (search or greedy), and these search parameters:",
    );
    for (name, value, range) in Parameters::default().entries() {
        text += &format!("\n  {name:28} {value:4}, from {} to {}", range.start(), range.end());
    }
    text
}
