//! The network's head, for one search thread.

use std::sync::Arc;

use super::Network;
use super::accumulator::Accumulator;
use super::features::Features;
use super::layout::{
    BOARD_DIVISOR, CHANNELS, HIDDEN, LAYER_LIMIT, LAYER_ONE, TILE_OUTPUTS, VALUES, WEIGHT_ONE,
};
use super::model::{Model, exchange_views};
use super::simd::{InstructionSet, Kernels, Words, with_kernels};
use crate::eval::{BIT, Candidate, Evaluator, Score, StaticEvaluation, Swing};
use crate::position::rules::{Rule, Variant};
use crate::position::threats::Position;

/// The policy's sum is a natural logarithm times 2^19. This makes it a logit times 2^24.
const LOGIT_FACTOR: i32 = (BIT as f64 * std::f64::consts::LOG2_E * 32.0) as i32;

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

pub struct NetworkEvaluator {
    set: InstructionSet,
    model: Arc<Model>,
    accumulator: Accumulator,
    /// For each side to move.
    known_tiles: [Vec<KnownTile>; 2],
    /// The layer that both the value and the policy start from, and the hash of its position.
    hidden: [i16; HIDDEN],
    prepared: Option<u64>,
}

impl NetworkEvaluator {
    pub fn new(set: InstructionSet, network: &Network, rule: Rule) -> Self {
        Self {
            set,
            model: network.model(rule),
            accumulator: Accumulator::new(Features::of(rule)),
            known_tiles: Default::default(),
            hidden: [0; _],
            prepared: None,
        }
    }

    /// Works out the hidden layer.
    #[inline(always)]
    fn prepare<V: Variant>(&mut self, kernels: impl Kernels, position: &Position<V>) {
        if self.prepared.replace(position.hash()) == Some(position.hash()) {
            return;
        }
        self.accumulator.catch_up(kernels, &self.model.rows, position);
        let head = &self.model.heads[position.side()];
        let (mut board, mut pooled) = ([0; CHANNELS], [0; TILE_OUTPUTS]);
        let tiles = self.accumulator.tiles();
        for (tile, known) in tiles.iter().zip(&mut self.known_tiles[position.side()]) {
            let tile = &Words(exchange_views(&tile.0, position.side()));
            if known.replace(tile) {
                known.outputs = kernels.dense(&head.tile, &known.sum.0, 0);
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
        self.hidden = kernels.dense(&head.first, &input, 0);
    }

    #[inline(always)]
    fn value<V: Variant>(
        &mut self,
        kernels: impl Kernels,
        position: &Position<V>,
    ) -> StaticEvaluation {
        self.prepare(kernels, position);
        let head = &self.model.heads[position.side()];
        let second = kernels.dense(&head.second, &self.hidden, 0);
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
    }

    #[inline(always)]
    fn rate<V: Variant>(
        &mut self,
        kernels: impl Kernels,
        position: &Position<V>,
        candidates: &mut [Candidate],
    ) {
        self.prepare(kernels, position);
        let head = &self.model.heads[position.side()];
        let mix = kernels.dense(&head.mixer, &self.hidden, -LAYER_LIMIT);
        let (filter, mix) = (&head.filters[position.side()], exchange_views(&mix, position.side()));
        for Candidate { point, logit } in candidates {
            let [below, [left, centre, right], above] = self.accumulator.channels().square(*point);
            let straight = [[left, right], [below[1], above[1]]];
            let diagonal = [[below[0], above[2]], [below[2], above[0]]];
            let sum = kernels.filter(filter, centre, [straight, diagonal], &mix);
            *logit = (((sum >> 12) * LOGIT_FACTOR) >> 12).clamp(-8000, 8000) as i16;
        }
    }
}

#[inline(always)]
fn add_saturating<const N: usize>(sums: &mut [i16; N], terms: &[i16; N]) {
    for index in 0..N {
        sums[index] = sums[index].saturating_add(terms[index]);
    }
}

impl Evaluator for NetworkEvaluator {
    const READS_THREATS: bool = false;

    fn reset<V: Variant>(&mut self, position: &Position<V>) {
        with_kernels!(self.set, kernels => self.accumulator.reset(kernels, &self.model.rows, position));
        let count = self.accumulator.tiles().len();
        self.known_tiles.iter_mut().for_each(|tiles| tiles.resize(count, KnownTile::NONE));
        self.prepared = None;
    }

    #[inline(always)]
    fn evaluate<V: Variant>(&mut self, position: &Position<V>) -> StaticEvaluation {
        with_kernels!(self.set, kernels => self.value(kernels, position))
    }

    #[inline(always)]
    fn policy<V: Variant>(&mut self, position: &Position<V>, candidates: &mut [Candidate]) {
        with_kernels!(self.set, kernels => self.rate(kernels, position, candidates));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::position::board::testing::{for_seeds, random_board, transformed};
    use crate::position::board::{Board, Colour, Size, Symmetry};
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
        let mut evaluator =
            NetworkEvaluator::new(InstructionSet::slowest(), &Network::embedded(), V::RULE);
        evaluator.reset(&position);
        judge(&mut evaluator, &position)
    }

    fn wander<V: Variant>(set: InstructionSet, random: &mut fastrand::Rng) {
        let mut position = Position::<V>::new(&random_board(random), Colour::Black);
        let mut evaluator = NetworkEvaluator::new(set, &Network::embedded(), V::RULE);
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
            for set in InstructionSet::all() {
                for_seeds(8, |random| with_variant!(rule, V => wander::<V>(set, random)));
            }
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
