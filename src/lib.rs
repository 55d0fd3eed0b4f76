//! A Gomoku and Renju engine.

#![allow(dead_code, unused_imports)]

mod board;
mod game;
mod rules;
mod threats;

pub use board::{Cell, Colour, ParsePointError, Point, Size, SizeError};
pub use game::{Game, MoveError, Outcome};
pub use rules::{Foul, ParseRuleError, Rule};
