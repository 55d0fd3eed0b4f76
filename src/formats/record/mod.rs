//! Game files, as other programs write and read them. docs/files.md is the manual.

mod builder;
mod encoding;
mod findings;
pub mod notation;
mod numbers;
mod pos;
mod psq;
mod reading;
mod renlib;
mod rif;
pub mod sgf;
#[cfg(test)]
mod tests;
mod tree;
mod words;
mod writing;

pub use builder::Builder;
pub use findings::Hints;
pub use reading::read;
pub use tree::{Note, Record};
pub use words::typed_moves;
pub use writing::{Format, write};
