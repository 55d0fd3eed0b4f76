//! The games of the family, and their players.

use std::fmt;

use crate::board::{Cell, Colour, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColouredRule {
    Red1,
    Red3,
    Red5,
    EqualTurns,
    ThreePlayer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is played on {small}x{small} or {large}x{large}", small = .0.sides()[0], large = .0.sides()[1])]
pub struct SizeError(ColouredRule);

impl ColouredRule {
    pub const ALL: [Self; 5] =
        [Self::Red1, Self::Red3, Self::Red5, Self::EqualTurns, Self::ThreePlayer];

    fn name(self) -> &'static str {
        ["red1", "red3", "red5", "equal-turns", "three-player"][self as usize]
    }

    pub fn named(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|rule| rule.name().eq_ignore_ascii_case(text.trim()))
    }

    pub fn players(self) -> usize {
        if self == Self::ThreePlayer { 3 } else { 2 }
    }

    fn sides(self) -> [usize; 2] {
        if self == Self::ThreePlayer { [19, 25] } else { [15, 19] }
    }

    pub fn sizes(self) -> [Size; 2] {
        self.sides().map(|side| Size::new(side, side).expect("these sides are in range"))
    }

    pub fn check_fits(self, size: Size) -> Result<(), SizeError> {
        if self.sizes().contains(&size) { Ok(()) } else { Err(SizeError(self)) }
    }
}

impl fmt::Display for ColouredRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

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
