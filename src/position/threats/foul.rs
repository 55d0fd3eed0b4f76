//! Renju fouls, exact to any depth.

use super::{Code, Shape, Tables, Threat};
use crate::position::board::{Board, Cell, Colour, Direction, Point};
use crate::position::rules::referee::Ruling;
use crate::position::rules::{Foul, Rule};

impl Tables {
    /// What a stone of `colour` on the empty `point` amounts to.
    pub fn judge(rule: Rule, board: &Board, point: Point, colour: Colour) -> Ruling {
        let tables = Self::of(rule);
        if rule.has_fouls(colour) {
            tables.judge_black(&mut board.clone(), point)
        } else if tables.makes_five(board, point, colour) {
            Ruling::Five
        } else {
            Ruling::Legal
        }
    }

    /// Tries stones on `board`, and leaves it as it was.
    fn judge_black(&self, board: &mut Board, point: Point) -> Ruling {
        let shapes = self.shapes(board, point, Colour::Black);
        match self.threat(shapes, true) {
            Threat::Five => Ruling::Five,
            Threat::Foul if shapes.each().contains(&Shape::Overline) => {
                Ruling::Foul(Foul::Overline)
            }
            Threat::Foul => Ruling::Foul(Foul::DoubleFour),
            _ if shapes.open_threes() < 2 => Ruling::Legal,
            _ => {
                board.toggle(point, Cell::Black);
                let mut threes = Direction::ALL.into_iter().filter(|&direction| {
                    shapes.along(direction).is_open_three()
                        && self.is_real_three(board, point, direction)
                });
                let double = threes.nth(1).is_some();
                board.toggle(point, Cell::Black);
                if double { Ruling::Foul(Foul::DoubleThree) } else { Ruling::Legal }
            }
        }
    }

    /// A three counts only if its straight four is a legal move that does not also make five.
    fn is_real_three(&self, board: &mut Board, point: Point, direction: Direction) -> bool {
        let extensions = self.gains(Code::at(board, point, direction), Colour::Black);
        (extensions.points(point, direction))
            .any(|extension| self.judge_black(board, extension) == Ruling::Legal)
    }
}
