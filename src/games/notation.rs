//! Moves as letters and numbers, and the words of a user's text.

use std::borrow::Cow;

use crate::position::board::{ParsePointError, Point};

pub fn is_separator(letter: char) -> bool {
    letter.is_whitespace()
        || matches!(letter, ',' | ';' | '"' | '\'' | '_' | '|' | '\u{feff}' | '，' | '；' | '、')
}

pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// With ASCII for the full-width letters that Chinese and Japanese keyboards type. Unicode's NFKC
/// would do more than is safe: it makes `h12` of `h1②`.
pub fn narrow(text: &str) -> Cow<'_, str> {
    let narrow = |letter| match letter {
        '！'..='～' => char::from((letter as u32 - '！' as u32) as u8 + b'!'),
        '\u{3000}' => ' ',
        _ => letter,
    };
    if text.is_ascii() { text.into() } else { text.chars().map(narrow).collect() }
}

/// Moves may run together, as in `h8i9`.
pub fn move_list(text: &str) -> Result<Vec<Point>, ParsePointError> {
    let mut moves = Vec::new();
    for mut word in words(&narrow(text)) {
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

/// As [`names`], with passes.
pub fn line_text(moves: &[Option<Point>]) -> String {
    moves.iter().copied().map(name).collect::<Vec<_>>().join(" ")
}

/// Enough of a user's text to find it by.
pub fn excerpt(text: &str) -> String {
    text.chars().take(20).collect()
}

/// A user's text as one line that cannot steer a terminal.
pub fn one_line(text: &str) -> String {
    text.chars().map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}
