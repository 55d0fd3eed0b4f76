//! Points as pairs of numbers: offsets from the centre, and counts from a corner.

use crate::games::notation::{excerpt, narrow, words};
use crate::position::board::{Point, Size};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum OffsetError {
    #[error("{0:?} is not a whole number")]
    Number(String),
    #[error("the last offset lacks its second number")]
    OddCount,
    #[error("the offset {0},{1} is off the board")]
    OffBoard(i32, i32),
}

pub fn offsets(text: &str, size: Size) -> Result<Vec<Point>, OffsetError> {
    let number = |word: &str| word.parse().map_err(|_| OffsetError::Number(excerpt(word)));
    let numbers: Vec<i32> = words(&narrow(text)).map(number).collect::<Result<_, _>>()?;
    let (pairs, []) = numbers.as_chunks() else { return Err(OffsetError::OddCount) };
    let (left, top) = size.coordinates_from_top(size.centre());
    let point = |&[x, y]: &[i32; 2]| {
        size.point_from_top(left as i64 + i64::from(x), top as i64 + i64::from(y))
            .ok_or(OffsetError::OffBoard(x, y))
    };
    pairs.iter().map(point).collect()
}

/// The numbers of a line that holds nothing else.
pub(super) fn integers(line: &str) -> Option<Vec<i64>> {
    words(&narrow(line)).map(|word| word.parse().ok()).collect()
}

/// The values of each two hex digits, or `None` where they are not that.
pub(super) fn hex_pairs(text: &str) -> impl Iterator<Item = Option<[u8; 2]>> {
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|value| value as u8);
    text.as_bytes().chunks(2).map(move |pair| Some([digit(pair[0])?, digit(*pair.get(1)?)?]))
}

/// Whether pairs of numbers are likelier the protocol's points, such as `7,7 7,6`, than offsets:
/// none is negative, and they lie nearer the centre as points.
pub fn look_like_points<'a>(lines: impl Iterator<Item = &'a str>, size: Size) -> bool {
    let middle = (size.width().min(size.height()) / 2) as u64;
    let (mut as_points, mut as_offsets) = (0u64, 0u64);
    for number in lines.filter_map(integers).flatten() {
        let Ok(number) = u64::try_from(number) else { return false };
        as_points = as_points.saturating_add(number.abs_diff(middle));
        as_offsets = as_offsets.saturating_add(number);
    }
    as_points < as_offsets
}

/// Whether commas part all the numbers, as in a file of offsets: `7,7, 6,7` and not `7,7 6,7`.
pub fn has_only_commas(line: &str) -> bool {
    line.split(',').all(|part| words(part).count() <= 1)
}

/// The point at `x,y` from the top left, which is `base,base`.
pub(super) fn counted(size: Size, [x, y]: [i64; 2], base: i64) -> Result<Option<Point>, String> {
    let point = size.point_from_top(x.saturating_sub(base), y.saturating_sub(base));
    point.map(Some).ok_or_else(|| format!("{x},{y} is off the {size} board"))
}
