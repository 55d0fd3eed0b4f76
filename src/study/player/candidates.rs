//! The stones that are worth considering at a step of a procedure.

use ahash::AHashSet;
use fastrand::Rng;

use crate::book::{Book, StoredSearch};
use crate::eval::Score;
use crate::games::procedure::{Action, ProcedureGame, Step, Zone};
use crate::position::board::{Colour, Point, Symmetry};
use crate::position::game::Game;
use crate::position::symmetry::canonical;

/// A book's proposal may be this far from even.
const EVEN: i32 = 25;
/// A book with fewer would make the engine's proposals easy to prepare for.
const LEAST_PROPOSALS: usize = 10;
const MOST_SINGLE_STONES: usize = 72;
/// How far from all others a stone of a random placing may lie.
const REACH: usize = 3;

/// The book's balanced positions of three stones that had at least `nodes`.
pub fn proposals(book: &Book, game: &Game, nodes: u64) -> Vec<[Point; 3]> {
    let is_even = |search: &StoredSearch| search.lines[0].score.abs() - Score::DRAW <= EVEN;
    let positions = book.three_stone_positions(game.rule(), game.size()).into_iter();
    let even = positions.filter(|(_, search)| search.nodes >= nodes && is_even(search));
    even.map(|(moves, _)| moves).collect()
}

/// One of them at random, in any orientation, if there are enough.
pub fn book_proposal(
    book: &Book,
    game: &Game,
    nodes: u64,
    random: &mut Rng,
) -> Option<Vec<Action>> {
    let all = Some(proposals(book, game, nodes)).filter(|all| all.len() >= LEAST_PROPOSALS)?;
    let moves = random.choice(all)?;
    let symmetry = random.choice(Symmetry::all(game.size()).collect::<Vec<_>>())?;
    Some(moves.map(|point| Action::Place(symmetry.apply(point))).into())
}

/// The zones of the stones that one player places in a row, from this step on.
pub fn zones(first: Step, rest: &[Step]) -> Vec<Zone> {
    // The colour to move changes with each stone, so one player's stones have alternating actors.
    let mut last_actor = None;
    let steps = [first].into_iter().chain(rest.iter().copied());
    let zone = |step| match step {
        Step::Place(actor, zone) if last_actor.replace(actor) != Some(actor) => Some(zone),
        _ => None,
    };
    steps.map_while(zone).collect()
}

/// Up to `count` ways to fill `zones` that lead to distinct positions, and at least one. For a
/// single stone they are `favourites` and the nearest points; for more, they are random.
pub fn placings(
    procedure_game: &ProcedureGame,
    zones: &[Zone],
    favourites: &[Point],
    count: usize,
    random: &mut Rng,
) -> Vec<Vec<Action>> {
    let (game, mut seen) = (procedure_game.game(), AHashSet::new());
    let mut is_new = |points: &Vec<Point>| {
        let mut game = game.clone();
        points.iter().all(|&point| game.play(point).is_ok()) && seen.insert(canonical(&game).0)
    };
    let placings: Vec<Vec<Point>> = if let [zone] = zones {
        let mut points = nearest_first(game, *zone, random);
        points.sort_by_key(|(_, point)| !favourites.contains(point));
        points
            .into_iter()
            .map(|(_, point)| vec![point])
            .filter(is_new)
            .take(count.min(MOST_SINGLE_STONES))
            .collect()
    } else {
        (0..count).map(|_| random_placing(game, zones, random)).filter(&mut is_new).collect()
    };
    placings.into_iter().map(|points| points.into_iter().map(Action::Place).collect()).collect()
}

/// It ends early if the game does.
fn random_placing(game: &Game, zones: &[Zone], random: &mut Rng) -> Vec<Point> {
    let mut game = game.clone();
    let mut place = |&zone: &Zone| {
        let points = nearest_first(&game, zone, random);
        let near = points.iter().filter(|(distance, _)| *distance <= REACH).count().max(1);
        let (_, point) = *points.get(random.usize(..near))?;
        game.play(point).ok().map(|()| point)
    };
    zones.iter().map_while(&mut place).collect()
}

/// The legal points of a zone, or else its fouls, with their distances from the nearest stone.
fn nearest_first(game: &Game, zone: Zone, random: &mut Rng) -> Vec<(usize, Point)> {
    let stones: Vec<Point> =
        Colour::BOTH.into_iter().flat_map(|colour| game.stones(colour)).collect();
    let distance =
        |point: Point| stones.iter().map(|stone| stone.distance(point)).min().unwrap_or(0);
    let mut points: Vec<Point> =
        game.legal_moves().filter(|&point| zone.contains(game.size(), point)).collect();
    if points.is_empty() {
        points.extend(game.fouls());
    }
    random.shuffle(&mut points);
    let mut points: Vec<_> = points.into_iter().map(|point| (distance(point), point)).collect();
    points.sort_by_key(|point| point.0);
    points
}
