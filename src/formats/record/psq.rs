//! Piskvork's .psq, and its older .rec, which lacks the header and counts from 0.

use super::coordinates::{counted, integers};
use super::findings::{Place, Reading};
use super::{Builder, Record};
use crate::games::notation::{excerpt, one_line};
use crate::position::board::{Point, Size};
use crate::position::rules::Rule;

const MARK: &str = "piskvorky";

/// A line that is not blank, and its index.
pub type PsqLine<'a> = (usize, &'a str);

pub fn lines(text: &str) -> Vec<PsqLine<'_>> {
    text.lines().map(str::trim).enumerate().filter(|line| !line.1.is_empty()).collect()
}

/// What follows the first word of a header.
fn header(line: &[u8]) -> Option<&[u8]> {
    let (word, rest) = line.trim_ascii().split_at_checked(MARK.len())?;
    let has_size = rest.trim_ascii().first().is_some_and(u8::is_ascii_digit);
    (word.eq_ignore_ascii_case(MARK.as_bytes()) && has_size).then_some(rest)
}

/// Where the first header is.
pub fn start(bytes: &[u8]) -> Option<usize> {
    let mut offset = 0;
    bytes.split_inclusive(|byte| b"\r\n".contains(byte)).find_map(|line| {
        offset += line.len();
        header(line).map(|_| offset - line.len())
    })
}

/// Each header begins a game.
pub fn read(text: &str, reading: &mut Reading) {
    let is_header = |line: &PsqLine| header(line.1.as_bytes()).is_some();
    for game in lines(text).chunk_by(|_, line| !is_header(line)) {
        let Some((&(index, first), rest)) = game.split_first().filter(|split| is_header(split.0))
        else {
            warn_of_moves(game, "before the header", reading);
            continue;
        };
        let fields: Vec<&str> = first[MARK.len()..].split([',', ';']).map(str::trim).collect();
        let size = match fields[0].parse() {
            Ok(size) => size,
            Err(error) => {
                reading.warn(Place::Line(index), format_args!("{error}, so this game is left out"));
                continue;
            }
        };
        let (mut builder, trailer) = read_moves(rest, size, 1, reading);
        if let [first, second, ..] = trailer {
            let is_swapped = fields.get(2) == Some(&"1");
            name_players(&mut builder, if is_swapped { [second, first] } else { [first, second] });
        }
        if let [_, _, (_, "-1"), (_, comment), ..] = trailer {
            builder.info().set("GC", comment);
        }
        let rule = trailer.iter().find_map(|line| tournament_rule(line.1));
        builder.record.likely_rule = rule.unwrap_or_default();
        reading.records.push(builder.finish());
    }
}

pub fn read_rec(lines: &[PsqLine], reading: &mut Reading) {
    let start = lines.iter().position(|line| timed_move(line.1).is_some()).unwrap_or(lines.len());
    let size = reading.hints.size.unwrap_or(Size::new(20, 20).expect("20 is in range"));
    let (mut builder, _) = read_moves(&lines[start..], size, 0, reading);
    if let [.., black, white] = &lines[..start] {
        name_players(&mut builder, [black, white]);
    } else if let (Some(first), None) = (lines.get(start), reading.hints.size) {
        let cause =
            "x,y and a third number were read as a .rec game on 20x20; --size gives another";
        reading.warn(Place::Line(first.0), cause);
    }
    reading.records.push(builder.finish());
}

/// We write a name in quotes where it would pass for numbers.
fn numbers(line: &str) -> Option<Vec<i64>> {
    integers(line).filter(|_| !line.starts_with('\''))
}

fn timed_move(line: &str) -> Option<([i64; 2], u64)> {
    match numbers(line)?[..] {
        [x, y] => Some(([x, y], 0)),
        [x, y, time] => Some(([x, y], time.try_into().unwrap_or(0))),
        _ => None,
    }
}

/// The game, and the lines that follow its moves.
fn read_moves<'a>(
    lines: &'a [PsqLine<'a>],
    size: Size,
    base: i64,
    reading: &mut Reading,
) -> (Builder, &'a [PsqLine<'a>]) {
    let mut builder = Builder::new(size);
    for (index, (place, time)) in lines.iter().map_while(|line| Some((line.0, timed_move(line.1)?)))
    {
        reading.play(&mut builder, Place::Line(index), counted(size, place, base));
        builder.record.times.extend((!builder.is_lost()).then_some(time));
    }
    let trailer = &lines[builder.depth()..];
    let is_broken_move =
        |line: &str| line.split_once(',').is_some_and(|(x, _)| x.trim().parse::<u8>().is_ok());
    match trailer.first() {
        Some(&(index, line)) if is_broken_move(line) => {
            reading.play(
                &mut builder,
                Place::Line(index),
                Err(format!("{:?} is not x,y,ms", excerpt(line))),
            );
            return (builder, &[]);
        }
        Some((index, _)) => {
            warn_of_moves(
                trailer,
                &format!("after line {}, which ends the game", index + 1),
                reading,
            );
        }
        None => {}
    }
    (builder, trailer)
}

fn warn_of_moves(lines: &[PsqLine], whereabouts: &str, reading: &mut Reading) {
    if let Some(&(index, _)) = lines.iter().find(|line| timed_move(line.1).is_some()) {
        reading.warn(Place::Line(index), format_args!("moves {whereabouts} are left out"));
    }
}

fn name_players(builder: &mut Builder, names: [&PsqLine; 2]) {
    if names.iter().all(|name| numbers(name.1).is_none()) {
        for (property, name) in ["PB", "PW"].into_iter().zip(names) {
            builder.info().set(property, name.1);
        }
    }
}

/// The Gomocup judge ends a game with a line such as `2,Renju`.
fn tournament(line: &str) -> Option<&str> {
    let (result, name) = line.split_once(',')?;
    let name = name.trim().split(|letter: char| !letter.is_alphabetic()).next()?;
    (result.parse::<u8>().is_ok() && !name.is_empty()).then_some(name)
}

pub fn tournament_rule(line: &str) -> Option<Rule> {
    tournament(line)?.parse().ok()
}

/// As the Gomocup judge writes it, with the game's comment on a last line.
pub fn write(record: &Record, moves: &[Point]) -> String {
    let mut lines = vec![format!("Piskvorky {}, 11:11, 0", record.size)];
    let times = std::iter::repeat_n(&0, record.set_up.len()).chain(&record.times);
    lines.extend(moves.iter().zip(times.chain(std::iter::repeat(&0))).map(|(&point, time)| {
        let (x, y) = record.size.coordinates_from_top(point);
        format!("{},{},{time}", x + 1, y + 1)
    }));
    let [black, white] = ["PB", "PW"].map(|name| record.info().get(name).map(text_line));
    if black.is_some() || white.is_some() {
        lines.extend([black.unwrap_or("Black".to_owned()), white.unwrap_or("White".to_owned())]);
    }
    lines.push("-1".to_owned());
    lines.extend(record.info().get("GC").map(|comment| match tournament(comment) {
        Some(_) => one_line(comment),
        None => text_line(comment),
    }));
    lines.join("\r\n") + "\r\n"
}

/// One line that no reader takes for a move or a header.
fn text_line(text: &str) -> String {
    let line = one_line(text);
    let is_text = line.starts_with(|first: char| first.is_alphabetic() || first == '\'');
    let is_plain = is_text && header(line.as_bytes()).is_none();
    if is_plain { line } else { format!("'{line}'") }
}
