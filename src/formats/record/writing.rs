//! Writing records, and saying what a format cannot hold.

use std::borrow::Cow;

use ahash::AHashMap;
use encoding_rs::{Encoding, UTF_8};

use super::notation::name;
use super::tree::Node;
use super::{Builder, Note, Record, psq, renlib, sgf};
use crate::position::board::{Colour, Point, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The main line of each game, on a line of its own
    Moves,
    /// Piskvork's format: the main line of one game
    Psq,
    /// All games, with variations and comments
    Sgf,
    /// A RenLib library: all games as one tree, on 15x15
    Lib,
}

impl Format {
    /// That of its files' names.
    pub fn ending(self) -> Option<&'static str> {
        [None, Some("psq"), Some("sgf"), Some("lib")][self as usize]
    }
}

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
}

pub struct Written {
    pub bytes: Vec<u8>,
    /// What the format could not hold.
    pub warnings: Vec<&'static str>,
}

/// `encoding` is for a library, which cannot say which one it has. All else is UTF-8.
pub fn write(
    records: &[Record],
    format: Format,
    encoding: Option<&'static Encoding>,
) -> Result<Written, WriteError> {
    let mut warnings = Vec::new();
    let mut warn_if = |condition: bool, warning| warnings.extend(condition.then_some(warning));
    if format == Format::Sgf {
        return Ok(Written {
            bytes: records.iter().map(sgf::write).collect::<String>().into(),
            warnings,
        });
    }
    warn_if(
        records.iter().any(|record| !record.set_up.is_empty()),
        "a set-up is written as moves, in an order of our choosing",
    );
    let as_moves = |(index, record)| set_up_as_moves(record).ok_or(WriteError::SetUp(index + 1));
    let openings: Vec<Vec<Point>> =
        records.iter().enumerate().map(as_moves).collect::<Result<_, _>>()?;
    let main_line = |index: usize| {
        let moves = records[index].main_line().iter().map(|node| node.point);
        openings[index].iter().copied().map(Some).chain(moves)
    };
    let bytes = match (format, records) {
        (Format::Psq, [record]) => {
            let has_comments = record.nodes.iter().any(|node| !node.note().comment.is_empty());
            warn_if(
                record.main_line().len() + 1 < record.nodes.len(),
                "a .psq file holds no variations",
            );
            warn_if(has_comments, "a .psq file holds no comments");
            psq::write(record, &main_line(0).collect::<Option<Vec<_>>>().ok_or(WriteError::Pass)?)
                .into()
        }
        (Format::Psq, _) => return Err(WriteError::ManyGames(records.len())),
        (Format::Lib, _) => {
            if let Some(index) = records.iter().position(|record| record.size != Size::default()) {
                return Err(WriteError::Size(index + 1, records[index].size));
            }
            let tree = match records {
                [record] if record.set_up.is_empty() => Cow::Borrowed(record),
                _ => Cow::Owned(merge(records, &openings)),
            };
            let (bytes, lost_letters) = renlib::write(&tree, encoding.unwrap_or(UTF_8));
            warn_if(
                lost_letters,
                "letters that the encoding lacks are written as numbers, such as &#33457;",
            );
            bytes
        }
        _ => {
            let line = |index| main_line(index).map(name).collect::<Vec<_>>().join(" ") + "\n";
            (0..records.len()).map(line).collect::<String>().into()
        }
    };
    Ok(Written { bytes, warnings })
}

fn set_up_as_moves(record: &Record) -> Option<Vec<Point>> {
    let mut stones =
        Colour::BOTH.map(|colour| record.set_up.iter().filter(move |stone| stone.1 == colour));
    let moves = (0..record.set_up.len()).map(|index| Some(stones[Colour::after(index)].next()?.0));
    moves.collect::<Option<_>>().filter(|_| record.first == Colour::after(record.set_up.len()))
}

/// One tree, in which games share the moves that they begin with.
fn merge(records: &[Record], openings: &[Vec<Point>]) -> Record {
    #[derive(Default)]
    struct Shared {
        point: Option<Point>,
        note: Note,
        children: Vec<usize>,
    }
    let (mut tree, mut places) = (vec![Shared::default()], AHashMap::new());
    for (record, opening) in records.iter().zip(openings) {
        let lead = opening.iter().zip(1..).map(|(&point, depth)| Node {
            point: Some(point),
            depth,
            note: None,
        });
        let rest = record.nodes[1..]
            .iter()
            .map(|node| Node { depth: node.depth + opening.len() as u32, ..node.clone() });
        let mut path = vec![0];
        add_note(&mut tree[0].note, record.info());
        for node in lead.chain(rest) {
            path.truncate(node.depth as usize);
            let parent = path[path.len() - 1];
            let place = *places.entry((parent, node.point)).or_insert_with(|| {
                let place = tree.len();
                tree.push(Shared { point: node.point, ..Shared::default() });
                tree[parent].children.push(place);
                place
            });
            add_note(&mut tree[place].note, node.note());
            path.push(place);
        }
    }
    let (mut builder, mut waiting) = (Builder::new(Size::default()), vec![(0, 0)]);
    while let Some((place, depth)) = waiting.pop() {
        let Shared { point, note, children } = std::mem::take(&mut tree[place]);
        if depth > 0 {
            builder.back_to(depth - 1);
            builder.play(point).expect("each line is that of a record");
        }
        if note != Note::default() {
            *builder.note() = note;
        }
        waiting.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
    }
    builder.finish()
}

fn add_note(sum: &mut Note, note: &Note) {
    if !sum.comment.ends_with(&note.comment) {
        sum.say(&note.comment);
    }
    for label in &note.labels {
        if sum.labels.iter().all(|known| known.0 != label.0) {
            sum.labels.push(label.clone());
        }
    }
}
