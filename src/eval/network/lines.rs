//! The numbering of the lines that the network tells apart. A line and its mirror image are one.

use std::sync::LazyLock;

use crate::position::board::{Cell, Colour, REACH, Window};
use crate::position::threats::{Code, Half};

/// The plain lines through a stone, and all plain lines. A half has 63 states for one colour, and
/// 120 for both.
pub const OWN_LINES: usize = pairs(63);
pub const LINES: usize = pairs(120) + 2 * OWN_LINES + 1;

const SIX_CELLS: usize = 1 << 12;
const RANKS: usize = 512;

/// The number of unordered pairs of `states`.
const fn pairs(states: usize) -> usize {
    states * (states + 1) / 2
}

pub struct Lines {
    /// The state of each half, as seen from each kind of centre.
    states: [[u8; 256]; 4],
    /// Where the lines of each kind of centre start.
    starts: [usize; 4],
    examples: Vec<(Cell, Code)>,
    /// Each half with the colours exchanged.
    swapped: Vec<Half>,
    /// For a centre with the cells behind it, and with those ahead: the half's state, counted on
    /// from one kind of centre to the next.
    ranks: Box<[[u16; SIX_CELLS]; 2]>,
    /// For each rank: a line's number less its lower rank, if this is the higher one.
    offsets: Box<[u16; RANKS]>,
}

impl Lines {
    /// A wall and an enemy stone end a line alike. Stored networks depend on this numbering.
    pub fn plain() -> &'static Self {
        static LINES: LazyLock<Lines> = LazyLock::new(|| Lines::new(usable_cells));
        &LINES
    }

    /// They differ, as in Caro, where only stones enclose a five.
    pub fn with_ends() -> &'static Self {
        static LINES: LazyLock<Lines> = LazyLock::new(|| {
            let states = Colour::BOTH.map(|colour| numbered(|half| half.seen_by(colour)));
            Lines::new(|half, colour| states[colour][half.index()])
        });
        &LINES
    }

    /// `state` numbers what one colour sees of a half, from 0 and without gaps.
    fn new(state: impl Fn(Half, Colour) -> u8) -> Self {
        let joint = numbered(|half| Colour::BOTH.map(|colour| state(half, colour)));
        let mut states = [joint, [0; _], [0; _], [0; _]];
        for half in Half::all() {
            for colour in Colour::BOTH {
                states[Cell::from(colour) as usize][half.index()] = state(half, colour);
            }
        }
        let state_counts = states.map(|states| u16::from(states.into_iter().fold(0, u8::max)) + 1);
        let mut count = 0;
        let starts = state_counts.map(|states| {
            let start = count;
            count += pairs(states.into());
            start
        });
        let swapped = Half::all().map(|half| Half::from_cells(half.cells().map(swap))).collect();
        let any = (Cell::Empty, Code::all().next().expect("there are codes"));
        let (ranks, offsets) = (Box::new([[0; _]; 2]), Box::new([0; _]));
        let examples = vec![any; count];
        let mut lines = Self { states, starts, examples, swapped, ranks, offsets };
        lines.rank_states(state_counts);
        for centre in Cell::ALL {
            for code in Code::all() {
                let line = lines.number(centre, code);
                lines.examples[line] = (centre, code);
            }
        }
        lines
    }

    fn rank_states(&mut self, counts: [u16; 4]) {
        let mut first_rank = 0;
        for (centre, (states, count)) in self.states.iter().zip(counts).enumerate() {
            for bits in 0..SIX_CELLS / 4 {
                let mut cells = [0, 2, 4, 6, 8].map(|shift| Cell::from_bits(bits as u64 >> shift));
                let rank = |cells| first_rank + u16::from(states[Half::from_cells(cells).index()]);
                self.ranks[1][bits << 2 | centre] = rank(cells);
                cells.reverse();
                self.ranks[0][centre << 10 | bits] = rank(cells);
            }
            for state in 0..count {
                let first_line = (self.starts[centre] + pairs(state.into())) as u16;
                self.offsets[usize::from(first_rank + state)] = first_line - first_rank;
            }
            first_rank += count;
        }
    }

    /// As [`Self::number`], but quicker.
    #[inline(always)]
    pub fn number_of(&self, window: Window) -> u16 {
        let behind = self.ranks[0][window.step(-REACH).six_cells()];
        let ahead = self.ranks[1][window.six_cells()];
        self.offsets[usize::from(behind.max(ahead)) % RANKS] + behind.min(ahead)
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.examples.len()
    }

    pub fn example(&self, line: usize) -> (Cell, Code) {
        self.examples[line]
    }

    #[inline(always)]
    pub fn number(&self, centre: Cell, code: Code) -> usize {
        self.starts[centre as usize] + self.number_within(centre, code)
    }

    /// Among the lines with this kind of centre.
    #[inline(always)]
    pub fn number_within(&self, centre: Cell, code: Code) -> usize {
        let state = |half: Half| usize::from(self.states[centre as usize][half.index()]);
        let (behind, ahead) = (state(code.behind), state(code.ahead));
        pairs(behind.max(ahead)) + behind.min(ahead)
    }

    /// That of the line with the colours exchanged.
    pub fn number_swapped(&self, centre: Cell, Code { behind, ahead }: Code) -> usize {
        let [behind, ahead] = [behind, ahead].map(|half| self.swapped[half.index()]);
        self.number(swap(centre), Code { behind, ahead })
    }
}

fn swap(cell: Cell) -> Cell {
    cell.colour().map_or(cell, |colour| (!colour).into())
}

/// For each half, the number of its `kind`, in the order in which the kinds first appear.
fn numbered<T: PartialEq>(kind: impl Fn(Half) -> T) -> [u8; 256] {
    let (mut numbers, mut kinds) = ([0; _], Vec::new());
    for half in Half::all() {
        let kind = kind(half);
        let number = kinds.iter().take_while(|&known| *known != kind).count();
        if number == kinds.len() {
            kinds.push(kind);
        }
        numbers[half.index()] = number as u8;
    }
    numbers
}

/// Numbers what `colour` can use of a half: its length, and which of those cells it holds.
fn usable_cells(half: Half, colour: Colour) -> u8 {
    let cells = half.cells().into_iter();
    let usable = cells.take_while(|&cell| cell == Cell::Empty || cell == colour.into());
    usable.fold(1, |state, cell| state << 1 | u8::from(cell != Cell::Empty)) - 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::position::board::testing::{for_seeds, random_board};

    #[test]
    fn the_plain_lines_are_those_that_a_network_stores() {
        assert_eq!(Lines::plain().count(), LINES);
    }

    #[test]
    fn a_window_gets_the_number_of_its_code() {
        for lines in [Lines::plain(), Lines::with_ends()] {
            for_seeds(20, |random| {
                let board = random_board(random);
                for point in board.size().points() {
                    for window in board.windows(point) {
                        let number = lines.number(window.centre(), Code::of(window));
                        assert_eq!(usize::from(lines.number_of(window)), number);
                    }
                }
            });
        }
    }

    #[test]
    fn a_straight_and_a_diagonal_row_for_each_line_fit_in_sixteen_bits() {
        assert!(2 * Lines::with_ends().count() < u16::MAX.into());
    }
}
