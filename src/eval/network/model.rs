//! The weights of one rule, summed and arranged for the kernels.

use std::sync::Arc;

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
    /// For each side to move. Sides with one role share theirs, which then fits the first cache.
    pub heads: [Arc<Head>; 2],
}

pub struct Head {
    pub tile: Dense<CHANNELS, TILE_OUTPUTS>,
    pub first: Dense<{ CHANNELS + TILE_OUTPUTS }, HIDDEN>,
    pub second: Dense<HIDDEN, HIDDEN>,
    /// The weights and the bias of each of the value layer's outputs.
    pub values: [([i16; HIDDEN], i32); VALUES],
    pub mixer: Dense<HIDDEN, CHANNELS>,
    /// For each side to move.
    pub filters: [Filter; 2],
}

impl Model {
    pub fn new(weights: &Weights, rule: Rule) -> Self {
        let features = Features::of(rule);
        let [black, white] = Colour::BOTH.map(|side| Role::of(rule, side));
        let head = |role| Arc::new(Head::new(weights, role));
        let first = head(black);
        Self {
            rows: features.rows().map(|row| sum_factors(weights, features, row)).collect(),
            heads: [first.clone(), if white == black { first } else { head(white) }],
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
    fn new(weights: &Weights, role: Role) -> Self {
        let own = &weights.heads[role.offset()..];
        let head: Vec<i16> = (0..HEAD)
            .map(|index| {
                let (least, most) = head_limits(index);
                (i32::from(weights.heads[index]) + i32::from(own[index])).clamp(least, most) as i16
            })
            .collect();
        Self {
            tile: dense(&head, TILE),
            first: dense(&head, FIRST),
            second: dense(&head, SECOND),
            values: std::array::from_fn(|output| {
                let weights =
                    std::array::from_fn(|input| head[VALUE.start + VALUES * input + output]);
                (weights, i32::from(head[VALUE.biases() + output]) * LAYER_ONE)
            }),
            mixer: dense(&head, MIXER),
            filters: Colour::BOTH.map(|side| filter(&head, side)),
        }
    }
}

/// A head is stored with the mover's view first, but points always hold Black's first.
fn filter(head: &[i16], side: Colour) -> Filter {
    let rows = head[FILTER.start..FILTER.end()].as_chunks().0;
    let row = |index: usize| exchange_views(&rows[index], side);
    let step = (WEIGHT_ONE / FILTER_ONE) as i16;
    Filter {
        weights: [0, 1, 2]
            .map(|index| row(index).map(|weight| (weight + step / 2).div_euclid(step))),
        biases: row(3).map(|bias| bias * (CHANNEL_ONE * FILTER_ONE / WEIGHT_ONE) as i16),
    }
}

/// Turns channels with Black's view first into those with the view of `side` first, and back.
#[inline(always)]
pub fn exchange_views(channels: &[i16; CHANNELS], side: Colour) -> [i16; CHANNELS] {
    let (views, mut result) = (channels.as_chunks::<VIEW>().0, [0; CHANNELS]);
    result[..VIEW].copy_from_slice(&views[side as usize]);
    result[VIEW..].copy_from_slice(&views[!side as usize]);
    result
}

fn dense<const INPUTS: usize, const OUTPUTS: usize>(
    head: &[i16],
    layer: Layer<INPUTS, OUTPUTS>,
) -> Dense<INPUTS, OUTPUTS> {
    Dense::new(
        |input, output| head[layer.start + input * OUTPUTS + output],
        // Half a step makes the kernel's shift round to the nearest.
        |output| i32::from(head[layer.biases() + output]) * LAYER_ONE + WEIGHT_ONE / 2,
    )
}
