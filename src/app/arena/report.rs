//! The results of a match, for people and as JSON.

use std::fmt;

use serde_json::{Value, json};

use super::standings::Results;
use super::statistics::Elo;
use super::{Definition, Sprt, Standings};

const JSON_VERSION: u32 = 1;

pub struct Report<'a> {
    pub definition: &'a Definition,
    pub standings: &'a Standings,
}

impl Report<'_> {
    fn engines(&self) -> std::ops::Range<usize> {
        0..self.definition.names.len()
    }

    fn forfeits(&self) -> u32 {
        self.engines().map(|engine| self.standings.total(engine).forfeits).sum()
    }

    fn log_likelihood_ratio(&self) -> Option<f64> {
        Some(self.definition.sprt?.log_likelihood_ratio(&self.standings.table[0][1].pairs))
    }

    /// The first engine's score, in one line.
    pub fn running_score(&self) -> String {
        let results = self.standings.total(0);
        let test =
            self.log_likelihood_ratio().map_or(String::new(), |ratio| format!("  LLR {ratio:+.2}"));
        format!(
            "+{} -{} ={}  Elo {}{test}",
            results.wins,
            results.losses,
            results.draws,
            elo_text(&results)
        )
    }

    pub fn json(&self) -> Value {
        let Self { definition, standings } = self;
        let engine = |engine: usize| {
            let mut object = results_json(&standings.total(engine));
            object["name"] = json!(definition.names[engine]);
            object["against"] = standings.table[engine].iter().map(results_json).collect();
            object
        };
        let mut object = results_json(&standings.total(0));
        object["version"] = json!(JSON_VERSION);
        object["games"] = json!(standings.games);
        object["repeats"] = json!(standings.repeats.count);
        object["forfeits"] = json!(self.forfeits());
        object["black_wins"] = json!(standings.colour_wins[0]);
        object["white_wins"] = json!(standings.colour_wins[1]);
        object["red_wins"] = json!(standings.colour_wins[2]);
        object["seat_wins"] = json!(standings.seat_wins[..definition.seat_count() as usize]);
        if definition.seat_count() == 3 {
            object["winner"] = json!(standings.leader());
        }
        object["engines"] = self.engines().map(engine).collect();
        object["sprt"] = json!(definition.sprt.map(|Sprt { elo0, elo1 }| json!({
            "elo0": elo0, "elo1": elo1, "llr": self.log_likelihood_ratio(), "bound": Sprt::bound(), "accepted": standings.verdict,
        })));
        object
    }
}

/// An infinite Elo becomes `null`.
fn results_json(results: &Results) -> Value {
    let elo = results.pairs.elo();
    json!({
        "games": results.games(), "wins": results.wins, "losses": results.losses, "draws": results.draws,
        "forfeits": results.forfeits, "pairs": results.pairs,
        "elo": elo.map(|elo| elo.estimate), "elo_low": elo.map(|elo| elo.low), "elo_high": elo.map(|elo| elo.high),
    })
}

fn elo_text(results: &Results) -> String {
    match results.pairs.elo() {
        Some(Elo { estimate, low, high }) => format!("{estimate:+.0} [{low:+.0}, {high:+.0}]"),
        None => "unknown".to_owned(),
    }
}

impl Report<'_> {
    /// A match of three is decided by games won.
    fn write_trio(&self, formatter: &mut fmt::Formatter<'_>, width: usize) -> fmt::Result {
        let Self { definition, standings } = self;
        let wins = |engine: &usize| standings.total(*engine).wins;
        write!(formatter, "   {:width$}  {:>6}", "Engine", "Wins")?;
        for (engine, name) in definition.names.iter().enumerate() {
            write!(formatter, "\n{:2} {name:width$}  {:6}", engine + 1, wins(&engine))?;
        }
        let (games, [black, white, red]) = (standings.games, standings.colour_wins);
        write!(
            formatter,
            "\n\nGames: {games}. Black won {black}, White {white} and Red {red}. Forfeits: {}.",
            self.forfeits()
        )?;
        self.write_repeats(formatter)?;
        let deciders = definition.deciders().filter(|fixture| standings.has(fixture.number));
        if let count @ 1.. = deciders.count() {
            write!(formatter, "\nDeciding games among them: {count}.")?;
        }
        match standings.leader() {
            Some(winner) => write!(formatter, "\n{} wins the match.", definition.names[winner]),
            None => write!(formatter, "\nThe match is a tie."),
        }
    }

    fn write_repeats(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.standings.repeats.count {
            0 => Ok(()),
            count => write!(formatter, "\nRepeats of earlier games, which do not count: {count}."),
        }
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { definition, standings } = self;
        let width = definition.names.iter().map(|name| name.chars().count()).fold(6, usize::max);
        if definition.seat_count() == 3 {
            return self.write_trio(formatter, width);
        }
        write!(formatter, "   {:width$}  {:>6}  {:22}", "Engine", "Score", "Elo [95%]")?;
        self.engines().try_for_each(|engine| {
            write!(formatter, " {:>14}", format!("W-L-D v {}", engine + 1))
        })?;
        for (engine, name) in definition.names.iter().enumerate() {
            let total = standings.total(engine);
            let score =
                50.0 * f64::from(2 * total.wins + total.draws) / f64::from(total.games().max(1));
            write!(
                formatter,
                "\n{:2} {name:width$}  {score:5.1}%  {:22}",
                engine + 1,
                elo_text(&total)
            )?;
            for results @ Results { wins, losses, draws, .. } in &standings.table[engine] {
                let cell = if results.games() == 0 {
                    "-".to_owned()
                } else {
                    format!("{wins}-{losses}-{draws}")
                };
                write!(formatter, " {cell:>14}")?;
            }
        }
        let (games, [black, white, _]) = (standings.games, standings.colour_wins);
        write!(
            formatter,
            "\n\nGames: {games}. Black won {black} and White {white}. Forfeits: {}.",
            self.forfeits()
        )?;
        self.write_repeats(formatter)?;
        if let (Some(_), [first, second, _]) =
            (definition.conditions.procedure, standings.seat_wins)
        {
            write!(formatter, "\nThe player who opened won {first}, and the other {second}.")?;
        }
        if let Some((Sprt { elo0, elo1 }, ratio)) = definition.sprt.zip(self.log_likelihood_ratio())
        {
            let verdict = standings
                .verdict
                .map_or("undecided".to_owned(), |accepted| format!("{accepted:?} accepted"));
            write!(
                formatter,
                "\nSPRT({elo0}, {elo1}): LLR {ratio:+.2} of ±{:.2}, {verdict}.",
                Sprt::bound()
            )?;
        }
        Ok(())
    }
}
