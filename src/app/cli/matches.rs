//! `kagetsu match`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::arguments::progress_bar;
use super::conditions::ConditionArguments;
use crate::app::arena::{
    Conditions, Definition, Entrant, Fixture, Folder, Report, Runner, Sprt, Standings,
};
use crate::formats::openings;
use crate::search::Parameters;
use crate::support::shard::Shard;

const MOST_GAMES: u32 = 10_000_000;

#[derive(clap::Args)]
#[command(after_long_help = settings_help())]
pub struct Arguments {
    /// A Gomocup program's command, or `self`, or `self:KEY=VALUE,…`. Give two or more,
    /// and three for three-player
    #[arg(long = "engine", value_name = "CMD", required_unless_present = "merge")]
    engines: Vec<String>,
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
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, conflicts_with = "shard")]
    sprt: Option<Sprt>,
    #[command(flatten)]
    conditions: ConditionArguments,
    /// The folder for the games. The same command resumes from it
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

fn settings_help() -> String {
    let mut text = String::from(
        "Settings of `self`: name, nodes, depth, turn, threads, hash (MiB), level (1 to 10),\n\
         net and book (files), evaluation (network or patterns), opening (search or random),\n\
         reds (search or greedy), and these search parameters:",
    );
    for (name, value, range) in Parameters::default().entries() {
        text += &format!("\n  {name:28} {value:4}, from {} to {}", range.start(), range.end());
    }
    text
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (definition, standings) =
        if arguments.merge.is_empty() { play(arguments)? } else { merge(arguments)? };
    let report = Report { definition: &definition, standings: &standings };
    let text = if arguments.json { report.json().to_string() } else { report.to_string() };
    Ok(writeln!(io::stdout(), "{text}")?)
}

fn play(arguments: &Arguments) -> Result<(Definition, Standings)> {
    let Arguments { engines, conditions, sprt, .. } = arguments;
    ensure!((2..=20).contains(&engines.len()), "a match needs from 2 to 20 --engine");
    ensure!(sprt.is_none() || engines.len() == 2, "--sprt compares exactly two engines");
    let Conditions { rule, size, .. } = conditions.conditions();
    let seats = rule.players() as u32;
    ensure!(seats == 2 || engines.len() == 3, "{rule} needs exactly three --engine");
    let usual_games = if seats == 3 {
        3
    } else if sprt.is_some() {
        100_000
    } else {
        100
    };
    let games = arguments.games.unwrap_or(usual_games);
    let openings =
        conditions.openings(if arguments.unpaired { games } else { games.div_ceil(seats) })?;
    let entrant = |text: &String| {
        let parse = || {
            let entrant = Entrant::parse(text, conditions.control())?;
            entrant.book().map_or(Ok(()), |book| book.check_is_for(rule.base(), size))?;
            Ok::<_, anyhow::Error>(entrant)
        };
        parse().with_context(|| format!("--engine {text}"))
    };
    let entrants = engines.iter().map(entrant).collect::<Result<Vec<_>>>()?;
    let definition = Definition {
        engines: engines.clone(),
        names: distinct_names(&entrants),
        files: entrants.iter().map(Entrant::checksum).collect(),
        conditions: conditions.conditions(),
        control: conditions.control(),
        games,
        gauntlet: arguments.gauntlet,
        unpaired: arguments.unpaired,
        sprt: *sprt,
        seed: conditions.seed,
        openings: crc32fast::hash(openings::to_text(&openings, size).as_bytes()),
    };
    let mut standings = Standings::new(&definition);
    let open = |path: &PathBuf| Folder::open(path, &definition, |game| standings.add(&game));
    let folder = arguments.out.as_ref().map(open).transpose()?;
    let runner = Runner {
        definition: &definition,
        entrants: &entrants,
        openings: &openings,
        shard: arguments.shard,
    };
    let done = runner.fixtures().filter(|fixture| standings.has(fixture.number)).count();
    let bar = progress_bar(runner.fixtures().count() as u64, done as u64);
    runner.run(&conditions.pool()?, &mut standings, folder, |game, standings| {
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
    let repeats = |fixture: Fixture| {
        fixture.opening as usize >= openings.len() && standings.has(fixture.number)
    };
    if definition.conditions.procedure.is_none() && runner.fixtures().any(repeats) {
        eprintln!(
            "warning: the {} openings were used more than once. If games repeat, the interval is too narrow.",
            openings.len()
        );
    }
    Ok((definition, standings))
}

fn distinct_names(entrants: &[Entrant]) -> Vec<String> {
    let name = |(index, entrant): (usize, &Entrant)| match entrants
        .iter()
        .filter(|other| other.name == entrant.name)
        .count()
    {
        1 => entrant.name.clone(),
        _ => format!("{} #{}", entrant.name, index + 1),
    };
    entrants.iter().enumerate().map(name).collect()
}

fn merge(arguments: &Arguments) -> Result<(Definition, Standings)> {
    let definition = Folder::definition(&arguments.merge[0])?;
    // Every part is checked before anything is written.
    arguments.merge.iter().try_for_each(|part| Folder::read(part, &definition, drop))?;
    let mut standings = Standings::new(&definition);
    let open = |path: &PathBuf| Folder::open(path, &definition, |game| standings.add(&game));
    let mut folder = arguments.out.as_ref().map(open).transpose()?;
    for part in &arguments.merge {
        let mut written = Ok(());
        Folder::read(part, &definition, |game| {
            if let Some(folder) =
                folder.as_mut().filter(|_| written.is_ok() && !standings.has(game.number))
            {
                written = folder.add(&game);
            }
            standings.add(&game);
        })?;
        written?;
    }
    let missing = definition.fixtures().filter(|fixture| !standings.has(fixture.number)).count();
    if missing > 0 && standings.verdict.is_none() {
        eprintln!("warning: {missing} games of the match are in none of these folders");
    }
    Ok((definition, standings))
}
