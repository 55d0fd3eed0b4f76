//! `--book`, as every command that searches takes it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::outputs;
use crate::book::{Book, BookError};
use crate::position::board::Size;
use crate::position::rules::Rule;

#[derive(clap::Args)]
pub struct BookArgument {
    /// Use what this book knows, and save to it what is found
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
}

impl BookArgument {
    pub fn path(&self) -> Option<&Path> {
        self.book.as_deref()
    }

    /// As [`Self::open`], with a note if the book has only positions of other rules or sizes.
    pub fn open_for(&self, rule: Rule, size: Size) -> Result<Option<Arc<Book>>> {
        let book = self.open()?;
        if let Some((path, book)) = self.path().zip(book.as_ref())
            && !book.has_positions(rule, size)
            && let Some(other) = book.snapshot()?.sections()?.first()
        {
            let (name, known) = (path.display(), format!("{} on {}", other.rule, other.size));
            eprintln!("note: {name} is for {known}, and has nothing yet for {rule} on {size}");
        }
        Ok(book)
    }

    /// A missing book is created, and one that may not be written is only read.
    pub fn open(&self) -> Result<Option<Arc<Book>>> {
        let Some(path) = self.path() else { return Ok(None) };
        let is_new = !path.exists();
        let is_refusal =
            |error: &anyhow::Error| error.downcast_ref().is_some_and(BookError::is_denial);
        match open(path) {
            Err(error) if !is_new && is_refusal(&error) => {
                eprintln!("note: {} is read-only, so nothing is saved", path.display());
                self.open_read_only()
            }
            Ok(book) if is_new => {
                eprintln!("note: {} is a new book", path.display());
                Ok(Some(book.into()))
            }
            book => Ok(Some(book?.into())),
        }
    }

    pub fn open_read_only(&self) -> Result<Option<Arc<Book>>> {
        self.path().map(|path| Ok(open_read_only(path)?.into())).transpose()
    }

    /// Fails if a search could not read the book, or not save to it.
    pub fn check(&self, book: &Option<Arc<Book>>) -> Result<()> {
        let Some((path, book)) = self.path().zip(book.as_ref()) else { return Ok(()) };
        book.check().with_context(|| path.display().to_string())
    }
}

/// For writing. A missing book is created.
pub fn open(path: &Path) -> Result<Book> {
    let open = || {
        if !path.exists() {
            outputs::check_name(path, &[])?;
        }
        Ok::<_, anyhow::Error>(Book::open(path)?)
    };
    open().with_context(|| path.display().to_string())
}

pub fn open_read_only(path: &Path) -> Result<Book> {
    Book::open_read_only(path).with_context(|| path.display().to_string())
}
