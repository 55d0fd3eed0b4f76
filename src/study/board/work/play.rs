//! A game that people play, against the engine or each other.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::spot::Spot;
use crate::engine::level::Level;
use crate::formats::record::Record;
use crate::games::any_game::{AnyGame, AnyGameError, AnyRule};
use crate::games::procedure::{Action, Procedure, ProcedureGame, Step, StepError};
use crate::games::timeline::Timeline;
use crate::games::{Ending, Side, TimeControl};
use crate::position::board::{Point, Size};
use crate::study::board::job::Job;
use crate::study::board::refusal::Refusal;

/// The engine's time for a move in a game without a clock.
const USUAL_TURN: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    pub rule: AnyRule,
    pub size: Size,
    pub procedure: Option<Procedure>,
    /// The position that it starts in, in place of those three.
    #[serde(default)]
    pub from: Option<Spot>,
    /// By seat.
    pub people: [bool; 3],
    pub level: Level,
    /// Each player's seconds for the game, and those added after each turn.
    pub clock: Option<(u32, u32)>,
}

impl Terms {
    pub fn control(&self) -> TimeControl {
        let seconds = |count: u32| Duration::from_secs(count.into());
        TimeControl {
            turn: self.clock.is_none().then_some(USUAL_TURN),
            game: self.clock.map(|clock| seconds(clock.0)),
            increment: seconds(self.clock.map_or(0, |clock| clock.1)),
            ..TimeControl::default()
        }
    }
}

pub fn replay(terms: &Terms, actions: &[Action]) -> Result<AnyGame, AnyGameError> {
    let mut game = match &terms.from {
        Some(spot) => {
            AnyGame::Plain(ProcedureGame::new(None, spot.game().map_err(StepError::from)?))
        }
        None => AnyGame::new(terms.rule, terms.size, terms.procedure)?,
    };
    actions.iter().try_for_each(|&action| game.enter(action))?;
    Ok(game)
}

/// What one player did at once. With no action, they resigned.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Turn {
    pub actions: Vec<Action>,
    ms: u64,
}

/// It is stored, so a change to it makes a new format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlayState {
    pub terms: Terms,
    pub turns: Vec<Turn>,
    /// What the actor had used of this turn when the clock was last stopped.
    spent_ms: u64,
}

pub struct Play {
    pub state: PlayState,
    timeline: Timeline,
    /// The seat and the colour of each turn's player.
    pub(super) actors: Vec<(usize, Side)>,
    /// When the clock was started. It stands still while no page is open.
    since: Option<Instant>,
    pub hint: Vec<Action>,
}

impl Play {
    pub fn new(terms: Terms, actions: &[Action]) -> Result<Self, Refusal> {
        let turns = actions.iter().map(|&action| Turn { actions: vec![action], ms: 0 }).collect();
        Self::restore(PlayState { terms, turns, spent_ms: 0 })
    }

    pub fn restore(PlayState { terms, turns, spent_ms }: PlayState) -> Result<Self, Refusal> {
        let timeline = Timeline::new(vec![replay(&terms, &[])?], terms.control());
        let state = PlayState { terms, turns: Vec::new(), spent_ms: 0 };
        let mut play = Self { state, timeline, actors: Vec::new(), since: None, hint: Vec::new() };
        turns.into_iter().try_for_each(|turn| play.take(turn))?;
        play.state.spent_ms = spent_ms;
        Ok(play)
    }

    pub fn game(&self) -> &AnyGame {
        &self.timeline.now().any_game
    }

    pub fn run_clock(&mut self, is_running: bool) {
        self.state.spent_ms = self.spent().as_millis() as u64;
        self.since = is_running.then(Instant::now);
    }

    fn spent(&self) -> Duration {
        Duration::from_millis(self.state.spent_ms)
            + self.since.map_or(Duration::ZERO, |it| it.elapsed())
    }

    /// `None` if the game has no clock.
    pub(super) fn time_left(&self, seat: usize) -> Option<Duration> {
        let is_running = seat == self.game().actor() && self.ending_in_time().is_none();
        let running = if is_running { self.spent() } else { Duration::ZERO };
        self.timeline.now().clocks[seat].after(running).left()
    }

    fn ending_in_time(&self) -> Option<Ending> {
        self.timeline.now().settled.or(self.game().ending(None))
    }

    pub fn ending(&self) -> Option<Ending> {
        let (game, seat) = (self.game(), self.game().actor());
        let on_time = Ending::OnTime { loser: game.acting_side(), winner: game.opponent_of(seat) };
        self.ending_in_time().or(self.time_left(seat).filter(Duration::is_zero).map(|_| on_time))
    }

    pub fn is_persons_turn(&self) -> bool {
        self.state.terms.people[self.game().actor()] && self.ending().is_none()
    }

    pub fn check_persons_turn(&self) -> Result<(), Refusal> {
        match self.ending() {
            Some(ending) => Err(Refusal::new("over", ending)),
            None if !self.is_persons_turn() => Err(Refusal::new("wait", "it is the engine's turn")),
            None => Ok(()),
        }
    }

    /// What a click on `point` means now.
    pub fn action_at(&self, point: Point) -> Action {
        let AnyGame::Plain(game) = self.game() else { return Action::Place(point) };
        let reading = |way: &(Step, _)| match way.0 {
            Step::Place(..) => Some(Action::Place(point)),
            Step::Offer => Some(Action::Offer(point)),
            Step::Keep => Some(Action::Keep(point)),
            _ => None,
        };
        game.ways().iter().find_map(reading).unwrap_or(Action::Place(point))
    }

    /// With no action, the actor resigns.
    pub fn act(&mut self, actions: Vec<Action>) -> Result<(), Refusal> {
        self.take(Turn { actions, ms: self.spent().as_millis() as u64 })
    }

    fn take(&mut self, turn: Turn) -> Result<(), Refusal> {
        let (game, time) = (self.game(), Duration::from_millis(turn.ms));
        let (seat, loser) = (game.actor(), game.acting_side());
        match turn.actions.is_empty() {
            true => self
                .timeline
                .settle(Ending::Resignation { loser, winner: game.opponent_of(seat) }, time),
            false => self.timeline.act(&turn.actions, time)?,
        }
        self.actors.push((seat, loser));
        self.state.turns.push(turn);
        (self.state.spent_ms, self.since) = (0, self.since.map(|_| Instant::now()));
        self.hint.clear();
        Ok(())
    }

    pub(super) fn last_turn_of_person(&self) -> Option<usize> {
        self.actors.iter().rposition(|actor| self.state.terms.people[actor.0])
    }

    pub fn undo(&mut self) -> Result<(), Refusal> {
        let nothing = || Refusal::new("no-undo", "there is no turn of yours to undo");
        let turns = self.state.turns[..self.last_turn_of_person().ok_or_else(nothing)?].to_vec();
        *self = Self::restore(PlayState { terms: self.state.terms.clone(), turns, spent_ms: 0 })?;
        Ok(())
    }

    /// It is the same throughout a turn.
    pub fn job(&self, is_hint: bool) -> Job {
        let left = self.timeline.now().clocks[self.game().actor()].left();
        let mut terms = Box::new(self.state.terms.clone());
        terms.clock.take_if(|_| is_hint);
        Job::Act {
            actions: self.state.turns.iter().flat_map(|turn| turn.actions.clone()).collect(),
            left_ms: left.filter(|_| !is_hint).map(|left| left.as_millis() as u64),
            terms,
            is_hint,
        }
    }

    pub fn record(&self) -> Record {
        let (game, Terms { people, level, .. }) = (self.game(), &self.state.terms);
        let mut builder = game.record(|_| String::new());
        for (seat, is_person) in people.iter().enumerate().take(game.rule().players()) {
            let name = match is_person {
                true => format!("Player {}", seat + 1),
                false => format!("Kagetsu level {level}"),
            };
            builder.set_player(game.side_of(seat) as usize, &name);
        }
        self.ending().into_iter().for_each(|ending| builder.set_ending(ending));
        builder.finish()
    }
}
