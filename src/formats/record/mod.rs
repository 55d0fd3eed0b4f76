//! Game files, as other programs write and read them. docs/files.md is the manual.

mod bdt;
mod builder;
mod championship;
pub mod coordinates;
mod editing;
pub mod encoding;
mod filter;
mod findings;
mod format;
mod list;
mod listing;
mod merging;
mod note;
mod numbers;
mod omissions;
mod original;
mod pos;
mod psq;
mod reading;
mod renlib;
pub mod sgf;
mod stated;
mod swaps;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod tree;
mod writing;
mod xml;

pub use builder::Builder;
pub use filter::{GameFilter, Phrase};
pub use findings::Hints;
pub use format::{Format, ParseFormatError};
pub use list::{is_link, line_with_id, typed_moves};
pub use listing::Listed;
pub use note::{Flag, Note};
pub use reading::{ReadError, read};
pub use tree::{Node, Record};
pub use writing::{WriteError, Written, write};
