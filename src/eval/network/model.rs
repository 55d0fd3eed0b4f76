//! The weights of one rule, summed and arranged for the kernels.

use super::Weights;
use super::features::Features;
use super::layout::{
    CHANNEL_ONE, CHANNELS, FILTER, FILTER_ONE, FIRST, HEAD, HIDDEN, LAYER_ONE, Layer, MIXER,
    ROW_LIMIT, Role, SECOND, TILE, TILE_OUTPUTS, VALUE, VALUES, VIEW, WEIGHT_ONE, head_limits,
};
use super::simd::{Bytes, Dense, Filter};
use crate::position::board::Colour;
use crate::position::rules::Rule;

pub struct Model {
    /// Black's view, then White's.
    pub rows: Box<[Bytes]>,
    /// For each side to move.
    pub heads: [Head; 2],
}

pub struct Head {
    pub tile: Dense<CHANNELS, TILE_OUTPUTS>,
    pub first: Dense<{ CHANNELS + TILE_OUTPUTS }, HIDDEN>,
    pub second: Dense<HIDDEN, HIDDEN>,
    /// The weights and the bias of each of the value layer's outputs.
    pub values: [([i16; HIDDEN], i32); VALUES],
    pub mixer: Dense<HIDDEN, CHANNELS>,
    pub filter: Filter,
}

impl Model {
    pub fn new(weights: &Weights, rule: Rule) -> Self {
        let features = Features::of(rule);
        Self {
            rows: features.rows().map(|row| sum_factors(weights, features, row)).collect(),
            heads: Colour::BOTH.map(|side| Head::new(weights, rule, side)),
        }
    }
}

fn sum_factors(weights: &Weights, features: Features, row: usize) -> Bytes {
    let most = if features.is_blank(row) { 0 } else { ROW_LIMIT as i16 };
    let mut bytes = Bytes::ZERO;
    for (view, viewer) in bytes.0.as_chunks_mut::<VIEW>().0.iter_mut().zip(Colour::BOTH) {
        let mut sums = [0_i16; VIEW];
        for factor in features.factors(row, viewer) {
            for (sum, term) in sums.iter_mut().zip(weights.factors[usize::from(factor)]) {
                *sum += i16::from(term);
            }
        }
        // Factors have one more bit than rows.
        *view = sums.map(|sum| (sum >> 1).clamp(-ROW_LIMIT as i16, most) as i8);
    }
    bytes
}

impl Head {
    fn new(weights: &Weights, rule: Rule, side: Colour) -> Self {
        let own = &weights.heads[Role::of(rule, side).offset()..];
        let head: Vec<i16> = (0..HEAD)
            .map(|index| {
                let (least, most) = head_limits(index);
                (i32::from(weights.heads[index]) + i32::from(own[index])).clamp(least, most) as i16
            })
            .collect();
        // A head is stored with the mover's view first, but points always hold Black's first.
        let stored =
            |channel| if channel < CHANNELS { channel ^ (side as usize * VIEW) } else { channel };
        let same = |index| index;
        let filter_row = |row: usize| {
            std::array::from_fn(|channel| head[FILTER.start + row * CHANNELS + stored(channel)])
        };
        let step = (WEIGHT_ONE / FILTER_ONE) as i16;
        Self {
            tile: dense(&head, TILE, stored, same),
            first: dense(&head, FIRST, stored, same),
            second: dense(&head, SECOND, same, same),
            values: std::array::from_fn(|output| {
                let weights =
                    std::array::from_fn(|input| head[VALUE.start + VALUES * input + output]);
                (weights, i32::from(head[VALUE.biases() + output]) * LAYER_ONE)
            }),
            mixer: dense(&head, MIXER, same, stored),
            filter: Filter {
                weights: [0, 1, 2]
                    .map(|row| filter_row(row).map(|weight| (weight + step / 2).div_euclid(step))),
                biases: filter_row(3)
                    .map(|bias| bias * (CHANNEL_ONE * FILTER_ONE / WEIGHT_ONE) as i16),
            },
        }
    }
}

fn dense<const INPUTS: usize, const OUTPUTS: usize>(
    head: &[i16],
    layer: Layer<INPUTS, OUTPUTS>,
    stored_input: impl Fn(usize) -> usize,
    stored_output: impl Fn(usize) -> usize,
) -> Dense<INPUTS, OUTPUTS> {
    let weight =
        |input, output| head[layer.start + stored_input(input) * OUTPUTS + stored_output(output)];
    Dense::new(weight, |output| {
        // Half a step makes the kernel's shift round to the nearest.
        i32::from(head[layer.biases() + stored_output(output)]) * LAYER_ONE + WEIGHT_ONE / 2
    })
}
