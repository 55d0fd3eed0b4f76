//! Telling a file's format from its content, and collecting what its reader finds.

use std::fmt::Display;

use encoding_rs::{Encoding, UTF_8};

use super::{Builder, Record, encoding, numbers, pos, psq, renlib, rif, sgf, words};
use crate::position::board::{Point, Size};

const MOST_WARNINGS: usize = 20;
/// How many bytes at its start decide whether a file is text.
const HEAD: usize = 512;

/// What the user says of a file, for where it does not say itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hints {
    pub size: Option<Size>,
    pub encoding: Option<&'static Encoding>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    #[error("the file is empty")]
    Empty,
    #[error(
        "it is binary, but neither a RenLib library nor a .pos file (UTF-16 needs its byte order mark)"
    )]
    Binary,
    #[error(
        "no game was found: it is not .psq, .rec, SGF, .lib, .rif, .sav, .pos, or a list of moves or offsets"
    )]
    Unknown,
    #[error("{0}")]
    Damaged(String),
}

#[derive(Debug, Default)]
pub struct Reading {
    /// Never empty.
    pub records: Vec<Record>,
    /// Each names a place and a cause.
    pub warnings: Vec<String>,
    pub(super) hints: Hints,
    untold: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Place<'a> {
    /// Counted from 0.
    Line(usize),
    Byte(usize),
    /// Where this text ends.
    After(&'a [u8]),
}

impl Reading {
    pub(super) fn warn(&mut self, place: Place, cause: impl Display) {
        if self.warnings.len() == MOST_WARNINGS {
            self.untold += 1;
            return;
        }
        self.warnings.push(match place {
            Place::Line(index) => format!("line {}: {cause}", index + 1),
            Place::Byte(offset) => format!("byte {offset}: {cause}"),
            Place::After(text) => {
                let count = |end| text.iter().filter(|&&byte| byte == end).count();
                format!("line {}: {cause}", count(b'\n').max(count(b'\r')) + 1)
            }
        });
    }

    /// Adds a move or a pass, or else warns of why it cannot be.
    pub(super) fn play(
        &mut self,
        builder: &mut Builder,
        place: Place,
        point: Result<Option<Point>, String>,
    ) {
        let (number, was_lost) = (builder.depth() + 1, builder.is_lost());
        let played = point
            .inspect_err(|_| builder.lose())
            .and_then(|point| builder.play(point).map_err(|error| error.to_string()));
        if let (Err(cause), false) = (played, was_lost) {
            self.warn(
                place,
                format_args!("{cause}, so move {number} and what follows it are left out"),
            );
        }
    }

    /// The board of a file that does not state one.
    pub(super) fn size(&self) -> Size {
        self.hints.size.unwrap_or_default()
    }
}

pub fn read(bytes: &[u8], hints: Hints) -> Result<Reading, ReadError> {
    let mut reading = Reading { hints, ..Reading::default() };
    let is_binary = |byte: &u8| byte.is_ascii_control() && !b"\t\n\r\x0c\x1a".contains(byte);
    match Encoding::for_bom(bytes) {
        // Once the text is UTF-8, no other encoding applies.
        Some((encoding, length)) if encoding != UTF_8 => {
            reading.hints.encoding = Some(UTF_8);
            read_text(encoding::decode(encoding, &bytes[length..]).as_bytes(), &mut reading);
        }
        Some((_, length)) => read_text(&bytes[length..], &mut reading),
        None if bytes.trim_ascii().is_empty() => return Err(ReadError::Empty),
        None if pos::is_one(bytes) => pos::read(bytes, &mut reading),
        None if renlib::is_one(bytes) => renlib::read(bytes, &mut reading),
        None if sgf::start(bytes).is_none_or(|start| start > HEAD)
            && bytes.iter().take(HEAD).any(is_binary) =>
        {
            return Err(ReadError::Binary);
        }
        None => read_text(bytes, &mut reading),
    }
    if reading.untold > 0 {
        reading.warnings.push(format!("and {} more warnings", reading.untold));
    }
    let holds_nothing = |record: &Record| record.nodes.len() == 1 && record.set_up.is_empty();
    match reading.warnings.first() {
        Some(warning) if reading.records.iter().all(holds_nothing) => {
            Err(ReadError::Damaged(warning.clone()))
        }
        None if reading.records.is_empty() => Err(ReadError::Unknown),
        _ => Ok(reading),
    }
}

/// A format's mark may also stand in another's comments, so the earliest counts.
fn read_text(bytes: &[u8], reading: &mut Reading) {
    type Reader = fn(&str, &mut Reading);
    let find = |mark: &[u8]| {
        bytes.windows(mark.len()).position(|window| window.eq_ignore_ascii_case(mark))
    };
    let marks: [(_, Reader); 2] = [(find(b"<database"), rif::read), (psq::start(bytes), psq::read)];
    let marked = marks.into_iter().filter_map(|(start, reader)| Some((start?, reader)));
    let first = marked.min_by_key(|mark| mark.0);
    if sgf::start(bytes).is_some_and(|start| first.is_none_or(|first| start < first.0)) {
        return sgf::read(bytes, reading);
    }
    let encoding = encoding::choose(
        reading.hints.encoding,
        rif::declared_encoding(bytes),
        [bytes].into_iter(),
    );
    let text = encoding::decode(encoding, bytes);
    let lines_of = |is_one: fn(&str) -> bool| text.lines().filter(|line| is_one(line)).count();
    match first {
        Some((_, reader)) => reader(&text, reading),
        None if lines_of(words::holds_moves) > 0
            && lines_of(words::holds_moves) >= lines_of(numbers::holds_moves) =>
        {
            words::read(&text, reading);
        }
        None => numbers::read(&text, reading),
    }
}
