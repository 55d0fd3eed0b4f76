//! The searches for a win by fours (VCF) and by threats (VCT), which play and the solver share.

mod allowance;
mod failures;
mod fours;
mod memory;
mod moves;
mod numbers;
mod temperament;

pub use allowance::{Allowance, Spent};
pub use numbers::{Knowledge, Prover};
pub use temperament::Turn;
