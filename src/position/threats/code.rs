//! The line code: what the two players can see along a line from one point.
//!
//! A colour can use nothing beyond the first enemy stone or wall. Cutting each side of the point
//! there leaves 172 of its 1,024 states. The cell at the cut is kept, for Caro.

use crate::position::board::{Board, Cell, Colour, Direction, Point, REACH, Window};

const CELLS: usize = REACH as usize;
const RAW_STATES: usize = 1 << (2 * CELLS);

/// The cells on one side of a point, up to the cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Half(u8);

struct HalfTables {
    ahead: [u8; RAW_STATES],
    behind: [u8; RAW_STATES],
    /// The cells of each half, the nearest in the lowest bits, with walls beyond the cut.
    cells: [u16; Half::COUNT],
    /// A bit for each empty cell before the cut, the nearest lowest.
    open: [u8; 256],
    /// The same, with the stones before the cut.
    visible: [u8; 256],
}

static HALVES: HalfTables = {
    let mut tables = HalfTables {
        ahead: [0; RAW_STATES],
        behind: [0; RAW_STATES],
        cells: [0; Half::COUNT],
        open: [0; _],
        visible: [0; _],
    };
    let mut count = 0;
    // Downwards, since cutting only sets bits: a cut state is numbered before its longer forms.
    let mut raw = RAW_STATES;
    while raw > 0 {
        raw -= 1;
        if cut(raw) == raw {
            tables.cells[count] = raw as u16;
            tables.open[count] = open_cells(raw);
            tables.visible[count] = (1 << reach(raw)) - 1;
            tables.ahead[raw] = count as u8;
            count += 1;
        }
        tables.ahead[raw] = tables.ahead[cut(raw)];
        tables.behind[reversed(raw)] = tables.ahead[raw];
    }
    assert!(count == Half::COUNT);
    tables
};

/// The number of cells before the cut.
const fn reach(raw: usize) -> usize {
    let (mut colours_seen, mut index) = (0, 0);
    while index < CELLS {
        // A black and a white stone together set both bits, as a wall does.
        colours_seen |= raw >> (2 * index) & 3;
        if colours_seen == Cell::Neutral as usize {
            break;
        }
        index += 1;
    }
    index
}

/// Fills with walls all that neither colour can use.
const fn cut(raw: usize) -> usize {
    raw | (RAW_STATES - 1) & usize::MAX << (2 * (reach(raw) + 1))
}

const fn open_cells(raw: usize) -> u8 {
    let mut result = 0;
    let mut index = 0;
    while index < CELLS {
        result |= ((raw >> (2 * index) & 3 == Cell::Empty as usize) as u8) << index;
        index += 1;
    }
    result
}

const fn reversed(raw: usize) -> usize {
    let mut result = 0;
    let mut index = 0;
    while index < CELLS {
        result = result << 2 | raw >> (2 * index) & 3;
        index += 1;
    }
    result
}

impl Half {
    pub const COUNT: usize = 172;

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT as u8).map(Self)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// From the nearest outwards.
    pub fn cells(self) -> [Cell; CELLS] {
        std::array::from_fn(|index| self.cell(index))
    }

    pub fn from_cells(cells: [Cell; CELLS]) -> Self {
        Self(HALVES.ahead[cells.iter().rev().fold(0, |raw, &cell| raw << 2 | cell as usize)])
    }

    /// The index of the half for each value of [`Window::behind`], and of [`Window::ahead`].
    #[cfg(feature = "cli")]
    pub fn tables() -> [&'static [u8]; 2] {
        [&HALVES.behind, &HALVES.ahead]
    }

    /// Drops what only the opponent of `colour` can use.
    pub fn seen_by(self, colour: Colour) -> Self {
        let mut cells = self.cells();
        if let Some(enemy) = cells.iter().position(|&cell| cell == (!colour).into()) {
            cells[enemy + 1..].fill(Cell::Neutral);
        }
        Self::from_cells(cells)
    }

    fn cell(self, index: usize) -> Cell {
        Cell::from_bits(u64::from(HALVES.cells[self.index()]) >> (2 * index))
    }

    fn with(self, index: usize, cell: Cell) -> Self {
        let raw = usize::from(HALVES.cells[self.index()]) | (cell as usize) << (2 * index);
        Self(HALVES.ahead[raw])
    }
}

/// Both sides of a point. The point itself is not part of the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code {
    pub behind: Half,
    pub ahead: Half,
}

impl Code {
    /// The length of a table indexed by code. It has gaps, which cost no cache and save a check.
    pub const SPACE: usize = 1 << 16;

    #[inline(always)]
    pub fn of(window: Window) -> Self {
        Self {
            behind: Half(HALVES.behind[window.behind()]),
            ahead: Half(HALVES.ahead[window.ahead()]),
        }
    }

    #[inline(always)]
    pub fn at(board: &Board, point: Point, direction: Direction) -> Self {
        Self::of(board.window(point, direction))
    }

    pub fn all() -> impl Iterator<Item = Self> {
        Half::all().flat_map(|behind| Half::all().map(move |ahead| Self { behind, ahead }))
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.behind.index() << 8 | self.ahead.index()
    }

    /// The empty cells whose codes a stone on the centre changes: five bits for those behind, from
    /// the nearest, and then five for those ahead.
    #[inline(always)]
    pub fn open_cells(self) -> u16 {
        self.cells_in(&HALVES.open)
    }

    /// As [`Self::open_cells`], with the stones too whose own lines reach the point.
    #[inline(always)]
    pub fn visible_cells(self) -> u16 {
        self.cells_in(&HALVES.visible)
    }

    #[inline(always)]
    fn cells_in(self, table: &[u8; 256]) -> u16 {
        u16::from(table[self.behind.index()]) | u16::from(table[self.ahead.index()]) << CELLS
    }

    /// The cell `steps` from the centre; a wall for the centre itself and for all out of reach.
    pub fn cell(self, steps: i32) -> Cell {
        let half = if steps < 0 { self.behind } else { self.ahead };
        match steps.unsigned_abs() as usize {
            distance @ 1..=CELLS => half.cell(distance - 1),
            _ => Cell::Neutral,
        }
    }

    /// The code with a stone on the empty cell `steps` from the centre.
    pub fn with(mut self, steps: i32, colour: Colour) -> Self {
        let half = if steps < 0 { &mut self.behind } else { &mut self.ahead };
        *half = half.with(steps.unsigned_abs() as usize - 1, colour.into());
        self
    }
}
