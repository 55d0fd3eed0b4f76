//! Growing a book by the engine's own analysis.
//!
//! The next position is always the one that best play is likeliest to reach. That follows from the
//! book alone, so a run that was stopped resumes where it was.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ahash::AHashSet;
use rayon::prelude::*;

use super::Book;
use crate::engine::{Engine, Options};
use crate::position::board::Point;
use crate::position::game::Game;
use crate::position::symmetry::{canonical, duplicates};
use crate::search::{Exclusions, Limits};

/// A move deeper counts as much as a move that scores this much less than the best.
const PLY_COST: i32 = 30;
/// What a move that people have played costs, if the engine has not scored it.
const PLAYED_COST: i32 = 60;

pub struct Plan {
    /// The moves to each position that it grows from.
    pub roots: Vec<Vec<Point>>,
    /// Positions with this many stones or more are left out.
    pub plies: usize,
    pub nodes: u64,
    pub lines: usize,
    pub options: Options,
}

impl Plan {
    /// Analyses up to `count` more positions on the current rayon pool, and returns how many.
    pub fn grow(&self, book: &mut Book, count: usize) -> usize {
        let options =
            Options { hash_bytes: Options::hash_for_nodes(self.nodes), ..self.options.clone() };
        let analyse = |game: &Game| {
            let exclusions = Exclusions::first_moves(duplicates(game));
            let limits = Limits { lines: self.lines, exclusions, ..Limits::nodes(self.nodes) };
            let analysis = Engine::new(options.clone())
                .search(game, &limits)
                .expect("the game is in progress");
            analysis.lines.iter().map(|line| (line.moves[0], line.score)).collect::<Vec<_>>()
        };
        let games = self.frontier(book, count);
        let analyses: Vec<_> = games.par_iter().map(analyse).collect();
        games
            .iter()
            .zip(analyses)
            .for_each(|(game, lines)| book.set_analysis(game, self.nodes, &lines));
        games.len()
    }

    fn frontier(&self, book: &Book, count: usize) -> Vec<Game> {
        let mut waiting: BinaryHeap<_> =
            self.roots.iter().map(|moves| Reverse((0, moves.clone()))).collect();
        let (mut found, mut seen) = (Vec::new(), AHashSet::new());
        while found.len() < count
            && let Some(Reverse((cost, moves))) = waiting.pop()
        {
            let is_open = |game: &Game| game.outcome().is_none() && moves.len() < self.plies;
            let game = Game::from_moves(book.rule, book.size, &moves).ok().filter(is_open);
            let Some(game) = game.filter(|game| seen.insert(canonical(game).0)) else { continue };
            let entry = book.get(&game).unwrap_or_default();
            let Some(&(_, best)) = entry.lines.first() else {
                found.push(game);
                continue;
            };
            let scored = entry
                .lines
                .iter()
                .filter(|line| !line.1.is_proven())
                .map(|&(point, score)| (point, best - score));
            for (point, regret) in
                scored.chain(entry.played.iter().map(|tally| (tally.point, PLAYED_COST)))
            {
                waiting.push(Reverse((cost + PLY_COST + regret, [&moves[..], &[point]].concat())));
            }
        }
        found
    }
}
