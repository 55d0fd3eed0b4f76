//! `kagetsu book export`

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use encoding_rs::Encoding;

use super::sections;
use crate::app::cli::arguments::{GameArguments, output_file, print, progress_bar};
use crate::app::cli::{book_argument, outputs, source};
use crate::book::{Book, Exported, Snapshot, csv, library, yixin};
use crate::formats::record::{self, Format, Record};
use crate::games::notation::move_list;
use crate::position::board::Colour;
use crate::position::game::Game;
use crate::support::files;

const ENDINGS: &[&str] = &["db", "lib", "sgf", "csv"];

/// In the order of [`ENDINGS`].
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum ExportFormat {
    /// A database for Yixin and Rapfi
    Db,
    /// A RenLib library
    Lib,
    Sgf,
    Csv,
}

#[derive(clap::Args)]
pub struct Arguments {
    book: PathBuf,
    /// The file to write
    #[arg(value_parser = output_file(ENDINGS))]
    file: PathBuf,
    /// The format [default: by the file's ending]
    #[arg(long, value_name = "FORMAT")]
    to: Option<ExportFormat>,
    /// Compress a .db, as Rapfi does. Yixin cannot read that
    #[arg(long)]
    lz4: bool,
    /// For a library or SGF, only these moves and what follows them
    #[arg(long, value_name = "MOVES")]
    from: Option<String>,
    /// The encoding of a library's text, such as gbk [default: one that holds the text]
    #[arg(long, value_name = "NAME", value_parser = source::encoding)]
    lib_encoding: Option<&'static Encoding>,
    #[command(flatten)]
    game: GameArguments,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (path, name) = (&arguments.file, arguments.file.display());
    let named =
        path.extension().and_then(|ending| ExportFormat::from_str(ending.to_str()?, true).ok());
    let target = arguments.to.or(named).context("end the name in .db, .lib, .sgf or .csv")?;
    outputs::check_name(path, &ENDINGS[target as usize..][..1])?;
    ensure!(!Book::is_one(path), "{name} is a book, and writing it would lose what it holds");
    ensure!(!arguments.lz4 || target == ExportFormat::Db, "--lz4 is only for a .db");
    let is_tree = matches!(target, ExportFormat::Lib | ExportFormat::Sgf);
    ensure!(is_tree || arguments.from.is_none(), "--from is only for a library or SGF");
    let is_narrowed = arguments.game.rule()?.is_some() || arguments.game.size.is_some();
    ensure!(target != ExportFormat::Db || !is_narrowed, "a .db always takes every rule and size");
    let book = book_argument::open_read_only(&arguments.book)?;
    let book = book.snapshot()?;
    let section = sections::chosen(&book, &arguments.game)?;
    let (bar, mut exported) = (progress_bar(book.position_count()?, 0), Exported::default());
    let progress = &mut |count| bar.set_position(count);
    let mut write = |file: &mut File| {
        let only = is_narrowed.then_some((section.rule, section.size));
        exported = match target {
            ExportFormat::Db => yixin::export(&book, file, arguments.lz4, progress)?,
            ExportFormat::Csv => csv::export(&book, file, only, progress)?,
            ExportFormat::Lib => arguments.write_trees(&book, Format::Lib, is_narrowed, file)?,
            ExportFormat::Sgf => arguments.write_trees(&book, Format::Sgf, is_narrowed, file)?,
        };
        Ok::<_, anyhow::Error>(())
    };
    let failure = |error| std::io::Error::other(format!("{error:#}"));
    files::replace_with(path, |file| write(file).map_err(failure))
        .with_context(|| format!("{name} was not written"))?;
    bar.finish_and_clear();
    let Exported { count, left_out, cut } = exported;
    if left_out > 0 {
        eprintln!("warning: {name} cannot hold {left_out} of the positions; SGF and CSV hold all");
    }
    if cut > 0 {
        eprintln!("warning: {cut} comments are longer than a .db allows, and are cut");
    }
    print(format_args!("Wrote {count} positions to {name}."))
}

impl Arguments {
    /// A library has one rule, and SGF has a game for each.
    fn write_trees(
        &self,
        book: &Snapshot,
        format: Format,
        is_narrowed: bool,
        file: &mut File,
    ) -> Result<Exported> {
        let (chosen, mut exported) = (sections::chosen(book, &self.game)?, Exported::default());
        let mut records = Vec::new();
        if let Some(moves) = &self.from {
            let game = Game::from_moves(chosen.rule, chosen.size, &move_list(moves)?)?;
            let (record, count) = library::export(book, &game)?;
            (records, exported.count) = (vec![record], count);
        } else {
            let is_whole = format == Format::Sgf && !is_narrowed;
            let others = book.sections()?.into_iter().filter(|it| is_whole && *it != chosen);
            let trees = [chosen].into_iter().chain(others);
            for section in trees {
                for (record, count) in library::export_all(book, section.rule, section.size)? {
                    if format == Format::Sgf || alternates(&record) {
                        exported.count += count;
                        records.push(record);
                    }
                }
            }
            let wanted = if is_narrowed { chosen.positions } else { book.position_count()? };
            exported.left_out = wanted.saturating_sub(exported.count);
        }
        let written = record::write(&records, format, self.lib_encoding)?;
        written.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        file.write_all(&written.bytes)?;
        Ok(exported)
    }
}

/// Whether moves in turn reach the set-up, which a library needs.
fn alternates(Record { set_up, first, .. }: &Record) -> bool {
    let black = set_up.iter().filter(|stone| stone.1 == Colour::Black).count();
    black == set_up.len().div_ceil(2) && *first == Colour::after(set_up.len())
}
