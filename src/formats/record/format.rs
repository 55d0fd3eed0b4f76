//! The formats that are written.

/// A format that is written. Many more are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The main line of each game, on a line of its own
    Moves,
    /// Piskvork's format: the main line of one game
    Psq,
    /// All games, with variations and comments
    Sgf,
    /// A RenLib library: all games as one tree, on 15x15
    Lib,
}

impl Format {
    /// That of its files' names.
    pub(crate) fn ending(self) -> Option<&'static str> {
        [None, Some("psq"), Some("sgf"), Some("lib")][self as usize]
    }

    /// What a message calls such a file.
    pub(super) fn noun(self) -> &'static str {
        ["a move list", "a .psq file", "SGF", "a .lib file"][self as usize]
    }
}

/// There is no such format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the formats that are written are sgf, lib, psq and moves")]
pub struct ParseFormatError;

impl std::str::FromStr for Format {
    type Err = ParseFormatError;

    fn from_str(name: &str) -> Result<Self, ParseFormatError> {
        let is_it = |format: &Self| format.ending().unwrap_or("moves").eq_ignore_ascii_case(name);
        [Self::Moves, Self::Psq, Self::Sgf, Self::Lib]
            .into_iter()
            .find(is_it)
            .ok_or(ParseFormatError)
    }
}
