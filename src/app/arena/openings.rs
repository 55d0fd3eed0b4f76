//! The positions that the games of a match start from.

use ahash::AHashSet;
use fastrand::Rng;

use super::Conditions;
use crate::engine::Options;
use crate::formats::openings;
use crate::games::any_game::{AnyGame, AnyRule};
use crate::games::opening::{Recipe, set};
use crate::games::procedure::{Action, ProcedureGame};
use crate::games::tricolour::ColouredGame;
use crate::position::board::{Point, Size};
use crate::position::symmetry::canonical;

/// For a board that has no built-in set, openings are made on the spot: so many, so quickly.
const MOST_IMPROVISED: u32 = 500;
const IMPROVISED_NODES: u64 = 2000;
/// Well below the number of random starts that there are.
const MOST_RANDOM: u32 = 5000;

/// How many openings a match could use. Those that are made on the spot depend on it.
#[derive(Clone, Copy)]
pub struct Demand {
    /// When the match was begun. These stay as they are when it is extended.
    pub at_first: u32,
    pub now: u32,
}

/// In playing order.
pub struct Openings {
    pub list: Vec<Vec<Point>>,
    /// Of those that the match was begun with.
    pub checksum: u32,
}

impl Openings {
    /// A seed other than 0 shuffles them.
    pub fn given(list: Vec<Vec<Point>>, size: Size, seed: u64) -> Self {
        Self::new(list, usize::MAX, size, seed)
    }

    /// Those of a match that was given none.
    pub fn usual(conditions: &Conditions, seed: u64, demand: Demand) -> Self {
        let (size, at_first) = (conditions.size, demand.at_first as usize);
        let AnyRule::Plain(rule) = conditions.rule else {
            return Self::new(random_starts(size, seed, demand.now), at_first, size, 0);
        };
        if conditions.procedure.is_some() {
            return Self::given(vec![Vec::new()], size, seed);
        }
        if let Some(list) = openings::built_in(rule, size) {
            return Self::given(list, size, seed);
        }
        let recipe = Recipe::for_matches(rule, size, IMPROVISED_NODES);
        let count = demand.now.min(MOST_IMPROVISED);
        let list = set::generate(&recipe, &Options::default(), seed, count, || {});
        Self::new(list, at_first, size, seed)
    }

    /// Every distinct way to take the steps of a procedure near the centre, if they are plain moves,
    /// as those of `pro` are. Left to themselves, engines would keep to the few best of them.
    pub fn supplied(start: &AnyGame, seed: u64) -> Option<Self> {
        let AnyGame::Plain(start) = start else { return None };
        start.procedure().filter(|procedure| procedure.has_only_moves())?;
        let mut games = vec![start.clone()];
        while games[0].is_opening() {
            let mut seen = AHashSet::new();
            let next = games.iter().flat_map(central_moves);
            games = next.filter(|after| seen.insert(canonical(after.game()).0)).collect();
        }
        let list = games.into_iter().map(|game| AnyGame::Plain(game).moves()).collect();
        // Neighbours in the list are alike, so it is shuffled under any seed.
        Some(Self::given(list, start.game().size(), seed.wrapping_add(1).max(1)))
    }

    fn new(mut list: Vec<Vec<Point>>, at_first: usize, size: Size, seed: u64) -> Self {
        let count = at_first.min(list.len());
        if seed != 0 {
            Rng::with_seed(seed).shuffle(&mut list[..count]);
        }
        let checksum = crc32fast::hash(openings::to_text(&list[..count], size).as_bytes());
        Self { list, checksum }
    }
}

/// The game after each move on the two innermost rings that the procedure allows.
fn central_moves(before: &ProcedureGame) -> Vec<ProcedureGame> {
    let size = before.game().size();
    let after = |point: Point| {
        let mut after = before.clone();
        after.apply(Action::Place(point)).ok().map(|()| (point.distance(size.centre()), after))
    };
    let games: Vec<_> = size.points().filter_map(after).collect();
    let innermost = games.iter().map(|(ring, _)| *ring).min().unwrap_or(0);
    games.into_iter().filter(|(ring, _)| *ring <= innermost + 1).map(|(_, game)| game).collect()
}

/// No two are equal.
fn random_starts(size: Size, seed: u64, wanted: u32) -> Vec<Vec<Point>> {
    let (mut random, mut seen) = (Rng::with_seed(seed), AHashSet::new());
    let starts = std::iter::repeat_with(|| ColouredGame::random_start(size, &mut random));
    let is_new = |start: &Vec<Point>| {
        seen.insert((start[0].min(start[2]), start[1], start[0].max(start[2])))
    };
    starts.filter(is_new).take(wanted.min(MOST_RANDOM) as usize).collect()
}
