//! `kagetsu book import` and `merge`

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::sections;
use crate::app::cli::arguments::{print, progress_bar};
use crate::app::cli::book_argument;
use crate::app::cli::source::{LetterArguments, SourceArguments};
use crate::book::library::{self, ImportSettings};
use crate::book::{Book, BookError, Editor, Visitor, csv, yixin};
use crate::formats::record::{self, Hints, Record};
use crate::position::rules::Rule;
use crate::support::files;

#[derive(clap::Args)]
pub struct Arguments {
    book: PathBuf,
    /// Books, .db and .csv files, or games and libraries in any format that `convert` reads
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    letters: LetterArguments,
    /// Take what can be read of a damaged library or game file
    #[arg(long)]
    salvage: bool,
    #[command(flatten)]
    source: SourceArguments,
}

enum Input {
    Book(Book),
    Database,
    Table,
    Records(Vec<Record>),
}

pub fn run(mut arguments: Arguments) -> Result<()> {
    let only = sections::only(&arguments.book)?;
    let game = &mut arguments.source.game;
    game.size = game.size.or(only.map(|section| section.size));
    // Every file is read through first, so that a damaged one leaves the book as it was.
    let read = |path: &PathBuf| arguments.read(path, only.map(|section| section.rule));
    let inputs: Vec<Input> = arguments.files.iter().map(read).collect::<Result<_>>()?;
    let (book, name) = (book_argument::open(&arguments.book)?, arguments.book.display());
    let edit = book.edit(|editor| {
        let add = |(path, input): (&PathBuf, _)| arguments.add(editor, path, input);
        let counts = arguments.files.iter().zip(&inputs).map(add);
        Ok((counts.collect::<Result<Vec<_>, _>>()?, editor.contradictions))
    });
    let (counts, contradictions) = edit.with_context(|| format!("{name} is unchanged"))?;
    if contradictions > 0 {
        eprintln!("warning: {contradictions} positions had another mark already, and keep it");
    }
    for ((path, count), input) in arguments.files.iter().zip(counts).zip(&inputs) {
        let noun = if matches!(input, Input::Records(_)) { "moves" } else { "positions" };
        print(format_args!("Read {count} {noun} from {}.", path.display()))?;
    }
    print(sections::summary(&book.snapshot()?)?)
}

impl Arguments {
    fn read(&self, path: &Path, likely_rule: Option<Rule>) -> Result<Input> {
        if Book::is_one(path) {
            return Ok(Input::Book(book_argument::open_read_only(path)?));
        }
        let ends_in = |ending| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
        let check = || {
            let mut start = Vec::new();
            File::open(path)?.take(1 << 12).read_to_end(&mut start)?;
            let input = match () {
                _ if yixin::is_one(&start) || ends_in("db") => Input::Database,
                _ if csv::is_one(&start) => Input::Table,
                _ => return self.check_whole(path).map(|()| None),
            };
            self.stream(path, &input, "checking", &mut |_, _, _| Ok(()))?;
            Ok(Some(input))
        };
        match check().with_context(|| path.display().to_string())? {
            Some(input) => Ok(input),
            None => Ok(Input::Records(self.source.all_of(path, likely_rule)?)),
        }
    }

    fn check_whole(&self, path: &Path) -> Result<()> {
        let hints = Hints { size: self.source.game.size, encoding: self.source.encoding };
        match record::read(&files::read(path)?, hints)?.warnings.first() {
            Some(fault) if !self.salvage => bail!("{fault}; --salvage takes the rest"),
            _ => Ok(()),
        }
    }

    fn stream(
        &self,
        path: &Path,
        input: &Input,
        activity: &'static str,
        visit: Visitor,
    ) -> Result<u64, BookError> {
        let (file, encoding) = (File::open(path)?, self.source.encoding);
        let bar = progress_bar(file.metadata()?.len(), 0).with_message(activity);
        let visit: Visitor = &mut |stones, entry, bytes| {
            if bytes > bar.position() {
                bar.set_position(bytes);
            }
            visit(stones, entry, bytes)
        };
        let count = match input {
            Input::Database => yixin::read(file, encoding, visit).map(|imported| imported.count),
            _ => csv::read(file, encoding, visit),
        };
        bar.finish_and_clear();
        count
    }

    fn add(&self, editor: &mut Editor, path: &Path, input: &Input) -> Result<u64, BookError> {
        match input {
            Input::Book(other) => {
                let other = other.snapshot()?;
                let bar = progress_bar(other.position_count()?, 0).with_message("merging");
                let count = editor.merge(&other, &mut |count| bar.set_position(count));
                bar.finish_and_clear();
                count
            }
            Input::Records(records) => {
                let settings = ImportSettings { letters: self.letters.get(), ..Default::default() };
                add_records(editor, records, &settings)
            }
            Input::Database | Input::Table => {
                self.stream(path, input, "adding", &mut |stones, entry, _| {
                    editor.add(&stones, entry)
                })
            }
        }
    }
}

/// Returns the number of moves.
pub fn add_records(
    editor: &mut Editor,
    records: &[Record],
    settings: &ImportSettings,
) -> Result<u64, BookError> {
    let nodes = records.iter().map(|record| record.nodes.len() as u64 - 1).sum();
    let bar = progress_bar(nodes, 0).with_message("adding");
    let add = |record| library::import_watched(editor, record, settings, &mut || bar.inc(1));
    let count = records.iter().map(add).sum();
    bar.finish_and_clear();
    count
}
