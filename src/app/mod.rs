//! The two programs: everything that needs arguments, a terminal, a process or a host.

mod arena;
pub mod cli;
mod protocol;
mod training;
