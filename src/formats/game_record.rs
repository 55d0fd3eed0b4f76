//! A game of any kind as a record, and back.

use super::coloured_record::ColouredRecordError;
use super::procedure_record::ProcedureRecordError;
use super::record::{Builder, Record};
use crate::games::any_game::{AnyGame, AnyGameError, AnyRule};
use crate::games::procedure::ProcedureGame;
use crate::games::tricolour::{ColouredGame, ColouredRule};

#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error(transparent)]
    Game(#[from] AnyGameError),
    #[error(transparent)]
    Plain(#[from] ProcedureRecordError),
    #[error(transparent)]
    Coloured(#[from] ColouredRecordError),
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
