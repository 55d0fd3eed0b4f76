//! The network's state for one search thread, brought up to date only when it is asked.

use std::sync::Arc;

use super::Network;
use super::features::{Features, tile_count, tile_of};
use super::layout::{
    BOARD_DIVISOR, CHANNELS, HIDDEN, LAYER_LIMIT, LAYER_ONE, TILE_OUTPUTS, VALUES, WEIGHT_ONE,
};
use super::model::Model;
use super::simd::{Bytes, Kernels, Words};
use crate::eval::{BIT, Candidate, Evaluator, Score, StaticEvaluation, Swing};
use crate::position::board::{Board, Cell, Direction, Grid, Point, REACH, Size};
use crate::position::rules::{Rule, Variant};
use crate::position::threats::Position;
use crate::support::list::List;
use crate::support::prefetch::prefetch;

/// The deepest ply that is evaluated without allocating.
const PLIES: usize = 128;
const CHANGES_PER_MOVE: usize = 4 * 2 * REACH as usize + 1;
/// The policy's sum is a natural logarithm times 2^19. This makes it a logit times 2^24.
const LOGIT_FACTOR: i32 = (BIT as f64 * std::f64::consts::LOG2_E * 32.0) as i32;

/// A position on the current line that the network has seen.
#[derive(Clone, Copy)]
struct SeenPosition {
    ply: usize,
    hash: u64,
    /// The length of the journal once the snapshot is complete.
    journal_end: usize,
    hidden: Option<[i16; HIDDEN]>,
}

/// The rows of a point's four lines, in one word so that it is read and written whole.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Rows(u64);

impl Rows {
    #[inline(always)]
    fn with(self, direction: Direction, row: u16) -> Self {
        let shift = 16 * direction as usize;
        Self(self.0 & !(0xffff << shift) | u64::from(row) << shift)
    }

    #[inline(always)]
    fn in_table(self, table: &[Bytes]) -> [&Bytes; 4] {
        let row = |direction: u32| &table[(self.0 >> (16 * direction) & 0xffff) as usize];
        [row(0), row(1), row(2), row(3)]
    }
}

/// A point, and the rows that it had.
#[derive(Clone, Copy)]
struct Change {
    point: Point,
    rows: Rows,
}

/// A tile's sum when it last went through its layer, and what came out. Most moves of a search are
/// near one another, so the other tiles stay as they were.
#[derive(Clone, Copy)]
struct KnownTile {
    sum: Words,
    outputs: [i16; TILE_OUTPUTS],
}

impl KnownTile {
    /// No sum is negative.
    const NONE: Self = Self { sum: Words([-1; CHANNELS]), outputs: [0; TILE_OUTPUTS] };

    /// Makes `sum` its own, and tells whether it was another.
    #[inline(always)]
    fn replace(&mut self, sum: &Words) -> bool {
        let mut difference = 0;
        for (own, &new) in self.sum.0.iter_mut().zip(&sum.0) {
            difference |= std::mem::replace(own, new) ^ new;
        }
        difference != 0
    }
}

pub struct NetworkEvaluator<K> {
    kernels: K,
    features: Features,
    model: Arc<Model>,
    rows: Grid<Rows>,
    channels: Grid<Bytes>,
    tile_of: Grid<u8>,
    tile_count: usize,
    /// The sums of the tiles, for each snapshot in turn.
    tiles: Vec<Words>,
    /// For each side to move.
    known_tiles: [Vec<KnownTile>; 2],
    snapshots: Vec<SeenPosition>,
    /// The earlier rows and channels of the points that later snapshots changed.
    journal: Vec<Change>,
    old_channels: Vec<Bytes>,
    /// Those of the move in hand.
    changes: List<Change, { CHANGES_PER_MOVE.next_power_of_two() }>,
}

impl<K: Kernels> NetworkEvaluator<K> {
    pub fn new(kernels: K, network: &Network, rule: Rule) -> Self {
        Self {
            kernels,
            features: Features::of(rule),
            model: network.model(rule),
            rows: Grid::filled(Rows(0)),
            channels: Grid::filled(Bytes::ZERO),
            tile_of: Grid::filled(0),
            tile_count: 0,
            tiles: Vec::new(),
            known_tiles: Default::default(),
            changes: List::new(Change { point: Point::NOWHERE, rows: Rows(0) }),
            snapshots: Vec::with_capacity(PLIES + 1),
            journal: Vec::with_capacity(PLIES * CHANGES_PER_MOVE),
            old_channels: Vec::with_capacity(PLIES * CHANGES_PER_MOVE),
        }
    }

    fn clear(&mut self, size: Size) {
        self.tile_count = tile_count(size);
        self.tiles.clear();
        self.tiles.reserve((PLIES + 1) * self.tile_count);
        self.tiles.resize(self.tile_count, Words::ZERO);
        self.known_tiles.iter_mut().for_each(|it| it.resize(self.tile_count, KnownTile::NONE));
        self.channels.fill(Bytes::ZERO);
        self.snapshots.clear();
        self.journal.clear();
        self.old_channels.clear();
    }

    /// Drops the snapshots that are no longer on the position's line, and adds one for the position.
    #[inline(always)]
    fn catch_up<V: Variant>(&mut self, position: &Position<V>) {
        let on_line =
            |snapshot: &SeenPosition| position.hash_at(snapshot.ply) == Some(snapshot.hash);
        let kept =
            self.snapshots.iter().rposition(on_line).expect("the root is always on the line");
        let SeenPosition { ply, journal_end, .. } = self.snapshots[kept];
        let undone = self.journal[journal_end..].iter().zip(&self.old_channels[journal_end..]);
        for (change, channels) in undone.rev() {
            self.rows[change.point] = change.rows;
            self.channels[change.point] = *channels;
        }
        self.journal.truncate(journal_end);
        self.old_channels.truncate(journal_end);
        self.snapshots.truncate(kept + 1);
        self.tiles.truncate((kept + 1) * self.tile_count);
        if ply < position.ply() {
            self.tiles.extend_from_within(kept * self.tile_count..);
            for ply in ply..position.ply() {
                if let Some(point) = position.move_at(ply) {
                    self.refresh_around(position.board(), point);
                }
            }
            self.push_frame(position);
        }
    }

    fn push_frame<V: Variant>(&mut self, position: &Position<V>) {
        let (ply, hash) = (position.ply(), position.hash());
        self.snapshots.push(SeenPosition {
            ply,
            hash,
            journal_end: self.journal.len(),
            hidden: None,
        });
    }

    /// Finds all the rows that change before it sums any, so that their cache misses overlap.
    #[inline(always)]
    fn refresh_around(&mut self, board: &Board, point: Point) {
        let changes = &mut self.changes;
        changes.clear();
        changes.push_if(Change { point, rows: self.rows[point] }, true);
        let (features, table) = (self.features, &self.model.rows[..]);
        self.rows[point] = rows_at(features, board, point);
        for direction in Direction::ALL {
            let window = board.window(point, direction);
            for steps in [-5, -4, -3, -2, -1, 1, 2, 3, 4, 5] {
                let (point, window) = (point.step(direction, steps), window.step(steps));
                let (row, rows) = (features.row(window, direction), self.rows[point]);
                prefetch(table.as_ptr().wrapping_add(row.into()));
                self.rows[point] = rows.with(direction, row);
                let differs = (self.rows[point] != rows) & (window.centre() != Cell::Neutral);
                changes.push_if(Change { point, rows }, differs);
            }
        }
        self.journal.extend_from_slice(changes);
        self.old_channels.extend(changes.iter().map(|change| self.channels[change.point]));
        let first_tile = self.tiles.len() - self.tile_count;
        for &Change { point, .. } in changes.iter() {
            let tile = &mut self.tiles[first_tile + usize::from(self.tile_of[point])];
            self.kernels.refresh(self.rows[point].in_table(table), &mut self.channels[point], tile);
        }
    }

    /// Works out the layer that both the value and the policy start from.
    #[inline(always)]
    fn prepare<V: Variant>(&mut self, position: &Position<V>) {
        self.catch_up(position);
        let snapshot = self.snapshots.last_mut().expect("catching up leaves a snapshot");
        if snapshot.hidden.is_some() {
            return;
        }
        let head = &self.model.heads[position.side()];
        let (mut board, mut pooled) = ([0; CHANNELS], [0; TILE_OUTPUTS]);
        let tiles = &self.tiles[self.tiles.len() - self.tile_count..];
        for (tile, known) in tiles.iter().zip(&mut self.known_tiles[position.side()]) {
            if known.replace(tile) {
                known.outputs = self.kernels.dense(&head.tile, &tile.0, 0);
            }
            add_saturating(&mut board, &tile.0);
            add_saturating(&mut pooled, &known.outputs);
        }
        let mut input = [0; CHANNELS + TILE_OUTPUTS];
        for (input, sum) in input.iter_mut().zip(board) {
            // No sum is negative. A division would not be vectorised for WebAssembly.
            *input = sum >> BOARD_DIVISOR.ilog2();
        }
        input[CHANNELS..].copy_from_slice(&pooled);
        snapshot.hidden = Some(self.kernels.dense(&head.first, &input, 0));
    }

    #[inline(always)]
    fn hidden(&self) -> &[i16; HIDDEN] {
        self.snapshots.last().and_then(|it| it.hidden.as_ref()).expect("it has been prepared")
    }
}

#[inline(always)]
fn rows_at(features: Features, board: &Board, point: Point) -> Rows {
    let add = |rows: Rows, direction| {
        rows.with(direction, features.row(board.window(point, direction), direction))
    };
    Direction::ALL.into_iter().fold(Rows(0), add)
}

#[inline(always)]
fn add_saturating<const N: usize>(sums: &mut [i16; N], terms: &[i16; N]) {
    for index in 0..N {
        sums[index] = sums[index].saturating_add(terms[index]);
    }
}

impl<K: Kernels> Evaluator for NetworkEvaluator<K> {
    fn reset<V: Variant>(&mut self, position: &Position<V>) {
        let (board, size) = (position.board(), position.board().size());
        self.clear(size);
        self.kernels.enable(
            #[inline(always)]
            || {
                for point in size.points() {
                    self.tile_of[point] = tile_of(size, point) as u8;
                    self.rows[point] = rows_at(self.features, board, point);
                    let (rows, tile) =
                        (self.rows[point].in_table(&self.model.rows), tile_of(size, point));
                    self.kernels.refresh(rows, &mut self.channels[point], &mut self.tiles[tile]);
                }
            },
        );
        self.push_frame(position);
    }

    fn evaluate<V: Variant>(&mut self, position: &Position<V>) -> StaticEvaluation {
        self.kernels.enable(
            #[inline(always)]
            || {
                self.prepare(position);
                let head = &self.model.heads[position.side()];
                let second = self.kernels.dense(&head.second, self.hidden(), 0);
                let mut outputs = [0; VALUES];
                for (output, (weights, bias)) in outputs.iter_mut().zip(&head.values) {
                    let mut sum = *bias;
                    for index in 0..HIDDEN {
                        sum += i32::from(second[index]) * i32::from(weights[index]);
                    }
                    *output = sum / LAYER_ONE * Score::SCALE / WEIGHT_ONE;
                }
                let [value, rise, fall] = outputs;
                StaticEvaluation {
                    value: Score::estimate(value),
                    rise: Swing::of(rise),
                    fall: Swing::of(fall),
                }
            },
        )
    }

    fn policy<V: Variant>(&mut self, position: &Position<V>, candidates: &mut [Candidate]) {
        self.kernels.enable(
            #[inline(always)]
            || {
                self.prepare(position);
                let head = &self.model.heads[position.side()];
                let mix = self.kernels.dense(&head.mixer, self.hidden(), -LAYER_LIMIT);
                for Candidate { point, logit } in candidates {
                    let at = |direction, steps| &self.channels[point.step(direction, steps)];
                    let sides = |direction| [at(direction, -1), at(direction, 1)];
                    let [row, column, diagonal, antidiagonal] = Direction::ALL;
                    let rings =
                        [[sides(row), sides(column)], [sides(diagonal), sides(antidiagonal)]];
                    let sum =
                        self.kernels.filter(&head.filter, &self.channels[*point], rings, &mix);
                    *logit = (((sum >> 12) * LOGIT_FACTOR) >> 12).clamp(-8000, 8000) as i16;
                }
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::network::simd::{Scalar, with_kernels};
    use crate::position::board::testing::{for_seeds, random_board, transformed};
    use crate::position::board::{Colour, Symmetry};
    use crate::position::rules::{Renju, with_variant};

    fn judge<V: Variant>(
        evaluator: &mut impl Evaluator,
        position: &Position<V>,
    ) -> (StaticEvaluation, Vec<Candidate>) {
        let points = position.empty().into_iter();
        let mut candidates: Vec<_> = points.map(|point| Candidate { point, logit: 0 }).collect();
        evaluator.policy(position, &mut candidates);
        (evaluator.evaluate(position), candidates)
    }

    fn judge_afresh<V: Variant>(board: &Board, side: Colour) -> (StaticEvaluation, Vec<Candidate>) {
        let position = Position::<V>::new(board, side);
        let mut evaluator = NetworkEvaluator::new(Scalar, &Network::embedded(), V::RULE);
        evaluator.reset(&position);
        judge(&mut evaluator, &position)
    }

    fn wander<V: Variant>(kernels: impl Kernels, random: &mut fastrand::Rng) {
        let mut position = Position::<V>::new(&random_board(random), Colour::Black);
        let mut evaluator = NetworkEvaluator::new(kernels, &Network::embedded(), V::RULE);
        evaluator.reset(&position);
        for _ in 0..60 {
            let near: Vec<_> = position.neighbourhood().into_iter().collect();
            match (random.u8(..10), random.choice(near)) {
                (0..4, _) if position.ply() > 0 => position.undo(),
                (4, _) | (_, None) => position.pass(),
                (_, Some(point)) => position.make(point),
            }
            if random.u8(..3) == 0 {
                let fresh = judge_afresh::<V>(position.board(), position.side());
                assert_eq!(judge(&mut evaluator, &position), fresh);
            }
        }
    }

    #[test]
    fn lazy_vector_updates_match_a_fresh_scalar_evaluation() {
        for rule in Rule::ALL {
            for_seeds(8, |random| {
                with_variant!(rule, V => with_kernels!(false, kernels => wander::<V>(kernels, random)));
            });
        }
    }

    #[test]
    fn boards_of_whole_tiles_are_judged_alike_in_every_orientation() {
        for_seeds(8, |random| {
            let mut board = Board::new(Size::default());
            for point in board.size().points().filter(|_| random.u8(..8) == 0) {
                board.set(point, Colour::after(point.index() / 3).into());
            }
            let (value, policy) = judge_afresh::<Renju>(&board, Colour::White);
            for symmetry in Symmetry::all(board.size()) {
                let image = judge_afresh::<Renju>(&transformed(&board, symmetry), Colour::White);
                assert_eq!(image.0, value);
                for &Candidate { point, logit } in &policy {
                    assert!(image.1.contains(&Candidate { point: symmetry.apply(point), logit }));
                }
            }
        });
    }
}
