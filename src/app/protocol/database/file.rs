//! The file that is open as the database: a book, or a .db file with a working book beside it.
//!
//! A .db file can only be read and written whole. So each change goes to the working book at once,
//! where a crash cannot take it, and the .db file is written from there when the user saves or
//! leaves.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::book::{Book, BookError, Exported, yixin};
use crate::support::files;

/// The name of the working book's setting that holds its [`Agreement`].
const AGREEMENT: &str = "yixin-file";

/// What changes whenever a program writes a file.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct FileStamp {
    length: u64,
    modified: SystemTime,
}

impl FileStamp {
    /// `None` if there is no such file.
    fn of(path: &Path) -> io::Result<Option<Self>> {
        match path.metadata() {
            Ok(file) => Ok(Some(Self { length: file.len(), modified: file.modified()? })),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }
}

/// How the .db file and the working book stood when the one was last read or written.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Agreement {
    stamp: Option<FileStamp>,
    is_compressed: bool,
    /// The book's count of changes when the file last had them all.
    saved_changes: u64,
    /// Whether the book has positions that the format cannot hold.
    has_more: bool,
}

pub struct DatabaseFile {
    /// As the user named it.
    pub path: PathBuf,
    pub book: Arc<Book>,
    /// Whether `path` is a .db file, and `book` its working book.
    is_yixin: bool,
    /// Whether the system lets it only be read.
    pub is_protected: bool,
}

impl DatabaseFile {
    /// Whether `path` names a book, rather than a .db file.
    pub fn is_book(path: &Path) -> bool {
        Book::is_one(path) || !path.exists() && has_ending(path, "book")
    }

    pub fn of_book(path: &Path, book: Arc<Book>) -> Self {
        Self { path: path.to_owned(), is_protected: book.is_read_only(), book, is_yixin: false }
    }

    pub fn set_read_only(&self, is_read_only: bool) {
        self.book.set_read_only(is_read_only || self.is_protected);
    }

    /// A missing file is an empty database. One in a place that cannot be written is only read.
    pub fn open(path: &Path) -> Result<Self, BookError> {
        if Self::is_book(path) {
            return Self::open_book(path);
        }
        let working = Self::working_path(path);
        let is_new = !working.exists();
        let opened = match Book::open(&working) {
            Err(error) if error.is_denial() && path.exists() => {
                let file = Self::read_into(path, Book::in_memory());
                file.map(|file| Self { is_protected: true, ..file })
            }
            book => Self::read_into(path, book?),
        };
        if opened.is_err() && is_new {
            fs::remove_file(working).ok();
        }
        opened
    }

    pub fn open_book(path: &Path) -> Result<Self, BookError> {
        let book = match Book::open(path) {
            Err(error) if error.is_denial() && path.exists() => Book::open_read_only(path),
            book => book,
        };
        Ok(Self::of_book(path, book?.into()))
    }

    /// Opens a .db file with `book` as its working book.
    pub fn read_into(path: &Path, book: Book) -> Result<Self, BookError> {
        let is_protected = path.metadata().is_ok_and(|file| file.permissions().readonly());
        let file = Self { is_yixin: true, is_protected, ..Self::of_book(path, book.into()) };
        file.refresh()?;
        Ok(file)
    }

    /// Takes in what another program has written to the .db file.
    pub fn refresh(&self) -> Result<(), BookError> {
        if !self.is_yixin {
            return Ok(());
        }
        self.catch_up(!self.agreement()?.has_more && !self.has_unsaved_changes()?)
    }

    fn working_path(path: &Path) -> PathBuf {
        files::resolve(path).with_added_extension("book")
    }

    /// Whether `path` is this file or its working book.
    pub fn is_at(&self, path: &Path) -> bool {
        files::are_same(path, &self.path) || files::are_same(path, &Self::working_path(&self.path))
    }

    /// Whether the .db file is missing or lacks something. A book never is.
    pub fn needs_saving(&self) -> Result<bool, BookError> {
        Ok(self.is_yixin && (self.has_unsaved_changes()? || !self.path.exists()))
    }

    /// Writes the .db file. The former one stays until the new one is whole.
    pub fn save(&self) -> Result<Exported, BookError> {
        if self.is_protected {
            return Err(io::Error::from(ErrorKind::PermissionDenied).into());
        }
        self.catch_up(false)?;
        let (agreement, snapshot) = (self.agreement()?, self.book.snapshot()?);
        let mut exported = Exported::default();
        files::replace_with(&self.path, |file| {
            exported = yixin::export(&snapshot, file, agreement.is_compressed, &mut |_| {})?;
            Ok(())
        })?;
        self.agree(Agreement {
            stamp: FileStamp::of(&self.path)?,
            saved_changes: snapshot.changes()?,
            has_more: exported.left_out > 0,
            ..agreement
        })?;
        Ok(exported)
    }

    /// Reads the .db file if another program has written it since. It then `replaces` what the
    /// working book holds, or else is merged with it, so that the changes of both are kept.
    fn catch_up(&self, replaces: bool) -> Result<(), BookError> {
        let (old, stamp) = (self.agreement()?, FileStamp::of(&self.path)?);
        if stamp == old.stamp {
            return Ok(());
        }
        let is_compressed = self.book.edit(|editor| {
            if replaces {
                editor.clear()?;
            }
            match stamp {
                Some(FileStamp { length: 1.., .. }) => {
                    Ok(yixin::import(editor, &self.path, None, &mut |_| {})?.is_compressed)
                }
                _ => Ok(old.is_compressed),
            }
        })?;
        let saved_changes =
            if replaces { self.book.snapshot()?.changes()? } else { old.saved_changes };
        self.agree(Agreement { stamp, is_compressed, saved_changes, ..old })
    }

    fn has_unsaved_changes(&self) -> Result<bool, BookError> {
        Ok(self.book.snapshot()?.changes()? != self.agreement()?.saved_changes)
    }

    /// If it is unknown, all in the book counts as unsaved, and so is kept.
    fn agreement(&self) -> Result<Agreement, BookError> {
        let bytes = self.book.snapshot()?.setting(AGREEMENT)?.unwrap_or_default();
        Ok(serde_json::from_slice(&bytes).unwrap_or_default())
    }

    fn agree(&self, agreement: Agreement) -> Result<(), BookError> {
        let bytes = serde_json::to_vec(&agreement).map_err(io::Error::other)?;
        self.book.edit(|editor| editor.set_setting(AGREEMENT, &bytes))
    }
}

pub fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending))
}

/// Whether `--book` names a .db file, which is opened only for a host that lets us write.
pub fn names_yixin_database(path: &Path) -> bool {
    has_ending(path, "db") && !Book::is_one(path)
}
