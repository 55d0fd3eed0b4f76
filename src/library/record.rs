//! Game files.

use encoding_rs::Encoding;

use super::procedure::ProcedureGame;
use crate::formats::record::{self, Format, Hints, Listed, Written};
use crate::games::any_game::AnyGame;
use crate::position::board::{Colour, Size};
use crate::position::game::Game;
use crate::position::rules::Rule;

/// What went wrong with a record. Each text names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// The bytes hold no game.
    #[error("{0}")]
    Unreadable(String),
    /// The format cannot hold the records.
    #[error("{0}")]
    Unwritable(String),
    /// The main line breaks its rule, or is not a game of two colours.
    #[error("{0}")]
    Unplayable(String),
}

/// What a file holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading {
    /// Never empty.
    pub records: Vec<Record>,
    /// For each part that was left out, its place and the cause.
    pub warnings: Vec<String>,
}

/// A game or a library, with its players, comments and variations.
///
/// ```
/// use kagetsu::{Colour, Format, Record};
///
/// let mut record = Record::read(b"h8 h9 i9", None, None)?.records.remove(0);
/// record.set_player(Colour::Black, "中村茂");
/// assert_eq!(record.game()?.game().moves().len(), 3);
/// let sgf = Record::write(&[record], Format::Sgf)?.bytes;
/// assert!(String::from_utf8(sgf)?.contains("PB[中村茂]"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Record(pub(super) record::Record);

impl From<&Game> for Record {
    fn from(game: &Game) -> Self {
        Self::from(&ProcedureGame::from(game.clone()))
    }
}

impl From<&ProcedureGame> for Record {
    fn from(game: &ProcedureGame) -> Self {
        let mut builder = game.0.record(|_| String::new());
        game.game().outcome().into_iter().for_each(|outcome| builder.set_ending(outcome.into()));
        Self(builder.finish())
    }
}

impl Record {
    /// Reads any format or link, which it tells by the content. `size` is for a file that does not
    /// state one, and `encoding`, such as `gbk`, for one whose text is guessed wrongly.
    pub fn read(
        bytes: &[u8],
        size: Option<Size>,
        encoding: Option<&str>,
    ) -> Result<Reading, RecordError> {
        let known = |name: &str| {
            let unknown = || RecordError::Unreadable(format!("there is no encoding {name:?}"));
            Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(unknown)
        };
        let hints = Hints { size, encoding: encoding.map(known).transpose()? };
        let found =
            record::read(bytes, hints).map_err(|it| RecordError::Unreadable(it.to_string()))?;
        Ok(Reading {
            records: found.records.into_iter().map(Self).collect(),
            warnings: found.warnings,
        })
    }

    /// Writes one file for all the records.
    pub fn write(records: &[Self], format: Format) -> Result<Written, RecordError> {
        let records: Vec<_> = records.iter().map(|record| record.0.clone()).collect();
        if records.is_empty() {
            return Err(RecordError::Unwritable("there is no record to write".to_owned()));
        }
        record::write(&records, format, None).map_err(|it| RecordError::Unwritable(it.to_string()))
    }

    /// The game at the end of the main line.
    pub fn game(&self) -> Result<ProcedureGame, RecordError> {
        let states = AnyGame::replay(&self.0).map_err(|it| RecordError::Unplayable(it.to_string()));
        match states?.pop().expect("there is a first state") {
            AnyGame::Plain(game) => Ok(ProcedureGame(game)),
            game => Err(RecordError::Unplayable(format!("{} has three colours", game.rule()))),
        }
    }

    /// The rule that the file states, or else the one that such files usually hold.
    pub fn rule(&self) -> Rule {
        self.0.rule_or_likely()
    }

    /// Puts another rule in its place.
    pub fn set_rule(&mut self, rule: Rule) {
        self.0.rule = Some(rule);
    }

    /// The name of whoever ended with `colour`.
    pub fn player(&self, colour: Colour) -> Option<&str> {
        self.0.info().get(PLAYERS[colour])
    }

    /// An empty name removes it.
    pub fn set_player(&mut self, colour: Colour, name: &str) {
        let info = self.0.note_mut(0);
        info.properties.retain(|property| property.0 != PLAYERS[colour]);
        info.set(PLAYERS[colour], name);
    }

    /// The tournament.
    pub fn event(&self) -> Option<&str> {
        self.0.event()
    }

    /// As the file gives it.
    pub fn date(&self) -> Option<&str> {
        self.0.info().get("DT")
    }

    /// `Black wins`, `White wins` or `draw`, as the file states it or the board shows it.
    pub fn result(&self) -> Option<&'static str> {
        Listed::new(&self.0, 1).result
    }

    /// The comment on the start, and that on each move of the main line.
    pub fn comments(&self) -> impl Iterator<Item = &str> {
        self.0.nodes[..=self.0.main_line().len()].iter().map(|node| &*node.note().comment)
    }
}

const PLAYERS: [&str; 2] = ["PB", "PW"];
