//! The referee of one game.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::competitor::{Competitor, Fault, MoveRequest};
use super::definition::{Conditions, Fixture};
use crate::games::Side;
use crate::games::any_game::AnyGame;
use crate::games::procedure::Action;
use crate::games::{Ending, GameClock};
use crate::position::board::Point;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimedMove {
    pub point: Point,
    pub ms: u64,
}

/// A finished game. Engines are given by their place on the command line, from 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Played {
    pub number: u32,
    pub black: usize,
    pub white: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub red: Option<usize>,
    pub winner: Option<usize>,
    /// The engine that forfeited. Among three, nobody wins then.
    pub forfeit: Option<usize>,
    pub reason: String,
    /// How many of the moves were prepared, or placed under a procedure.
    pub opening: usize,
    /// Those of the procedure, or all actions up to the last red.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Action>,
    pub moves: Vec<TimedMove>,
}

impl Played {
    /// The engines, in the order of the colours that they ended with.
    pub fn engines(&self) -> Vec<usize> {
        [self.black, self.white].into_iter().chain(self.red).collect()
    }

    /// The reds of a two-player game, each with its place among the steps.
    pub fn reds(&self) -> impl Iterator<Item = (usize, Point)> {
        self.steps.iter().enumerate().filter_map(|(index, step)| match *step {
            Action::Red(point) => Some((index, point)),
            _ => None,
        })
    }

    /// The engines, in the order of the seats that they started in.
    pub fn seats(&self) -> Vec<usize> {
        let mut engines = self.engines();
        engines.rotate_left(self.steps.iter().filter(|&&step| step == Action::Swap).count() % 2);
        engines
    }
}

/// A fault, and the seat that committed it.
type Forfeit = (usize, Fault);

struct Referee<'a> {
    conditions: Conditions,
    players: Vec<&'a mut dyn Competitor>,
    clocks: Vec<GameClock>,
    any_game: AnyGame,
    moves: Vec<TimedMove>,
}

/// Plays `fixture` from `opening`, which must be legal. `players` are in the order of its seats.
pub fn play(
    conditions: &Conditions,
    fixture: &Fixture,
    opening: &[Point],
    players: Vec<&mut dyn Competitor>,
    seed: u64,
) -> Played {
    let mut any_game = conditions.start().expect("the conditions are checked");
    for &point in opening {
        any_game.apply(Action::Place(point)).expect("openings are checked");
    }
    let mut referee = Referee {
        conditions: *conditions,
        clocks: players.iter().map(|player| GameClock::new(player.control())).collect(),
        players,
        any_game,
        moves: opening.iter().map(|&point| TimedMove { point, ms: 0 }).collect(),
    };
    let forfeit = referee.conduct(seed).err();
    let Referee { mut players, any_game, moves, .. } = referee;
    let (ending, reason) = match &forfeit {
        Some((seat, fault)) => {
            players[*seat].restart();
            let ending = Ending::Forfeit {
                loser: any_game.side_of(*seat),
                winner: any_game.opponent_of(*seat),
            };
            (ending, format!("{ending}: {fault}"))
        }
        None => {
            let ending = any_game.ending(conditions.draw_after).expect("it was played to its end");
            (ending, ending.to_string())
        }
    };
    let engine = |side: Side| fixture.seats[any_game.holder(side)];
    let steps = any_game.steps().to_vec();
    let placed = steps.iter().filter_map(|step| step.stone()).count();
    Played {
        number: fixture.number,
        black: engine(Side::Black),
        white: engine(Side::White),
        red: fixture.seats.get(Side::Red as usize).copied(),
        winner: ending.winner().map(engine),
        forfeit: forfeit.map(|(seat, _)| fixture.seats[seat]),
        reason,
        opening: if conditions.procedure.is_some() { placed } else { opening.len() },
        steps,
        moves,
    }
}

impl Referee<'_> {
    fn conduct(&mut self, seed: u64) -> Result<(), Forfeit> {
        for (seat, player) in self.players.iter_mut().enumerate() {
            let seed = seed.wrapping_add(seat as u64);
            player.begin(&self.any_game, seed).map_err(|fault| (seat, fault))?;
        }
        while self.any_game.ending(self.conditions.draw_after).is_none() {
            let seat = self.any_game.actor();
            self.take_turn(seat).map_err(|fault| (seat, fault))?;
        }
        Ok(())
    }

    fn take_turn(&mut self, seat: usize) -> Result<(), Fault> {
        let control = self.players[seat].control();
        let clock = self.clocks[seat].incremented();
        let left = clock.left();
        let allowed = control
            .turn
            .into_iter()
            .chain(left)
            .min()
            .map(|time| time.saturating_add(self.conditions.tolerance));
        self.players[seat].rest();
        let started = Instant::now();
        let actions =
            self.players[seat].decide(MoveRequest { any_game: &self.any_game, left, allowed })?;
        let time = started.elapsed();
        self.clocks[seat] = clock.after(time);
        if allowed.is_some_and(|allowed| time > allowed) {
            return Err(Fault::Late(None));
        }
        // An answer counts only if all of it is legal.
        let mut after = self.any_game.clone();
        for &action in &actions {
            if after.actor() != seat {
                return Err(Fault::Illegal(format!("{action} comes after the end of its turn")));
            }
            after.apply(action).map_err(|error| Fault::Illegal(error.to_string()))?;
        }
        self.any_game = after;
        let stones = actions.iter().filter_map(|action| action.stone());
        let ms = time.as_millis() as u64 / stones.clone().count().max(1) as u64;
        self.moves.extend(stones.map(|point| TimedMove { point, ms }));
        Ok(())
    }
}
