//! A position given on the command line.

use anyhow::{Result, ensure};

use super::arguments::GameArguments;
use crate::board::{Cell, Colour, Point, Size};
use crate::game::Game;
use crate::opening::file::move_list;
use crate::rules::Rule;

#[derive(clap::Args)]
pub struct PositionArguments {
    /// The moves from the empty board, such as h8 i9
    #[arg(conflicts_with_all = ["black", "white"])]
    moves: Vec<String>,
    /// Black's stones in a set-up. The counts need not balance
    #[arg(long, value_name = "POINTS")]
    black: Option<String>,
    /// White's stones in a set-up
    #[arg(long, value_name = "POINTS")]
    white: Option<String>,
    /// Who is to move: black or white [default: as the number of stones implies]
    #[arg(long)]
    side: Option<Colour>,
    #[command(flatten)]
    pub game: GameArguments,
}

impl PositionArguments {
    /// A game that is in progress.
    pub fn game(&self) -> Result<Game> {
        let GameArguments { rule, size } = self.game;
        if self.black.is_none() && self.white.is_none() {
            ensure!(!self.moves.is_empty(), "give a position: moves, or --black and --white");
            let game = Game::from_moves(rule, size, &move_list(&self.moves.join(" "))?)?;
            game.check_in_progress()?;
            return Ok(Game::from_board(
                rule,
                game.board().clone(),
                self.side.unwrap_or(game.side_to_move()),
            ));
        }
        let [black, white] =
            [&self.black, &self.white].map(|text| move_list(text.as_deref().unwrap_or_default()));
        let (black, white) = (black?, white?);
        let is_balanced = black.len().checked_sub(white.len()).is_some_and(|lead| lead <= 1);
        ensure!(
            is_balanced || self.side.is_some(),
            "the stone counts do not tell who is to move: give --side"
        );
        set_up(
            rule,
            size,
            &black,
            &white,
            self.side.unwrap_or(Colour::after(black.len() + white.len())),
        )
    }
}

pub fn set_up(
    rule: Rule,
    size: Size,
    black: &[Point],
    white: &[Point],
    side: Colour,
) -> Result<Game> {
    let stones = black
        .iter()
        .map(|&point| (point, Cell::Black))
        .chain(white.iter().map(|&point| (point, Cell::White)));
    let game = Game::set_up(rule, size, stones, side)?;
    game.check_in_progress()?;
    Ok(game)
}
