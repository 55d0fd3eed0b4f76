//! What a match consists of, and which games that makes.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Control, Sprt};
use crate::board::Size;
use crate::procedure::Procedure;
use crate::rules::Rule;

/// What the referee of each game needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    pub rule: Rule,
    pub size: Size,
    pub procedure: Option<Procedure>,
    pub tolerance: Duration,
    pub draw_after: Option<usize>,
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
    pub control: Control,
    /// For each pairing.
    pub games: u32,
    pub gauntlet: bool,
    pub sprt: Option<Sprt>,
    pub seed: u64,
    /// A checksum of the openings in their order.
    pub openings: u32,
}

/// A game that is to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixture {
    /// The two games of an opening have the numbers 2n and 2n + 1.
    pub number: u32,
    pub round: u32,
    /// The engine that starts with Black, and the one that starts with White.
    pub seats: [usize; 2],
}

impl Definition {
    /// The engines that meet, the lower number first.
    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.engines.len();
        let firsts = 0..if self.gauntlet { 1 } else { count };
        firsts.flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect()
    }

    /// Round by round, so that a match cut short is still even-handed.
    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> + Send + use<> {
        let (pairings, games) = (self.pairings(), self.games);
        let numbers = 0..2 * games.div_ceil(2) * pairings.len() as u32;
        numbers.filter_map(move |number| {
            let (round, pairing) =
                (number / 2 / pairings.len() as u32, number as usize / 2 % pairings.len());
            let [first, second] = pairings[pairing];
            let seats = if number % 2 == 0 { [first, second] } else { [second, first] };
            (2 * round + number % 2 < games).then_some(Fixture { number, round, seats })
        })
    }

    /// The names of the fields in which `other` differs.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let [ours, theirs] = [self, other].map(|definition| serde_json::json!(definition));
        let fields = ours.as_object().into_iter().flatten();
        fields.filter(|&(key, value)| theirs[key] != *value).map(|(key, _)| key.clone()).collect()
    }
}
