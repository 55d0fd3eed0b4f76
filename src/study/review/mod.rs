//! Where a game was won and lost. docs/review.md is the manual.

mod judgement;
mod page;
mod record;
mod study;
#[cfg(test)]
mod tests;

pub use judgement::{Review, Reviewed};
pub use study::{Settings, study};
