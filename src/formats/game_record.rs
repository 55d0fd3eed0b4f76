//! A game of any kind as a record, and back.

use super::coloured_record::ColouredRecordError;
use super::procedure_record::ProcedureRecordError;
use super::record::{Builder, Record};
use crate::games::Ending;
use crate::games::any_game::{AnyGame, AnyGameError, AnyRule};
use crate::games::procedure::ProcedureGame;
use crate::games::tricolour::{ColouredGame, ColouredRule};
use crate::position::board::Colour;
use crate::position::game::Game;

#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error(transparent)]
    Game(#[from] AnyGameError),
    #[error(transparent)]
    Plain(#[from] ProcedureRecordError),
    #[error(transparent)]
    Coloured(#[from] ColouredRecordError),
}

impl Builder {
    pub fn set_ending(&mut self, ending: Ending) {
        let cause = match ending {
            Ending::Resignation { .. } => "R",
            Ending::OnTime { .. } => "T",
            _ => "",
        };
        self.set_result(ending.winner().map(|side| side as usize), cause, &ending.to_string());
    }

    /// A record of the set-up and the moves of `game`.
    pub fn of_game(game: &Game) -> Self {
        let mut builder = Self::starting_as(game);
        game.moves().iter().for_each(|&point| builder.play(point).expect("the moves are a game's"));
        builder
    }

    /// A record of the position that `game` began in.
    pub fn starting_as(game: &Game) -> Self {
        let (start, mut builder) = (game.start(), Self::new(game.size()));
        (builder.record.rule, builder.record.first) = (Some(game.rule()), start.side_to_move());
        for colour in Colour::BOTH {
            let place = |point| builder.place(point, colour).expect("the stones are a game's");
            start.stones(colour).for_each(place);
        }
        builder
    }
}

impl AnyGame {
    /// Each state of the record's main line, from the start.
    pub fn replay(record: &Record) -> Result<Vec<Self>, ReplayError> {
        let Some(rule) = ColouredRule::stated_in(record) else {
            return Ok(ProcedureGame::replay(record)?.into_iter().map(Self::Plain).collect());
        };
        let mut states = vec![Self::new(AnyRule::Coloured(rule), record.size, None)?];
        for &action in ColouredGame::from_record(rule, record)?.actions() {
            let mut state = states[states.len() - 1].clone();
            state.apply(action)?;
            states.push(state);
        }
        Ok(states)
    }

    /// `comment` gives that of each move, from its index.
    pub fn record(&self, comment: impl Fn(usize) -> String) -> Builder {
        match self {
            Self::Plain(procedure_game) => procedure_game.record(comment),
            Self::Coloured(game) => game.record(comment),
        }
    }
}
