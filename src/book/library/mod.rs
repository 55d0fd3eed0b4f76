//! Between a book and trees of moves, such as RenLib libraries, SGF files and games.

mod exporting;
mod importing;
mod label;

pub use exporting::{export, export_all};
pub use importing::{ImportSettings, import, import_watched};
pub use label::{Letters, claim_of};
