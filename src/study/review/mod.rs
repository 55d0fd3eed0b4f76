//! Where a game was won and lost. docs/review.md is the manual.

mod findings;
mod judgement;
mod opening;
mod page;
mod record;
mod remarks;
mod reviewer;
mod summary;
#[cfg(test)]
mod tests;

pub use judgement::{Blame, Review};
pub use opening::{GameOpening, GameOpeningError};
pub use page::html;
pub use reviewer::Reviewer;
pub use summary::Summary;
