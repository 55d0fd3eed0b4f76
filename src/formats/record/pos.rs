//! .pos: a count, and a byte for each move on 15x15.

use super::Builder;
use super::coordinates::counted;
use super::findings::{Place, Reading};
use crate::games::notation::move_list;
use crate::position::board::Size;
use crate::position::rules::Rule;

/// As RenLib writes it.
const PASS: u8 = 0xf0;

pub fn is_one(bytes: &[u8]) -> bool {
    let Some((&count, moves)) = bytes.split_first() else { return false };
    let is_stone = |(at, byte): (usize, &u8)| *byte < 225 && !moves[..at].contains(byte);
    moves.len() == usize::from(count)
        && moves.iter().enumerate().all(|pair| *pair.1 == PASS || is_stone(pair))
        && !str::from_utf8(bytes).is_ok_and(|text| move_list(text).is_ok())
}

/// As RenLib writes it. Yixin-Board shows the same game with rows and columns exchanged.
pub fn read(bytes: &[u8], reading: &mut Reading) {
    let mut builder = Builder::new(Size::default());
    builder.record.likely_rule = Rule::Renju;
    for (offset, &byte) in bytes.iter().enumerate().skip(1) {
        let point = match byte {
            PASS => Ok(None),
            _ => counted(Size::default(), [byte % 15, byte / 15].map(i64::from), 0),
        };
        reading.play(&mut builder, Place::Byte(offset), point);
    }
    reading.records.push(builder.finish());
}

#[test]
fn a_game_may_pass_more_than_once() {
    let (moves, warnings) = super::testing::lines(b"\x05\x70\xf0\x7e\xf0\x52");
    assert_eq!((&*moves, warnings), ("h8 pass g7 pass h10", vec![]));
}
