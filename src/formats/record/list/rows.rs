//! Which part of a line is moves, and which is a caption, a column of a table or mere text.

use super::words::{Token, Word, split_caption, tokens, unbracketed};
use crate::games::opening::named::Named;
use crate::position::board::{Colour, Point, Size};

/// Fewer moves than this, after other words, are more likely a remark than a game.
const LEAST_GAME: usize = 3;

pub struct Row<'a> {
    pub caption: &'a str,
    pub words: Vec<Word<'a>>,
    /// In letters.
    pub width: usize,
    /// The first word, if it may be an id such as `G1` instead of a stone.
    pub id: Option<Id<'a>>,
}

#[derive(Clone, Copy)]
pub struct Id<'a> {
    pub text: &'a str,
    /// It is the code of the opening that follows it.
    pub names_opening: bool,
    /// Other punctuation follows it than parts the moves, or it alone is a capital: one for each.
    pub differences: usize,
    pub precedes_centre: bool,
}

impl Row<'_> {
    pub fn move_count(&self) -> usize {
        self.words.iter().filter(|word| word.is_move()).count()
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.words.iter().filter_map(|word| word.point())
    }
}

/// The error, for a line of text, has the first word that looks like a move.
pub fn parse(line: &str, size: Size) -> Result<Row<'_>, Option<Point>> {
    let (caption, text) = split_caption(uncommented(line));
    let text = unbracketed(text);
    let all = tokens(text);
    let (start, end) = column_of_moves(text, &all).unwrap_or_else(|| (lead(text, &all), all.len()));
    let (before, moves, after) = (&all[..start], &all[start..end], &all[end..]);

    let mut words: Vec<Word> = moves.iter().map(|token| token.word).collect();
    let others = before.iter().chain(after).map(|token| token.word);
    let result = take_leading_result(&mut words).or(others.filter_map(as_result).next_back());
    let count = |is_one: fn(&&Word) -> bool| words.iter().filter(is_one).count();
    let (move_count, text_count) = (count(|word| word.is_move()), count(|word| word.is_text()));
    let opens_with_text = words.iter().find(|word| word.is_move() || word.is_text());
    let opens_with_text = opens_with_text.is_some_and(|word| word.is_text());
    words.extend(result);
    let is_end = text_count == 0 && words.iter().any(|word| matches!(word, Word::Result(_)));
    if move_count <= text_count + usize::from(opens_with_text) && !is_end {
        return Err(all.iter().find_map(|token| token.word.point()));
    }
    let lead = before.last().map_or("", |last| &text[..last.end]);
    Ok(Row {
        caption: if caption.is_empty() { lead } else { caption }.trim(),
        words,
        width: line.trim_end().chars().count(),
        id: id(text, moves, size),
    })
}

fn uncommented(line: &str) -> &str {
    // As in "Game #2: h8 i9".
    let is_number_sign = |at: usize| {
        line[at + 1..].starts_with(|letter: char| letter.is_ascii_digit())
            && !tokens(&line[..at]).iter().any(|token| token.word.is_move())
    };
    let mut signs = line.match_indices('#').map(|(at, _)| at).peekable();
    signs.next_if(|&at| is_number_sign(at));
    &line[..signs.next().unwrap_or(line.len())]
}

fn as_result(word: Word<'_>) -> Option<Word<'static>> {
    match word {
        Word::Result(result) => Some(Word::Result(result)),
        Word::Colour(Colour::Black) => Some(Word::Result("B+")),
        Word::Colour(Colour::White) => Some(Word::Result("W+")),
        _ => None,
    }
}

/// Some collections start each line with the winner: `white h8 i9 …`.
fn take_leading_result(words: &mut Vec<Word>) -> Option<Word<'static>> {
    let (&first, rest) = words.split_first()?;
    let is_plain = rest.first()?.point().is_some()
        && !rest.iter().any(|word| matches!(word, Word::Number(_) | Word::Colour(_)));
    let is_mover = matches!(first, Word::Colour(_)) && rest.len() < LEAST_GAME;
    as_result(first).filter(|_| is_plain && !is_mover).inspect(|_| {
        words.remove(0);
    })
}

fn is_capital(text: &str, token: &Token) -> bool {
    text[token.start..].starts_with(|letter: char| letter.is_ascii_uppercase())
}

/// Such a word is never passed over, for all later stones would change colour.
fn may_be_damaged_move(word: Word) -> bool {
    let Word::Text(text) = word else { return false };
    let has = |is_one: fn(&u8) -> bool| text.as_bytes().iter().any(is_one);
    let length = text.chars().count();
    // In "Ann v Bo" it is a word.
    length == 1 && has(u8::is_ascii_lowercase) && text != "v"
        || length <= 4 && has(u8::is_ascii_digit) && !text.starts_with(['#', '(', '['])
}

/// In a row of a table, the tokens from the one field that is a game. Other fields that are a lone
/// point go with it, unless they are capitals after it.
fn column_of_moves(text: &str, all: &[Token]) -> Option<(usize, usize)> {
    let is_one_field =
        |left: &Token, right: &Token| !text[left.end..right.start].contains(['\t', ',', ';', '|']);
    let count = |field: &[Token]| field.iter().filter(|token| token.word.is_move()).count();
    let fields = all.chunk_by(is_one_field).scan(0, |start, field| {
        *start += field.len();
        Some((*start - field.len(), field))
    });
    let mut games = fields.filter(|(_, field)| count(field) > 1);
    let (start, field) = games.next().filter(|(_, field)| count(field) >= LEAST_GAME)?;
    if games.next().is_some() || field.len() == all.len() {
        return None;
    }
    let (before, after) = (&all[..start], &all[start + field.len()..]);
    let is_set_off = |token: &Token| is_capital(text, token) && !is_capital(text, &field[0]);
    let may_be_move = |token: &Token| token.word.is_move() || may_be_damaged_move(token.word);
    let has_words = before.iter().any(|token| token.word.is_text() && !may_be_move(token));
    let starts_at_centre = before.first().and_then(|first| first.word.point())
        == Some(Size::default().centre())
        && !is_set_off(&before[0]);
    let first_move = before.iter().position(may_be_move).filter(|_| !has_words || starts_at_centre);
    let last_move = after.iter().rposition(|token| may_be_move(token) && !is_set_off(token));
    let start_of_moves = first_move.unwrap_or_else(|| start + lead(text, field));
    Some((start_of_moves, start + field.len() + last_move.map_or(0, |last| last + 1)))
}

/// How many tokens come before the game, in a line such as `D4 Kagetsu 2024 h8 h9 i9`.
fn lead(text: &str, all: &[Token]) -> usize {
    let last_text = all.iter().rposition(|token| token.word.is_text()).map_or(0, |last| last + 1);
    let Some(first) = (last_text..all.len()).find(|&index| all[index].word.is_move()) else {
        return 0;
    };
    let (before, game) = all.split_at(first);
    let is_harmless = |token: &Token| match token.word {
        Word::Move(_) => is_capital(text, token) && !is_capital(text, &game[0]),
        word => !may_be_damaged_move(word),
    };
    let is_run = before.windows(2).any(|pair| pair.iter().all(|token| token.word.is_move()));
    let is_numbered = game.iter().any(|token| token.word.is_number());
    let is_long = game.iter().filter(|token| token.word.is_move()).count() >= LEAST_GAME;
    let numbers = before.iter().filter(|token| token.word.is_number()).count();
    if last_text == 0 && (is_numbered || numbers < 2) || !is_long || is_run {
        return 0;
    }
    if !before.iter().all(is_harmless) {
        return 0;
    }
    // The first move keeps its number, and dashes after a caption are no pass.
    match (before.last().map(|last| last.word), game[0].word) {
        (Some(Word::Number(_)), _) if is_numbered => first - 1,
        (_, Word::Dashes) => first + 1,
        _ => first,
    }
}

fn id<'a>(text: &'a str, moves: &[Token], size: Size) -> Option<Id<'a>> {
    let [first, second, third, ..] = moves else { return None };
    let name = &text[first.start..first.end];
    let number = name.strip_prefix(|letter: char| letter.is_ascii_alphabetic())?;
    number.parse::<u32>().ok().filter(|_| first.end < second.start)?;
    let gap = |left: &Token, right: &Token| {
        Some(&text[left.end..right.start])
            .filter(|gap| !gap.is_empty())
            .map(|gap| gap.trim_matches([' ', '"', '\'']))
    };
    let points: Vec<Point> =
        moves[1..].iter().take(3).map_while(|token| token.word.point()).collect();
    let opening = points.first_chunk().and_then(|&points| Named::of_moves(size, points));
    let is_apart = gap(first, second) != gap(second, third);
    let is_lone_capital = is_capital(text, first) && !is_capital(text, second);
    (points.len() > 1).then(|| Id {
        text: name,
        names_opening: opening.is_some_and(|named| named.code.eq_ignore_ascii_case(name)),
        differences: usize::from(is_apart) + usize::from(is_lone_capital),
        precedes_centre: points[0] == size.centre(),
    })
}
