//! Growing a book by the engine's own analysis.
//!
//! The next position is always the one that best play is likeliest to reach. That follows from the
//! book alone, so a run that was stopped resumes where it was.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::time::Duration;

use ahash::AHashSet;
use rayon::prelude::*;

use super::advice::Family;
use super::backup::Coverage;
use super::entry::StoredSearch;
use super::error::Result;
use super::key::Stones;
use super::lookup::Lookup;
use super::snapshot::Snapshot;
use super::store::Book;
use crate::engine::{Engine, Options};
use crate::position::board::{Point, Size};
use crate::position::game::Game;
use crate::position::rules::Rule;
use crate::position::symmetry::duplicates;
use crate::search::{Analysis, Exclusions, Limits};

/// A move deeper counts as much as a move that scores this much less than the best.
const PLY_COST: i32 = 30;
/// What a move that people have played costs, if the engine has not scored it.
const PLAYED_COST: i32 = 60;

pub struct Plan {
    pub rule: Rule,
    pub size: Size,
    /// The moves to each position that it grows from.
    pub roots: Vec<Vec<Point>>,
    /// Positions with this many stones or more are left out.
    pub plies: usize,
    pub nodes: u64,
    pub lines: usize,
    pub options: Options,
}

impl Plan {
    /// Makes up to `count` searches on the current rayon pool, and returns how many. Each is of a
    /// position that has had none, or only a smaller one.
    pub fn grow(&self, book: &Book, count: usize) -> Result<usize> {
        let games = self.frontier(&book.snapshot()?, count)?;
        let searches: Vec<_> = games.par_iter().map(|game| self.search(game)).collect();
        book.edit(|editor| {
            for (game, (search, coverage)) in games.iter().zip(&searches) {
                editor.save_search(game, search, *coverage)?;
                editor.update(game, |entry| entry.is_prepared = true)?;
            }
            Ok(games.len())
        })
    }

    fn search(&self, game: &Game) -> (StoredSearch, Coverage) {
        let (nodes, width) = (self.nodes, self.lines);
        let options =
            Options { hash_bytes: Options::hash_for_nodes(nodes), ..self.options.clone() };
        let exclusions = Exclusions::first_moves(duplicates(game));
        let is_whole = exclusions.first_moves.is_empty();
        let limits = Limits { lines: width, exclusions, ..Limits::nodes(nodes) };
        let Analysis { lines, depth, .. } =
            Engine::new(options).search(game, &limits).expect("the game is in progress");
        // With no time in it, the same command always makes the same book.
        let time = Duration::ZERO;
        let search = StoredSearch { lines, width, is_distinct: true, depth, nodes, time };
        (search, if is_whole { Coverage::All } else { Coverage::Worthwhile })
    }

    fn frontier(&self, book: &Snapshot, count: usize) -> Result<Vec<Game>> {
        let mut waiting: BinaryHeap<_> =
            self.roots.iter().map(|moves| Reverse((0, moves.clone()))).collect();
        let (mut found, mut seen) = (Vec::new(), AHashSet::new());
        while found.len() < count
            && let Some(Reverse((cost, moves))) = waiting.pop()
        {
            let is_open = |game: &Game| game.outcome().is_none() && moves.len() < self.plies;
            let is_new = |game: &Game| Stones::of(game).is_some_and(|it| seen.insert(it.key().0));
            let game = Game::from_moves(self.rule, self.size, &moves).ok().filter(is_open);
            let Some(game) = game.filter(is_new) else { continue };
            let Some(regrets) = self.regrets(book, &game)? else {
                found.push(game);
                continue;
            };
            for (point, regret) in regrets {
                waiting.push(Reverse((cost + PLY_COST + regret, [&moves[..], &[point]].concat())));
            }
        }
        Ok(found)
    }

    /// The moves to follow, each with how much it gives up. `None` if the position needs a search.
    fn regrets(&self, book: &Snapshot, game: &Game) -> Result<Option<Vec<(Point, i32)>>> {
        let Family { orientation, entry, mut children } = Family::childless(book, game)?;
        let suffices = |it: &&StoredSearch| it.nodes >= self.nodes && it.answers(self.lines, false);
        let Some(search) = entry.searches.iter().find(suffices).cloned() else { return Ok(None) };
        let played = entry.played.iter().map(|played| played.1.point);
        let moves = played.chain(search.lines.iter().map(|line| line.moves[0]));
        let moves: BTreeSet<Point> = moves.collect();
        for &point in &moves {
            let mut child = game.clone();
            if child.play(point).is_ok() {
                children.extend(book.get(&child)?.map(|child| (point, child)));
            }
        }
        let family = Family { orientation, entry, children };
        let (lines, shunned) =
            (family.combine(&search.lines, search.depth, search.nodes), family.shunned());
        let regret = |point| {
            let is_played = family.entry.played.iter().any(|played| played.1.point == point);
            let line = lines.iter().find(|line| line.moves[0] == point);
            let scored =
                line.filter(|it| !it.score.is_proven()).map(|it| lines[0].score - it.score);
            Some((point, scored.into_iter().chain(is_played.then_some(PLAYED_COST)).min()?))
        };
        Ok(Some(moves.into_iter().filter(|it| !shunned.contains(it)).filter_map(regret).collect()))
    }
}
