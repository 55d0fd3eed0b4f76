//! The referee of one game.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::definition::{Conditions, Fixture, Procedure};
use super::player::{Fault, Player, Request};
use crate::board::{Colour, Point};
use crate::game::Game;
use crate::opening::swap2::Decision;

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
    pub winner: Option<usize>,
    pub forfeit: bool,
    pub reason: String,
    /// How many of the moves were prepared, or placed under Swap2.
    pub opening: usize,
    pub moves: Vec<TimedMove>,
}

/// A fault, and the seat that committed it.
type Forfeit = (usize, Fault);

struct Referee<'a> {
    conditions: Conditions,
    players: [&'a mut dyn Player; 2],
    clocks: [Option<Duration>; 2],
    /// The seat that holds each colour.
    holders: [usize; 2],
    game: Game,
    moves: Vec<TimedMove>,
    opening: usize,
}

/// Plays `fixture` from `opening`, which must be legal. `players` are in the order of its seats.
pub fn play(
    conditions: &Conditions,
    fixture: Fixture,
    opening: &[Point],
    players: [&mut dyn Player; 2],
    seed: u64,
) -> Played {
    let mut referee = Referee {
        conditions: *conditions,
        clocks: [players[0].control().game, players[1].control().game],
        players,
        holders: [0, 1],
        game: Game::from_moves(conditions.rule, conditions.size, opening)
            .expect("openings are checked"),
        moves: opening.iter().map(|&point| TimedMove { point, ms: 0 }).collect(),
        opening: opening.len(),
    };
    let forfeit = referee.conduct(seed).err();
    let Referee { players, holders, game, moves, opening, .. } = referee;
    let (winner, reason) = match (&forfeit, game.outcome()) {
        (Some((seat, fault)), _) => {
            players[*seat].restart();
            let colour =
                if holders[Colour::Black] == *seat { Colour::Black } else { Colour::White };
            (Some(!colour), format!("{colour} forfeits: {fault}"))
        }
        (None, Some(outcome)) if outcome.winner().is_some() => {
            (outcome.winner(), outcome.to_string())
        }
        (None, Some(_)) => (None, "Draw on a full board".to_owned()),
        (None, None) => (None, format!("Draw after {} stones", moves.len())),
    };
    let engine = |colour: Colour| fixture.seats[holders[colour]];
    let (black, white, winner) = (engine(Colour::Black), engine(Colour::White), winner.map(engine));
    Played {
        number: fixture.number,
        black,
        white,
        winner,
        forfeit: forfeit.is_some(),
        reason,
        opening,
        moves,
    }
}

impl Referee<'_> {
    fn conduct(&mut self, seed: u64) -> Result<(), Forfeit> {
        for (seat, player) in self.players.iter_mut().enumerate() {
            player.begin(&self.game, seed).map_err(|fault| (seat, fault))?;
        }
        if self.conditions.procedure == Some(Procedure::Swap2) {
            self.swap2()?;
        }
        let limit = self.conditions.draw_after.unwrap_or(usize::MAX);
        while self.game.outcome().is_none() && self.moves.len() < limit {
            self.ask(self.holders[self.game.side_to_move()], false, &[1])?;
        }
        Ok(())
    }

    fn swap2(&mut self) -> Result<(), Forfeit> {
        self.ask(0, true, &[3])?;
        self.opening = 3;
        let (chooser, stones) = match self.ask(1, true, &[0, 1, 2])? {
            2 => {
                self.opening = 5;
                (0, self.ask(0, true, &[0, 1])?)
            }
            stones => (1, stones),
        };
        // Whoever answers with a stone has played it as White.
        self.holders = if stones == 0 { [chooser, 1 - chooser] } else { [1 - chooser, chooser] };
        Ok(())
    }

    /// Has `seat` decide, and places its stones. Their number, 0 for a swap, must be among `counts`.
    fn ask(&mut self, seat: usize, is_swap2: bool, counts: &[usize]) -> Result<usize, Forfeit> {
        let control = self.players[seat].control();
        let left = self.clocks[seat].map(|left| left.saturating_add(control.increment));
        let allowed = control
            .turn
            .into_iter()
            .chain(left)
            .min()
            .map(|time| time.saturating_add(self.conditions.tolerance));
        let started = Instant::now();
        let decision =
            self.players[seat].decide(Request { game: &self.game, is_swap2, left, allowed });
        let time = started.elapsed();
        self.clocks[seat] = left.map(|left| left.saturating_sub(time));
        let points = match decision.map_err(|fault| (seat, fault))? {
            _ if allowed.is_some_and(|allowed| time > allowed) => {
                return Err((seat, Fault::Late(None)));
            }
            Decision::Swap => Vec::new(),
            Decision::Place(points) => points,
        };
        if !counts.contains(&points.len()) {
            let answer = if points.is_empty() {
                "a swap".to_owned()
            } else {
                format!("an answer of {} stones", points.len())
            };
            return Err((seat, Fault::Illegal(format!("{answer} is not allowed here"))));
        }
        for &point in &points {
            self.game.play(point).map_err(|error| (seat, Fault::Illegal(error.to_string())))?;
            self.moves.push(TimedMove { point, ms: time.as_millis() as u64 / points.len() as u64 });
        }
        Ok(points.len())
    }
}
