//! A game under a procedure as a record, and back.

use crate::formats::record::{Builder, Record};
use crate::games::procedure::{
    Action, ParseActionError, Procedure, ProcedureError, ProcedureGame, StepError,
};
use crate::position::board::Point;
use crate::position::game::MoveError;

#[derive(Debug, thiserror::Error)]
pub enum ProcedureRecordError {
    #[error(transparent)]
    Procedure(#[from] ProcedureError),
    #[error(transparent)]
    Action(#[from] ParseActionError),
    #[error(transparent)]
    Step(#[from] StepError),
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error("the moves differ from the steps of the procedure")]
    Mismatch,
}

impl ProcedureGame {
    /// `comment` gives that of each move, from its index.
    pub fn record(&self, comment: impl Fn(usize) -> String) -> Builder {
        let (game, mut builder) = (self.game(), Builder::starting_as(self.game()));
        if let Some(procedure) = self.procedure() {
            builder.set_procedure(procedure, self.steps());
        }
        let mut steps = self.steps().iter().peekable();
        for (index, &point) in game.moves().iter().enumerate() {
            builder.play(point).expect("the moves are a game's");
            builder.note().say(&comment(index));
            if let Some(&Action::Keep(kept)) = steps.next() {
                let rejected: Vec<Point> = self.offers().filter(|&offer| offer != kept).collect();
                builder.say_rejected(&rejected);
            }
            while let Some(step) = steps.next_if(|step| step.stone().is_none()) {
                match step {
                    Action::Swap => builder.say_swap(),
                    Action::Declare(count) => builder.say_declared(*count),
                    _ => {}
                }
            }
        }
        builder
    }

    /// Each state of the main line, from the start.
    pub fn replay(record: &Record) -> Result<Vec<Self>, ProcedureRecordError> {
        let procedure: Option<Procedure> = record.info().get("KP").map(str::parse).transpose()?;
        procedure.map_or(Ok(()), |procedure| procedure.check_fits(record.size))?;
        let moves: Vec<_> = record.main_line().iter().map(|node| node.point).collect();
        // Another program's file may name the procedure, and not tell the steps that were taken.
        let is_told = record.info().get("KS").is_some() || moves.is_empty();
        let mut procedure_game = Self::new(procedure.filter(|_| is_told), record.start()?);
        let mut states = vec![procedure_game.clone()];
        for step in Action::list(record.info().get("KS").unwrap_or_default())? {
            procedure_game.apply(step)?;
            states.push(procedure_game.clone());
        }
        for &point in moves
            .strip_prefix(procedure_game.game().moves())
            .ok_or(ProcedureRecordError::Mismatch)?
        {
            match point {
                Some(point) => procedure_game.enter(Action::Place(point))?,
                // After a pass, the procedure cannot be followed any further.
                None if procedure_game.is_opening() => {
                    procedure_game = Self::new(None, procedure_game.game().after(None)?);
                }
                None => procedure_game.pass()?,
            }
            states.push(procedure_game.clone());
        }
        Ok(states)
    }
}
