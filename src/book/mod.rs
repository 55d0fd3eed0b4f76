//! The book: a database of positions, with what the engine found and what the user wrote.
//! docs/book.md is the manual.

mod advice;
mod backup;
mod built_in;
mod claim;
pub mod csv;
mod editor;
mod entry;
mod error;
pub mod format1;
pub mod growth;
mod input;
mod key;
pub mod library;
mod lookup;
mod overlay;
mod proofs;
mod searching;
mod seeding;
mod snapshot;
mod solving;
mod store;
mod tables;
#[cfg(test)]
mod tests;
pub mod wins;
pub mod yixin;
mod yixin_text;

pub use advice::Family;
pub use claim::{Claim, Mark};
pub use editor::Editor;
pub use entry::{Assessment, Entry, ImportId, StoredSearch, Tally};
pub use error::BookError;
pub use input::Visitor;
pub use key::{Key, Stones};
pub use lookup::Lookup;
pub use proofs::Finding;
pub use searching::search;
pub use snapshot::{Exported, Section, Snapshot};
pub use solving::solve;
pub use store::{Access, Book};
