//! Kagetsu as a player of whole games: the engine, its books, and its decisions under a
//! procedure and in the three-colour games.

mod budget;
mod candidates;
mod choice;
mod equal_turns;
mod reds;
mod strategist;
#[cfg(test)]
mod tests;
mod three_players;

use std::sync::Arc;

use fastrand::Rng;

#[cfg(test)]
pub use candidates::proposals;
pub use choice::{Choice, FifthMove};
use reds::RedPlanner;
use strategist::Strategist;

use crate::book::{self, Book, wins};
use crate::engine::level::Level;
use crate::engine::{Engine, Options};
use crate::eval::Score;
use crate::games::any_game::{AnyGame, AnyGameError};
use crate::games::procedure::{Action, ProcedureGame, StepError};
use crate::games::tricolour::{Breach, ColouredGame, ColouredRule};
use crate::position::board::Point;
use crate::position::game::{Game, MoveError};
use crate::search::Limits;

pub struct Player {
    pub engine: Engine,
    /// The user's. The built-in books serve only the steps of a procedure.
    pub book: Option<Arc<Book>>,
    pub random: Rng,
    /// Whether it gives up a little in the opening, so that the games of a match differ.
    pub varies: bool,
    pub yardstick: Yardstick,
}

/// Naive ways to play, against which the real ones are measured.
#[derive(Clone, Copy, Debug, Default)]
pub struct Yardstick {
    /// Whether it takes the steps of a procedure at random.
    pub opens_at_random: bool,
    /// Whether it spends each red at the first chance, on the opponent's best point.
    pub is_greedy: bool,
}

impl Player {
    pub fn new(options: Options, book: Option<Arc<Book>>, seed: u64) -> Self {
        let (random, yardstick) = (Rng::with_seed(seed), Yardstick::default());
        Self { engine: Engine::new(options), book, random, varies: false, yardstick }
    }

    /// The move of the user's book, or else of a built-in proof, and its score, if `limits` allow.
    pub fn book_move(&self, game: &Game, limits: &Limits) -> Option<(Point, Score)> {
        if limits.lines > 1 || limits.exclusions != Default::default() {
            return None;
        }
        self.book.as_ref().and_then(|book| book.choice(game)).or_else(|| {
            let win =
                wins::built_in(game).filter(|_| self.engine.options().level == Level::FULL)?;
            Some((win.first, Score::win_in(win.plies)))
        })
    }

    /// The best turn, or its beginning.
    pub fn decide(&mut self, any_game: &AnyGame, limits: &Limits) -> Result<Choice, AnyGameError> {
        let mut choices = match any_game {
            AnyGame::Plain(game) if self.yardstick.opens_at_random && game.is_opening() => {
                vec![Choice::of(game.random_action(&mut self.random), Score::DRAW, false)]
            }
            AnyGame::Plain(procedure_game) => {
                self.choices(procedure_game, limits).map_err(StepError::from)?
            }
            AnyGame::Coloured(game) => self.coloured_choices(game, limits)?,
        };
        Ok(choices.swap_remove(0))
    }

    /// The mover's whole turns, the best first. There is at least one.
    pub fn coloured_choices(
        &mut self,
        game: &ColouredGame,
        limits: &Limits,
    ) -> Result<Vec<Choice>, Breach> {
        game.check_in_progress()?;
        Ok(match game.rule() {
            ColouredRule::ThreePlayer => {
                let nodes =
                    limits.nodes.into_iter().chain(self.engine.options().level.nodes()).min();
                three_players::decide(game, &Limits { nodes, ..limits.clone() })
            }
            ColouredRule::EqualTurns => equal_turns::decide(&mut self.engine, game, limits),
            _ if game.reds_left() == 0 => self.searched(&game.as_freestyle(), limits)?,
            _ => RedPlanner::decide(&mut self.engine, game, limits, self.yardstick.is_greedy),
        })
    }

    /// What the actor could do, the best first. There is at least one, with at least one action.
    pub fn choices(
        &mut self,
        procedure_game: &ProcedureGame,
        limits: &Limits,
    ) -> Result<Vec<Choice>, MoveError> {
        self.choices_for(procedure_game, limits, 0)
    }

    /// As [`Self::choices`], if a position counts as even when the side now to move leads by `bias`.
    pub fn choices_for(
        &mut self,
        procedure_game: &ProcedureGame,
        limits: &Limits,
        bias: i32,
    ) -> Result<Vec<Choice>, MoveError> {
        let game = procedure_game.game();
        game.check_in_progress()?;
        if procedure_game.is_opening() {
            return Ok(Strategist::decide(self, procedure_game, limits, bias));
        }
        if let Some((point, worth)) = self.book_move(game, limits) {
            return Ok(vec![Choice::of(Action::Place(point), worth, true)]);
        }
        self.searched(game, limits)
    }

    fn searched(&mut self, game: &Game, limits: &Limits) -> Result<Vec<Choice>, MoveError> {
        let analysis =
            book::search(self.book.as_deref(), &mut self.engine, game, limits, &mut |_| {})?;
        let lines = analysis.lines.into_iter();
        Ok(lines.map(|line| Choice::of(Action::Place(line.moves[0]), line.score, false)).collect())
    }
}
