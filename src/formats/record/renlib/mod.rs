//! RenLib's .lib: a tree of moves on 15x15.

pub mod code_page;
mod reader;
mod stored;
#[cfg(test)]
mod tests;
mod writer;

pub use reader::read;
pub use stored::is_one;
pub use writer::{copy, write};
