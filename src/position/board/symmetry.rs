//! Reflections and rotations.

use super::{Point, Size};

/// One of the eight symmetries of a square. A rectangle has the first four.
#[derive(Clone, Copy, Debug)]
pub struct Symmetry {
    size: Size,
    mirror: bool,
    flip: bool,
    transpose: bool,
}

impl Symmetry {
    /// Those that map a board of `size` onto itself, the identity first.
    pub fn all(size: Size) -> impl Iterator<Item = Self> {
        let count = if size.width() == size.height() { 8 } else { 4 };
        (0..count).map(move |bits| Self {
            size,
            mirror: bits & 1 != 0,
            flip: bits & 2 != 0,
            transpose: bits & 4 != 0,
        })
    }

    pub fn inverse(self) -> Self {
        if self.transpose { Self { mirror: self.flip, flip: self.mirror, ..self } } else { self }
    }

    pub fn apply(self, point: Point) -> Point {
        let reflect = |wanted, side, place| if wanted { side - 1 - place } else { place };
        let column = reflect(self.mirror, self.size.width(), point.column());
        let row = reflect(self.flip, self.size.height(), point.row());
        let image = if self.transpose { Point::new(row, column) } else { Point::new(column, row) };
        image.expect("a symmetry keeps points on the board")
    }
}
