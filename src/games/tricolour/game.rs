//! The referee of all the family's games.

use fastrand::Rng;

use super::duties::Duty;
use super::reds::{Due, Reds};
use super::{ColouredRule, ColouredSizeError, Trio};
use crate::games::Ending;
use crate::games::Side;
use crate::games::procedure::Action;
use crate::position::board::{Bitboard, Board, Cell, Colour, Direction, Point, Size};
use crate::position::game::{Game, MoveError, check_vacant};
use crate::position::rules::Rule;

/// In a random start, how far the first stone is from the centre, and the next two from the first.
/// Scattered stones would throw away the first player's lead, which these games are meant to offset.
const START_DISTANCES: [usize; 3] = [3, 1, 2];

/// The rule that an action breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Breach {
    #[error(transparent)]
    Point(#[from] MoveError),
    #[error("the game is over: {0}")]
    Over(Ending),
    #[error("{0} has no place in this game")]
    Foreign(Action),
    #[error("no red is left to place")]
    NoRed,
    #[error("no red may go with move {0}: {1}")]
    NotDue(usize, Due),
    #[error("{0} is not allowed: {1} must {2}")]
    Duty(Point, Side, Duty),
}

/// A red stone of the two-player games is an action of its own, just before the move that carries it.
#[derive(Clone, Debug)]
pub struct ColouredGame {
    rule: ColouredRule,
    board: Board,
    actions: Vec<Action>,
    move_count: usize,
    reds: Reds,
    /// Under equal turns, whether Black has five and White is to answer.
    awaits_answer: bool,
    ending: Option<Ending>,
}

impl ColouredGame {
    pub fn new(rule: ColouredRule, size: Size) -> Result<Self, ColouredSizeError> {
        rule.check_fits(size).map(|()| Self::set_up(rule, Board::new(size), 0))
    }

    /// As if `move_count` moves had led to `board`, with no red spent.
    pub(crate) fn set_up(rule: ColouredRule, board: Board, move_count: usize) -> Self {
        let (actions, reds) = (Vec::new(), Reds::of(rule));
        Self { rule, board, actions, move_count, reds, awaits_answer: false, ending: None }
    }

    /// The first moves of a game, which are too few to meet any duty or deadline.
    pub fn random_start(size: Size, random: &mut Rng) -> Vec<Point> {
        let mut start: Vec<Point> = Vec::new();
        for distance in START_DISTANCES {
            let middle = start.first().copied().unwrap_or(size.centre());
            let is_near =
                |point: &Point| point.distance(middle) <= distance && !start.contains(point);
            start.extend(random.choice(size.points().filter(is_near).collect::<Vec<_>>()));
        }
        start
    }

    pub fn rule(&self) -> ColouredRule {
        self.rule
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    pub fn moves(&self) -> impl Iterator<Item = Point> {
        self.actions.iter().filter_map(|action| action.stone())
    }

    /// That of the move that is to be made.
    pub fn number(&self) -> usize {
        self.move_count + 1
    }

    pub fn mover(&self) -> Side {
        Side::ALL[self.move_count % self.rule.players()]
    }

    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    pub fn awaits_answer(&self) -> bool {
        self.awaits_answer
    }

    pub fn due(&self) -> Option<Due> {
        self.reds.due()
    }

    pub fn reds_left(&self) -> usize {
        self.reds.count()
    }

    pub fn may_place_red(&self) -> bool {
        self.ending.is_none() && self.check_red().is_ok()
    }

    /// A two-player position as the ordinary engine sees it.
    pub fn as_freestyle(&self) -> Game {
        Game::from_board(Rule::Freestyle, self.board.clone(), Colour::after(self.move_count))
    }

    /// With each, the moves that meet it and all before it.
    pub fn duties(&self) -> Vec<(Duty, Bitboard)> {
        match self.rule == ColouredRule::ThreePlayer && self.ending.is_none() {
            true => Trio::new(&self.board, self.mover()).duties().to_vec(),
            false => Vec::new(),
        }
    }

    /// The deadline, the answer or the duties that the mover has to mind.
    pub fn obligations(&self) -> Vec<String> {
        let mover = self.mover();
        let deadline = self.due().map(|due| match due.latest == self.number() {
            true => format!("{mover} must place a red with this move, or lose"),
            false => format!("This is move {}; {due}", self.number()),
        });
        let answer = self.awaits_answer.then(|| "Black has five; White draws by five".to_owned());
        let duties = self.duties().into_iter().map(|(duty, _)| format!("{mover} must {duty}"));
        deadline.into_iter().chain(answer).chain(duties).filter(|_| self.ending.is_none()).collect()
    }

    pub fn check_in_progress(&self) -> Result<(), Breach> {
        self.ending.map_or(Ok(()), |ending| Err(Breach::Over(ending)))
    }

    /// An action that is refused changes nothing. A move that misses a deadline is accepted, and loses.
    pub fn apply(&mut self, action: Action) -> Result<(), Breach> {
        self.check_in_progress()?;
        match action {
            Action::Place(point) => {
                check_vacant(&self.board, point)?;
                if let Some(&(duty, _)) = self.duties().iter().find(|duty| !duty.1.contains(point))
                {
                    return Err(Breach::Duty(point, self.mover(), duty));
                }
                self.board.set(point, self.mover().cell());
                self.judge(point);
                self.move_count += 1;
            }
            Action::Red(point) if Reds::of(self.rule).count() > 0 => {
                self.check_red()?;
                check_vacant(&self.board, point)?;
                self.board.set(point, Cell::Neutral);
                self.reds.place_with(self.number());
            }
            _ => return Err(Breach::Foreign(action)),
        }
        self.actions.push(action);
        Ok(())
    }

    fn check_red(&self) -> Result<(), Breach> {
        let due = self.due().ok_or(Breach::NoRed)?;
        let is_due = Side::from(due.owner) == self.mover() && self.number() >= due.earliest;
        if is_due { Ok(()) } else { Err(Breach::NotDue(self.number(), due)) }
    }

    /// Follows the mover's stone on `point`.
    fn judge(&mut self, point: Point) {
        let (mover, is_five) = (self.mover(), is_in_five(&self.board, point));
        let is_full = self.board.points_holding(Cell::Empty).is_empty();
        let may_be_answered = self.rule == ColouredRule::EqualTurns && mover == Side::Black;
        let was_answer = std::mem::take(&mut self.awaits_answer);
        let missed = self.due().filter(|due| due.latest <= self.number());
        self.ending = match (is_five, was_answer) {
            (true, true) => Some(Ending::BothFives),
            (false, true) => Some(Ending::Five(Side::Black)),
            (true, false) if may_be_answered && !is_full => None,
            (true, false) => Some(Ending::Five(mover)),
            (false, false) => missed
                .map(|due| Ending::Missed(due.owner, due.latest))
                .or(is_full.then_some(Ending::Full)),
        };
        self.awaits_answer = is_five && self.ending.is_none();
    }
}

/// Whether the stone on `point` is one of five or more in a row.
pub(super) fn is_in_five(board: &Board, point: Point) -> bool {
    let is_alike =
        |other: &Point| board.size().contains(*other) && board.cell(*other) == board.cell(point);
    let run = |direction, sign: i32| {
        (1..5).map(|steps| point.step(direction, sign * steps)).take_while(is_alike).count()
    };
    Direction::ALL.into_iter().any(|direction| run(direction, 1) + run(direction, -1) >= 4)
}
