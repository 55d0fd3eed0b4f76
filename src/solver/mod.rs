//! Proving wins by fours (VCF) and by threats (VCT). docs/solver.md is the manual.

mod allowance;
mod extraction;
mod fours;
mod memory;
mod moves;
mod numbers;
mod problem;
pub mod proof;
#[cfg(test)]
mod tests;
pub mod verify;

pub use problem::{Mode, Problem, Settings, Solution, Verdict, solve};
