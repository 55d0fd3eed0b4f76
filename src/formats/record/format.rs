//! The formats that are written.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    pub fn ending(self) -> Option<&'static str> {
        [None, Some("psq"), Some("sgf"), Some("lib")][self as usize]
    }

    /// What a message calls such a file.
    pub(super) fn noun(self) -> &'static str {
        ["a move list", "a .psq file", "SGF", "a .lib file"][self as usize]
    }
}
