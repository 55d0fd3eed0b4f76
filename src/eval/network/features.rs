//! The network's inputs, shared by the engine and the trainer.
//!
//! Each point reads one *row* for each of its four lines. A row is not a free parameter: it is the
//! sum of five *factors*, so that a rare line borrows from the common ones that it resembles.

use std::ops::Range;

use super::layout::Role;
use super::lines::{LINES, Lines, OWN_LINES};
use crate::position::board::{Cell, Colour, Direction, Point, Size, Window};
use crate::position::rules::Rule;
use crate::position::threats::{Code, Half, Shape, Tables};

/// Pairs of shapes around an empty point, and single shapes through an own or an enemy stone.
const CLASSES: usize = Shape::COUNT * (Shape::COUNT + 2);
/// The factors, in order: four tables of one-colour lines, the classes that all rules share, the
/// classes of each role, and one for each straight line and each diagonal one alone.
const FIRST_CLASS: usize = 4 * OWN_LINES;
const FIRST_ROLE_CLASS: usize = FIRST_CLASS + CLASSES;
pub const FIRST_INDIVIDUAL: usize = FIRST_ROLE_CLASS + Role::COUNT * 2 * CLASSES;
pub const FACTORS: usize = FIRST_INDIVIDUAL + 2 * LINES;
pub const FACTORS_PER_ROW: usize = 5;

/// Points are pooled in squares of this side.
const TILE_SIDE: usize = 5;

pub fn tile_count(size: Size) -> usize {
    size.width().div_ceil(TILE_SIDE) * size.height().div_ceil(TILE_SIDE)
}

pub fn tile_of(size: Size, point: Point) -> usize {
    point.row() / TILE_SIDE * size.width().div_ceil(TILE_SIDE) + point.column() / TILE_SIDE
}

/// A rule's rows: its straight lines, then its diagonal ones.
#[derive(Clone, Copy)]
pub struct Features {
    rule: Rule,
    lines: &'static Lines,
}

impl Features {
    pub fn of(rule: Rule) -> Self {
        Self { rule, lines: if rule.ends_block() { Lines::with_ends() } else { Lines::plain() } }
    }

    pub fn rows(self) -> Range<usize> {
        0..2 * self.lines.count()
    }

    #[inline(always)]
    pub fn row(self, window: Window, direction: Direction) -> u16 {
        direction as u16 / 2 * self.lines.count() as u16 + self.lines.number_of(window)
    }

    /// The row of a straight line.
    #[cfg(feature = "cli")]
    pub fn line(self, centre: Cell, code: Code) -> usize {
        self.lines.number(centre, code)
    }

    /// Whether a row is diagonal, as 0 or 1, and an example of its line.
    fn example(self, row: usize) -> (usize, (Cell, Code)) {
        let diagonal = usize::from(row >= self.lines.count());
        (diagonal, self.lines.example(row - diagonal * self.lines.count()))
    }

    /// Whether a row's line shows no stone. Such rows are never positive, so that a point far from
    /// all stones is silent, and spare space on a large board changes nothing.
    pub fn is_blank(self, row: usize) -> bool {
        let (_, (centre, code)) = self.example(row);
        let blank = |half: Half| half.cells().iter().all(|cell| cell.colour().is_none());
        centre == Cell::Neutral || centre == Cell::Empty && blank(code.behind) && blank(code.ahead)
    }

    /// The factors of `row` as `viewer` sees it. Only its shapes depend on the rule, and so only
    /// they tell a wall from an enemy stone.
    pub fn factors(self, row: usize, viewer: Colour) -> [u16; FACTORS_PER_ROW] {
        let (plain, (diagonal, (centre, code))) = (Lines::plain(), self.example(row));
        let shape = |colour| Tables::of(self.rule).shape(code, colour) as usize;
        let own_line = |colour: Colour| plain.number_within(colour.into(), code);
        let (first, second, class) = match centre.colour() {
            None => {
                let class = shape(viewer) * Shape::COUNT + shape(!viewer);
                (own_line(viewer), OWN_LINES + own_line(!viewer), class)
            }
            Some(colour) => {
                let enemy = usize::from(colour != viewer);
                let class = (Shape::COUNT + enemy) * Shape::COUNT + shape(colour);
                // A stone's line has one colour only, so its class stands in for the other.
                ((2 + enemy) * OWN_LINES + own_line(colour), FIRST_CLASS + class, class)
            }
        };
        let role = Role::of(self.rule, viewer) as usize;
        let individual = match viewer {
            Colour::Black => plain.number(centre, code),
            Colour::White => plain.number_swapped(centre, code),
        };
        [
            first,
            second,
            FIRST_CLASS + class,
            FIRST_ROLE_CLASS + (role * 2 + diagonal) * CLASSES + class,
            FIRST_INDIVIDUAL + diagonal * LINES + individual,
        ]
        .map(|factor| factor as u16)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::position::board::testing::{for_seeds, random_board};

    #[test]
    fn a_row_has_the_shapes_of_the_line_that_reads_it() {
        for rule in Rule::ALL {
            let (features, tables) = (Features::of(rule), Tables::of(rule));
            for_seeds(20, |random| {
                let board = random_board(random);
                for point in board.size().points() {
                    for direction in Direction::ALL {
                        let window = board.window(point, direction);
                        let (_, (_, example)) =
                            features.example(features.row(window, direction).into());
                        let has_use = |&colour: &Colour| {
                            [Cell::Empty, colour.into()].contains(&window.centre())
                        };
                        for colour in Colour::BOTH.into_iter().filter(has_use) {
                            let shape = tables.shape(Code::of(window), colour);
                            assert_eq!(tables.shape(example, colour), shape, "{rule:?} {point}");
                        }
                    }
                }
            });
        }
    }
}
