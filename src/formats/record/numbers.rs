//! The formats that are bare numbers: Yixin-Board's .sav, offset openings, the protocol's points, and .rec.

use super::Builder;
use super::coordinates::{counted, has_only_commas, integers, look_like_points, offsets};
use super::findings::{Place, Reading};
use super::psq::{self, PsqLine};
use crate::games::notation::{excerpt, narrow, words};
use crate::position::board::Size;

/// Whether the line is mostly numbers, and more than one.
pub fn holds_moves(line: &str) -> bool {
    let line = narrow(uncommented(line));
    let words = words(&line);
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
            let lines = lines.iter().map(|&(index, line)| (index, uncommented(line)));
            read_pairs(&lines.filter(|line| holds_moves(line.1)).collect::<Vec<_>>(), reading);
        }
    }
}

/// Offsets from the centre, or else the protocol's points. Neither says which it is.
fn read_pairs(lines: &[PsqLine], reading: &mut Reading) {
    let Some(&(index, first)) = lines.first() else { return };
    let (place, size) = (Place::Line(index), reading.size());
    let is_column = lines.len() > 1 && lines.iter().all(|line| words(line.1).count() == 2);
    let may_be_points = look_like_points(lines.iter().map(|line| line.1), size);
    let is_offset_file = !is_column
        && lines.iter().all(|line| has_only_commas(line.1) && offsets(line.1, size).is_ok());
    if may_be_points && !is_offset_file {
        let (x, y) = size.coordinates_from_top(size.centre());
        if !integers(first).is_some_and(|numbers| numbers.starts_with(&[x as i64, y as i64])) {
            let cause = format_args!("pairs were read as the protocol's points, with {x},{y} for");
            reading.warn(place, format_args!("{cause} the centre, and not as offsets from it"));
        }
        let games = lines.chunks(if is_column { lines.len() } else { 1 });
        return games.for_each(|game| read_points(game, reading));
    }
    if may_be_points {
        let advice = "for the protocol's points, put only spaces between pairs, as in 7,7 7,6";
        reading.warn(place, format_args!("pairs were read as offsets from the centre; {advice}"));
    } else if is_column {
        let cause = "each pair was read as an opening of one offset; a game needs its .psq header";
        reading.warn(place, cause);
    }
    lines.iter().for_each(|line| read_offsets(line, reading));
}

fn read_points(lines: &[PsqLine], reading: &mut Reading) {
    let size = reading.size();
    let mut builder = Builder::new(size);
    for &(index, line) in lines {
        // A word that is no number is as bad as a missing one.
        for pair in integers(line).unwrap_or(vec![0]).chunks(2) {
            let point = match *pair {
                [x, y] => counted(size, [x, y], 0),
                _ => Err(format!("{:?} is not all pairs of numbers", excerpt(line))),
            };
            reading.play(&mut builder, Place::Line(index), point);
        }
    }
    reading.records.push(builder.finish());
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
    match offsets(line, reading.size()) {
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

#[cfg(test)]
mod tests {
    use crate::formats::record::testing::{assert_read, assert_warned};

    #[test]
    fn the_protocols_points_are_not_taken_for_offsets() {
        assert_read("7,7 7,6 6,6 5,5", "h8 h9 g9 f10");
        assert_read("7,7\n7,6\n6,6", "h8 h9 g9");
        assert_read("7,7, 8,8, 9,9\n7,7, 7,6", "h8 i7 j6|h8 h9");
        assert_read("0,0 1,1 2,1", "h8 i7 j7");
        assert_read("7,7 -7,6", "o1 a2");
        assert_warned("8,8 8,7", "i7 i8", "line 1: pairs were read as the protocol's points");
        assert_warned("7,7, 7,6", "o1 o2", "line 1: pairs were read as offsets");
        assert_warned("7,7 7,6 6", "h8 h9", "line 1: \"7,7 7,6 6\" is not all pairs");
        assert_warned("7,7,1\n7,6,2", "h13 h14", "line 1: x,y and a third number");
    }
}
