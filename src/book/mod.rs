//! Opening books. docs/book.md is the manual.

mod file;
pub mod growth;
mod positions;
#[cfg(test)]
mod tests;

pub use file::BookError;
pub use positions::{Book, Entry};
