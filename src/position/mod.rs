//! The board, the rules, and the threats that stones make.

pub mod board;
pub mod game;
pub mod rules;
#[cfg(feature = "study")]
pub mod symmetry;
pub mod threats;
