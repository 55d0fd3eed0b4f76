//! The engine's decisions under Swap2.

use fastrand::Rng;

use super::Recipe;
use crate::board::{Point, Size};
use crate::engine::Engine;
use crate::eval::Score;
use crate::game::{Game, MoveError};
use crate::rules::Rule;
use crate::search::{Budget, Limits};

/// The openings that are compared before one is proposed.
const CANDIDATES: u32 = 10;

/// A player's answer to a board of no, three or five stones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    /// Take Black.
    Swap,
    /// Three stones to propose, two more to pass the choice on, or one to play as White.
    Place(Vec<Point>),
}

/// The three stones that searches within `limits` find the most even, among some random ones.
pub fn propose(
    engine: &mut Engine,
    rule: Rule,
    size: Size,
    limits: &Limits,
    random: &mut Rng,
) -> Vec<Point> {
    let budget = Budget::new(limits, size.area());
    let recipe = Recipe { rule, size, stones: 3..=3, nodes: 1000, tolerance: 40 };
    let share = Limits {
        turn: budget.usual().map(|time| time / (CANDIDATES + 2)),
        nodes: limits.nodes.map(|nodes| nodes / u64::from(CANDIDATES)),
        depth: limits.depth,
        stop: limits.stop.clone(),
        ..Limits::default()
    };
    let mut best = (i32::MAX, recipe.cluster(random, 3));
    let mut compared = 0;
    // Few attempts at a time, so that the clock is looked at often.
    for _ in 0..50 * CANDIDATES {
        if let Some(stones) = recipe.find(engine, random, 8)
            && let Ok(game) = Game::from_moves(rule, size, &stones)
            && let Ok(analysis) = engine.search(&game, &share)
        {
            best = best.min(((analysis.score() - Score::DRAW).abs(), stones));
            compared += 1;
        }
        let next_ends = budget.elapsed() + share.turn.unwrap_or_default();
        if compared == CANDIDATES
            || limits.stop.is_raised()
            || budget.usual().is_some_and(|time| next_ends >= time)
        {
            break;
        }
    }
    best.1
}

/// Takes the better side of `game`, in which White is to move. It never adds two stones: that
/// hands over the choice, which is worth at best a draw.
pub fn choose(engine: &mut Engine, game: &Game, limits: &Limits) -> Result<Decision, MoveError> {
    let analysis = engine.search(game, limits)?;
    Ok(match analysis.score() < Score::DRAW {
        true => Decision::Swap,
        false => Decision::Place(vec![analysis.best_move()]),
    })
}
