//! The bytes that a record was read from.

use std::sync::Arc;

use encoding_rs::Encoding;

use super::format::Format;

/// An SGF tree or a library, as its file has it. It can hold more than a tree of moves has a place
/// for, such as nodes without a move, so its own format is written from it and not from the moves.
#[derive(Debug, PartialEq, Eq)]
pub struct Original {
    pub format: Format,
    /// The whole file, since what follows a tree can decide where a text in it ends.
    pub bytes: Arc<[u8]>,
    pub start: usize,
    pub encoding: &'static Encoding,
    /// Those of all the records that were read from it, to tell whether any has been cut or left out.
    pub nodes: usize,
    pub states_rule: bool,
    /// Whether its reader warned of a move or a set-up.
    pub is_irregular: bool,
}
