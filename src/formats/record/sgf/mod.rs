//! The Smart Game Format. Bytes become tokens, tokens the parts of a tree, and those its games.

mod games;
mod parts;
mod reader;
mod rule;
#[cfg(test)]
mod tests;
mod tokens;
mod writer;

pub(super) use reader::read;
pub(super) use tokens::start;
pub(super) use writer::copy;
pub use writer::write;
