//! Sets of distinct balanced openings: generating them, and the ones that are built in.

use ahash::AHashSet;
use rayon::prelude::*;

use super::symmetry::{self, Canonical};
use super::{Recipe, file};
use crate::board::{Point, Size};
use crate::engine::{Engine, Options};
use crate::game::Game;
use crate::rules::Rule;
use crate::shard::item_random;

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

/// The set under openings/ for this rule and size, if there is one.
pub fn built_in(rule: Rule, size: Size) -> Option<Vec<Vec<Point>>> {
    let text = match (rule, size.width(), size.height()) {
        (Rule::Freestyle, 15, 15) => include_str!("../../openings/freestyle15.txt"),
        (Rule::Freestyle, 20, 20) => include_str!("../../openings/freestyle20.txt"),
        (Rule::Standard, 15, 15) => include_str!("../../openings/standard15.txt"),
        (Rule::Renju, 15, 15) => include_str!("../../openings/renju15.txt"),
        (Rule::Caro | Rule::Caro8, 15, 15) => include_str!("../../openings/caro15.txt"),
        _ => return None,
    };
    Some(file::parse(text, rule, size).expect("the built-in openings are tested"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_built_in_set_has_500_distinct_openings() {
        let sets = Rule::ALL.map(|rule| (rule, "15"));
        for (rule, side) in sets.into_iter().chain([(Rule::Freestyle, "20")]) {
            let size = side.parse().unwrap();
            let distinct: AHashSet<_> =
                built_in(rule, size).unwrap().iter().map(|moves| canonical(moves, size)).collect();
            assert!(distinct.len() >= 500, "{rule} {size}");
        }
    }
}
