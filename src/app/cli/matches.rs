//! `kagetsu match`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::arguments::{print, progress_bar};
use super::conditions::ConditionArguments;
use super::engines::EngineArguments;
use crate::app::arena::{
    Definition, Demand, Entrant, Folder, Openings, Parts, Report, Runner, Sprt, Standings,
};
use crate::support::shard::Shard;

const MOST_GAMES: u32 = 10_000_000;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    engines: EngineArguments,
    /// Single games for each pairing [default: 100, or 100000 with --sprt, or 3 for three-player]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=MOST_GAMES.into()))]
    games: Option<u32>,
    /// Play the first engine against each other, instead of all against all
    #[arg(long)]
    gauntlet: bool,
    /// Give each game an opening of its own, instead of playing each from all seats
    #[arg(long)]
    unpaired: bool,
    /// Stop once the first engine is shown to be ELO1 stronger rather than ELO0, or the reverse
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    #[command(flatten)]
    conditions: ConditionArguments,
    /// The folder for the games. The same command resumes from it, and a larger --games extends it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Play only part I of N
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Play nothing: add up the folders of a match's shards, and with --out copy their games there
    #[arg(long, value_name = "DIR", num_args = 1.., conflicts_with_all = ["engines", "games", "shard", "sprt"])]
    merge: Vec<PathBuf>,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (definition, standings) =
        if arguments.merge.is_empty() { play(arguments)? } else { merge(arguments)? };
    let report = Report { definition: &definition, standings: &standings };
    print(if arguments.json { report.json().to_string() } else { report.to_string() })
}

fn play(arguments: &Arguments) -> Result<(Definition, Standings)> {
    let (definition, entrants, openings) = define(arguments)?;
    let mut standings = Standings::new(&definition);
    let open = |path: &PathBuf| Folder::open(path, &definition, |game| standings.add(&game));
    let folder = arguments.out.as_ref().map(open).transpose()?;
    let runner = Runner {
        definition: &definition,
        entrants: &entrants,
        openings: &openings.list,
        shard: arguments.shard,
    };
    let done = runner.fixtures().filter(|fixture| standings.has(fixture.number)).count();
    let bar = progress_bar(runner.fixtures().count() as u64, done as u64);
    runner.run(&arguments.conditions.pool()?, &mut standings, folder, |game, standings| {
        if game.forfeit.is_some() {
            let names: Vec<&str> =
                game.engines().iter().map(|&engine| &*definition.names[engine]).collect();
            bar.suspend(|| {
                eprintln!("game {}, {}: {}", game.number + 1, names.join(" against "), game.reason)
            });
        }
        if !bar.is_hidden() {
            bar.set_message(Report { definition: &definition, standings }.running_score());
        }
        bar.inc(1);
    })?;
    bar.finish_and_clear();
    let unplayed = runner.fixtures().find(|fixture| !standings.has(fixture.number));
    if unplayed.is_some() && standings.verdict.is_none() {
        eprintln!(
            "The match stopped early, because its games only repeat earlier ones. {}",
            match definition.conditions.procedure {
                Some(_) => "These engines open in too few ways for more.",
                None => "For more games, give more --openings.",
            }
        );
    }
    // Each shard's verdict would be one more chance to err, so only the whole match has one.
    if !arguments.shard.is_whole() && standings.verdict.take().is_some() {
        eprintln!("This shard has played enough for the test. --merge gives the verdict.");
    }
    Ok((definition, standings))
}

fn define(arguments: &Arguments) -> Result<(Definition, Vec<Entrant>, Openings)> {
    let (given, sprt, mut unpaired) = (&arguments.conditions, &arguments.sprt, arguments.unpaired);
    let engines = arguments.engines.texts();
    ensure!((2..=20).contains(&engines.len()), "a match needs from 2 to 20 --engine");
    ensure!(sprt.is_none() || engines.len() == 2, "--sprt compares exactly two engines");
    let begun = arguments.out.as_deref().map(Folder::begun).transpose()?.flatten();
    let conditions = given.conditions(begun.as_ref().map(|begun| &begun.conditions));
    let (rule, seats) = (conditions.rule, conditions.rule.players() as u32);
    ensure!(seats == 2 || engines.len() == 3, "{rule} needs exactly three --engine");
    let games = arguments.games.unwrap_or(match (seats, sprt) {
        (3, _) => 3,
        (_, Some(_)) => 100_000,
        (_, None) => 100,
    });
    let begun_openings = begun.as_ref().map(|begun| begun.openings);
    let first_games = begun.map_or(games, |begun| begun.first_games.unwrap_or(begun.games));
    let demand = |games: u32| if unpaired { games } else { games.div_ceil(seats) };
    let now = demand(games.max(first_games) + conditions.deciding_games());
    let mut openings =
        given.openings(&conditions, Demand { at_first: demand(first_games), now })?;
    let entrants = arguments.engines.entrants(&conditions, given.control())?;
    let start = conditions.start()?;
    // A match that its engines began to open for themselves goes on so.
    let is_begun_so = begun_openings == Some(openings.checksum);
    match Openings::supplied(&start, given.seed).filter(|_| !is_begun_so) {
        // As when the engines open for themselves, each game has an opening of its own.
        Some(supplied) => (openings, unpaired) = (supplied, true),
        None => entrants.iter().try_for_each(|entrant @ Entrant { name, .. }| {
            entrant.check_can_open(&start).with_context(|| format!("{name} cannot play this match"))
        })?,
    }
    let definition = Definition {
        engines,
        names: entrants.iter().map(|entrant| entrant.name.clone()).collect(),
        files: entrants.iter().map(Entrant::checksum).collect(),
        conditions,
        control: given.control(),
        games,
        first_games: (first_games != games).then_some(first_games),
        gauntlet: arguments.gauntlet,
        unpaired,
        sprt: *sprt,
        seed: given.seed,
        openings: openings.checksum,
    };
    Ok((definition, entrants, openings))
}

fn merge(arguments: &Arguments) -> Result<(Definition, Standings)> {
    let parts = Parts::open(&arguments.merge)?;
    let definition = parts.definition.clone();
    let mut standings = Standings::new(&definition);
    let open = |path: &PathBuf| Folder::open(path, &definition, |game| standings.add(&game));
    let mut folder = arguments.out.as_ref().map(open).transpose()?;
    for game in parts.games() {
        let game = game?;
        if let Some(folder) = folder.as_mut().filter(|_| !standings.has(game.number)) {
            folder.add(&game)?;
        }
        standings.add(&game);
    }
    let missing = definition.fixtures().filter(|fixture| !standings.has(fixture.number)).count();
    if missing > 0 && standings.verdict.is_none() {
        eprintln!("warning: {missing} games of the match are in none of these folders");
    }
    Ok((definition, standings))
}
