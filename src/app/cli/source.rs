//! Game files and links named on the command line.

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Context, Result, bail};
use encoding_rs::Encoding;

use super::arguments::GameArguments;
use crate::book::library::Letters;
use crate::formats::record::{self, Hints, Record};
use crate::games::any_game::AnyGameError;
use crate::games::procedure::Procedure;
use crate::games::tricolour::ColouredRule;
use crate::position::rules::Rule;
use crate::support::files;

#[derive(clap::Args)]
pub struct SourceArguments {
    #[command(flatten)]
    pub game: GameArguments,
    /// Which game of the file, from 1
    #[arg(long = "game", id = "game_number", value_name = "N")]
    pub number: Option<NonZeroUsize>,
    /// The encoding of the file's text, such as gbk, big5 or shift_jis [default: a guess]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    pub encoding: Option<&'static Encoding>,
    /// The command's own `--procedure`, whose rule serves where none is stated.
    #[arg(skip)]
    pub procedure: Option<Procedure>,
}

/// What the labels of a library claim.
#[derive(clap::Args)]
pub struct LetterArguments {
    /// In a library, this label is a win for Black [default: a wins for its player, and c loses]
    #[arg(long, value_name = "LETTER", requires = "white_wins")]
    black_wins: Option<char>,
    /// And this one is a win for White
    #[arg(long, value_name = "LETTER", requires = "black_wins")]
    white_wins: Option<char>,
    /// In a library, a and c are only text
    #[arg(long, conflicts_with = "black_wins")]
    plain_letters: bool,
}

impl LetterArguments {
    pub fn get(&self) -> Letters {
        match self.black_wins.zip(self.white_wins) {
            Some(letters) => Letters::ForWinner(letters.into()),
            None if self.plain_letters => Letters::Plain,
            None => Letters::ForMover,
        }
    }
}

pub fn encoding(name: &str) -> Result<&'static Encoding> {
    let encoding = Encoding::for_label_no_replacement(name.as_bytes());
    encoding
        .filter(|encoding| encoding.is_ascii_compatible())
        .context("try utf-8, gbk, big5, shift_jis or windows-1251")
}

impl SourceArguments {
    /// The game that `--game` names, or else all. Each has a rule.
    pub fn all(&self, path: &Path) -> Result<Vec<Record>> {
        self.all_of(path, None)
    }

    /// As [`Self::all`], with the rule of games that state none.
    pub fn all_of(&self, path: &Path, likely_rule: Option<Rule>) -> Result<Vec<Record>> {
        let records = self.read(path, likely_rule, false)?;
        records.iter().try_for_each(check_plain).with_context(|| name_of(path))?;
        Ok(records)
    }

    /// As [`Self::all`], but they may be three-colour games.
    pub fn all_of_any_rule(&self, path: &Path) -> Result<Vec<Record>> {
        self.read(path, None, false)
    }

    /// The game that `--game` names, or else the first.
    pub fn one(&self, path: &Path) -> Result<Record> {
        let record = self.one_of_any_rule(path)?;
        check_plain(&record).with_context(|| name_of(path))?;
        Ok(record)
    }

    /// As [`Self::one`], but it may be a three-colour game.
    pub fn one_of_any_rule(&self, path: &Path) -> Result<Record> {
        Ok(self.read(path, None, true)?.swap_remove(0))
    }

    fn read(&self, path: &Path, likely_rule: Option<Rule>, wants_one: bool) -> Result<Vec<Record>> {
        let likely_rule = likely_rule.or(self.procedure.map(|procedure| procedure.usual_rule));
        let name = name_of(path);
        let bytes = match link(path) {
            Some(link) => link.into(),
            None => files::read(path).with_context(|| name.clone())?,
        };
        let reading = record::read(&bytes, Hints { size: self.game.size, encoding: self.encoding })
            .with_context(|| name.clone())?;
        let (count, mut records) = (reading.records.len(), reading.records);
        match self.number.map(usize::from) {
            Some(number) if number > count => {
                bail!("{name}: there is no game {number}; it holds {count}")
            }
            Some(number) => records = vec![records.swap_remove(number - 1)],
            None if wants_one && count > 1 => {
                eprintln!(
                    "note: {name} holds {count} games, and this is the first; --game chooses another"
                );
                records.truncate(1);
            }
            None => {}
        }
        reading.warnings.iter().for_each(|warning| eprintln!("warning: {name}: {warning}"));
        let mut notes = Vec::new();
        for record in &mut records {
            match (ColouredRule::stated_in(record), self.game.coloured_rule()) {
                (Some(stated), asked) if asked.is_none_or(|asked| asked == stated) => continue,
                (_, Some(asked)) => bail!("{name} holds no game of {asked}"),
                (_, None) => {}
            }
            let asked = self.game.rule()?;
            let rule = asked.or(record.rule).or(likely_rule).unwrap_or(record.likely_rule);
            let note = match record.rule.replace(rule) {
                None if asked.is_none() => {
                    format!("does not state its rule, so {rule} is assumed; --rule gives another")
                }
                None => format!("does not state its rule, so {rule} is assumed"),
                Some(stated) if stated != rule => {
                    format!("states the rule {stated}, but --rule {rule} is used")
                }
                Some(_) => continue,
            };
            if !notes.contains(&note) {
                eprintln!("note: {name} {note}");
                notes.push(note);
            }
        }
        Ok(records)
    }
}

pub fn link(path: &Path) -> Option<&str> {
    path.to_str().filter(|text| record::is_link(text) && !path.exists())
}

fn name_of(path: &Path) -> String {
    match link(path) {
        Some(_) => "the link".to_owned(),
        None => crate::games::notation::one_line(&path.display().to_string()),
    }
}

fn check_plain(record: &Record) -> Result<(), AnyGameError> {
    ColouredRule::stated_in(record).map_or(Ok(()), |rule| Err(AnyGameError::Unsupported(rule)))
}
