//! Random openings that a search finds balanced.

use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::engine::Engine;
use crate::eval::Score;
use crate::position::board::{Point, Size};
use crate::position::game::Game;
use crate::position::rules::Rule;
use crate::search::Limits;

/// Each quicker search that screens a candidate has this many times fewer nodes than the next.
const SCREEN_RATIO: u64 = 6;
const LEAST_SCREEN_NODES: u64 = 200;

/// The kind of opening that is wanted.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub rule: Rule,
    pub size: Size,
    pub stones: RangeInclusive<usize>,
    /// The size of the search that has the last word.
    pub nodes: u64,
    /// How far from even the score may be.
    pub tolerance: i32,
}

impl Recipe {
    /// Openings like Gomocup's: 3 to 7 stones, with a win rate within three points of even.
    pub fn for_matches(rule: Rule, size: Size, nodes: u64) -> Self {
        Self { rule, size, stones: 3..=7, nodes, tolerance: 32 }
    }

    /// Tries `attempts` clusters of stones, and returns the first that is balanced.
    pub fn find(
        &self,
        engine: &mut Engine,
        random: &mut Rng,
        attempts: usize,
    ) -> Option<Vec<Point>> {
        let stones = random.usize(self.stones.clone());
        (0..attempts)
            .map(|_| self.cluster(random, stones))
            .find(|moves| self.accepts(engine, moves))
    }

    /// Stones around a random point, so that edges and corners get their share.
    pub fn cluster(&self, random: &mut Rng, stones: usize) -> Vec<Point> {
        let size = self.size;
        let (column, row) = (random.usize(1..size.width() - 1), random.usize(1..size.height() - 1));
        let radius = random.usize(2..=4).max(stones.isqrt());
        let middle = Point::new(column, row).expect("the point is on the board");
        let mut points: Vec<Point> =
            size.points().filter(|point| point.distance(middle) <= radius).collect();
        random.shuffle(&mut points);
        points.truncate(stones);
        points
    }

    /// Whether the moves are legal and balanced.
    pub fn accepts(&self, engine: &mut Engine, moves: &[Point]) -> bool {
        let Ok(game) = Game::from_moves(self.rule, self.size, moves) else { return false };
        let smaller =
            |&nodes: &u64| Some(nodes / SCREEN_RATIO).filter(|&nodes| nodes >= LEAST_SCREEN_NODES);
        let searches: Vec<u64> =
            std::iter::successors(Some(self.nodes), smaller).chain([1]).collect();
        searches.iter().enumerate().rev().all(|(stages_left, &nodes)| {
            let tolerance = self.tolerance + 12 * stages_left as i32;
            let analysis = engine.search(&game, &Limits::nodes(nodes));
            analysis.is_ok_and(|found| found.score().abs() - Score::DRAW <= tolerance)
        })
    }
}
