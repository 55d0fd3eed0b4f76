//! Iterative-deepening principal-variation search, on any number of threads.
//!
//! Estimates are pruned freely, but proofs are not: a win or loss in a [`Score`](crate::Score)
//! always rests on every legal defence.

mod clock;
mod depth;
mod exclusions;
mod history;
mod limits;
mod move_loop;
mod node;
mod parameters;
mod picker;
mod pruning;
mod reduction;
mod refutations;
mod root;
mod root_move;
mod root_vct;
mod table;
#[cfg(test)]
mod tests;
mod thread_pool;
mod whole_line;
mod worker;

pub use clock::Budget;
pub use exclusions::Exclusions;
pub use limits::{Analysis, Clock, Limits, Line, Progress};
pub use parameters::Parameters;
pub use refutations::Refutations;
pub use root::Searcher;
pub use table::Table;
pub use thread_pool::ThreadPool;
pub use worker::{Shared, Worker};
#[cfg(feature = "study")]
pub use {
    depth::PLY,
    table::{Bound, TableEntry},
};
