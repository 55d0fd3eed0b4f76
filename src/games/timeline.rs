//! The states that a game has been in, with their clocks, for undo and redo.

use std::time::Duration;

use crate::games::any_game::{AnyGame, AnyGameError};
use crate::games::procedure::Action;
use crate::games::{Ending, GameClock, TimeControl};

#[derive(Debug, thiserror::Error)]
pub enum TimelineError {
    #[error(transparent)]
    Game(#[from] AnyGameError),
    #[error("{0} would come after the end of the turn")]
    AfterTurn(Action),
    #[error("there is no turn of yours to undo")]
    NoUndo,
    #[error("there is nothing to redo")]
    NoRedo,
}

type Result<T> = std::result::Result<T, TimelineError>;

#[derive(Clone)]
pub struct Moment {
    pub any_game: AnyGame,
    /// By seat.
    pub clocks: [GameClock; 3],
    /// A resignation or an agreed draw.
    pub settled: Option<Ending>,
}

pub struct Timeline {
    /// Never empty. The last is the present.
    moments: Vec<Moment>,
    /// What each undo has taken back, the latest last.
    undone: Vec<Vec<Moment>>,
}

impl Timeline {
    /// With full clocks. There is at least one state.
    pub fn new(states: Vec<AnyGame>, control: TimeControl) -> Self {
        let clocks = [GameClock::new(control); 3];
        let moments = states.into_iter().map(|any_game| Moment { any_game, clocks, settled: None });
        Self { moments: moments.collect(), undone: Vec::new() }
    }

    pub fn now(&self) -> &Moment {
        &self.moments[self.moments.len() - 1]
    }

    /// The present, once the actor has used `time`.
    fn after(&self, time: Duration) -> Moment {
        let (mut next, seat) = (self.now().clone(), self.now().any_game.actor());
        next.clocks[seat] = next.clocks[seat].after(time);
        next
    }

    fn extend(&mut self, moments: Vec<Moment>) {
        self.moments.extend(moments);
        self.undone.clear();
    }

    /// Takes all of the actor's `actions`, or none.
    pub fn act(&mut self, actions: &[Action], time: Duration) -> Result<()> {
        let (mut next, seat) = (self.after(time), self.now().any_game.actor());
        let mut moments = Vec::new();
        for &action in actions {
            if next.any_game.actor() != seat {
                return Err(TimelineError::AfterTurn(action));
            }
            next.any_game.enter(action)?;
            if next.any_game.actor() != seat {
                next.clocks[seat] = next.clocks[seat].incremented();
            }
            moments.push(next.clone());
        }
        self.extend(moments);
        Ok(())
    }

    pub fn settle(&mut self, ending: Ending, time: Duration) {
        self.extend(vec![Moment { settled: Some(ending), ..self.after(time) }]);
    }

    /// Goes back to the last time that a person was to act. `people` is by seat.
    pub fn undo(&mut self, people: [bool; 3]) -> Result<()> {
        let earlier = &self.moments[..self.moments.len() - 1];
        let turn = earlier.iter().rposition(|moment| people[moment.any_game.actor()]);
        let turn = turn.ok_or(TimelineError::NoUndo)?;
        self.undone.push(self.moments.split_off(turn + 1));
        Ok(())
    }

    pub fn redo(&mut self) -> Result<()> {
        self.moments.extend(self.undone.pop().ok_or(TimelineError::NoRedo)?);
        Ok(())
    }
}
