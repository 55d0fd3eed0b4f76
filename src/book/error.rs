//! What can go wrong with a book, or with a file that is brought into one.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::support::envelope::EnvelopeError;

pub type Result<T> = std::result::Result<T, BookError>;

#[derive(Debug, thiserror::Error)]
pub enum BookError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Envelope(#[from] EnvelopeError),
    #[error(transparent)]
    Database(Box<redb::Error>),
    #[error("the book is open for reading only")]
    ReadOnly,
    #[error("another program is writing to the book")]
    Busy,
    #[error("a book cannot hold a position with neutral stones")]
    NeutralStones,
    #[error("the book lacks a part of the proof")]
    Incomplete,
    /// A fault in a file that is imported.
    #[error("{place}: {cause}")]
    Malformed { place: String, cause: String },
}

impl BookError {
    pub(super) const DAMAGED: Self = Self::Envelope(EnvelopeError::Damaged("book"));
    pub(super) const FOREIGN: Self = Self::Envelope(EnvelopeError::Foreign("book"));

    /// Whether the system does not let the file be written.
    pub fn is_denial(&self) -> bool {
        let kinds = [io::ErrorKind::PermissionDenied, io::ErrorKind::ReadOnlyFilesystem];
        matches!(self, Self::Io(error) if kinds.contains(&error.kind()))
    }
}

impl From<redb::Error> for BookError {
    fn from(error: redb::Error) -> Self {
        match error {
            redb::Error::Io(error) => Self::Io(error),
            redb::Error::Corrupted(_) => Self::DAMAGED,
            redb::Error::TableDoesNotExist(_) => Self::FOREIGN,
            redb::Error::DatabaseAlreadyOpen | redb::Error::WouldBlock => Self::Busy,
            other => Self::Database(Box::new(other)),
        }
    }
}

macro_rules! from_redb {
    ($($error:ident),+) => {$(
        impl From<redb::$error> for BookError {
            fn from(error: redb::$error) -> Self {
                redb::Error::from(error).into()
            }
        }
    )+};
}

from_redb!(CommitError, DatabaseError, StorageError, TableError, TransactionError);

impl From<BookError> for io::Error {
    fn from(error: BookError) -> Self {
        if let BookError::Io(error) = error { error } else { Self::other(error) }
    }
}

/// redb trusts its pages, and may panic on one that a failing disk has changed.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(BookError::DAMAGED))
}
