//! Opening procedures: who places which stones, and who may swap. docs/procedures.md is the manual.

mod action;
mod contest;
mod record;
mod steps;
#[cfg(test)]
mod tests;

pub use action::{Action, ParseActionError};
pub use contest::{Contest, StepError};
pub use record::LoadError;
pub use steps::{Actor, Procedure, ProcedureError, Step, Zone};
