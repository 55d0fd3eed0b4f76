//! Points, the four directions between them, and arrays indexed by them.

use std::fmt;
use std::ops::{Index, IndexMut};
use std::str::FromStr;

/// Every board lies in one 32x32 grid whose edges wrap around. The six columns and rows that the
/// largest board leaves over are walls, so five steps from any point need no bounds check.
pub(super) const GRID_SIDE: usize = 32;
const GRID_CELLS: usize = GRID_SIDE * GRID_SIDE;
const MARGIN: usize = 3;
/// There are only so many letters for the columns.
pub(super) const MAX_SIDE: usize = 26;

/// An intersection, written as a letter and a number: `a1` is at the bottom left.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(u16);

impl Point {
    /// Fills unused slots of fixed arrays. It lies on no board.
    pub(crate) const NOWHERE: Self = Self(0);

    /// The point in `column` from the left and `row` from the bottom, both counted from 0,
    /// unless it is beyond the largest board.
    pub const fn new(column: usize, row: usize) -> Option<Self> {
        if column < MAX_SIDE && row < MAX_SIDE {
            Some(Self::from_index((row + MARGIN) * GRID_SIDE + column + MARGIN))
        } else {
            None
        }
    }

    /// Counted from 0 at the left.
    pub const fn column(self) -> usize {
        self.grid_x().wrapping_sub(MARGIN)
    }

    /// Counted from 0 at the bottom.
    pub const fn row(self) -> usize {
        self.grid_y().wrapping_sub(MARGIN)
    }

    pub(crate) const fn from_index(index: usize) -> Self {
        Self((index % GRID_CELLS) as u16)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize % GRID_CELLS
    }

    pub(super) const fn grid_x(self) -> usize {
        self.index() % GRID_SIDE
    }

    pub(super) const fn grid_y(self) -> usize {
        self.index() / GRID_SIDE
    }

    /// The point `steps` further along `direction`, which may be a wall.
    #[inline(always)]
    pub(crate) const fn step(self, direction: Direction, steps: i32) -> Self {
        Self::from_index((self.0 as i32 + direction.stride() * steps) as usize)
    }

    /// In king's moves.
    #[cfg(feature = "study")]
    pub(crate) fn distance(self, other: Self) -> usize {
        self.grid_x().abs_diff(other.grid_x()).max(self.grid_y().abs_diff(other.grid_y()))
    }

    /// Whether one five could hold both points. It has no branch, since the answer is hard to predict.
    #[inline(always)]
    pub(crate) fn shares_line_with(self, other: Self) -> bool {
        let across = self.grid_x().abs_diff(other.grid_x());
        let up = self.grid_y().abs_diff(other.grid_y());
        (across.max(up) < 5) & ((across == 0) | (up == 0) | (across == up))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match ('a'..='z').nth(self.column()).zip(self.row().checked_add(1)) {
            Some((letter, number)) => formatter.pad(&format!("{letter}{number}")),
            None => formatter.pad("wall"),
        }
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Text that does not name a point.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a point such as h8")]
pub struct ParsePointError(String);

impl FromStr for Point {
    type Err = ParsePointError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (letter, number) = text.split_at_checked(1)?;
            let column = letter.as_bytes()[0].to_ascii_lowercase().checked_sub(b'a')?;
            let digits = number.bytes().all(|byte| byte.is_ascii_digit()).then_some(number)?;
            Self::new(column.into(), digits.parse::<usize>().ok()?.checked_sub(1)?)
        };
        parse().ok_or_else(|| ParsePointError(text.chars().take(20).collect()))
    }
}

/// One of the four lines through a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Row,
    Column,
    Diagonal,
    Antidiagonal,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Row, Self::Column, Self::Diagonal, Self::Antidiagonal];

    const fn stride(self) -> i32 {
        const UP: i32 = GRID_SIDE as i32;
        const STRIDES: &[i32; 4] = &[1, UP, UP + 1, UP - 1];
        STRIDES[self as usize]
    }
}

/// A value for every point, walls included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T>([T; GRID_CELLS]);

impl<T: Copy> Grid<T> {
    pub fn filled(value: T) -> Self {
        Self([value; GRID_CELLS])
    }

    pub fn fill(&mut self, value: T) {
        self.0.fill(value);
    }

    /// The values of a point of the board and of its neighbours, by rows from the bottom left.
    #[inline(always)]
    pub fn square(&self, point: Point) -> [[&T; 3]; 3] {
        let values = &self.0[point.index() - GRID_SIDE - 1..][..2 * GRID_SIDE + 3];
        let row = |start: usize| [&values[start], &values[start + 1], &values[start + 2]];
        [row(0), row(GRID_SIDE), row(2 * GRID_SIDE)]
    }
}

impl<T> Index<Point> for Grid<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, point: Point) -> &T {
        &self.0[point.index()]
    }
}

impl<T> IndexMut<Point> for Grid<T> {
    #[inline(always)]
    fn index_mut(&mut self, point: Point) -> &mut T {
        &mut self.0[point.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_count_from_the_bottom_left() {
        assert_eq!("a1".parse().ok(), Point::new(0, 0));
        assert_eq!("I10".parse().ok(), Point::new(8, 9));
        assert_eq!(Point::new(25, 25).unwrap().to_string(), "z26");
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", "h", "8", "h0", "h27", "h+8", "é8", "{1", "h8 ", "h99999999999999999999"]
        {
            assert!(text.parse::<Point>().is_err(), "{text}");
        }
    }
}
