//! The arguments that make a player of the engine: its book and its seed.

use std::sync::Arc;

use super::book_argument::BookArgument;
use crate::book::Book;
use crate::engine::Options;
use crate::study::player::Player;

#[derive(clap::Args)]
pub struct PlayerArguments {
    #[command(flatten)]
    pub book: BookArgument,
    /// Makes proposals and oversights repeat [default: a new one for each run]
    #[arg(long)]
    seed: Option<u64>,
}

impl PlayerArguments {
    pub fn player(&self, options: Options, book: Option<Arc<Book>>) -> Player {
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..));
        Player::new(Options { seed, ..options }, book, seed)
    }
}
