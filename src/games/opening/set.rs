//! Sets of distinct balanced openings.

use ahash::AHashSet;
use rayon::prelude::*;

use super::Recipe;
use crate::engine::{Engine, Options};
use crate::position::board::{Point, Size};
use crate::position::game::Game;
use crate::position::rules::Rule;
use crate::position::symmetry::{self, Canonical};
use crate::support::random::item_random;

const ATTEMPTS: usize = 1000;
/// The least number of openings that are tried together. If none is new, there are no more.
const LEAST_ROUND: u32 = 16;
/// Keeps these openings apart from those of self-play, whatever the seeds.
const STREAM: u64 = u64::from_le_bytes(*b"openings");

/// Finds `count` openings on the current rayon pool, or fewer if the board runs out of them.
/// The result does not depend on the number of threads. `progress` is told of each candidate.
pub fn generate(
    recipe: &Recipe,
    options: &Options,
    seed: u64,
    count: u32,
    progress: impl Fn() + Sync,
) -> Vec<Vec<Point>> {
    let options = Options { hash_bytes: Options::hash_for_nodes(recipe.nodes), ..options.clone() };
    let (mut openings, mut seen, mut next) = (Vec::new(), AHashSet::new(), 0);
    while openings.len() < count as usize {
        let (before, round) = (openings.len(), (count - openings.len() as u32).max(LEAST_ROUND));
        let find = |engine: &mut Engine, item| {
            engine.clear();
            recipe
                .find(engine, &mut item_random(seed ^ STREAM, item), ATTEMPTS)
                .inspect(|_| progress())
        };
        let found: Vec<_> = (next..next + round)
            .into_par_iter()
            .map_init(|| Engine::new(options.clone()), find)
            .collect();
        openings.extend(
            found.into_iter().flatten().filter(|moves| seen.insert(canonical(moves, recipe.size))),
        );
        next += round;
        if openings.len() == before {
            break;
        }
    }
    openings.truncate(count as usize);
    openings
}

fn canonical(moves: &[Point], size: Size) -> Canonical {
    let game = Game::from_moves(Rule::Freestyle, size, moves).expect("openings are legal");
    symmetry::canonical(&game).0
}
