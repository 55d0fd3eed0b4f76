//! The players, and what a point can hold.

use std::fmt;
use std::ops::{Index, IndexMut, Not};
use std::str::FromStr;

/// A player. `!colour` is the opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Colour {
    /// Moves first.
    Black,
    /// Moves second.
    White,
}

impl Colour {
    pub(crate) const BOTH: [Self; 2] = [Self::Black, Self::White];

    /// Who moves once `moves` have been played.
    #[cfg(feature = "study")]
    pub(crate) fn after(moves: usize) -> Self {
        Self::BOTH[moves % 2]
    }
}

impl Not for Colour {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

impl<T> Index<Colour> for [T; 2] {
    type Output = T;

    #[inline(always)]
    fn index(&self, colour: Colour) -> &T {
        &self[colour as usize]
    }
}

impl<T> IndexMut<Colour> for [T; 2] {
    #[inline(always)]
    fn index_mut(&mut self, colour: Colour) -> &mut T {
        &mut self[colour as usize]
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["Black", "White"][*self])
    }
}

/// Text that names no colour.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is neither black nor white")]
pub struct ParseColourError(String);

impl FromStr for Colour {
    type Err = ParseColourError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_ascii_lowercase().as_str() {
            "b" | "black" => Ok(Self::Black),
            "w" | "white" => Ok(Self::White),
            _ => Err(ParseColourError(text.chars().take(20).collect())),
        }
    }
}

/// What a point holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    /// Nothing.
    Empty,
    /// A black stone.
    Black,
    /// A white stone.
    White,
    /// A neutral stone, or the wall around the board. It blocks both sides and is neither's enemy.
    Neutral,
}

impl Cell {
    pub(crate) const ALL: [Self; 4] = [Self::Empty, Self::Black, Self::White, Self::Neutral];

    /// Reads the two lowest bits.
    #[inline(always)]
    pub(crate) const fn from_bits(bits: u64) -> Self {
        match bits & 3 {
            0 => Self::Empty,
            1 => Self::Black,
            2 => Self::White,
            _ => Self::Neutral,
        }
    }

    /// The owner of the stone, if a player's stone is here.
    pub const fn colour(self) -> Option<Colour> {
        match self {
            Self::Black => Some(Colour::Black),
            Self::White => Some(Colour::White),
            Self::Empty | Self::Neutral => None,
        }
    }
}

impl From<Colour> for Cell {
    #[inline(always)]
    fn from(colour: Colour) -> Self {
        Self::from_bits(colour as u64 + 1)
    }
}
