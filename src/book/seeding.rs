//! Passing knowledge between a book and the engine's hash table, so that the search itself never
//! touches the book and loses no speed.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use ahash::AHashSet;
use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::error::Result;
use super::lookup::Lookup;
use crate::eval::{Calibration, Score};
use crate::position::board::{Bitboard, Cell, Colour, Point};
use crate::position::game::Game;
use crate::position::threats::{WHITE_TO_MOVE, hash_of, stone_key};
use crate::search::{Bound, PLY, Table, TableEntry};

/// A claimed result holds at any depth. No search goes this deep.
const CLAIM_DEPTH: i32 = 200 * PLY;

/// Tells the table what the book knows below `game`, nearest first. It lists the children of up to
/// `count` positions, and each takes about as long as a thousand nodes.
pub fn seed(table: &mut Table, book: &impl Lookup, game: &Game, count: usize) -> Result<()> {
    let hash = |game: &Game| hash_of(game.board(), game.side_to_move());
    if let Some(known) = book.get(game)?.and_then(|entry| table_entry(&entry, game)) {
        import(table, hash(game), known);
    }
    let (mut waiting, mut seen) = (VecDeque::from([game.clone()]), AHashSet::new());
    for _ in 0..count {
        let Some(parent) = waiting.pop_front() else { break };
        let mut children = book.children(&parent)?;
        children.sort_by_key(|child| child.1.shown().value);
        for (point, entry) in children {
            let mut child = parent.clone();
            child.play(point).expect("the move is legal");
            if child.outcome().is_none() && seen.insert(hash(&child)) {
                table_entry(&entry, &child)
                    .into_iter()
                    .for_each(|it| import(table, hash(&child), it));
                if entry.proof().is_none() && waiting.len() < count {
                    waiting.push_back(child);
                }
            }
        }
    }
    Ok(())
}

/// An entry with no move takes that of the one it replaces, which would then pass for a winning one.
fn import(table: &mut Table, hash: u64, entry: TableEntry) {
    if !entry.score.is_win() || entry.best.is_some() || table.probe(hash, 0).best.is_none() {
        table.import(hash, entry);
    }
}

/// Only the engine's own proofs get a proven score.
fn table_entry(entry: &Entry, game: &Game) -> Option<TableEntry> {
    let best = entry.value().and_then(|value| value.best);
    let (score, bound, depth) = match (entry.proof(), entry.shown()) {
        (Some(proof), _) if proof.score.is_win() => (proof.score, Bound::Lower, 0),
        (Some(proof), _) => (proof.score, Bound::Upper, 0),
        (None, claim) if claim.mark.is_decided() => (claim.estimate()?, Bound::Exact, CLAIM_DEPTH),
        (None, claim) => {
            let score = Calibration::of(game).raw(claim.estimate()?);
            (score, claim.bound, i32::from(claim.depth).min(100) * PLY)
        }
    };
    Some(TableEntry { best, score, bound, depth, ..TableEntry::UNKNOWN })
}

/// The deepest entries that a search left below its root. With them, a later search regains that
/// depth in a part of the time.
#[derive(Serialize, Deserialize)]
pub struct Tree(Vec<Twig>);

#[derive(Serialize, Deserialize)]
struct Twig {
    /// 0 is the root, and 1 the first twig.
    parent: u32,
    point: Point,
    best: Option<Point>,
    score: Score,
    bound: Bound,
    depth: i32,
}

#[derive(Clone, Copy)]
struct HashedPosition {
    hash: u64,
    side: Colour,
    empty: Bitboard,
}

impl HashedPosition {
    fn of(game: &Game) -> Self {
        let (side, empty) = (game.side_to_move(), game.board().points_holding(Cell::Empty));
        Self { hash: hash_of(game.board(), side), side, empty }
    }

    fn hash_after(&self, point: Point) -> u64 {
        self.hash ^ WHITE_TO_MOVE ^ stone_key(point, self.side.into())
    }

    fn after(mut self, point: Point) -> Self {
        self.empty.toggle(point);
        Self { hash: self.hash_after(point), side: !self.side, ..self }
    }
}

impl Tree {
    /// Follows the deepest entries from the root, until it has `count` of them.
    pub fn gather(table: &Table, game: &Game, count: usize) -> Self {
        let (mut places, mut twigs) = (vec![HashedPosition::of(game)], Vec::new());
        let (mut waiting, mut seen) = (BinaryHeap::new(), AHashSet::new());
        while twigs.len() < count {
            let (place, parent) = (places[twigs.len()], twigs.len() as u32);
            place.empty.into_iter().for_each(|point| table.prefetch(place.hash_after(point)));
            for point in place.empty {
                let entry = table.probe(place.hash_after(point), 0);
                let is_searched = entry.bound != Bound::None && entry.depth < CLAIM_DEPTH;
                if is_searched && seen.insert(place.hash_after(point)) {
                    waiting.push((entry.depth, Reverse(parent), point));
                }
            }
            let Some((depth, Reverse(parent), point)) = waiting.pop() else { break };
            let place = places[parent as usize].after(point);
            let TableEntry { best, score, bound, .. } = table.probe(place.hash, 0);
            let best = best.filter(|&best| place.empty.contains(best));
            places.push(place);
            twigs.push(Twig { parent, point, best, score, bound, depth });
        }
        Self(twigs)
    }

    pub fn plant(self, table: &mut Table, game: &Game) {
        let mut places = vec![HashedPosition::of(game)];
        for Twig { parent, point, best, score, bound, depth } in self.0 {
            let place = places[parent as usize].after(point);
            let entry = TableEntry { best, score, bound, depth, ..TableEntry::UNKNOWN };
            import(table, place.hash, entry);
            places.push(place);
        }
    }

    pub fn turned(mut self, turn: impl Fn(Point) -> Point) -> Self {
        for twig in &mut self.0 {
            (twig.point, twig.best) = (turn(twig.point), twig.best.map(&turn));
        }
        self
    }
}
