//! Finding the trees of an SGF file, and the board and encoding of each.

use std::sync::Arc;

use super::games::TreeReader;
use super::parts::{parts, property_name, tree_tokens};
use super::tokens::{SgfToken, start};
use crate::formats::record::encoding;
use crate::formats::record::findings::{Place, Reading};
use crate::formats::record::format::Format;
use crate::formats::record::original::Original;
use crate::games::notation::excerpt;

pub fn read(bytes: &[u8], reading: &mut Reading) {
    let (file, mut offset) = (Arc::from(bytes), 0);
    while let Some(found) = start(&bytes[offset..]) {
        warn_of_moves(bytes, offset, offset + found, reading);
        offset = read_tree(&file, offset + found, reading);
    }
    warn_of_moves(bytes, offset, bytes.len(), reading);
}

/// A bracket too many ends a game early.
fn warn_of_moves(bytes: &[u8], from: usize, to: usize, reading: &mut Reading) {
    let is_move =
        |window: &[u8]| window.eq_ignore_ascii_case(b";B[") || window.eq_ignore_ascii_case(b";W[");
    if let Some(found) = bytes[from..to].windows(3).position(is_move) {
        reading.warn(
            Place::After(&bytes[..from + found]),
            "moves outside the brackets of any game are left out",
        );
    }
}

/// Returns where the tree ends.
fn read_tree(bytes: &Arc<[u8]>, offset: usize, reading: &mut Reading) -> usize {
    let Survey { end, charset, sides } = survey(bytes, offset, reading);
    let texts = tree_tokens(bytes, offset).filter_map(|(token, _)| match token {
        SgfToken::Value { value, .. } => Some(value),
        _ => None,
    });
    let encoding = encoding::choose(reading.hints.encoding, charset, texts);
    let size = sides.map(|sides| String::from_utf8_lossy(sides).replace(':', "x").parse());
    let size = match size.transpose() {
        Ok(size) => size.unwrap_or(reading.size()),
        Err(error) => {
            let place = Place::After(&bytes[..offset]);
            reading.warn(place, format_args!("{error}, so this game is left out"));
            return end;
        }
    };
    let warnings = reading.warnings.len();
    let mut games = TreeReader::new(bytes, size, reading);
    parts(bytes, offset, encoding).for_each(|part| games.add(part));
    let mut records = games.finish();
    let original = Arc::new(Original {
        format: Format::Sgf,
        bytes: bytes.clone(),
        start: offset,
        encoding,
        nodes: records.iter().map(|record| record.nodes.len()).sum(),
        states_rule: records.iter().any(|record| record.rule.is_some()),
        is_irregular: reading.warnings.len() > warnings,
    });
    records.iter_mut().for_each(|record| record.original = Some(original.clone()));
    reading.records.append(&mut records);
    end
}

/// What must be known of a tree before its nodes can be read.
struct Survey<'a> {
    end: usize,
    /// The values of `CA` and `SZ`.
    charset: Option<&'a [u8]>,
    sides: Option<&'a [u8]>,
}

/// Also warns of what is not SGF.
fn survey<'a>(bytes: &'a [u8], offset: usize, reading: &mut Reading) -> Survey<'a> {
    let (mut depth, mut end, mut was_stray) = (0, offset + 1, false);
    let (mut charset, mut sides) = (None, None);
    for (token, token_end) in tree_tokens(bytes, offset) {
        end = token_end;
        let place = Place::After(&bytes[..end]);
        match token {
            SgfToken::Open => depth += 1,
            SgfToken::Close => depth -= 1,
            SgfToken::Value { name: b"", value } => {
                let value = excerpt(&String::from_utf8_lossy(value));
                reading
                    .warn(place, format_args!("{value:?} belongs to no property, and was skipped"));
            }
            SgfToken::Value { name: name @ [_, _, ..], value } => match &*property_name(name) {
                "CA" => charset = charset.or(Some(value)),
                "SZ" => sides = sides.or(Some(value)),
                _ => {}
            },
            SgfToken::Stray(byte) if !was_stray => {
                let letter = char::from(byte);
                reading.warn(
                    place,
                    format_args!("text from {letter:?} on is not SGF, and was skipped"),
                );
            }
            _ => {}
        }
        was_stray = matches!(token, SgfToken::Stray(_));
    }
    if depth > 0 {
        reading
            .warn(Place::After(&bytes[..end]), "the game is not closed, so moves may be missing");
    }
    Survey { end, charset, sides }
}
