//! .pos: a count, and a byte for each move on 15x15.

use ahash::AHashSet;

use super::Builder;
use super::findings::{Place, Reading};
use super::notation::{counted, move_list};
use crate::position::board::Size;
use crate::position::rules::Rule;

pub fn is_one(bytes: &[u8]) -> bool {
    let Some((&count, moves)) = bytes.split_first() else { return false };
    let is_move_list = str::from_utf8(bytes).is_ok_and(|text| move_list(text).is_ok());
    moves.len() == usize::from(count)
        && moves.iter().filter(|&&byte| byte < 225).collect::<AHashSet<_>>().len() == moves.len()
        && !is_move_list
}

/// As RenLib writes it. Yixin-Board shows the same game with rows and columns exchanged.
pub fn read(bytes: &[u8], reading: &mut Reading) {
    let mut builder = Builder::new(Size::default());
    builder.record.likely_rule = Rule::Renju;
    for (offset, &byte) in bytes.iter().enumerate().skip(1) {
        let point = counted(Size::default(), [byte % 15, byte / 15].map(i64::from), 0);
        reading.play(&mut builder, Place::Byte(offset), point);
    }
    reading.records.push(builder.finish());
}
