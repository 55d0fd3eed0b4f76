//! Players' files.
