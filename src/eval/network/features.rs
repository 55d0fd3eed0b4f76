//! The network's inputs, shared by the engine and the trainer.
//!
//! Each point reads one *row* for each of its four lines. A row is not a free parameter: it is the
//! sum of five *factors*, so that a rare line borrows from the common ones that it resembles.

use std::sync::LazyLock;

use super::layout::Role;
use crate::position::board::{Cell, Colour, Direction, Point, Size, Window};
use crate::position::rules::Rule;
use crate::position::threats::{Code, Half, Shape, Tables};

/// The states of a half for one colour, and for both, when a wall and an enemy stone are alike.
const OWN_HALVES: usize = 63;
const JOINT_HALVES: usize = 120;
const OWN_LINES: usize = pairs(OWN_HALVES);
/// Where the lines of each kind of centre start, in the order of [`Cell`].
const FIRST_LINE: [usize; 4] = {
    let stones = pairs(JOINT_HALVES);
    [0, stones, stones + OWN_LINES, stones + 2 * OWN_LINES]
};
const LINES: usize = FIRST_LINE[3] + 1;
/// Straight lines, then diagonal ones.
pub const ROWS: usize = 2 * LINES;

/// Pairs of shapes around an empty point, and single shapes through an own or an enemy stone.
const CLASSES: usize = Shape::COUNT * (Shape::COUNT + 2);
/// The factors, in order: four tables of one-colour lines, the classes that all rules share, the
/// classes of each role, and one for each row alone.
const FIRST_CLASS: usize = 4 * OWN_LINES;
const FIRST_ROLE_CLASS: usize = FIRST_CLASS + CLASSES;
pub const FIRST_INDIVIDUAL: usize = FIRST_ROLE_CLASS + Role::COUNT * 2 * CLASSES;
pub const FACTORS: usize = FIRST_INDIVIDUAL + ROWS;
pub const FACTORS_PER_ROW: usize = 5;

/// Points are pooled in squares of this side.
const TILE_SIDE: usize = 5;

/// The number of unordered pairs of `states`.
const fn pairs(states: usize) -> usize {
    states * (states + 1) / 2
}

#[inline(always)]
fn pair(first: u8, second: u8) -> usize {
    let (first, second) = (usize::from(first), usize::from(second));
    pairs(first.max(second)) + first.min(second)
}

pub fn tile_count(size: Size) -> usize {
    size.width().div_ceil(TILE_SIDE) * size.height().div_ceil(TILE_SIDE)
}

pub fn tile_of(size: Size, point: Point) -> usize {
    point.row() / TILE_SIDE * size.width().div_ceil(TILE_SIDE) + point.column() / TILE_SIDE
}

/// The numbering of rows and factors. Stored networks depend on it.
pub struct Features {
    /// The state of each half, as seen from each kind of centre.
    states: [[u8; 256]; 4],
    /// One example of each line.
    lines: Vec<(Cell, Code)>,
    /// Each half with the colours exchanged.
    swapped: Vec<Half>,
}

impl Features {
    pub fn get() -> &'static Self {
        static FEATURES: LazyLock<Features> = LazyLock::new(Features::generate);
        &FEATURES
    }

    fn generate() -> Self {
        let mut states = [[0; 256]; 4];
        let mut joint_states = Vec::new();
        for half in Half::all() {
            let own = Colour::BOTH.map(|colour| own_state(half, colour));
            if !joint_states.contains(&own) {
                joint_states.push(own);
            }
            let joint = joint_states.iter().take_while(|&&state| state != own).count() as u8;
            for (states, state) in states.iter_mut().zip([joint, own[0], own[1]]) {
                states[half.index()] = state;
            }
        }
        let swap = |cell: Cell| cell.colour().map_or(cell, |colour| (!colour).into());
        let swapped = Half::all().map(|half| Half::from_cells(half.cells().map(swap))).collect();
        let any = Code::all().next().expect("there are codes");
        let mut features = Self { states, lines: vec![(Cell::Empty, any); LINES], swapped };
        // Halves cut by a wall are numbered first, so the examples that remain are cut by an enemy
        // stone wherever they can be. In Caro that is the commoner case.
        for centre in [Cell::Empty, Cell::Black, Cell::White, Cell::Neutral] {
            for code in Code::all() {
                let line = features.line(centre, code);
                features.lines[line] = (centre, code);
            }
        }
        features
    }

    #[inline(always)]
    fn line(&self, centre: Cell, code: Code) -> usize {
        let states = &self.states[centre as usize];
        FIRST_LINE[centre as usize] + pair(states[code.behind.index()], states[code.ahead.index()])
    }

    #[inline(always)]
    pub fn row(&self, window: Window, direction: Direction) -> u16 {
        (direction as usize / 2 * LINES + self.line(window.centre(), Code::of(window))) as u16
    }

    /// Whether a row's line shows no stone. Such rows are never positive, so that a point far from
    /// all stones is silent, and spare space on a large board changes nothing.
    pub fn is_blank(&self, row: usize) -> bool {
        let (centre, code) = self.lines[row % LINES];
        let blank = |half: Half| half.cells().iter().all(|cell| cell.colour().is_none());
        centre == Cell::Neutral || centre == Cell::Empty && blank(code.behind) && blank(code.ahead)
    }

    /// The factors of `row` as `viewer` sees it.
    pub fn factors(&self, row: usize, rule: Rule, viewer: Colour) -> [u16; FACTORS_PER_ROW] {
        let (diagonal, (centre, code)) = (row / LINES, self.lines[row % LINES]);
        let shape = |colour| Tables::of(rule).shape(code, colour) as usize;
        let own_line = |colour: Colour| {
            self.line(colour.into(), code) - FIRST_LINE[Cell::from(colour) as usize]
        };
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
        let role = Role::of(rule, viewer) as usize;
        let individual = match viewer {
            Colour::Black => row % LINES,
            Colour::White => self.line(
                centre.colour().map_or(centre, |colour| (!colour).into()),
                Code {
                    behind: self.swapped[code.behind.index()],
                    ahead: self.swapped[code.ahead.index()],
                },
            ),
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

/// Numbers what `colour` can use of a half: its length, and which of those cells it holds.
fn own_state(half: Half, colour: Colour) -> u8 {
    let cells = half.cells().into_iter();
    let usable = cells.take_while(|&cell| cell == Cell::Empty || cell == colour.into());
    usable.fold(1, |state, cell| state << 1 | u8::from(cell != Cell::Empty)) - 1
}
