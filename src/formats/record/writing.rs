//! Writing records, and saying what is left out.

use std::borrow::Cow;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

use super::format::Format;
use super::merging::merge;
use super::omissions::omissions;
use super::original::Original;
use super::renlib::{self, code_page};
use super::tree::{Record, whole_original};
use super::{psq, sgf};
use crate::games::notation::{name, one_line};
use crate::games::tricolour::ColouredRule;
use crate::position::board::{Colour, Point, Size};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum WriteError {
    #[error("a .psq file holds one game, and there are {0}: choose one with --game")]
    ManyGames(usize),
    #[error("a .psq file cannot hold a pass; SGF can")]
    Pass,
    #[error("a .lib file is for 15x15 only, and game {0} is on {1}")]
    Size(usize, Size),
    #[error("the set-up of game {0} cannot be reached by alternate moves, so only SGF can hold it")]
    SetUp(usize),
    #[error("game {0} is one of {1}, which only SGF and a move list can hold")]
    Coloured(usize, ColouredRule),
}

/// A file that is ready to be saved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    /// Its content.
    pub bytes: Vec<u8>,
    /// What the format could not hold, and what else the user should know of the file.
    pub warnings: Vec<String>,
}

/// `encoding` is for a library. All else is UTF-8.
pub fn write(
    records: &[Record],
    format: Format,
    encoding: Option<&'static Encoding>,
) -> Result<Written, WriteError> {
    let mut written =
        Written { bytes: Vec::new(), warnings: omissions(records, format).into_iter().collect() };
    match format {
        Format::Sgf => written.sgf(records),
        Format::Lib => written.library(records, encoding)?,
        Format::Psq => written.psq(records)?,
        Format::Moves => written.moves(records)?,
    }
    Ok(written)
}

impl Written {
    fn warn_if(&mut self, condition: bool, warning: &str) {
        if condition && !self.warnings.iter().any(|known| known == warning) {
            self.warnings.push(warning.to_owned());
        }
    }

    fn warn_of_copy(&mut self, original: &Original) {
        let warning = "the tree is copied node by node, so its moves and set-ups stay as they were, whatever was said of them above";
        self.warn_if(original.is_irregular, warning);
    }

    /// The letters are lost as they are read, but it matters only once they are written.
    fn warn_of_damage(&mut self, records: &[Record]) {
        let notes = records.iter().flat_map(|record| &record.nodes).map(|node| node.note());
        let mut texts = notes.flat_map(|note| {
            let labels = note.labels.iter().map(|label| &label.1);
            labels.chain(note.properties.iter().map(|property| &property.1)).chain([&note.comment])
        });
        let warning = "some letters could not be read, and are left out; if there are many, name the file's encoding with --encoding";
        self.warn_if(texts.any(|text| text.contains(char::REPLACEMENT_CHARACTER)), warning);
    }

    fn sgf(&mut self, records: &[Record]) {
        self.warn_of_damage(records);
        let tree_of = |record: &Record| record.original.as_ref().map(Arc::as_ptr);
        for games in records.chunk_by(|first, second| tree_of(first) == tree_of(second)) {
            let Some(original) = whole_original(games, Format::Sgf) else {
                self.bytes.extend(games.iter().flat_map(|game| sgf::write(game).into_bytes()));
                continue;
            };
            let rule =
                games[0].rule.filter(|&rule| games.iter().all(|game| game.rule == Some(rule)));
            self.warn_of_copy(original);
            self.bytes.extend(sgf::copy(original, games[0].size, rule).bytes());
        }
    }

    fn library(
        &mut self,
        records: &[Record],
        chosen: Option<&'static Encoding>,
    ) -> Result<(), WriteError> {
        check_plain(records)?;
        if let Some(index) = records.iter().position(|record| record.size != Size::default()) {
            return Err(WriteError::Size(index + 1, records[index].size));
        }
        let openings = self.openings(records)?;
        self.warn_if(
            records.len() > 1,
            "the games become one tree, in which they share their first moves",
        );
        let tree = match records {
            [record] if record.set_up.is_empty() => Cow::Borrowed(record),
            _ => Cow::Owned(merge(records, &openings)),
        };
        let (letters, whole) =
            (code_page::letters(&tree), whole_original(std::slice::from_ref(&tree), Format::Lib));
        let source = records.iter().find_map(|record| Some(record.original.as_ref()?.encoding));
        let kept = whole.map(|original| original.encoding);
        let encoding = chosen.or(kept).unwrap_or_else(|| code_page::choose(&letters, source));
        if kept != Some(encoding) {
            self.warn_of_damage(std::slice::from_ref(&tree));
            let warning =
                "letters that the encoding lacks are written as numbers, such as &#33457;";
            self.warn_if(!code_page::holds(encoding, &letters), warning);
        }
        if chosen.is_none() && !letters.is_empty() && (kept.is_none() || encoding == UTF_8) {
            let language = code_page::language(encoding).unwrap_or("use UTF-8");
            self.warnings.push(format!(
                "the text is in {}, which RenLib shows only if Windows is set to {language}; --lib-encoding chooses another, such as gbk, big5 or shift_jis",
                encoding.name()
            ));
        }
        whole.into_iter().for_each(|original| self.warn_of_copy(original));
        self.bytes = whole.map_or_else(
            || renlib::write(&tree, encoding),
            |original| renlib::copy(original, encoding),
        );
        Ok(())
    }

    fn psq(&mut self, records: &[Record]) -> Result<(), WriteError> {
        check_plain(records)?;
        let [record] = records else { return Err(WriteError::ManyGames(records.len())) };
        let moves: Option<Vec<_>> = main_line(record, &self.openings(records)?[0]).collect();
        self.bytes = psq::write(record, &moves.ok_or(WriteError::Pass)?).into();
        Ok(())
    }

    fn moves(&mut self, records: &[Record]) -> Result<(), WriteError> {
        for (record, opening) in records.iter().zip(self.openings(records)?) {
            let line = match ColouredRule::stated_in(record) {
                Some(_) => one_line(record.info().get("KS").unwrap_or_default()),
                None => main_line(record, &opening).map(name).collect::<Vec<_>>().join(" "),
            };
            self.bytes.extend(line.bytes().chain([b'\n']));
        }
        Ok(())
    }

    /// For each record, moves that lead to its set-up.
    fn openings(&mut self, records: &[Record]) -> Result<Vec<Vec<Point>>, WriteError> {
        let has_set_up = records.iter().any(|record| !record.set_up.is_empty());
        self.warn_if(has_set_up, "a set-up is written as moves, in an order of our choosing");
        let as_moves = |(record, number)| set_up_as_moves(record).ok_or(WriteError::SetUp(number));
        records.iter().zip(1..).map(as_moves).collect()
    }
}

fn check_plain(records: &[Record]) -> Result<(), WriteError> {
    let coloured =
        |(record, number)| Some(WriteError::Coloured(number, ColouredRule::stated_in(record)?));
    records.iter().zip(1..).find_map(coloured).map_or(Ok(()), Err)
}

fn main_line(record: &Record, opening: &[Point]) -> impl Iterator<Item = Option<Point>> {
    opening.iter().copied().map(Some).chain(record.main_line().iter().map(|node| node.point))
}

fn set_up_as_moves(record: &Record) -> Option<Vec<Point>> {
    let mut stones =
        Colour::BOTH.map(|colour| record.set_up.iter().filter(move |stone| stone.1 == colour));
    let moves = (0..record.set_up.len()).map(|index| Some(stones[Colour::after(index)].next()?.0));
    moves.collect::<Option<_>>().filter(|_| record.first == Colour::after(record.set_up.len()))
}
