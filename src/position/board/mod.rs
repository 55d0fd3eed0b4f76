//! Points, stones and the board. Nothing here knows a rule.

mod bitboard;
mod diagram;
mod lines;
mod point;
mod size;
mod stone;
#[cfg(feature = "study")]
mod symmetry;
#[cfg(test)]
pub mod testing;

pub use bitboard::Bitboard;
pub use lines::{Board, REACH, Window};
pub use point::{Direction, Grid, ParsePointError, Point};
pub use size::{Size, SizeError};
pub use stone::{Cell, Colour, ParseColourError};
#[cfg(feature = "study")]
pub use symmetry::Symmetry;
