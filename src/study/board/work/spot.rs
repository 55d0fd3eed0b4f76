//! A game in a form that can be compared, sent and stored.

use serde::{Deserialize, Serialize};

use crate::position::board::{Cell, Colour, Point, Size};
use crate::position::game::{Game, MoveError};
use crate::position::rules::Rule;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot {
    pub rule: Rule,
    pub size: Size,
    set_up: Vec<(Point, Colour)>,
    first: Colour,
    pub moves: Vec<Option<Point>>,
}

impl Spot {
    pub fn of(game: &Game) -> Self {
        let start = game.start();
        let stones = |colour| start.stones(colour).map(move |point| (point, colour));
        Self {
            rule: game.rule(),
            size: game.size(),
            set_up: Colour::BOTH.into_iter().flat_map(stones).collect(),
            first: start.side_to_move(),
            moves: game.moves().to_vec(),
        }
    }

    pub fn game(&self) -> Result<Game, MoveError> {
        let stones = self.set_up.iter().map(|&(point, colour)| (point, Cell::from(colour)));
        let mut game = Game::set_up(self.rule, self.size, stones, self.first)?;
        self.moves.iter().try_for_each(|&point| game.make(point))?;
        Ok(game)
    }
}
