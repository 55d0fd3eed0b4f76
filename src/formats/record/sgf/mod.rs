//! The Smart Game Format.

mod reader;
mod tokens;
mod writer;

pub(super) use reader::read;
pub(super) use tokens::start;
pub use writer::write;
