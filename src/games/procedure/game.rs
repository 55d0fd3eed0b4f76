//! The one state machine that plays every procedure, and then the game.

use fastrand::Rng;

use super::{Action, Actor, Procedure, Step, Zone};
use crate::position::board::{Colour, Point};
use crate::position::game::{Game, MoveError};
use crate::position::symmetry::are_twins;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StepError {
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error("{action} is not allowed here: {task}")]
    OutOfOrder { action: Action, task: String },
    #[error("a pass is not allowed here: {0}")]
    Pass(String),
    #[error("{point} is outside the zone: move {number} goes {zone}")]
    Zone { point: Point, number: usize, zone: Zone },
    #[error("{point} makes none of the 26 openings: move {number} goes {zone}")]
    Unnamed { point: Point, number: usize, zone: Zone },
    #[error("from 1 to {0} fifth moves may be declared")]
    Count(u8),
    #[error("{0} has been offered already")]
    Repeated(Point),
    #[error("{0} is symmetric to {1}, which has been offered")]
    Symmetric(Point, Point),
    #[error("{0} was not offered")]
    NotOffered(Point),
}

/// A step that may be taken now, and those that would follow it.
pub type Way = (Step, &'static [Step]);

/// A game between two seats. Seat 0 starts with Black.
#[derive(Clone, Debug)]
pub struct ProcedureGame {
    procedure: Option<Procedure>,
    remaining: &'static [Step],
    game: Game,
    /// The actions of the procedure, without the moves that follow it.
    steps: Vec<Action>,
}

impl ProcedureGame {
    pub fn new(procedure: Option<Procedure>, game: Game) -> Self {
        let remaining = procedure.map_or(&[][..], |procedure| procedure.steps);
        Self { procedure, remaining, game, steps: Vec::new() }
    }

    pub fn procedure(&self) -> Option<Procedure> {
        self.procedure
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn steps(&self) -> &[Action] {
        &self.steps
    }

    /// Whether the procedure is still going on.
    pub fn is_opening(&self) -> bool {
        !self.remaining.is_empty()
    }

    /// The seat that has `colour` now.
    pub fn holder(&self, colour: Colour) -> usize {
        (colour as usize + self.steps.iter().filter(|&&action| action == Action::Swap).count()) % 2
    }

    /// The colour of the player who is to act.
    pub fn acting_colour(&self) -> Colour {
        match self.remaining.first().map(|step| step.actor()) {
            Some(Actor::Other) => !self.game.side_to_move(),
            Some(Actor::Mover) | None => self.game.side_to_move(),
        }
    }

    pub fn actor(&self) -> usize {
        self.holder(self.acting_colour())
    }

    pub fn offers(&self) -> impl Iterator<Item = Point> {
        self.steps.iter().filter_map(|action| {
            if let Action::Offer(point) = action { Some(*point) } else { None }
        })
    }

    /// As declared, or else the procedure's number.
    pub fn offer_count(&self) -> u8 {
        let declared = self.steps.iter().find_map(|action| {
            if let Action::Declare(count) = action { Some(*count) } else { None }
        });
        declared.or(self.procedure.map(|procedure| procedure.offers)).unwrap_or_default()
    }

    pub fn most_offers(&self) -> u8 {
        self.procedure.map_or(0, |procedure| procedure.most_offers(self.game.size()))
    }

    pub fn ways(&self) -> Vec<Way> {
        ways(self.remaining)
    }

    /// What is to be done now, in words.
    pub fn task(&self) -> String {
        let (number, count) = (self.game.moves().len() + 1, self.offer_count());
        let describe = |(step, _): Way| match step {
            Step::Place(..) if !self.is_opening() => "move".to_owned(),
            Step::Place(_, zone) => format!("place move {number} {zone}"),
            Step::Swap(_) => "swap or stay".to_owned(),
            Step::Stop => "stay at one stone".to_owned(),
            Step::Declare if self.most_offers() > count => {
                "declare the number of fifth moves".to_owned()
            }
            Step::Declare => format!("declare from 1 to {count} fifth moves"),
            Step::Offer if self.offers().next().is_none() => format!("offer {count} fifth moves"),
            Step::Offer => format!("offer {} more", usize::from(count) - self.offers().count()),
            Step::Keep | Step::Either(_) => "keep one of the offers".to_owned(),
        };
        let tasks: Vec<String> = self.ways().into_iter().map(describe).collect();
        format!("{} is to {}", self.acting_colour(), tasks.join(", or "))
    }

    /// An action that is refused changes nothing.
    pub fn apply(&mut self, action: Action) -> Result<(), StepError> {
        self.check(action)?;
        self.force(action)
    }

    /// As [`Self::apply`], for a host that has its own idea of zones and symmetry.
    pub fn force(&mut self, action: Action) -> Result<(), StepError> {
        let (step, rest) = self.way_of(action)?;
        action.stone().map_or(Ok(()), |point| self.game.play(point))?;
        if self.is_opening() {
            self.steps.push(action);
            let offers_more =
                step == Step::Offer && self.offers().count() < self.offer_count().into();
            self.remaining = if offers_more { &[Step::Offer, Step::Keep] } else { rest };
        }
        Ok(())
    }

    /// As [`Self::apply`], for people: a point does whatever a point can do now, and a swap that is
    /// passed over is declined.
    pub fn enter(&mut self, action: Action) -> Result<(), StepError> {
        let is_possible = |action: &Action| self.way_of(*action).is_ok();
        if !is_possible(&action) && is_possible(&Action::Stay) {
            let mut stayed = self.clone();
            stayed.apply(Action::Stay)?;
            return stayed.enter(action).map(|()| *self = stayed);
        }
        let readings = match action {
            Action::Place(point) => vec![Action::Offer(point), Action::Keep(point)],
            _ => Vec::new(),
        };
        self.apply([action].into_iter().chain(readings).find(is_possible).unwrap_or(action))
    }

    /// No step of a procedure can be passed.
    pub fn pass(&mut self) -> Result<(), StepError> {
        if self.is_opening() { Err(StepError::Pass(self.task())) } else { Ok(self.game.pass()?) }
    }

    /// Takes back the last action or pass, and tells whether there was one.
    pub fn undo(&mut self) -> bool {
        let stones = self.steps.iter().filter_map(|action| action.stone()).count();
        let Some((_, steps)) =
            self.steps.split_last().filter(|_| stones == self.game.moves().len())
        else {
            return self.game.undo();
        };
        let mut earlier = Self::new(self.procedure, self.game.start());
        steps.iter().for_each(|&step| earlier.force(step).expect("the step was taken"));
        *self = earlier;
        true
    }

    /// Any way, and then any legal action of it. The game is in progress.
    pub fn random_action(&self, random: &mut Rng) -> Action {
        let (step, _) = random.choice(self.ways()).expect("there is always a way");
        let points = || self.game.size().points();
        let mut actions: Vec<Action> = match step {
            Step::Place(..) => points().map(Action::Place).collect(),
            Step::Swap(_) => vec![Action::Swap, Action::Stay],
            Step::Stop => vec![Action::Stay],
            Step::Declare => (1..=self.offer_count()).map(Action::Declare).collect(),
            Step::Offer => points().map(Action::Offer).collect(),
            Step::Keep | Step::Either(_) => self.offers().map(Action::Keep).collect(),
        };
        random.shuffle(&mut actions);
        actions
            .into_iter()
            .find(|&action| self.check(action).is_ok())
            .expect("the procedure fits the board")
    }

    fn way_of(&self, action: Action) -> Result<Way, StepError> {
        let takes = |(step, _): &Way| {
            matches!(
                (step, action),
                (Step::Place(..), Action::Place(_))
                    | (Step::Swap(_), Action::Swap | Action::Stay)
                    | (Step::Stop, Action::Stay)
                    | (Step::Declare, Action::Declare(_))
                    | (Step::Offer, Action::Offer(_))
                    | (Step::Keep, Action::Keep(_))
            )
        };
        self.ways()
            .into_iter()
            .find(takes)
            .ok_or_else(|| StepError::OutOfOrder { action, task: self.task() })
    }

    fn check(&self, action: Action) -> Result<(), StepError> {
        self.game.check_in_progress()?;
        let (step, number) = (self.way_of(action)?.0, self.game.moves().len() + 1);
        if let Action::Place(point) | Action::Offer(point) = action {
            self.game.check_vacant(point)?;
        }
        let error = match (step, action) {
            (Step::Place(_, zone), Action::Place(point))
                if !zone.contains(self.game.size(), point) =>
            {
                match zone {
                    Zone::Named(_) => Some(StepError::Unnamed { point, number, zone }),
                    _ => Some(StepError::Zone { point, number, zone }),
                }
            }
            (_, Action::Declare(count)) if !(1..=self.most_offers()).contains(&count) => {
                Some(StepError::Count(self.most_offers()))
            }
            (_, Action::Offer(point)) => {
                (self.offers().find(|&offer| are_twins(&self.game, point, offer))).map(|twin| {
                    if twin == point {
                        StepError::Repeated(point)
                    } else {
                        StepError::Symmetric(point, twin)
                    }
                })
            }
            (_, Action::Keep(point)) if self.offers().all(|offer| offer != point) => {
                Some(StepError::NotOffered(point))
            }
            _ => None,
        };
        error.map_or(Ok(()), Err)
    }
}

fn ways(steps: &'static [Step]) -> Vec<Way> {
    match steps.split_first() {
        None => vec![(Step::Place(Actor::Mover, Zone::Anywhere), &[])],
        Some((Step::Either(branches), _)) => {
            branches.iter().flat_map(|branch| ways(branch)).collect()
        }
        Some((&step, rest)) => vec![(step, rest)],
    }
}
