//! The formats that are bare numbers: Yixin-Board's .sav, offset openings, and .rec.

use super::Builder;
use super::findings::{Place, Reading};
use super::notation::{counted, excerpt, integers, offsets, words};
use super::psq::{self, PsqLine};
use crate::position::board::Size;

/// Whether the line is mostly numbers, and more than one.
pub fn holds_moves(line: &str) -> bool {
    let words = words(uncommented(line));
    let numbers = words.clone().filter(|word| word.parse::<i64>().is_ok()).count();
    numbers >= 2 && 3 * numbers >= 2 * words.count()
}

fn uncommented(line: &str) -> &str {
    line.split('#').next().unwrap_or_default()
}

pub fn read(text: &str, reading: &mut Reading) {
    let lines = psq::lines(text);
    let count = |line: &PsqLine| integers(uncommented(line.1)).map_or(0, |numbers| numbers.len());
    let start = lines.iter().position(|line| holds_moves(line.1)).unwrap_or(lines.len());
    let lines_with =
        |wanted: fn(usize) -> bool| lines.iter().filter(|line| wanted(count(line))).count();
    match &lines[..start] {
        [.., height, width, moves]
            if [height, width, moves].iter().all(|line| count(line) == 1) =>
        {
            read_sav([height, width, moves], &lines[start..], reading);
        }
        _ if lines_with(|count| count == 3) > lines_with(|count| count >= 2 && count != 3) => {
            psq::read_rec(&lines, reading);
        }
        _ => {
            if lines_with(|count| count == 2) > 1 && lines_with(|count| count > 2) == 0 {
                let cause =
                    "each pair was read as an opening of one offset; a game needs its .psq header";
                reading.warn(Place::Line(lines[start].0), cause);
            }
            lines
                .iter()
                .filter(|line| holds_moves(line.1))
                .for_each(|line| read_offsets(line, reading));
        }
    }
}

fn read_sav(header: [&PsqLine; 3], moves: &[PsqLine], reading: &mut Reading) {
    let [height, width, count] =
        header.map(|line| uncommented(line.1).trim().parse().unwrap_or(usize::MAX));
    let size = match Size::new(width, height) {
        Ok(size) => size,
        Err(error) => return reading.warn(Place::Line(header[0].0), error),
    };
    let mut builder = Builder::new(size);
    let end = moves.iter().rposition(|line| holds_moves(line.1)).map_or(0, |last| last + 1);
    for &(index, line) in &moves[..end] {
        let point = match integers(line).as_deref() {
            Some(&[row, column]) => counted(size, [column, row], 0),
            _ => Err(format!("{:?} is not a row and a column", excerpt(line))),
        };
        reading.play(&mut builder, Place::Line(index), point);
    }
    if end != count {
        reading.warn(
            Place::Line(header[2].0),
            format_args!("the count is {count}, but {end} moves follow"),
        );
    }
    reading.records.push(builder.finish());
}

fn read_offsets(&(index, line): &PsqLine, reading: &mut Reading) {
    let mut builder = Builder::new(reading.size());
    match offsets(uncommented(line), reading.size()) {
        Ok(moves) => {
            for point in moves {
                reading.play(&mut builder, Place::Line(index), Ok(Some(point)));
            }
            reading.records.push(builder.finish());
        }
        Err(error) => {
            let size = reading.size();
            reading.warn(
                Place::Line(index),
                format_args!("{error} (on {size}), so this opening is left out"),
            );
        }
    }
}
