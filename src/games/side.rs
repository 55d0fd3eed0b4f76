//! The players of a game of any kind.

use std::fmt;

use crate::position::board::{Cell, Colour};

/// The colour of a stone, and of whoever plays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Black,
    White,
    Red,
}

impl Side {
    pub const ALL: [Self; 3] = [Self::Black, Self::White, Self::Red];

    pub fn of(cell: Cell) -> Option<Self> {
        Self::ALL.into_iter().find(|side| side.cell() == cell)
    }

    pub fn cell(self) -> Cell {
        [Cell::Black, Cell::White, Cell::Neutral][self as usize]
    }

    /// Among three players.
    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % 3]
    }

    pub fn previous(self) -> Self {
        self.next().next()
    }

    pub fn letter(self) -> char {
        ['X', 'O', 'R'][self as usize]
    }
}

impl From<Colour> for Side {
    fn from(colour: Colour) -> Self {
        Self::ALL[colour as usize]
    }
}

impl fmt::Display for Side {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["Black", "White", "Red"][*self as usize])
    }
}
