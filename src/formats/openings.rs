//! Files of openings, one to a line: offsets from the centre, or lists of moves.

use std::io;
use std::path::Path;

use crate::formats::record::coordinates::{
    OffsetError, has_only_commas, look_like_points, offsets,
};
use crate::formats::record::line_with_id;
use crate::games::notation::{move_list, words};
use crate::position::board::{ParsePointError, Point, Size};
use crate::position::game::{Game, MoveError};
use crate::position::rules::Rule;
use crate::support::files;

#[derive(Debug, thiserror::Error)]
pub enum OpeningsError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the file holds no opening")]
    Empty,
    #[error("line {0}: {1}")]
    Line(usize, LineError),
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LineError {
    #[error("{0} (a line that starts with # is a comment)")]
    Point(#[from] ParsePointError),
    #[error(transparent)]
    Offset(#[from] OffsetError),
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error(
        "it seems to start with a caption: remove that or, if it is a stone, run the moves together as in h8i9"
    )]
    Caption,
    #[error(
        "these seem to be the protocol's points: `kagetsu convert` makes moves of them; if they are offsets, put commas between the pairs"
    )]
    Points,
}

pub fn load(path: &Path, rule: Rule, size: Size) -> Result<Vec<Vec<Point>>, OpeningsError> {
    parse(&files::read_text(path)?, rule, size)
}

/// Each opening is legal, and leaves the game in progress.
pub fn parse(text: &str, rule: Rule, size: Size) -> Result<Vec<Vec<Point>>, OpeningsError> {
    let mut openings = Vec::new();
    for (index, line) in text.lines().enumerate() {
        let moves =
            parse_line(line, rule, size).map_err(|error| OpeningsError::Line(index + 1, error))?;
        openings.extend((!moves.is_empty()).then_some(moves));
    }
    if let Some(index) = line_with_id(text, size) {
        return Err(OpeningsError::Line(index + 1, LineError::Caption));
    }
    let lines = text.lines().map(uncommented);
    if look_like_points(lines.clone(), size)
        && let Some(index) = lines.clone().position(|line| !has_only_commas(line))
    {
        return Err(OpeningsError::Line(index + 1, LineError::Points));
    }
    if openings.is_empty() { Err(OpeningsError::Empty) } else { Ok(openings) }
}

fn uncommented(line: &str) -> &str {
    line.split('#').next().unwrap_or_default()
}

fn parse_line(line: &str, rule: Rule, size: Size) -> Result<Vec<Point>, LineError> {
    let content = uncommented(line);
    let moves = match words(content).next() {
        None => return Ok(Vec::new()),
        Some(word) if word.starts_with(char::is_alphabetic) => move_list(content)?,
        Some(_) => offsets(content, size)?,
    };
    Game::from_moves(rule, size, &moves)?.check_in_progress()?;
    Ok(moves)
}

/// In the offset format, which every other runner reads.
pub fn to_text(openings: &[Vec<Point>], size: Size) -> String {
    let (left, top) = size.coordinates_from_top(size.centre());
    let offset = |&point: &Point| {
        let (x, y) = size.coordinates_from_top(point);
        format!("{},{}", x as i64 - left as i64, y as i64 - top as i64)
    };
    openings
        .iter()
        .map(|moves| moves.iter().map(offset).collect::<Vec<_>>().join(", ") + "\n")
        .collect()
}

/// The set under openings/ for this rule and size, if there is one.
pub fn built_in(rule: Rule, size: Size) -> Option<Vec<Vec<Point>>> {
    let text = match (rule, size.width(), size.height()) {
        (Rule::Freestyle, 15, 15) => include_str!("../../openings/freestyle15.txt"),
        (Rule::Freestyle, 20, 20) => include_str!("../../openings/freestyle20.txt"),
        (Rule::Standard, 15, 15) => include_str!("../../openings/standard15.txt"),
        (Rule::Renju, 15, 15) => include_str!("../../openings/renju15.txt"),
        (Rule::Caro | Rule::Caro8, 15, 15) => include_str!("../../openings/caro15.txt"),
        _ => return None,
    };
    Some(parse(text, rule, size).expect("the built-in openings are tested"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::position::symmetry::canonical;

    #[test]
    fn each_built_in_set_has_500_distinct_openings() {
        let sets = Rule::ALL.map(|rule| (rule, "15"));
        for (rule, side) in sets.into_iter().chain([(Rule::Freestyle, "20")]) {
            let size = side.parse().unwrap();
            let distinct: ahash::AHashSet<_> = built_in(rule, size)
                .unwrap()
                .iter()
                .map(|moves| canonical(&Game::from_moves(rule, size, moves).unwrap()).0)
                .collect();
            assert!(distinct.len() >= 500, "{rule} {size}");
        }
    }

    fn read(text: &str) -> Result<Vec<Vec<Point>>, String> {
        parse(text, Rule::Renju, Size::default()).map_err(|error| error.to_string())
    }

    #[test]
    fn both_formats_give_the_same_moves() {
        let moves = ["h8", "i9", "f5"].map(|name| name.parse().unwrap()).to_vec();
        for text in [
            "0,0, 1,-1, -2,3",
            "0 0\t+1 -1;-2 3 ",
            "h8 i9 f5",
            "H8,I9,F5",
            "\"h8i9f5\" # nice",
            "# title\r\n\r\nh8i9f5\n,,\n",
        ] {
            assert_eq!(read(text), Ok(vec![moves.clone()]), "{text}");
        }
        assert_eq!(to_text(&[moves], Size::default()), "0,0, 1,-1, -2,3\n");
    }

    #[test]
    fn the_centre_of_an_even_board_is_below_and_right_of_the_middle() {
        let openings = parse("0,0, -10,-10", Rule::Freestyle, "20".parse().unwrap()).unwrap();
        assert_eq!(format!("{openings:?}"), "[[k10, a20]]");
    }

    #[test]
    fn a_bad_line_is_named() {
        for (line, cause) in [
            ("h8 h8", "h8 is occupied"),
            ("h8 p1", "p1 is off the board"),
            ("0,0, 8,0", "the offset 8,0 is off the board"),
            ("0,0, 1", "the last offset lacks"),
            ("0,0, 1.5,2", "\"1.5\" is not a whole number"),
            ("D4 h8 h9 i9", "it seems to start with a caption"),
            ("7,7 7,6", "these seem to be the protocol's points"),
            ("My openings", "\"My\" is not a point"),
            ("f8 a1 g8 a3 h6 a5 h7 a7 h8", "the game is over: White wins by Black's double three"),
        ] {
            let error = read(&format!("h8\r\n\r\n{line}")).unwrap_err();
            assert!(error.starts_with(&format!("line 3: {cause}")), "{error}");
        }
        assert_eq!(read("# nothing\n"), Err("the file holds no opening".to_owned()));
    }
}
