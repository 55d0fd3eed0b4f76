//! The width and height of a board.

use std::fmt;
use std::str::FromStr;

use super::Point;

/// A board's width and height, each from 5 to 26. Written as `15` or `24x9`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u8,
    height: u8,
}

/// A size that no board has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a board's width and height must each be a number from 5 to 26")]
#[non_exhaustive]
pub struct SizeError;

impl Size {
    const MIN_SIDE: usize = 5;
    pub(crate) const MAX_SIDE: usize = super::point::MAX_SIDE;
    pub(crate) const MAX_AREA: usize = Self::MAX_SIDE * Self::MAX_SIDE;

    /// A board of `width` columns and `height` rows.
    pub fn new(width: usize, height: usize) -> Result<Self, SizeError> {
        let sides = Self::MIN_SIDE..=Self::MAX_SIDE;
        if sides.contains(&width) && sides.contains(&height) {
            Ok(Self { width: width as u8, height: height as u8 })
        } else {
            Err(SizeError)
        }
    }

    /// The number of columns.
    pub fn width(self) -> usize {
        self.width.into()
    }

    /// The number of rows.
    pub fn height(self) -> usize {
        self.height.into()
    }

    /// Whether `point` is on the board.
    pub fn contains(self, point: Point) -> bool {
        point.column() < self.width() && point.row() < self.height()
    }

    /// Every point, row by row from `a1`.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..self.height()).flat_map(move |row| {
            (0..self.width()).filter_map(move |column| Point::new(column, row))
        })
    }

    pub(crate) fn area(self) -> usize {
        self.width() * self.height()
    }

    pub(crate) fn centre(self) -> Point {
        self.point_from_top(self.width() as i64 / 2, self.height() as i64 / 2)
            .expect("the centre is on the board")
    }

    /// The point at `x,y` as hosts and their files count: from 0 at the top left.
    pub(crate) fn point_from_top(self, x: i64, y: i64) -> Option<Point> {
        let row = (self.height() - 1).checked_sub(y.try_into().ok()?)?;
        Point::new(x.try_into().ok()?, row).filter(|&point| self.contains(point))
    }

    /// The inverse of [`Self::point_from_top`].
    #[cfg(feature = "study")]
    pub(crate) fn coordinates_from_top(self, point: Point) -> (usize, usize) {
        (point.column(), self.height() - 1 - point.row())
    }
}

impl Default for Size {
    fn default() -> Self {
        Self { width: 15, height: 15 }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Self, SizeError> {
        let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
        let side = |text: &str| text.trim().parse().map_err(|_| SizeError);
        Self::new(side(width)?, side(height)?)
    }
}
