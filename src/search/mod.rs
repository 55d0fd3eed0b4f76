//! Iterative-deepening principal-variation search, on any number of threads.
//!
//! Estimates are pruned freely, but proofs are not: a win or loss in a [`Score`](crate::Score)
//! always rests on every legal defence.

mod clock;
mod consult;
mod depth;
mod exclusions;
mod history;
mod limits;
mod node;
mod parameters;
mod picker;
mod pruning;
mod reduction;
mod root;
mod root_move;
mod table;
mod team;
#[cfg(test)]
mod tests;
mod worker;

pub use clock::Budget;
pub use exclusions::Exclusions;
pub use limits::{Analysis, Clock, Limits, Line, Progress};
pub use parameters::Parameters;
pub use root::Searcher;
pub use table::Table;
pub use team::Team;
pub use worker::{Shared, Worker};
