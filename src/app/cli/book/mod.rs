//! `kagetsu book`

mod exporting;
mod growing;
mod importing;
mod sections;
mod showing;

use anyhow::Result;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: BookCommand,
}

#[derive(clap::Subcommand)]
enum BookCommand {
    /// Make a new book from game files or, with none, by the engine's own analysis
    Build(growing::Growth),
    /// Add game files to a book or, with none, analyse further and deeper
    Extend(growing::Growth),
    /// Print what a book holds for a position and its moves
    Show(showing::Arguments),
    /// Add Yixin databases, RenLib libraries, SGF or CSV files to a book, which may be new
    Import(importing::Arguments),
    /// Write a book as a Yixin database, a RenLib library, SGF or CSV
    Export(exporting::Arguments),
    /// Add other books or databases to a book, which may be new
    Merge(importing::Arguments),
}

pub fn run(Arguments { command }: Arguments) -> Result<()> {
    match command {
        BookCommand::Build(growth) => growing::run(growth, true),
        BookCommand::Extend(growth) => growing::run(growth, false),
        BookCommand::Show(arguments) => showing::run(&arguments),
        BookCommand::Import(arguments) | BookCommand::Merge(arguments) => importing::run(arguments),
        BookCommand::Export(arguments) => exporting::run(&arguments),
    }
}
