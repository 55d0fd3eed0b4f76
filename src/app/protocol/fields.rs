//! The parts that commands are made of: numbers, points, lists, paths and quoted text.

use std::io::BufRead;
use std::path::PathBuf;

use super::command::{Coordinates, Refusal};
use super::lines::{LineTooLong, MAX_LINE, read_line, read_raw_line};
use crate::position::board::Size;

pub fn numbers<const N: usize>(text: &str) -> Option<[i64; N]> {
    let words = text.split(|letter: char| letter == ',' || letter.is_whitespace());
    let numbers = words.filter(|word| !word.is_empty()).map(|word| word.parse().ok());
    numbers.collect::<Option<Vec<i64>>>()?.try_into().ok()
}

pub fn coordinates(text: &str) -> Result<Coordinates, Refusal> {
    numbers(text).map(Coordinates::from).ok_or(Refusal::Expected("a point as x,y"))
}

/// The first word of `text`, and all that follows it.
pub fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()))
}

/// Reads up to `DONE` even if a line is bad, so that the list draws one error and no more.
/// `None` if the host ends the conversation instead.
pub fn list<T>(
    input: &mut impl BufRead,
    item: fn(&str) -> Result<T, Refusal>,
) -> Result<Option<Vec<T>>, Refusal> {
    let mut items = Ok(Vec::new());
    while let Some(line) = read_line(input) {
        match line {
            Ok(line) if line.eq_ignore_ascii_case("done") => return items.map(Some),
            Ok(line) if line.eq_ignore_ascii_case("end") => break,
            line => {
                items = items.and_then(|mut items| {
                    log::debug!("< {}", line.as_deref().unwrap_or_default());
                    items.push(item(&line?)?);
                    match items.len() > Size::MAX_AREA {
                        true => Err(Refusal::Expected("no more stones than points")),
                        false => Ok(items),
                    }
                });
            }
        }
    }
    Ok(None)
}

/// The next line. `None` at the end of the input.
pub fn path(input: &mut impl BufRead) -> Result<Option<PathBuf>, Refusal> {
    match read_line(input).transpose()? {
        Some(line) if line.contains(char::REPLACEMENT_CHARACTER) => {
            Err(Refusal::Expected("a path in UTF-8"))
        }
        line => Ok(line.map(PathBuf::from)),
    }
}

/// The quoted text that `line` begins, which may go on over later lines, and what follows its
/// closing quote. A backslash escapes the next character. `None` at the end of the input.
pub fn quotation(
    line: &str,
    input: &mut impl BufRead,
) -> Option<(Result<String, Refusal>, String)> {
    let Some(mut line) = line.trim_start().strip_prefix('"').map(str::to_owned) else {
        return Some((Err(Refusal::Expected("a text in quotes")), String::new()));
    };
    let mut text = String::new();
    while text.len() <= MAX_LINE {
        let mut letters = line.chars();
        while let Some(letter) = letters.next() {
            match letter {
                '"' => return Some((Ok(text), letters.collect())),
                '\\' => text.extend(letters.next()),
                _ => text.push(letter),
            }
        }
        let Ok(next) = read_raw_line(input)? else { break };
        line = next;
    }
    Some((Err(LineTooLong.into()), String::new()))
}
