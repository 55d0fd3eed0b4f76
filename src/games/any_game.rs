//! Any game that Kagetsu plays, as those see it who only need to conduct one.

use std::fmt;
use std::str::FromStr;

use super::{Ending, Side};
use crate::games::procedure::{Action, Procedure, ProcedureError, ProcedureGame, StepError};
use crate::games::tricolour::{self, Breach, ColouredGame, ColouredRule};
use crate::position::board::{Board, Colour, Point, Size};
use crate::position::game::Game;
use crate::position::rules::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnyRule {
    Plain(Rule),
    Coloured(ColouredRule),
}

impl AnyRule {
    pub fn players(self) -> usize {
        match self {
            Self::Plain(_) => 2,
            Self::Coloured(rule) => rule.players(),
        }
    }

    pub fn usual_size(self) -> Size {
        match self {
            Self::Plain(_) => Size::default(),
            Self::Coloured(rule) => rule.sizes()[0],
        }
    }

    /// The rule that decides what a five is.
    pub fn base(self) -> Rule {
        match self {
            Self::Plain(rule) => rule,
            Self::Coloured(_) => Rule::Freestyle,
        }
    }

    pub fn plain(self) -> Result<Rule, AnyGameError> {
        match self {
            Self::Plain(rule) => Ok(rule),
            Self::Coloured(rule) => Err(AnyGameError::Unsupported(rule)),
        }
    }
}

impl fmt::Display for AnyRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(rule) => rule.fmt(formatter),
            Self::Coloured(rule) => rule.fmt(formatter),
        }
    }
}

impl FromStr for AnyRule {
    type Err = AnyGameError;

    fn from_str(text: &str) -> Result<Self, AnyGameError> {
        let coloured = ColouredRule::named(text).map(Self::Coloured);
        coloured.or(text.parse().ok().map(Self::Plain)).ok_or(AnyGameError::Name)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum AnyGameError {
    #[error(
        "the rules are freestyle, standard, renju, caro, caro8, red1, red3, red5, equal-turns and three-player"
    )]
    Name,
    #[error("this does not support the rule {0}; play, show, analyze and match do")]
    Unsupported(ColouredRule),
    #[error("{0} has no opening procedure")]
    NoProcedure(ColouredRule),
    #[error(transparent)]
    Procedure(#[from] ProcedureError),
    #[error(transparent)]
    Size(#[from] tricolour::ColouredSizeError),
    #[error(transparent)]
    Step(#[from] StepError),
    #[error(transparent)]
    Breach(#[from] Breach),
}

/// Seats are numbered in the order of the colours that they start with.
#[derive(Clone, Debug)]
pub enum AnyGame {
    Plain(ProcedureGame),
    Coloured(ColouredGame),
}

impl AnyGame {
    pub fn new(
        rule: AnyRule,
        size: Size,
        procedure: Option<Procedure>,
    ) -> Result<Self, AnyGameError> {
        match (rule, procedure) {
            (AnyRule::Plain(rule), _) => {
                procedure.map_or(Ok(()), |procedure| procedure.check_fits(size))?;
                Ok(Self::Plain(ProcedureGame::new(procedure, Game::new(rule, size))))
            }
            (AnyRule::Coloured(rule), None) => Ok(Self::Coloured(ColouredGame::new(rule, size)?)),
            (AnyRule::Coloured(rule), Some(_)) => Err(AnyGameError::NoProcedure(rule)),
        }
    }

    pub fn rule(&self) -> AnyRule {
        match self {
            Self::Plain(procedure_game) => AnyRule::Plain(procedure_game.game().rule()),
            Self::Coloured(game) => AnyRule::Coloured(game.rule()),
        }
    }

    pub fn procedure(&self) -> Option<Procedure> {
        if let Self::Plain(procedure_game) = self { procedure_game.procedure() } else { None }
    }

    pub fn board(&self) -> &Board {
        match self {
            Self::Plain(procedure_game) => procedure_game.game().board(),
            Self::Coloured(game) => game.board(),
        }
    }

    /// Without passes, and without the reds that moves carry.
    pub fn moves(&self) -> Vec<Point> {
        match self {
            Self::Plain(procedure_game) => {
                procedure_game.game().moves().iter().flatten().copied().collect()
            }
            Self::Coloured(game) => game.moves().collect(),
        }
    }

    /// The first actions, as far as the moves alone do not tell them.
    pub fn steps(&self) -> &[Action] {
        match self {
            Self::Plain(procedure_game) => procedure_game.steps(),
            Self::Coloured(game) => {
                let last = game.actions().iter().rposition(|action| action.stone().is_none());
                &game.actions()[..last.map_or(0, |index| index + 1)]
            }
        }
    }

    /// The steps, and the moves that followed them.
    pub fn actions(&self) -> Vec<Action> {
        let stones = self.steps().iter().filter_map(|step| step.stone()).count();
        let moves = self.moves().into_iter().skip(stones).map(Action::Place);
        self.steps().iter().copied().chain(moves).collect()
    }

    /// The colour of the player who is to act.
    pub fn acting_side(&self) -> Side {
        match self {
            Self::Plain(procedure_game) => procedure_game.acting_colour().into(),
            Self::Coloured(game) => game.mover(),
        }
    }

    /// The seat that has `side` now.
    pub fn holder(&self, side: Side) -> usize {
        match self {
            Self::Plain(procedure_game) => procedure_game.holder(Colour::after(side as usize)),
            Self::Coloured(_) => side as usize,
        }
    }

    /// The colour that `seat` has now.
    pub fn side_of(&self, seat: usize) -> Side {
        Side::ALL[self.holder(Side::ALL[seat])]
    }

    pub fn actor(&self) -> usize {
        self.holder(self.acting_side())
    }

    /// What is to be done now, and what is to be minded, a sentence each.
    pub fn tasks(&self) -> Vec<String> {
        match self {
            Self::Plain(procedure_game) => vec![procedure_game.task()],
            Self::Coloured(game) => {
                [vec![format!("{} is to move", game.mover())], game.obligations()].concat()
            }
        }
    }

    /// With `draw_after`, a game is drawn once that many stones have been played.
    pub fn ending(&self, draw_after: Option<usize>) -> Option<Ending> {
        let on_board = match self {
            Self::Plain(procedure_game) => procedure_game.game().outcome().map(Ending::from),
            Self::Coloured(game) => game.ending(),
        };
        let stones = self.moves().len();
        on_board.or(draw_after.filter(|&most| stones >= most).map(|_| Ending::StoneLimit(stones)))
    }

    /// The colour that plays against `seat`, if there are only two players.
    pub fn opponent_of(&self, seat: usize) -> Option<Side> {
        (self.rule().players() == 2).then(|| self.side_of(1 - seat))
    }

    /// An action that is refused changes nothing.
    pub fn apply(&mut self, action: Action) -> Result<(), AnyGameError> {
        match self {
            Self::Plain(procedure_game) => Ok(procedure_game.apply(action)?),
            Self::Coloured(game) => Ok(game.apply(action)?),
        }
    }

    /// As [`Self::apply`], with the shortcuts of [`ProcedureGame::enter`].
    pub fn enter(&mut self, action: Action) -> Result<(), AnyGameError> {
        match self {
            Self::Plain(procedure_game) => Ok(procedure_game.enter(action)?),
            Self::Coloured(_) => self.apply(action),
        }
    }
}
