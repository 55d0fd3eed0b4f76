//! Playing below full strength, in the ways that people do.
//!
//! A weak level looks only a little ahead, and now and then fails to notice a stone: it knows that
//! the point is taken, but not whose line it belongs to. On the board that it sees, it does its best.
//! What it overlooks is mostly old, and far from the last move. Only the two lowest levels can
//! overlook a four or an open three.

#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;

use fastrand::Rng;

use crate::position::board::{Bitboard, Cell, Colour, Direction, Point};
use crate::position::game::Game;
use crate::position::threats::{Shape, Tables, hash_of};
use crate::search::{Limits, Parameters};

/// From 1, which a beginner can beat, to 10, which is full strength.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u8);

struct Handicap {
    nodes: u64,
    /// The most fours that it tries when it looks for a VCF.
    fours: i32,
    /// The chance of overlooking any stone, at each move.
    carelessness: f32,
    /// The further chance for a stone that is both old and distant.
    forgetfulness: f32,
}

const HANDICAPS: [Handicap; 9] = [
    Handicap { nodes: 1, fours: 1, carelessness: 0.25, forgetfulness: 0.6 },
    Handicap { nodes: 1, fours: 1, carelessness: 0.08, forgetfulness: 0.6 },
    Handicap { nodes: 1, fours: 1, carelessness: 0.0, forgetfulness: 0.4 },
    Handicap { nodes: 50, fours: 3, carelessness: 0.0, forgetfulness: 0.2 },
    Handicap { nodes: 200, fours: 6, carelessness: 0.0, forgetfulness: 0.05 },
    Handicap { nodes: 550, fours: 12, carelessness: 0.0, forgetfulness: 0.02 },
    Handicap { nodes: 1500, fours: 24, carelessness: 0.0, forgetfulness: 0.0 },
    Handicap { nodes: 5000, fours: 24, carelessness: 0.0, forgetfulness: 0.0 },
    Handicap { nodes: 15_000, fours: 24, carelessness: 0.0, forgetfulness: 0.0 },
];

/// A stone is wholly old after this many plies.
const OLD: usize = 10;
/// It is wholly distant when this many columns and rows lie between it and the last move.
const DISTANT: usize = 8;

impl Level {
    /// Full strength.
    pub const FULL: Self = Self(10);

    /// The level with this number.
    pub fn new(number: u8) -> Result<Self, LevelError> {
        (1..=Self::FULL.0).contains(&number).then_some(Self(number)).ok_or(LevelError)
    }

    /// From the protocol's 0 to 100. Only 100 is full strength.
    #[cfg(feature = "cli")]
    pub(crate) fn from_strength(strength: i64) -> Self {
        Self(1 + (strength.clamp(0, 100) * 9 / 100) as u8)
    }

    fn handicap(self) -> Option<&'static Handicap> {
        HANDICAPS.get(usize::from(self.0) - 1)
    }

    /// The most nodes for a move.
    #[cfg(feature = "study")]
    pub(crate) fn nodes(self) -> Option<u64> {
        self.handicap().map(|handicap| handicap.nodes)
    }

    /// Weakens a search of `game`, and returns the game as it is seen if a stone is overlooked.
    pub(crate) fn weaken(
        self,
        game: &Game,
        seed: u64,
        limits: &mut Limits,
        parameters: &mut Parameters,
    ) -> Option<Game> {
        let &Handicap { nodes, fours, carelessness, forgetfulness } = self.handicap()?;
        limits.nodes = Some(limits.nodes.map_or(nodes, |limit| limit.min(nodes)));
        parameters.vcf_budget = parameters.vcf_budget.min(fours);

        let mut random = Rng::with_seed(seed ^ hash_of(game.board(), game.side_to_move()));
        let (mut board, mut is_changed, urgent) = (game.board().clone(), false, urgent_lines(game));
        for point in game.size().points().filter(|&point| game.cell(point).colour().is_some()) {
            let faintness = if urgent.contains(point) { 0.0 } else { faintness(game, point) };
            if random.f32() < carelessness + forgetfulness * faintness {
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

/// From 0 for the stone that was just played, to 1 for one that is old and distant. A host gives no
/// order of moves, and then every stone counts as half old and half distant.
fn faintness(game: &Game, stone: Point) -> f32 {
    let latest_first = || game.moves().iter().rev().flatten();
    let Some(last) = latest_first().next() else { return 0.25 };
    let age = latest_first().take(OLD).take_while(|&&point| point != stone).count();
    let distance = stone.column().abs_diff(last.column()) + stone.row().abs_diff(last.row());
    (age as f32 / OLD as f32) * (distance.min(DISTANT) as f32 / DISTANT as f32)
}

/// The points that make up either player's fours and open threes.
fn urgent_lines(game: &Game) -> Bitboard {
    let (tables, mut urgent) = (Tables::of(game.rule()), Bitboard::EMPTY);
    for point in game.board().points_holding(Cell::Empty) {
        let shapes = Colour::BOTH.map(|colour| tables.shapes(game.board(), point, colour));
        for direction in Direction::ALL {
            if shapes.iter().any(|shapes| shapes.along(direction) >= Shape::OpenFour) {
                (-5..=5).for_each(|steps| urgent.insert(point.step(direction, steps)));
            }
        }
    }
    urgent
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// There is no such level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a level is a number from 1 to 10")]
pub struct LevelError;

impl FromStr for Level {
    type Err = LevelError;

    fn from_str(text: &str) -> Result<Self, LevelError> {
        Self::new(text.parse().map_err(|_| LevelError)?)
    }
}
