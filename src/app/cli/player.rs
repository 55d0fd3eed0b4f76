//! The arguments that make a player of the engine: its book and its seed.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::book::Book;
use crate::engine::Options;
use crate::position::board::Size;
use crate::position::rules::Rule;
use crate::study::player::Player;

#[derive(clap::Args)]
pub struct PlayerArguments {
    /// Play from this opening book
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Makes proposals and oversights repeat [default: a new one for each run]
    #[arg(long)]
    seed: Option<u64>,
}

impl PlayerArguments {
    /// The book must be for `game`, if that is known.
    pub fn player(&self, options: Options, game: Option<(Rule, Size)>) -> Result<Player> {
        let load = |path: &PathBuf| {
            let book = Book::load(path)?;
            game.map_or(Ok(()), |(rule, size)| book.check_is_for(rule, size))?;
            Ok::<_, anyhow::Error>(book.into())
        };
        let book =
            self.book.as_ref().map(|path| load(path).with_context(|| path.display().to_string()));
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..));
        Ok(Player::new(Options { seed, ..options }, book.transpose()?, seed))
    }
}
