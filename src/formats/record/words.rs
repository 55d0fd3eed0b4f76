//! Moves such as `h8`: plain lists, numbered lists, and PlayOK's text.

use ahash::AHashSet;

use super::findings::{Place, Reading};
use super::notation::{excerpt, move_list, words};
use super::{Builder, Note};
use crate::position::board::{Point, Size};
use crate::position::rules::Rule;

#[derive(Clone, Copy, PartialEq)]
enum Word<'a> {
    /// `None` is a pass.
    Move(Option<Point>),
    Number(usize),
    /// PlayOK's choice of a colour under Swap2.
    Choice,
    /// As SGF writes it.
    Result(&'static str),
    Text(&'a str),
}

enum Line<'a> {
    Tag(&'a str, &'a str),
    Moves(Vec<Word<'a>>),
    /// With the first word that looks like a move.
    Text(Option<Point>),
}

fn split(text: &str) -> Vec<Word<'_>> {
    let mut split = Vec::new();
    for word in words(text) {
        match word.to_ascii_lowercase().as_str() {
            "1-0" | "1:0" => split.push(Word::Result("B+")),
            "0-1" | "0:1" => split.push(Word::Result("W+")),
            "1/2-1/2" => split.push(Word::Result("0")),
            "*" => split.push(Word::Result("")),
            "black" | "white" | "swap" | "--" => split.push(Word::Choice),
            "pass" => split.push(Word::Move(None)),
            _ => {
                for part in word.split(['.', ')', '-', ':']).filter(|part| !part.is_empty()) {
                    match (part.parse(), move_list(part)) {
                        (Ok(number), _) => split.push(Word::Number(number)),
                        (_, Ok(moves)) => {
                            split.extend(moves.into_iter().map(|point| Word::Move(Some(point))))
                        }
                        _ => split.extend(run_before_damage(part)),
                    }
                }
            }
        }
    }
    split
}

/// The moves at the start of a word like `h8i9j!0`, and the rest of it.
fn run_before_damage(word: &str) -> Vec<Word<'_>> {
    let (mut found, mut rest) = (Vec::new(), word);
    while let Some(after) = rest.strip_prefix(|letter: char| letter.is_ascii_alphabetic())
        && let after = after.trim_start_matches(|letter: char| letter.is_ascii_digit())
        && let Ok(point) = rest[..rest.len() - after.len()].parse()
    {
        found.push(Word::Move(Some(point)));
        rest = after;
    }
    // Marks such as h8!? judge a move, and change nothing.
    let is_judgement = !found.is_empty() && rest.chars().all(|letter| "!?".contains(letter));
    found.extend((!is_judgement).then_some(Word::Text(rest)));
    found
}

fn moves<'a>(words: &'a [Word]) -> impl Iterator<Item = Option<Point>> + 'a {
    words.iter().filter_map(|word| if let Word::Move(point) = word { Some(*point) } else { None })
}

fn classify(line: &str) -> Line<'_> {
    let tag = line.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    if let Some((name, value)) = tag.and_then(|tag| tag.split_once(' ')) {
        return Line::Tag(name, value.trim().trim_matches('"'));
    }
    let line = line.split('#').next().unwrap_or_default();
    let is_text = |word: &&Word| matches!(word, Word::Text(_));
    // A caption, as in "Game 1: h8 i9".
    let caption = line.split_once([':', '：']).filter(|(caption, _)| {
        let words = split(caption);
        words.iter().any(|word| is_text(&word)) && moves(&words).count() < 2
    });
    let words = split(caption.map_or(line, |(_, rest)| rest));
    let opens_with_text = words
        .iter()
        .find(|word| !matches!(word, Word::Number(_) | Word::Choice))
        .is_some_and(|word| is_text(&word));
    let (move_count, text_count) = (moves(&words).count(), words.iter().filter(is_text).count());
    let is_wrapped_end =
        text_count == 0 && words.iter().any(|word| matches!(word, Word::Result(_)));
    match move_count > text_count + usize::from(opens_with_text) || is_wrapped_end {
        true => Line::Moves(words),
        false => Line::Text(moves(&words).flatten().next()),
    }
}

pub fn holds_moves(line: &str) -> bool {
    matches!(classify(line), Line::Moves(words) if moves(&words).flatten().next().is_some())
}

/// The moves of one game as a user types or pastes them; or else the first word that is none.
pub fn typed_moves(text: &str) -> Result<Vec<Option<Point>>, String> {
    let words = split(text);
    let is_numbered = words.first() == Some(&Word::Number(1)) && moves(&words).next().is_some();
    let fault = words.iter().find_map(|word| match word {
        Word::Text(text) => Some(excerpt(text)),
        Word::Number(number) if !is_numbered => Some(number.to_string()),
        _ => None,
    });
    fault.map_or(Ok(moves(&words).collect()), Err)
}

/// Where one game ends and the next begins.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// At tags, at a result, and where the numbers start again.
    Numbered,
    /// Nowhere: each line has a move or two.
    Column,
    GameOnEachLine,
}

fn layout(lines: &[(usize, Line)], reading: &mut Reading) -> Layout {
    let rows = lines.iter().filter_map(|(index, line)| match line {
        Line::Moves(words) => Some((*index, words)),
        _ => None,
    });
    let counts_on =
        |words: &[Word]| words.iter().skip(1).any(|word| matches!(word, Word::Number(_)));
    let has_tags = lines.iter().any(|line| matches!(line.1, Line::Tag(..)));
    let is_narrow = rows.clone().all(|(_, words)| moves(words).count() <= 2);
    let is_numbered =
        |words: &[Word]| counts_on(words) || is_narrow && matches!(words[0], Word::Number(_));
    if has_tags || rows.clone().any(|(_, words)| is_numbered(words)) {
        return Layout::Numbered;
    }
    let mut seen = AHashSet::new();
    let could_be_one =
        rows.clone().flat_map(|(_, words)| moves(words).flatten()).all(|point| seen.insert(point));
    let is_single = rows.clone().all(|(_, words)| moves(words).count() <= 1);
    match rows.clone().nth(1) {
        Some(_) if is_single => Layout::Column,
        Some((index, _)) if could_be_one && is_narrow => {
            reading
                .warn(Place::Line(index), "this line was read as going on with the game above it");
            Layout::Column
        }
        Some((index, _)) if could_be_one => {
            let cause =
                "each line was read as a game; if all are one game, join them or number the moves";
            reading.warn(Place::Line(index), cause);
            Layout::GameOnEachLine
        }
        _ => Layout::GameOnEachLine,
    }
}

struct Reader<'a> {
    reading: &'a mut Reading,
    layout: Layout,
    game: Option<Builder>,
    /// What tags have said of the next game.
    info: Note,
    board: Option<(Rule, Size)>,
    last_number: usize,
    /// A line of text since the last move of the game.
    interruption: Option<usize>,
}

pub fn read(text: &str, reading: &mut Reading) {
    let lines = text
        .lines()
        .enumerate()
        .filter(|(_, line)| !line.trim().is_empty() && !line.trim().starts_with('#'));
    let lines: Vec<_> = lines.map(|(index, line)| (index, classify(line))).collect();
    let layout = layout(&lines, reading);
    let mut reader = Reader {
        reading,
        layout,
        game: None,
        info: Note::default(),
        board: None,
        last_number: 0,
        interruption: None,
    };
    for (index, line) in lines {
        match line {
            Line::Tag(name, value) => reader.tag(name, value),
            Line::Moves(words) => {
                words.into_iter().for_each(|word| reader.word(index, word));
                if layout == Layout::GameOnEachLine {
                    reader.end_game();
                }
            }
            Line::Text(point) => {
                reader.interruption = reader.game.as_ref().and(Some(index));
                if let Some(point) = point {
                    reader.reading.warn(
                        Place::Line(index),
                        format_args!("this line was read as text, though it holds {point}"),
                    );
                }
            }
        }
    }
    reader.end_game();
}

impl Reader<'_> {
    fn tag(&mut self, name: &str, value: &str) {
        const PROPERTIES: [(&str, &str); 5] =
            [("Black", "PB"), ("White", "PW"), ("Event", "EV"), ("Site", "PC"), ("Date", "DT")];
        self.end_game();
        let property = PROPERTIES.iter().find(|property| property.0.eq_ignore_ascii_case(name));
        if let Some((_, property)) = property.filter(|_| value != "?") {
            self.info.set(property, value);
        }
        if name.eq_ignore_ascii_case("GameType") {
            let size = value.split(',').nth(1).and_then(|side| side.parse().ok());
            self.board = size.map(|size| (Rule::Standard, size));
        }
    }

    fn word(&mut self, index: usize, word: Word) {
        match word {
            Word::Number(number) if self.layout == Layout::Numbered => {
                if number == 1 && self.game.is_some() {
                    self.end_game();
                }
                if let Some(last) =
                    Some(self.last_number).filter(|&last| !(last + 1..=last + 2).contains(&number))
                {
                    self.reading.warn(
                        Place::Line(index),
                        format_args!("the numbers jump from {last} to {number}"),
                    );
                }
                self.last_number = number.min(usize::MAX - 2);
            }
            Word::Number(_) | Word::Choice => {}
            Word::Result(result) => {
                self.game.iter_mut().for_each(|game| game.info().set("RE", result));
                self.end_game();
            }
            Word::Move(point) => {
                if let Some(line) = self.interruption.take() {
                    self.reading.warn(
                        Place::Line(line),
                        "this line, in the middle of a game, is not moves and was skipped",
                    );
                }
                self.play(index, Ok(point));
            }
            Word::Text(text) => self.play(index, Err(format!("{:?} is not a move", excerpt(text)))),
        }
    }

    fn play(&mut self, index: usize, point: Result<Option<Point>, String>) {
        let game = self.game.get_or_insert_with(|| {
            let (rule, size) = self.board.take().unwrap_or((Rule::default(), self.reading.size()));
            let mut builder = Builder::new(size);
            builder.record.likely_rule = rule;
            *builder.info() = std::mem::take(&mut self.info);
            builder
        });
        let size = game.record.size;
        let point = point.and_then(|point| match point {
            Some(point) if !size.contains(point) => {
                Err(format!("{point} is off the {size} board (--size gives another)"))
            }
            point => Ok(point),
        });
        self.reading.play(game, Place::Line(index), point);
    }

    fn end_game(&mut self) {
        self.reading.records.extend(self.game.take().map(Builder::finish));
        (self.last_number, self.interruption) = (0, None);
    }
}
