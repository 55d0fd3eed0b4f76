//! What a record tells of how its game began: the procedure, its steps, and the moves that were given.

use crate::formats::record::Record;
use crate::games::procedure::{
    Action, ParseActionError, Procedure, ProcedureError, ProcedureGame, Step, StepError,
};
use crate::position::board::{Colour, Point};
use crate::position::game::Game;

/// No procedure reaches past this move.
const LONGEST_PROCEDURE: usize = 5;
/// A move was given if it took less than the game's mean time divided by this.
const INSTANT: u64 = 100;
/// With a mean below so many milliseconds, a move that was thought about may be recorded as instant.
const LEAST_MEAN_TIME: u64 = 10;

#[derive(Debug, thiserror::Error)]
pub enum GameOpeningError {
    #[error(transparent)]
    Procedure(#[from] ProcedureError),
    #[error(transparent)]
    Action(#[from] ParseActionError),
    #[error(transparent)]
    Step(#[from] StepError),
    #[error("the moves differ from the steps of the procedure")]
    Mismatch,
    #[error("a game that starts from a set-up has no procedure")]
    SetUp,
}

/// One choice under a procedure: a run of stones, a set of offers, or one other action.
#[derive(Clone, Debug)]
pub struct Decision {
    pub before: ProcedureGame,
    pub actions: Vec<Action>,
    pub after: ProcedureGame,
    /// The colour that its player ends with. `None` if a later swap is unknown.
    pub player: Option<Colour>,
}

#[derive(Clone, Debug, Default)]
pub struct GameOpening {
    pub procedure: Option<Procedure>,
    /// Those that the record tells and that the players made themselves.
    pub decisions: Vec<Decision>,
    /// How many first moves were not free, and so are not judged as ordinary moves.
    pub length: usize,
    /// If the players swapped at all, the colour that the one who began ends with.
    pub first_player: Option<Colour>,
}

impl GameOpening {
    /// The opening of `game` if its procedure is unknown. `given` is the number of moves that the
    /// players did not choose, if the user knows it.
    pub fn unknown(record: &Record, game: &Game, given: Option<usize>) -> Self {
        let doubtful = if record.set_up.is_empty() { LONGEST_PROCEDURE } else { 0 };
        let length = given.unwrap_or(doubtful.max(marked_as_given(record)).max(instant(record)));
        Self { length: length.min(game.moves().len()), ..Self::default() }
    }

    /// Under the procedure that `record` states, if the game follows that.
    pub fn stated(record: &Record, game: &Game) -> Self {
        Self::of(record, game, None, None).unwrap_or_else(|_| Self::unknown(record, game, None))
    }

    /// The opening of `game` under `procedure`, or else under the one that `record` states.
    pub fn of(
        record: &Record,
        game: &Game,
        procedure: Option<Procedure>,
        given: Option<usize>,
    ) -> Result<Self, GameOpeningError> {
        let stated = record.info().get("KP").map(str::parse::<Procedure>);
        let Some(procedure) = procedure.map(Ok).or(stated.clone()).transpose()? else {
            return Ok(Self::unknown(record, game, given));
        };
        if !record.set_up.is_empty() {
            return Err(GameOpeningError::SetUp);
        }
        procedure.check_fits(game.size())?;
        let steps = record.info().get("KS").filter(|_| stated == Some(Ok(procedure)));
        let start = ProcedureGame::new(Some(procedure), Game::new(game.rule(), game.size()));
        let told = Action::list(steps.unwrap_or_default())?;
        let Course { mut decisions, end, unknown_swap } =
            Course::follow(start, &told, &offers(record), game)?;

        let last_colour = |seat| Colour::after(seat + end.holder(Colour::Black));
        for decision in &mut decisions[unknown_swap.unwrap_or(0)..] {
            decision.player = Some(last_colour(decision.before.actor()));
        }
        decisions.pop_if(|last| last.is_unfinished());
        let (given, moves) = (given.unwrap_or(marked_as_given(record)), game.moves().len());
        decisions.retain(|Decision { before, after, .. }| {
            before.game().moves().len() >= given && after.game().moves().len() <= moves
        });
        let length = if end.is_opening() { LONGEST_PROCEDURE } else { end.game().moves().len() };
        Ok(Self {
            procedure: Some(procedure),
            decisions,
            length: length.max(given).min(moves),
            first_player: (unknown_swap.is_none() && end.steps().contains(&Action::Swap))
                .then(|| last_colour(0)),
        })
    }
}

/// A procedure, as far as a record lets it be followed.
struct Course {
    decisions: Vec<Decision>,
    end: ProcedureGame,
    /// How many decisions came before the last chance to swap of which the record says nothing.
    unknown_swap: Option<usize>,
}

impl Course {
    /// Takes the `told` steps, and then those that `offers` and the moves leave no doubt about.
    fn follow(
        start: ProcedureGame,
        told: &[Action],
        offers: &[Point],
        game: &Game,
    ) -> Result<Self, GameOpeningError> {
        let mut course = Self { decisions: Vec::new(), end: start, unknown_swap: None };
        let mut told = told.iter().copied();
        while course.end.is_opening() {
            let next_move = game.moves().get(course.end.game().moves().len()).copied().flatten();
            let ways = course.end.ways();
            match (told.next().or_else(|| implied(&course.end, next_move?, offers)), next_move) {
                (Some(action), Some(played))
                    if action.stone().is_some_and(|told| told != played) =>
                {
                    return Err(GameOpeningError::Mismatch);
                }
                (Some(action), _) => course.take(action)?,
                (None, None) => break,
                // A swap changes only whose the later choices are, so the stones can still be judged.
                (None, _) if matches!(ways[..], [(Step::Swap(_), _)]) => {
                    course.unknown_swap = Some(course.decisions.len());
                    course.end.apply(Action::Stay)?;
                }
                (None, _) => {
                    let may_swap = |step: &Step| matches!(step, Step::Swap(_) | Step::Either(_));
                    if ways.iter().any(|way| may_swap(&way.0) || way.1.iter().any(may_swap)) {
                        course.unknown_swap = Some(course.decisions.len());
                    }
                    break;
                }
            }
        }
        Ok(course)
    }

    fn take(&mut self, action: Action) -> Result<(), StepError> {
        let before = self.end.clone();
        self.end.apply(action)?;
        let after = self.end.clone();
        match self.decisions.last_mut().filter(|last| last.goes_on_with(&before, action)) {
            Some(last) => {
                last.actions.push(action);
                last.after = after;
            }
            None => {
                self.decisions.push(Decision { before, actions: vec![action], after, player: None })
            }
        }
        Ok(())
    }
}

/// The action that must have come next, if there is only one.
fn implied(state: &ProcedureGame, next_move: Point, offers: &[Point]) -> Option<Action> {
    let action = match state.ways()[..] {
        [(Step::Place(..), _)] => return Some(Action::Place(next_move)),
        [(Step::Declare, _)] => Action::Declare(offers.len().try_into().ok()?),
        [.., (Step::Offer, _)] if offers.len() == usize::from(state.offer_count()) => {
            Action::Offer(offers[state.offers().count()])
        }
        [(Step::Keep, _)] => Action::Keep(next_move),
        _ => return None,
    };
    state.clone().apply(action).ok().map(|()| action)
}

/// The fifth move and the rejected ones, if the record shows any of those as labels beside it.
fn offers(record: &Record) -> Vec<Point> {
    let Some(fifth) = record.main_line().get(LONGEST_PROCEDURE - 1) else { return Vec::new() };
    let is_rejected = |(point, text): &&(Point, String)| {
        text.starts_with(|first: char| first.is_ascii_digit()) && Some(*point) != fifth.point
    };
    let rejected =
        Vec::from_iter(fifth.note().labels.iter().filter(is_rejected).map(|each| each.0));
    fifth.point.filter(|_| !rejected.is_empty()).into_iter().chain(rejected).collect()
}

impl Decision {
    /// Whether `action`, taken in `state`, is a further stone or offer of this decision.
    fn goes_on_with(&self, state: &ProcedureGame, action: Action) -> bool {
        let is_alike = matches!(
            (self.actions[0], action),
            (Action::Place(_), Action::Place(_)) | (Action::Offer(_), Action::Offer(_))
        );
        is_alike && state.actor() == self.before.actor() && state.steps() == self.after.steps()
    }

    fn is_unfinished(&self) -> bool {
        let wants_more = matches!(
            (self.actions[0], &self.after.ways()[..]),
            (Action::Place(_), [(Step::Place(..), _)]) | (Action::Offer(_), [(Step::Offer, _)])
        );
        wants_more && self.after.is_opening() && self.after.actor() == self.before.actor()
    }
}

/// The first moves that have the comment which c-gomoku-cli and our matches write.
fn marked_as_given(record: &Record) -> usize {
    let line = record.main_line();
    line.iter().take_while(|node| node.note().comment.starts_with("opening move")).count()
}

/// The first moves that took no time. That is how a .psq shows the opening that its host gave.
fn instant(record: &Record) -> usize {
    let total = record.times.iter().fold(0_u64, |total, &time| total.saturating_add(time));
    let mean = total / record.times.len().max(1) as u64;
    let is_instant = |time: &&u64| mean >= LEAST_MEAN_TIME && **time <= mean / INSTANT;
    record.times.iter().take_while(is_instant).count()
}
