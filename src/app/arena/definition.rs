//! What a match consists of, and which games that makes.

use std::time::Duration;

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::Sprt;
use crate::games::TimeControl;
use crate::games::any_game::{AnyGame, AnyGameError, AnyRule};
use crate::games::procedure::Procedure;
use crate::position::board::Size;

/// What the referee of each game needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    pub rule: AnyRule,
    pub size: Size,
    pub procedure: Option<Procedure>,
    pub tolerance: Duration,
    pub draw_after: Option<usize>,
}

impl Conditions {
    pub fn start(&self) -> Result<AnyGame, AnyGameError> {
        AnyGame::new(self.rule, self.size, self.procedure)
    }

    /// The most games that are added to break a tie: among three, one in each order of the seats.
    pub fn deciding_games(&self) -> u32 {
        if self.rule.players() == 3 { 3 } else { 0 }
    }
}

/// All that decides the games of a match. Two runs with equal definitions play the same match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    /// As the command line gave them.
    pub engines: Vec<String>,
    pub names: Vec<String>,
    /// Checksums of the files behind `net=` and `book=`.
    pub files: Vec<Option<u32>>,
    #[serde(flatten)]
    pub conditions: Conditions,
    pub control: TimeControl,
    /// For each pairing.
    pub games: u32,
    /// The `games` that the match was begun with, if it has been extended since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_games: Option<u32>,
    pub gauntlet: bool,
    /// Whether each game has an opening of its own.
    pub unpaired: bool,
    pub sprt: Option<Sprt>,
    pub seed: u64,
    /// A checksum of the openings in their order.
    pub openings: u32,
}

/// A game that is to be played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fixture {
    /// The games of an opening, one for each rotation of the seats, have consecutive numbers.
    pub number: u32,
    /// Which opening it has.
    pub opening: u32,
    /// The engines that start with Black, White and Red.
    pub seats: ArrayVec<usize, 3>,
}

impl Definition {
    pub fn seat_count(&self) -> u32 {
        self.conditions.rule.players() as u32
    }

    /// The engines that meet, the lower numbers first.
    pub(super) fn pairings(&self) -> Vec<ArrayVec<usize, 3>> {
        if self.seat_count() == 3 {
            return vec![[0, 1, 2].into()];
        }
        let count = self.engines.len();
        let firsts = 0..if self.gauntlet { 1 } else { count };
        let pair = |first, second| [first, second].into_iter().collect();
        firsts.flat_map(|first| (first + 1..count).map(move |second| pair(first, second))).collect()
    }

    /// The game of each number, if it has one. The deciding games come last.
    pub fn schedule(&self) -> impl Fn(u32) -> Option<Fixture> + Send + use<> {
        self.schedule_of(self.games + self.conditions.deciding_games())
    }

    fn schedule_of(&self, games: u32) -> impl Fn(u32) -> Option<Fixture> + Send + use<> {
        let (pairings, size, is_unpaired) = (self.pairings(), self.seat_count(), self.unpaired);
        move |number| {
            let (set, rotation) = (number / size, number % size);
            let round = set / pairings.len() as u32;
            let (index, mut seats) =
                (size * round + rotation, pairings[set as usize % pairings.len()].clone());
            seats.rotate_left(rotation as usize);
            let opening = if is_unpaired { index } else { round };
            (index < games).then_some(Fixture { number, opening, seats })
        }
    }

    /// Round by round, so that a match cut short is still even-handed.
    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> + Send + use<> {
        let count = self.games.next_multiple_of(self.seat_count()) * self.pairings().len() as u32;
        (0..count).filter_map(self.schedule_of(self.games))
    }

    /// The games that follow the fixtures for as long as the lead is shared.
    pub fn deciders(&self) -> impl Iterator<Item = Fixture> + use<> {
        (self.games..).take(self.conditions.deciding_games() as usize).filter_map(self.schedule())
    }

    /// The names of the fields in which `other` differs, other than in its length.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let [ours, theirs] = [self, other]
            .map(|whole| serde_json::json!(Self { games: 0, first_games: None, ..whole.clone() }));
        let fields = ours.as_object().into_iter().flatten();
        fields.filter(|&(key, value)| theirs[key] != *value).map(|(key, _)| key.clone()).collect()
    }
}
