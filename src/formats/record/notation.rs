//! Moves as letters and numbers, and as offsets from the centre.

use crate::position::board::{ParsePointError, Point, Size};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum OffsetError {
    #[error("{0:?} is not a whole number")]
    Number(String),
    #[error("the last offset lacks its second number")]
    OddCount,
    #[error("the offset {0},{1} is off the board")]
    OffBoard(i32, i32),
}

pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    let is_separator =
        |letter: char| letter.is_whitespace() || ",;\"\u{feff}，；、".contains(letter);
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// Moves may run together, as in `h8i9`.
pub fn move_list(text: &str) -> Result<Vec<Point>, ParsePointError> {
    let mut moves = Vec::new();
    for mut word in words(text) {
        while !word.is_empty() {
            let after_letters = word.trim_start_matches(|letter: char| !letter.is_ascii_digit());
            let rest = after_letters.trim_start_matches(|letter: char| letter.is_ascii_digit());
            moves.push(word[..word.len() - rest.len()].parse()?);
            word = rest;
        }
    }
    Ok(moves)
}

pub fn names(moves: &[Point]) -> String {
    moves.iter().map(Point::to_string).collect::<Vec<_>>().join(" ")
}

pub fn name(point: Option<Point>) -> String {
    point.map_or("pass".to_owned(), |point| point.to_string())
}

pub fn offsets(text: &str, size: Size) -> Result<Vec<Point>, OffsetError> {
    let number = |word: &str| word.parse().map_err(|_| OffsetError::Number(excerpt(word)));
    let numbers: Vec<i32> = words(text).map(number).collect::<Result<_, _>>()?;
    let (pairs, []) = numbers.as_chunks() else { return Err(OffsetError::OddCount) };
    let (left, top) = size.coordinates_from_top(size.centre());
    let point = |&[x, y]: &[i32; 2]| {
        size.point_from_top(left as i64 + i64::from(x), top as i64 + i64::from(y))
            .ok_or(OffsetError::OffBoard(x, y))
    };
    pairs.iter().map(point).collect()
}

/// Enough of a user's text to find it by.
pub fn excerpt(text: &str) -> String {
    text.chars().take(20).collect()
}

/// A user's text as one line that cannot steer a terminal.
pub fn one_line(text: &str) -> String {
    text.chars().map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}

/// The numbers of a line that holds nothing else.
pub(super) fn integers(line: &str) -> Option<Vec<i64>> {
    words(line).map(|word| word.parse().ok()).collect()
}

/// The point at `x,y` from the top left, which is `base,base`.
pub(super) fn counted(size: Size, [x, y]: [i64; 2], base: i64) -> Result<Option<Point>, String> {
    let point = size.point_from_top(x.saturating_sub(base), y.saturating_sub(base));
    point.map(Some).ok_or_else(|| format!("{x},{y} is off the {size} board"))
}
