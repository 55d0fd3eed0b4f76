//! Walking the cells along a point's four lines.

use super::Code;
use crate::position::board::{Direction, Point, REACH, Window};

/// The cells in reach along one line.
const LINE: usize = 2 * REACH as usize;

#[derive(Clone, Copy)]
struct Place {
    direction: Direction,
    steps: i8,
    /// What those steps add to a point's index.
    offset: i16,
}

/// For each line, the cells behind and then those ahead, as [`Code::open_cells`] numbers them.
const PLACES: [Place; 64] = {
    let mut places = [Place { direction: Direction::Row, steps: 0, offset: 0 }; _];
    let mut index = 0;
    while index < 4 * LINE {
        let distance = (index % REACH as usize) as i8 + 1;
        let steps = if index % LINE < REACH as usize { -distance } else { distance };
        let direction = Direction::ALL[index / LINE];
        let offset = Point::NOWHERE.step(direction, steps as i32).index() as i16;
        places[index] = Place { direction, steps, offset };
        index += 1;
    }
    places
};

/// Some of the cells in reach of a point, each with the line that they share, as seen from the cell.
/// It is one loop for all four lines, since the end of each loop is a mispredicted branch.
pub struct Neighbours<'a> {
    point: Point,
    windows: &'a [Window; 4],
    cells: u64,
}

impl<'a> Neighbours<'a> {
    /// `cells` chooses among those of a line.
    #[inline(always)]
    pub fn of(point: Point, windows: &'a [Window; 4], cells: impl Fn(Code) -> u16) -> Self {
        let add = |all, &window| all << LINE | u64::from(cells(Code::of(window)));
        Self { point, windows, cells: windows.iter().rev().fold(0, add) }
    }
}

impl Iterator for Neighbours<'_> {
    type Item = (Point, Direction, Window);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.cells == 0 {
            return None;
        }
        let Place { direction, steps, offset } = PLACES[self.cells.trailing_zeros() as usize];
        self.cells &= self.cells - 1;
        let point = Point::from_index(self.point.index() + offset as usize);
        Some((point, direction, self.windows[direction as usize].step(steps.into())))
    }
}
