//! The games with red stones, and equal turns. docs/three-colour.md is the manual.
//!
//! A red stone is a neutral one to the layers below, which know nothing else of these games.

mod duties;
mod game;
mod reds;
mod rule;
#[cfg(test)]
mod tests;
mod trio;

pub use game::{Breach, ColouredGame};
pub use rule::{ColouredRule, ColouredSizeError};
pub use trio::Trio;
