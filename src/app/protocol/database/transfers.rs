//! Bringing other files into the database, and writing parts of it to them.

use std::fs::File;
use std::io;
use std::path::Path;

use super::branches;
use super::file::{DatabaseFile, has_ending};
use crate::app::protocol::command::Transfer;
use crate::app::protocol::host_board::HostBoard;
use crate::book::{Book, BookError, Editor, csv, library, yixin};
use crate::formats::record::{self, Format, Hints};
use crate::position::rules::Rule;
use crate::support::files;

/// Returns remarks for the user. No remark starts with a word that Yixin-Board acts on.
pub fn carry_out(
    transfer: Transfer,
    book: &Book,
    path: &Path,
    rule: Rule,
    board: &HostBoard,
) -> Result<Vec<String>, BookError> {
    let holds_database = has_ending(path, "db") || Book::is_one(path);
    if matches!(transfer, Transfer::ToLibrary | Transfer::ToCsv { .. }) && holds_database {
        return Err(io::Error::other("a database is not replaced by another format").into());
    }
    let (count, warnings) = match transfer {
        Transfer::Merge => (merge(book, path)?, Vec::new()),
        Transfer::Split => (split(book, path, rule, board)?, Vec::new()),
        Transfer::FromLibrary => (import_library(book, path, rule, board)?, Vec::new()),
        Transfer::ToLibrary => export_library(book, path, rule, board)?,
        Transfer::FromCsv => {
            let import = |editor: &mut Editor| {
                csv::read(File::open(path)?, None, &mut |stones, entry, _| {
                    editor.add(&stones, entry)
                })
            };
            (book.edit(import)?, Vec::new())
        }
        Transfer::ToCsv { is_whole } => {
            let (only, mut count) = ((!is_whole).then_some((rule, board.size())), 0);
            files::replace_with(path, |file| {
                count = csv::export(&book.snapshot()?, file, only, &mut |_| {})?.count;
                Ok(())
            })?;
            (count, Vec::new())
        }
    };
    let (verb, way) = if transfer.is_import() { ("read", "from") } else { ("wrote", "to") };
    let summary = format!("{verb} {count} positions {way} {}", path.display());
    Ok(warnings.iter().map(|warning| format!("note: {warning}")).chain([summary]).collect())
}

fn merge(book: &Book, path: &Path) -> Result<u64, BookError> {
    if Book::is_one(path) {
        let other = Book::open_read_only(path)?;
        book.edit(|editor| editor.merge(&other.snapshot()?, &mut |_| {}))
    } else {
        book.edit(|editor| Ok(yixin::import(editor, path, None, &mut |_| {})?.count))
    }
}

fn split(book: &Book, path: &Path, rule: Rule, board: &HostBoard) -> Result<u64, BookError> {
    // The file is not going to be worked on, so its working book is a temporary one.
    let folder = tempfile::tempdir()?;
    let target = match DatabaseFile::is_book(path) {
        true => DatabaseFile::open_book(path)?,
        false => DatabaseFile::read_into(path, Book::open(&folder.path().join("split.book"))?)?,
    };
    let mut line = vec![board.game(rule)];
    let mut earlier = board.game(rule);
    while earlier.undo() {
        line.insert(0, earlier.clone());
    }
    let count = target.book.edit(|editor| branches::copy(&book.snapshot()?, editor, &line))?;
    let left_out = if target.needs_saving()? { target.save()?.left_out } else { 0 };
    Ok(count.saturating_sub(left_out))
}

fn import_library(
    book: &Book,
    path: &Path,
    rule: Rule,
    board: &HostBoard,
) -> Result<u64, BookError> {
    let hints = Hints { size: Some(board.size()), ..Hints::default() };
    let reading = record::read(&files::read(path)?, hints).map_err(io::Error::other)?;
    if let Some(warning) = reading.warnings.first() {
        return Err(io::Error::other(warning.clone()).into());
    }
    book.edit(|editor| {
        let import = |mut record: record::Record| {
            record.rule = Some(rule);
            library::import(editor, &record, &library::ImportSettings::default())
        };
        reading.records.into_iter().map(import).sum()
    })
}

fn export_library(
    book: &Book,
    path: &Path,
    rule: Rule,
    board: &HostBoard,
) -> Result<(u64, Vec<String>), BookError> {
    let (record, count) = library::export(&book.snapshot()?, &board.game(rule))?;
    let written = record::write(&[record], Format::Lib, None).map_err(io::Error::other)?;
    files::replace(path, &written.bytes)?;
    Ok((count, written.warnings.iter().map(ToString::to_string).collect()))
}
