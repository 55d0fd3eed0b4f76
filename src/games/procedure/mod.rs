//! Opening procedures: who places which stones, and who may swap. docs/procedures.md is the manual.

mod action;
mod game;
mod steps;
#[cfg(test)]
mod tests;

pub use action::{Action, ParseActionError};
pub use game::{ProcedureGame, StepError};
pub use steps::{Actor, Procedure, ProcedureError, Step, Zone};
