//! Verdicts, lines and proofs from the prover, and the check of a proof. docs/solver.md is the manual.

mod extraction;
mod problem;
pub mod proof;
#[cfg(test)]
mod tests;
pub mod verify;

pub use problem::{Mode, Problem, Settings, Solution, Verdict, solve};
