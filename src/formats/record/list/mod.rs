//! Lists of moves such as `h8`: plain, numbered, under PlayOK's tags, or inside links.

mod layout;
mod links;
mod playok;
mod rows;
#[cfg(test)]
mod tests;
mod words;

pub use links::is_link;
pub use words::typed_moves;

use self::layout::Layout;
use self::links::Link;
use self::playok::Transcript;
use self::rows::Row;
use self::words::Word;
use super::findings::{Hints, Place, Reading};
use crate::games::notation::{names, narrow};
use crate::games::opening::named::Named;
use crate::position::board::{Point, Size};
use crate::position::rules::Rule;

enum ListLine<'a> {
    Tag(&'a str, &'a str),
    Moves(Row<'a>),
    /// With the first word that looks like a move.
    Text(Option<Point>),
    Link(Result<Link, links::LinkError>),
}

pub fn holds_moves(line: &str) -> bool {
    let line = narrow(line);
    !is_comment(&line)
        && (links::find(&line).is_some()
            || rows::parse(&line, Size::default()).is_ok_and(|row| row.points().next().is_some()))
}

/// The index of the first line that starts with an id, such as `G1`, in place of a stone.
pub fn line_with_id(text: &str, size: Size) -> Option<usize> {
    let text = narrow(text);
    let rows = text.lines().enumerate();
    let rows = rows.filter_map(|(index, line)| Some((index, rows::parse(line, size).ok()?)));
    let mut rows: Vec<_> = rows.collect();
    let mut rows: Vec<_> = rows.iter_mut().map(|(index, row)| (*index, row)).collect();
    layout::take_ids(&mut rows, &mut Reading::new(Hints { size: Some(size), encoding: None }));
    rows.iter().find(|(_, row)| !row.caption.is_empty()).map(|row| row.0)
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

/// In a file without moves, the name of an opening is no title, but stands for its stones.
pub fn read_names(text: &str, reading: &mut Reading) {
    let size = reading.size();
    let spelled =
        |line: &str| Some(format!("{line}: {}", names(&Named::called(line)?.moves_on(size))));
    let lines: Vec<_> = text.lines().map(|line| spelled(line).unwrap_or_default()).collect();
    read(&lines.join("\n"), reading);
}

pub fn read(text: &str, reading: &mut Reading) {
    let text = narrow(text);
    let mut lines = Vec::new();
    for (index, line) in text.lines().enumerate().filter(|(_, line)| !is_comment(line)) {
        match links::find(line) {
            Some(link) => lines.push((index, ListLine::Link(link))),
            None => classify(index, line, reading.size(), &mut lines),
        }
    }
    read_lines(lines, Rule::default(), reading);
}

fn classify<'a>(
    index: usize,
    mut line: &'a str,
    size: Size,
    lines: &mut Vec<(usize, ListLine<'a>)>,
) {
    while let Some((name, value, rest)) = playok::split_tag(line) {
        lines.push((index, ListLine::Tag(name, value)));
        line = rest;
    }
    if !line.trim().is_empty() {
        lines.push((index, rows::parse(line, size).map_or_else(ListLine::Text, ListLine::Moves)));
    }
}

fn read_lines(mut lines: Vec<(usize, ListLine)>, likely_rule: Rule, reading: &mut Reading) {
    let has_tags = lines.iter().any(|line| matches!(line.1, ListLine::Tag(..)));
    let rows = lines.iter_mut().filter_map(|(index, line)| match line {
        ListLine::Moves(row) if row.move_count() > 0 && row.words != [Word::Dashes] => {
            Some((*index, row))
        }
        _ => None,
    });
    let mut rows: Vec<_> = rows.collect();
    if !has_tags {
        layout::take_ids(&mut rows, reading);
    }
    let layout = layout::choose(&rows, has_tags, reading);
    let game = Transcript::new(likely_rule);
    let mut reader = ListReader { reading, layout, game, last_number: 0, interruption: None };
    for (index, line) in lines {
        reader.line(index, line);
    }
    reader.end_game();
}

struct ListReader<'a, 'b> {
    reading: &'b mut Reading,
    layout: Layout,
    game: Transcript<'a>,
    last_number: usize,
    /// A line of text since the last move of the game.
    interruption: Option<usize>,
}

impl<'a> ListReader<'a, '_> {
    fn line(&mut self, index: usize, line: ListLine<'a>) {
        let place = Place::Line(index);
        match line {
            ListLine::Tag(name, value) => {
                self.end_game();
                self.game.tags.push((name, value));
            }
            ListLine::Moves(row) => self.row(index, row),
            ListLine::Text(point) => {
                self.interruption = self.game.has_begun().then_some(index);
                if let Some(point) = point {
                    let cause = format_args!("this line was read as text, though it holds {point}");
                    self.reading.warn(place, cause);
                }
            }
            ListLine::Link(Ok(Link { text, likely_rule })) => {
                self.end_game();
                let mut lines = Vec::new();
                text.lines()
                    .for_each(|line| classify(index, line, self.reading.size(), &mut lines));
                read_lines(lines, likely_rule, self.reading);
            }
            ListLine::Link(Err(error)) => self.reading.warn(place, error),
        }
    }

    fn row(&mut self, index: usize, row: Row<'a>) {
        let is_below_game = self.game.words.last().is_some_and(|word| word.0 + 1 == index);
        let starts_game = match &self.layout {
            // Among lines of games, lone dashes are a ruled line.
            Layout::Lines(_) if row.words == [Word::Dashes] => return,
            Layout::Lines(_) if row.move_count() == 0 && !is_below_game => return,
            _ if row.move_count() == 0 && !self.game.has_begun() => return,
            Layout::Lines(joined) => row.move_count() > 0 && joined.binary_search(&index).is_err(),
            Layout::Numbered => {
                let goes_on = matches!(row.words[0], Word::Number(2..)) || row.move_count() <= 2;
                !row.caption.is_empty() && !goes_on
            }
            Layout::Column => false,
        };
        if starts_game || self.layout == Layout::Numbered && row.words[0] == Word::Number(1) {
            self.end_game();
        }
        if !self.game.has_begun() && self.layout != Layout::Column {
            self.caption(index, &row);
        }
        row.words.into_iter().for_each(|word| self.word(index, word));
    }

    fn caption(&mut self, index: usize, row: &Row<'a>) {
        self.game.caption = row.caption;
        let centre = self.reading.size().centre();
        if Named::called(row.caption).is_some() && row.points().all(|point| point != centre) {
            let cause = "was read as a caption, and not as the three stones of that opening";
            self.reading.warn(Place::Line(index), format_args!("{} {cause}", row.caption));
        }
    }

    fn word(&mut self, index: usize, word: Word<'a>) {
        match word {
            Word::Number(number) if self.layout == Layout::Numbered => self.number(index, number),
            Word::Number(_) => {}
            Word::Result(result) if self.game.has_begun() => {
                self.game.result = Some(result);
                self.end_game();
            }
            Word::Result(_) => {}
            _ => {
                if let Some(line) = self.interruption.take() {
                    let cause = "this line, in the middle of a game, is not moves and was skipped";
                    self.reading.warn(Place::Line(line), cause);
                }
                self.game.words.push((index, word));
            }
        }
    }

    fn number(&mut self, index: usize, number: usize) {
        if number == 1 {
            self.end_game();
        }
        let last = self.last_number;
        if !(last + 1..=last + 2).contains(&number) {
            let cause = format_args!("the numbers jump from {last} to {number}");
            self.reading.warn(Place::Line(index), cause);
        }
        (self.last_number, self.game.is_numbered) = (number.min(usize::MAX - 2), true);
    }

    fn end_game(&mut self) {
        if self.game.has_begun() {
            let next = Transcript::new(self.game.likely_rule);
            std::mem::replace(&mut self.game, next).finish(self.reading);
        }
        (self.last_number, self.interruption) = (0, None);
    }
}
