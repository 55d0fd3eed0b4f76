//! The words of a list of moves, as people type them.

use crate::games::notation::{excerpt, is_separator, narrow};
use crate::position::board::{Colour, Point};

#[derive(Clone, Copy, PartialEq)]
pub enum Word<'a> {
    /// `None` is a pass.
    Move(Option<Point>),
    /// `--`: a pass, or in PlayOK's text a turn in which nothing was to be done.
    Dashes,
    Number(usize),
    /// The colour that a player chose, or the one that moves, or the one that won.
    Colour(Colour),
    Swap,
    /// As SGF writes it.
    Result(&'static str),
    Text(&'a str),
}

impl Word<'_> {
    pub fn is_move(self) -> bool {
        matches!(self, Self::Move(_) | Self::Dashes)
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Number(_))
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Text(_))
    }

    pub fn point(self) -> Option<Point> {
        if let Self::Move(point) = self { point } else { None }
    }
}

/// A word, and where it stands in its line.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub word: Word<'a>,
    pub start: usize,
    pub end: usize,
}

const KEYWORDS: [(&str, Word); 14] = [
    ("1-0", Word::Result("B+")),
    ("1:0", Word::Result("B+")),
    ("0-1", Word::Result("W+")),
    ("0:1", Word::Result("W+")),
    ("1/2-1/2", Word::Result("0")),
    ("0.5-0.5", Word::Result("0")),
    ("0.5:0.5", Word::Result("0")),
    ("½-½", Word::Result("0")),
    ("draw", Word::Result("0")),
    ("*", Word::Result("")),
    ("black", Word::Colour(Colour::Black)),
    ("white", Word::Colour(Colour::White)),
    ("swap", Word::Swap),
    ("--", Word::Dashes),
];

/// What stands between a number and its move, or between two moves.
const JOINTS: [char; 4] = ['.', ')', '-', ':'];

pub fn tokens(line: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    for piece in line.split_inclusive(is_separator) {
        let mut rest = piece.trim_end_matches(is_separator);
        let end = start + rest.len();
        while !rest.is_empty() {
            let (word, length) = first_word(rest);
            let start = end - rest.len();
            tokens.extend(word.map(|word| Token { word, start, end: start + length }));
            rest = &rest[length..];
        }
        start += piece.len();
    }
    tokens
}

/// The word that `text` starts with, or none for punctuation, and its length.
fn first_word(text: &str) -> (Option<Word<'_>>, usize) {
    let length_of = |rest: &str| text.len() - rest.len();
    let keyword = |text: &str| KEYWORDS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
    if let Some(&(_, word)) = keyword(text) {
        return (Some(word), text.len());
    }
    // Marks such as h8!? judge a move, and change nothing. Nor does a ruled line.
    if text.trim_start_matches(['-', '!', '?']).is_empty() {
        return (None, text.len());
    }
    if text.starts_with("--") {
        return (Some(Word::Dashes), 2);
    }
    if text.starts_with(JOINTS) {
        return (None, 1);
    }
    if text.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("pass"))
        && !text.as_bytes()[4..].iter().take(2).next_back().is_some_and(u8::is_ascii_alphabetic)
    {
        return (Some(Word::Move(None)), 4);
    }
    if let Some(rest) = text.strip_prefix(|letter: char| letter.is_ascii_alphabetic())
        && let length = length_of(rest.trim_start_matches(|letter: char| letter.is_ascii_digit()))
        && let Ok(point) = text[..length].parse()
    {
        return (Some(Word::Move(Some(point))), length);
    }
    let part = text.split(JOINTS).next().unwrap_or(text);
    let word = keyword(part).map(|keyword| keyword.1).or(part.parse().ok().map(Word::Number));
    let is_judgement = part.trim_start_matches(['!', '?']).is_empty();
    (word.or((!is_judgement).then_some(Word::Text(part))), part.len())
}

/// A list as a program prints it, such as `['h8', 'i9']`, without its brackets.
pub fn unbracketed(line: &str) -> &str {
    let line = line.trim();
    let inner = line.trim_end_matches(',').strip_suffix(']');
    match (line.strip_prefix('['), inner) {
        (Some(rest), None) if !rest.contains(']') => rest,
        (Some(_), Some(inner)) => inner.trim_matches(['[', ']']),
        (None, Some(inner)) if !inner.contains('[') => inner,
        _ => line,
    }
}

/// The caption of a line such as `Game 1: h8 i9` or `D4: h8 h9 i9`, and what follows it.
pub fn split_caption(line: &str) -> (&str, &str) {
    let Some((caption, rest)) = line.split_once(':') else { return ("", line) };
    let (before, after) = (tokens(caption), tokens(rest));
    let points = before.iter().filter_map(|token| token.word.point()).count();
    let has_text = before.iter().any(|token| token.word.is_text());
    let is_run = before.windows(2).any(|pair| pair.iter().all(|token| token.word.is_move()));
    // In h8:i9:j10 the colon only parts moves.
    let is_joint = !line.contains(is_separator) && (after.len() == 1 || rest.contains(':'));
    let is_caption = if has_text { !is_run } else { before.len() == 1 && points == 1 && !is_joint };
    match is_caption && after.iter().any(|token| token.word.is_move()) {
        true => (caption, rest),
        false => ("", line),
    }
}

/// The moves of one game as a user types or pastes them; or else the first word that is none.
pub fn typed_moves(text: &str) -> Result<Vec<Option<Point>>, String> {
    let text = narrow(text);
    let tokens = tokens(unbracketed(split_caption(&text).1));
    let is_numbered = tokens.first().is_some_and(|first| first.word == Word::Number(1))
        && tokens.iter().any(|token| token.word.is_move());
    let (mut moves, mut follows_choice) = (Vec::new(), false);
    for Token { word, .. } in tokens {
        match word {
            Word::Number(_) if is_numbered => continue,
            Word::Number(number) => return Err(number.to_string()),
            Word::Text(text) => return Err(excerpt(text)),
            Word::Move(point) => moves.push(point),
            Word::Dashes if !follows_choice => moves.push(None),
            Word::Dashes | Word::Colour(_) | Word::Swap | Word::Result(_) => {}
        }
        follows_choice = matches!(word, Word::Colour(_));
    }
    Ok(moves)
}
