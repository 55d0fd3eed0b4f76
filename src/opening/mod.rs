//! Opening positions: their symmetries and names, making balanced ones, and files of them.

mod balance;
pub mod file;
pub mod named;
pub mod set;
pub mod symmetry;

pub use balance::Recipe;
