//! Which rules and sizes a book holds, and which of them a command means.

use std::path::Path;

use anyhow::Result;

use crate::app::cli::arguments::GameArguments;
use crate::app::cli::book_argument;
use crate::book::{Section, Snapshot};

/// The largest that `--rule` and `--size` allow.
pub fn chosen(book: &Snapshot, game: &GameArguments) -> Result<Section> {
    let (rule, size) = game.get()?;
    let is_asked = game.rule()?.is_some();
    let fits = |section: &Section| {
        (!is_asked || section.rule == rule) && game.size.is_none_or(|size| section.size == size)
    };
    Ok(book.sections()?.into_iter().find(fits).unwrap_or(book.section(rule, size)?))
}

/// What a file that states no rule or size is taken to have: those of a book that has only one.
pub fn only(path: &Path) -> Result<Option<Section>> {
    if path.metadata().map_or(true, |file| file.len() == 0) {
        return Ok(None);
    }
    let sections = book_argument::open_read_only(path)?.snapshot()?.sections()?;
    Ok(sections.first().copied().filter(|_| sections.len() == 1))
}

pub fn summary(book: &Snapshot) -> Result<String> {
    let sentence = |(index, Section { rule, size, positions, analysed })| {
        let start = if index == 0 { "The book is" } else { "It is also" };
        format!(
            "{start} for {rule} on {size}, and has {positions} positions, {analysed} of them analysed."
        )
    };
    let sentences: Vec<_> = book.sections()?.into_iter().enumerate().map(sentence).collect();
    Ok(if sentences.is_empty() { "The book is empty.".to_owned() } else { sentences.join("\n") })
}
