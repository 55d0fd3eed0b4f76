//! Game files, as other programs write and read them. docs/files.md is the manual.

mod builder;
mod encoding;
mod findings;
mod format;
mod merging;
pub mod notation;
mod note;
mod numbers;
mod omissions;
mod original;
mod pos;
mod psq;
mod reading;
mod renlib;
mod rif;
pub mod sgf;
mod stated;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod tree;
mod words;
mod writing;

pub use builder::Builder;
pub use findings::Hints;
pub use format::Format;
pub use note::{Flag, Note};
pub use reading::read;
pub use tree::{Node, Record};
pub use words::typed_moves;
pub use writing::write;
