//! Telling a file's format from its content.

use encoding_rs::{Encoding, UTF_8};

use super::findings::{Hints, Reading};
use super::tree::Record;
use super::{encoding, numbers, pos, psq, renlib, rif, sgf, words};

/// How many bytes at its start decide whether a file is text.
const HEAD: usize = 512;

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

pub fn read(bytes: &[u8], hints: Hints) -> Result<Reading, ReadError> {
    let mut reading = Reading::new(hints);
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
    reading.finish();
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
