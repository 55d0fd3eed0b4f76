//! The referee of one game.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::definition::{Conditions, Fixture};
use super::player::{Fault, Player, Request};
use crate::board::{Colour, Point};
use crate::game::Game;
use crate::procedure::{Action, Contest};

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
    /// How many of the moves were prepared, or placed under a procedure.
    pub opening: usize,
    /// Those of the procedure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Action>,
    pub moves: Vec<TimedMove>,
}

impl Played {
    /// The engines, in the order of the seats that they started in.
    pub fn seats(&self) -> [usize; 2] {
        let swaps = self.steps.iter().filter(|&&step| step == Action::Swap).count();
        if swaps % 2 == 0 { [self.black, self.white] } else { [self.white, self.black] }
    }
}

/// A fault, and the seat that committed it.
type Forfeit = (usize, Fault);

struct Referee<'a> {
    conditions: Conditions,
    players: [&'a mut dyn Player; 2],
    clocks: [Option<Duration>; 2],
    contest: Contest,
    moves: Vec<TimedMove>,
}

/// Plays `fixture` from `opening`, which must be legal. `players` are in the order of its seats.
pub fn play(
    conditions: &Conditions,
    fixture: Fixture,
    opening: &[Point],
    players: [&mut dyn Player; 2],
    seed: u64,
) -> Played {
    let game =
        Game::from_moves(conditions.rule, conditions.size, opening).expect("openings are checked");
    let mut referee = Referee {
        conditions: *conditions,
        clocks: [players[0].control().game, players[1].control().game],
        players,
        contest: Contest::new(conditions.procedure, game),
        moves: opening.iter().map(|&point| TimedMove { point, ms: 0 }).collect(),
    };
    let forfeit = referee.conduct(seed).err();
    let Referee { players, contest, moves, .. } = referee;
    let (holders, steps) =
        (Colour::BOTH.map(|colour| contest.holder(colour)), contest.steps().to_vec());
    let (winner, reason) = match (&forfeit, contest.game().outcome()) {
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
        opening: opening.len() + steps.iter().filter_map(|step| step.stone()).count(),
        steps,
        moves,
    }
}

impl Referee<'_> {
    fn conduct(&mut self, seed: u64) -> Result<(), Forfeit> {
        for (seat, player) in self.players.iter_mut().enumerate() {
            let seed = seed.wrapping_add(seat as u64);
            player.begin(self.contest.game(), seed).map_err(|fault| (seat, fault))?;
        }
        let limit = self.conditions.draw_after.unwrap_or(usize::MAX);
        while self.contest.game().outcome().is_none() && self.moves.len() < limit {
            let seat = self.contest.actor();
            self.take_turn(seat).map_err(|fault| (seat, fault))?;
        }
        Ok(())
    }

    fn take_turn(&mut self, seat: usize) -> Result<(), Fault> {
        let control = self.players[seat].control();
        let left = self.clocks[seat].map(|left| left.saturating_add(control.increment));
        let allowed = control
            .turn
            .into_iter()
            .chain(left)
            .min()
            .map(|time| time.saturating_add(self.conditions.tolerance));
        let started = Instant::now();
        let actions =
            self.players[seat].decide(Request { contest: &self.contest, left, allowed })?;
        let time = started.elapsed();
        self.clocks[seat] = left.map(|left| left.saturating_sub(time));
        if allowed.is_some_and(|allowed| time > allowed) {
            return Err(Fault::Late(None));
        }
        // An answer counts only if all of it is legal.
        let mut after = self.contest.clone();
        for &action in &actions {
            if after.actor() != seat {
                return Err(Fault::Illegal(format!("{action} comes after the end of its turn")));
            }
            after.apply(action).map_err(|error| Fault::Illegal(error.to_string()))?;
        }
        self.contest = after;
        let stones = actions.iter().filter_map(|action| action.stone());
        let ms = time.as_millis() as u64 / stones.clone().count().max(1) as u64;
        self.moves.extend(stones.map(|point| TimedMove { point, ms }));
        Ok(())
    }
}
