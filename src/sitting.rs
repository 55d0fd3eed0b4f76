//! Any game that Kagetsu plays, as those see it who only need to conduct one.

use std::fmt;
use std::str::FromStr;

use crate::board::{Board, Colour, Point, Size};
use crate::game::Game;
use crate::procedure::{self, Action, Contest, Procedure, ProcedureError, StepError};
use crate::record::{Builder, Record};
use crate::rules::Rule;
use crate::tricolour::{self, Breach, ColouredGame, ColouredRule, Side};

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

    pub fn plain(self) -> Result<Rule, SittingError> {
        match self {
            Self::Plain(rule) => Ok(rule),
            Self::Coloured(rule) => Err(SittingError::Unsupported(rule)),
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
    type Err = SittingError;

    fn from_str(text: &str) -> Result<Self, SittingError> {
        let coloured = ColouredRule::named(text).map(Self::Coloured);
        coloured.or(text.parse().ok().map(Self::Plain)).ok_or(SittingError::Name)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum SittingError {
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
    Size(#[from] tricolour::SizeError),
    #[error(transparent)]
    Step(#[from] StepError),
    #[error(transparent)]
    Breach(#[from] Breach),
    #[error(transparent)]
    PlainRecord(#[from] procedure::LoadError),
    #[error(transparent)]
    ColouredRecord(#[from] tricolour::LoadError),
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conclusion {
    pub winner: Option<Side>,
    pub reason: String,
}

/// Seats are numbered in the order of the colours that they start with.
#[derive(Clone, Debug)]
pub enum Sitting {
    Plain(Contest),
    Coloured(ColouredGame),
}

impl Sitting {
    pub fn new(
        rule: AnyRule,
        size: Size,
        procedure: Option<Procedure>,
    ) -> Result<Self, SittingError> {
        match (rule, procedure) {
            (AnyRule::Plain(rule), _) => {
                procedure.map_or(Ok(()), |procedure| procedure.check_fits(size))?;
                Ok(Self::Plain(Contest::new(procedure, Game::new(rule, size))))
            }
            (AnyRule::Coloured(rule), None) => Ok(Self::Coloured(ColouredGame::new(rule, size)?)),
            (AnyRule::Coloured(rule), Some(_)) => Err(SittingError::NoProcedure(rule)),
        }
    }

    /// Each state of the record's main line, from the start.
    pub fn replay(record: &Record) -> Result<Vec<Self>, SittingError> {
        let Some(rule) = ColouredRule::stated_in(record) else {
            return Ok(Contest::replay(record)?.into_iter().map(Self::Plain).collect());
        };
        let mut states = vec![Self::Coloured(ColouredGame::new(rule, record.size)?)];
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
            Self::Plain(contest) => contest.record(comment),
            Self::Coloured(game) => game.record(comment),
        }
    }

    pub fn rule(&self) -> AnyRule {
        match self {
            Self::Plain(contest) => AnyRule::Plain(contest.game().rule()),
            Self::Coloured(game) => AnyRule::Coloured(game.rule()),
        }
    }

    pub fn procedure(&self) -> Option<Procedure> {
        if let Self::Plain(contest) = self { contest.procedure() } else { None }
    }

    pub fn board(&self) -> &Board {
        match self {
            Self::Plain(contest) => contest.game().board(),
            Self::Coloured(game) => game.board(),
        }
    }

    /// Without passes, and without the reds that moves carry.
    pub fn moves(&self) -> Vec<Point> {
        match self {
            Self::Plain(contest) => contest.game().moves().iter().flatten().copied().collect(),
            Self::Coloured(game) => game.moves().collect(),
        }
    }

    /// The first actions, as far as the moves alone do not tell them.
    pub fn steps(&self) -> &[Action] {
        match self {
            Self::Plain(contest) => contest.steps(),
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
            Self::Plain(contest) => contest.acting_colour().into(),
            Self::Coloured(game) => game.mover(),
        }
    }

    /// The seat that has `side` now.
    pub fn holder(&self, side: Side) -> usize {
        match self {
            Self::Plain(contest) => contest.holder(Colour::after(side as usize)),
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
            Self::Plain(contest) => vec![contest.task()],
            Self::Coloured(game) => {
                [vec![format!("{} is to move", game.mover())], game.obligations()].concat()
            }
        }
    }

    pub fn conclusion(&self) -> Option<Conclusion> {
        let (winner, reason) = match self {
            Self::Plain(contest) => {
                let outcome = contest.game().outcome()?;
                (outcome.winner().map(Side::from), outcome.to_string())
            }
            Self::Coloured(game) => (game.ending()?.winner(), game.ending()?.to_string()),
        };
        Some(Conclusion { winner, reason })
    }

    /// An action that is refused changes nothing.
    pub fn apply(&mut self, action: Action) -> Result<(), SittingError> {
        match self {
            Self::Plain(contest) => Ok(contest.apply(action)?),
            Self::Coloured(game) => Ok(game.apply(action)?),
        }
    }

    /// As [`Self::apply`], with the shortcuts of [`Contest::enter`].
    pub fn enter(&mut self, action: Action) -> Result<(), SittingError> {
        match self {
            Self::Plain(contest) => Ok(contest.enter(action)?),
            Self::Coloured(_) => self.apply(action),
        }
    }
}
