//! The board, stored as one word for each row, column and diagonal.

use super::point::GRID_SIDE;
use super::{Bitboard, Cell, Direction, Point, Size};

/// How far along a line a stone can matter: four cells to the end of a five, and one more for
/// overlines and Caro's blocks.
pub const REACH: i32 = 5;

/// The stones on a board.
#[derive(Clone, PartialEq, Eq)]
pub struct Board {
    size: Size,
    /// Two bits a cell. The grid wraps, so two diagonals share a word, with walls between them.
    lines: [[u64; GRID_SIDE]; 4],
}

impl Board {
    pub fn new(size: Size) -> Self {
        let mut board = Self { size, lines: [[u64::MAX; GRID_SIDE]; 4] };
        size.points().for_each(|point| board.toggle(point, Cell::Neutral));
        board
    }

    pub fn size(&self) -> Size {
        self.size
    }

    #[inline(always)]
    pub fn cell(&self, point: Point) -> Cell {
        Cell::from_bits(self.lines[0][point.grid_y()] >> (2 * point.grid_x()))
    }

    pub fn set(&mut self, point: Point, cell: Cell) {
        self.toggle(point, self.cell(point));
        self.toggle(point, cell);
    }

    /// Puts `cell` on an empty point, or takes it off again.
    #[inline(always)]
    pub fn toggle(&mut self, point: Point, cell: Cell) {
        for direction in Direction::ALL {
            let (line, place) = locate(point, direction);
            self.lines[direction as usize][line] ^= (cell as u64) << (2 * place);
        }
    }

    pub fn points_holding(&self, cell: Cell) -> Bitboard {
        self.size.points().filter(|&point| self.cell(point) == cell).collect()
    }

    #[inline(always)]
    pub fn window(&self, point: Point, direction: Direction) -> Window {
        let (line, place) = locate(point, direction);
        Window(self.lines[direction as usize][line].rotate_right(2 * place as u32))
    }

    #[inline(always)]
    pub fn windows(&self, point: Point) -> [Window; 4] {
        let mut windows = [Window(0); 4];
        for direction in Direction::ALL {
            windows[direction as usize] = self.window(point, direction);
        }
        windows
    }
}

/// The word that holds `point`, and its place there.
#[inline(always)]
fn locate(point: Point, direction: Direction) -> (usize, usize) {
    let (x, y) = (point.grid_x(), point.grid_y());
    match direction {
        Direction::Row => (y, x),
        Direction::Column => (x, y),
        Direction::Diagonal => (x.wrapping_sub(y) % GRID_SIDE, y),
        Direction::Antidiagonal => ((x + y) % GRID_SIDE, y),
    }
}

/// A line as seen from one of its points.
#[derive(Clone, Copy)]
pub struct Window(u64);

impl Window {
    const HALF_MASK: u64 = (1 << (2 * REACH)) - 1;

    /// The same line, seen from `steps` further along.
    #[inline(always)]
    pub fn step(self, steps: i32) -> Self {
        Self(self.0.rotate_right((2 * steps) as u32))
    }

    #[cfg(any(test, feature = "study"))]
    #[inline(always)]
    pub fn centre(self) -> Cell {
        Cell::from_bits(self.0)
    }

    /// The five cells ahead, the nearest in the lowest bits.
    #[inline(always)]
    pub fn ahead(self) -> usize {
        (self.0 >> 2 & Self::HALF_MASK) as usize
    }

    /// Six cells from this one on, this one in the lowest bits.
    #[inline(always)]
    pub fn six_cells(self) -> usize {
        (self.0 & (Self::HALF_MASK << 2 | 3)) as usize
    }

    /// The five cells behind, the nearest in the highest bits.
    #[inline(always)]
    pub fn behind(self) -> usize {
        (self.0 >> (64 - 2 * REACH)) as usize
    }
}
