//! Verdicts, lines and proofs from the prover, and the check of a proof. docs/solver.md is the manual.

mod extraction;
mod problem;
pub mod proof;
#[cfg(feature = "cli")]
mod proof_file;
#[cfg(all(test, feature = "cli"))]
mod tests;
pub mod verify;

pub use problem::{Mode, Problem, Settings, Solution, Verdict, solve};
