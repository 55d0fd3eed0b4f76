//! Opening positions: the 26 named ones, and making balanced ones.

mod balance;
pub mod named;
pub mod set;

pub use balance::Recipe;
