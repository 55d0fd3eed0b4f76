//! The position that a proof is about.

use super::flaw::{Defect, Flaw};
use crate::position::board::{Board, Cell, Point, Size};
use crate::position::rules::Rule;
use crate::position::rules::referee::makes_five;

/// `stones` are the black, the white and the neutral ones.
pub(super) fn board(rule: Rule, size: Size, stones: [&[Point]; 3]) -> Result<Board, Flaw> {
    let flaw = |defect| Flaw { line: Vec::new(), defect };
    let mut board = Board::new(size);
    for (points, cell) in stones.into_iter().zip([Cell::Black, Cell::White, Cell::Neutral]) {
        for &point in points {
            if board.cell(point) != Cell::Empty {
                return Err(flaw(Defect::Stone(point)));
            }
            board.set(point, cell);
        }
    }
    let is_in_five = |&point: &Point| {
        board.cell(point).colour().is_some_and(|colour| makes_five(rule, &board, point, colour))
    };
    match size.points().find(is_in_five) {
        Some(point) => Err(flaw(Defect::Finished(point))),
        None => Ok(board),
    }
}
