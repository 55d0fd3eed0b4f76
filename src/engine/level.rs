//! Playing below full strength, in the ways that people do.
//!
//! A weak level looks only a little ahead, and now and then fails to notice a stone: it knows that
//! the point is taken, but not whose line it belongs to. On the board that it sees, it does its best.

use std::fmt;
use std::str::FromStr;

use fastrand::Rng;

use crate::position::board::Cell;
use crate::position::game::Game;
use crate::position::threats::hash_of;
use crate::search::{Limits, Parameters};

/// From 1, which a beginner can beat, to 10, which is full strength.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u8);

struct Handicap {
    nodes: u64,
    /// The most fours that it tries when it looks for a VCF.
    fours: i32,
    /// The chance of overlooking each stone, at each move.
    oversight: f32,
}

const HANDICAPS: [Handicap; 9] = [
    Handicap { nodes: 1, fours: 1, oversight: 0.25 },
    Handicap { nodes: 1, fours: 1, oversight: 0.16 },
    Handicap { nodes: 1, fours: 1, oversight: 0.1 },
    Handicap { nodes: 20, fours: 2, oversight: 0.06 },
    Handicap { nodes: 60, fours: 3, oversight: 0.03 },
    Handicap { nodes: 200, fours: 6, oversight: 0.012 },
    Handicap { nodes: 600, fours: 12, oversight: 0.0 },
    Handicap { nodes: 3000, fours: 24, oversight: 0.0 },
    Handicap { nodes: 15_000, fours: 24, oversight: 0.0 },
];

impl Level {
    pub const FULL: Self = Self(10);

    /// From the protocol's 0 to 100. Only 100 is full strength.
    #[cfg(feature = "cli")]
    pub fn from_strength(strength: i64) -> Self {
        Self(1 + (strength.clamp(0, 100) * 9 / 100) as u8)
    }

    fn handicap(self) -> Option<&'static Handicap> {
        HANDICAPS.get(usize::from(self.0) - 1)
    }

    /// The most nodes for a move.
    #[cfg(feature = "study")]
    pub fn nodes(self) -> Option<u64> {
        self.handicap().map(|handicap| handicap.nodes)
    }

    /// Weakens a search of `game`, and returns the game as it is seen if a stone is overlooked.
    pub fn weaken(
        self,
        game: &Game,
        seed: u64,
        limits: &mut Limits,
        parameters: &mut Parameters,
    ) -> Option<Game> {
        let &Handicap { nodes, fours, oversight } = self.handicap()?;
        limits.nodes = Some(limits.nodes.map_or(nodes, |limit| limit.min(nodes)));
        parameters.vcf_budget = parameters.vcf_budget.min(fours);

        let mut random = Rng::with_seed(seed ^ hash_of(game.board(), game.side_to_move()));
        let (mut board, mut is_changed) = (game.board().clone(), false);
        for point in game.size().points().filter(|&point| game.cell(point).colour().is_some()) {
            if random.f32() < oversight {
                board.set(point, Cell::Neutral);
                is_changed = true;
            }
        }
        // No level loses by a fault.
        limits.exclusions.first_moves.extend(game.fouls());
        // Without one of its stones, an overline can look like a five.
        let seen = is_changed.then(|| Game::from_board(game.rule(), board, game.side_to_move()));
        seen.filter(|seen| seen.outcome().is_none())
    }
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("a level is a number from 1 to 10")]
pub struct ParseLevelError;

impl FromStr for Level {
    type Err = ParseLevelError;

    fn from_str(text: &str) -> Result<Self, ParseLevelError> {
        let number = text.parse().ok().filter(|number| (1..=Self::FULL.0).contains(number));
        number.map(Self).ok_or(ParseLevelError)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::position::board::testing::text_board;
    use crate::{Colour, Engine, Options, Rule};

    /// Of 100 engines with different seeds, how many play the marked point.
    fn plays_mark(level: &str, rule: Rule, text: &str) -> usize {
        let (board, marked) = text_board(text);
        let game = Game::from_board(rule, board, Colour::Black);
        let plays = |&seed: &u64| {
            let level = level.parse().unwrap();
            let mut engine =
                Engine::new(Options { level, seed, hash_bytes: 0, ..Options::default() });
            engine.search(&game, &Limits::nodes(500)).unwrap().best_move() == marked[0]
        };
        (0..100).filter(plays).count()
    }

    #[test]
    fn weaker_levels_overlook_a_four_more_often() {
        let board = ". . . . . . . . .
                     X O O * O O . . .
                     . . . . . . . . .
                     . . . . . X . . .
                     . . . . X X . . .
                     . . . . . . . . .
                     . . . . . . . . .";
        let [first, fourth, seventh] =
            ["1", "4", "7"].map(|level| plays_mark(level, Rule::Freestyle, board));
        assert!(10 < first && first < fourth && fourth < 100 && seventh == 100, "{first} {fourth}");
    }

    #[test]
    fn an_overlooked_stone_causes_no_foul() {
        assert_eq!(
            plays_mark(
                "1",
                Rule::Renju,
                &format!(". X X * X X X .{}", "\n. . . . . . . .".repeat(4))
            ),
            0
        );
    }

    #[test]
    fn strength_spans_the_levels() {
        assert_eq!([-5, 0, 50, 99, 100].map(Level::from_strength), [1, 1, 5, 9, 10].map(Level));
    }
}
