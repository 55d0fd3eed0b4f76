//! A game as a record. SGF has no red stones, so `RU` names the rule and the private property `KS`
//! holds all actions. For other programs, the black and white stones are moves, and the reds labels.

use crate::formats::record::{Builder, Record};
use crate::games::procedure::{Action, ParseActionError};
use crate::games::tricolour::{Breach, ColouredGame, ColouredRule, ColouredSizeError};
use crate::position::board::{Cell, Point};

#[derive(Debug, thiserror::Error)]
pub enum ColouredRecordError {
    #[error(transparent)]
    Size(#[from] ColouredSizeError),
    #[error(transparent)]
    Action(#[from] ParseActionError),
    #[error("action {0}: {1}")]
    Breach(usize, Breach),
    #[error("the black and white moves differ from the actions in its property KS")]
    Mismatch,
}

impl ColouredGame {
    /// `comment` gives that of each move, from its index.
    pub fn record(&self, comment: impl Fn(usize) -> String) -> Builder {
        let mut builder = Builder::new(self.board().size());
        builder.info().set("RU", &self.rule().to_string());
        builder.info().set("KS", &Action::names(self.actions()));
        let (mut reds, mut index): (Vec<Point>, usize) = (Vec::new(), 0);
        for &action in self.actions() {
            let (Action::Place(point) | Action::Red(point)) = action else { continue };
            if self.board().cell(point) == Cell::Neutral {
                reds.push(point);
                builder.note().say(&format!("Then red {point}."));
            } else {
                builder.play(Some(point)).expect("the moves are a game's");
                builder.note().say(&comment(index));
            }
            index += usize::from(action.stone().is_some());
        }
        builder.note().labels.extend(reds.into_iter().map(|point| (point, "R".to_owned())));
        builder
    }

    pub fn from_record(rule: ColouredRule, record: &Record) -> Result<Self, ColouredRecordError> {
        let mut game = Self::new(rule, record.size)?;
        game.apply_all(&Action::list(record.info().get("KS").unwrap_or_default())?)?;
        let two_colours = game.moves().filter(|&point| game.board().cell(point) != Cell::Neutral);
        let agrees = two_colours.map(Some).eq(record.main_line().iter().map(|node| node.point));
        if agrees && record.set_up.is_empty() {
            Ok(game)
        } else {
            Err(ColouredRecordError::Mismatch)
        }
    }

    pub fn apply_all(&mut self, actions: &[Action]) -> Result<(), ColouredRecordError> {
        actions.iter().zip(1..).try_for_each(|(&action, number)| {
            self.apply(action).map_err(|breach| ColouredRecordError::Breach(number, breach))
        })
    }
}
