//! Telling a file's format from its content.

use encoding_rs::{Encoding, UTF_8};

use super::findings::{Hints, Reading};
use super::tree::Record;
use super::{bdt, championship, encoding, list, numbers, pos, psq, renlib, sgf, xml};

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
        "no game was found: it is not .psq, .rec, SGF, .lib, .rif or other XML, .bdt, .sav, .pos, a championship record, a link that holds moves, or a list of moves or offsets"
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

type Reader = fn(&str, &mut Reading);

/// A format's mark may also stand in another's comments, so the earliest counts.
fn read_text(bytes: &[u8], reading: &mut Reading) {
    let mark_at = |at: usize| -> Option<(usize, Reader, _)> {
        match &bytes[at..] {
            rest if xml::starts(rest) => Some((at, xml::read, xml::declared_encoding(bytes))),
            rest if championship::starts(rest) => Some((at, championship::read, Some(b"gbk"))),
            rest if bdt::starts(rest) => Some((at, bdt::read, None)),
            _ => None,
        }
    };
    let marked = (0..bytes.len()).find_map(mark_at);
    let before = &bytes[..marked.map_or(bytes.len(), |mark| mark.0)];
    let first = psq::start(before).map(|at| (at, psq::read as Reader, None)).or(marked);
    // An SGF game is known by its first property's name, which comes before any comment.
    if sgf::start(&bytes[..first.map_or(bytes.len(), |mark| mark.0)]).is_some() {
        return sgf::read(bytes, reading);
    }
    let (_, reader, declared) = first.unwrap_or((0, read_unmarked, None));
    let encoding = encoding::choose(reading.hints.encoding, declared, [bytes].into_iter());
    reader(&encoding::decode(encoding, bytes), reading);
}

/// Whichever the most lines hold: moves or numbers.
fn read_unmarked(text: &str, reading: &mut Reading) {
    let lines_of = |is_one: fn(&str) -> bool| text.lines().filter(move |line| is_one(line));
    let numbers = lines_of(numbers::holds_moves).filter(|line| !list::holds_moves(line)).count();
    match lines_of(list::holds_moves).nth(numbers.saturating_sub(1)) {
        Some(_) => list::read(text, reading),
        None if numbers > 0 => numbers::read(text, reading),
        None => list::read_names(text, reading),
    }
}
