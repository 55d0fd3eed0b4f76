//! The positions that the trainer learns from.

use std::fs::File;
use std::path::Path;

use ahash::AHashSet;
use fastrand::Rng;

use super::record::{self, GamesFileError, SelfPlayGame};
use super::scale_fit::ScaleFit;
use crate::eval::Score;
use crate::position::board::{Bitboard, Board, Cell, Colour, Point, Size};
use crate::position::rules::{Rule, Variant, with_variant};
use crate::position::threats::Position;
use crate::support::random::item_random;

/// One game in this many is held out.
const GAMES_PER_HELD_OUT: u32 = 50;
/// The part of a value target that comes from the next position's target, and so from the rest of
/// the game, rather than from this position's search.
const HINDSIGHT: f32 = 0.88;

/// A position, given by its game and ply, and what the network should say of it.
#[derive(Clone, Copy)]
pub struct Sample {
    game: u32,
    ply: u16,
    pub best: Point,
    /// The expected result for the side to move.
    pub value: f32,
    /// What the position's own search said.
    pub score: Score,
    /// Where in the game's `replies` the moves are that a search would rank. Empty for all near ones.
    replies: (u16, u16),
}

struct StoredGame {
    size: Size,
    moves: Box<[Point]>,
    replies: Box<[Point]>,
}

/// Samples of one rule and side to move, which share their rows and their head.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub rule: Rule,
    pub side: Colour,
    pub samples: &'a [Sample],
}

/// Samples by rule and side to move.
#[derive(Clone, Default)]
pub struct Samples([[Vec<Sample>; 2]; Rule::ALL.len()]);

impl Samples {
    pub fn count(&self) -> usize {
        self.0.as_flattened().iter().map(Vec::len).sum()
    }

    pub fn shuffle(&mut self, random: &mut Rng) {
        self.0.as_flattened_mut().iter_mut().for_each(|samples| random.shuffle(samples));
    }

    pub fn batches(&self, length: usize) -> Vec<Batch<'_>> {
        let groups = Rule::ALL.into_iter().flat_map(|rule| Colour::BOTH.map(|side| (rule, side)));
        groups
            .flat_map(|(rule, side)| {
                self.0[rule as usize][side].chunks(length).map(move |samples| Batch {
                    rule,
                    side,
                    samples,
                })
            })
            .collect()
    }
}

#[derive(Default)]
pub struct Dataset {
    games: Vec<StoredGame>,
    seen: AHashSet<u64>,
    pub training: Samples,
    pub held_out: Samples,
    pub scale_fit: ScaleFit,
}

impl Dataset {
    pub fn add_file(&mut self, path: &Path) -> Result<(), GamesFileError> {
        record::read(File::open(path)?, |record| self.add(&record)).map(drop)
    }

    pub fn add(&mut self, record: &SelfPlayGame) {
        self.scale_fit.add(record);
        with_variant!(record.rule, V => self.add_game::<V>(record));
    }

    fn add_game<V: Variant>(&mut self, record: &SelfPlayGame) {
        let is_held_out = item_random(!record.seed, record.number).u32(..GAMES_PER_HELD_OUT) == 0;
        let samples = if is_held_out { &mut self.held_out } else { &mut self.training };
        let salt = Rng::with_seed((record.size.area() * 16 + record.rule as usize) as u64).u64(..);
        let mut position = Position::<V>::new(&Board::new(record.size), Colour::Black);
        record.opening.iter().for_each(|&point| position.make(point));
        let mut is_forced = Vec::new();
        for turn in &record.turns {
            is_forced.push(position.faces_five());
            position.make(turn.played);
        }
        record.turns.iter().for_each(|_| position.undo());
        let mut replies = Vec::new();
        for (turn, value) in record.turns.iter().zip(value_targets(record, &is_forced)) {
            // The search never asks the network about these.
            let is_evaluated = !position.faces_five() && position.forced_result().is_none();
            if is_evaluated && self.seen.insert(position.hash() ^ salt) {
                let start = replies.len();
                let points = position.replies().map(|replies| replies.points);
                if start < usize::from(u16::MAX) - Size::MAX_AREA {
                    replies.extend(points.into_iter().flatten());
                }
                samples.0[record.rule as usize][position.side()].push(Sample {
                    game: self.games.len() as u32,
                    ply: position.ply() as u16,
                    best: turn.best,
                    value,
                    score: turn.score,
                    replies: (start as u16, replies.len() as u16),
                });
            }
            position.make(turn.played);
        }
        self.games.push(StoredGame {
            size: record.size,
            moves: record.moves().collect(),
            replies: replies.into(),
        });
    }

    /// The sample's board, and the moves that its policy chooses among.
    #[inline(always)]
    pub fn position(&self, sample: &Sample, empty: &mut (Board, Bitboard)) -> (Board, Bitboard) {
        let game = &self.games[sample.game as usize];
        if empty.0.size() != game.size {
            empty.0 = Board::new(game.size);
            empty.1 = empty.0.points_holding(Cell::Empty);
        }
        let (mut board, mut stones) = (empty.0.clone(), Bitboard::EMPTY);
        for (ply, &point) in game.moves[..sample.ply.into()].iter().enumerate() {
            board.toggle(point, Colour::after(ply).into());
            stones.insert(point);
        }
        let mut candidates = match &game.replies[sample.replies.0.into()..sample.replies.1.into()] {
            [] => (stones.neighbourhood() & empty.1) - stones,
            replies => replies.iter().copied().collect(),
        };
        candidates.insert(sample.best);
        (board, candidates)
    }
}

/// Blends each search's score with those that followed, up to the next random move: TD(λ).
fn value_targets(record: &SelfPlayGame, is_forced: &[bool]) -> Vec<f32> {
    let last_mover = Colour::after(record.moves().count() + 1);
    let mut next = record.winner.map_or(0.5, |winner| f32::from(winner != last_mover));
    let mut targets = vec![0.0; record.turns.len()];
    for ((target, turn), &is_forced) in targets.iter_mut().zip(&record.turns).zip(is_forced).rev() {
        let hindsight = match turn.played == turn.best && !turn.score.is_proven() {
            // The block of a four was hardly searched.
            true if is_forced => 1.0,
            true => HINDSIGHT,
            false => 0.0,
        };
        *target =
            (1.0 - hindsight) * turn.score.rate_at(Score::SCALE) as f32 + hindsight * (1.0 - next);
        next = *target;
    }
    targets
}
