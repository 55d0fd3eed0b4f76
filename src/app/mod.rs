//! The two programs: everything that needs arguments, a terminal, a process or a host.

mod arena;
pub mod cli;
pub mod fuzzing;
mod protocol;
mod server;
mod training;
