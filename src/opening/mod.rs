//! Openings: making balanced ones, reading files of them, and playing Swap2.

mod balance;
pub mod file;
pub mod set;
pub mod swap2;

pub use balance::Recipe;
