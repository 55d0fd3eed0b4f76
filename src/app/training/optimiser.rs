//! Adam, on only those blocks that a step's batches touched, and Muon besides on the shared head.

use super::gradient::Gradient;
use super::parameters::{BLOCKS, FloatWeights};
use crate::eval::network::features::{FACTORS, FIRST_INDIVIDUAL};
use crate::eval::network::layout::{FACTOR_ONE, FIRST, HEAD, MIXER, SECOND, TILE, VIEW};

const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.999;
/// Gradients are sums over samples. Those well below this move a weight in proportion to their
/// size, which keeps a rare row from leaping at its few examples.
const EPSILON: f32 = 0.02;
/// Decay must reach the untouched blocks too, so it is applied to all, once in so many steps.
const DECAY_INTERVAL: u64 = 16;
/// Muon's rate, in multiples of the run's.
const MUON_RATE: f32 = 2.0;

pub struct Optimiser {
    pub means: FloatWeights,
    pub variances: FloatWeights,
}

impl Optimiser {
    pub fn new() -> Self {
        Self { means: FloatWeights::zero(), variances: FloatWeights::zero() }
    }

    /// Takes step number `step`, and leaves the gradients zero.
    #[inline(always)]
    pub fn step(
        &mut self,
        parameters: &mut FloatWeights,
        gradients: &mut [&mut Gradient],
        step: u64,
        rate: f32,
        decay: f32,
    ) {
        for block in 0..BLOCKS {
            if !gradients.iter().any(|gradient| gradient.touched[block]) {
                continue;
            }
            let mut sum = [0.0; VIEW];
            for gradient in gradients.iter_mut() {
                if std::mem::take(&mut gradient.touched[block]) {
                    super::float::add_scaled(
                        &mut sum,
                        &std::mem::take(&mut gradient.blocks[block]),
                        1.0,
                    );
                }
            }
            let (limit, rate) = match block {
                ..FACTORS => (127.0 / FACTOR_ONE as f32, rate),
                _ if is_shared_head(block) => (8.0, rate / 2.0),
                _ => (8.0, rate / 8.0),
            };
            let (means, variances) = (&mut self.means.0[block], &mut self.variances.0[block]);
            for (index, weight) in parameters.0[block].iter_mut().enumerate() {
                // The tiny terms keep an idle weight's moments from becoming subnormal.
                means[index] += (1.0 - MOMENTUM) * (sum[index] - means[index]) + 1e-20;
                variances[index] +=
                    (1.0 - VARIANCE_MEMORY) * (sum[index] * sum[index] - variances[index]) + 1e-20;
                let change = rate * means[index] / (variances[index].sqrt() + EPSILON);
                *weight = (*weight - change).clamp(-limit, limit);
            }
        }
        let (head, means) = (parameters.0[FACTORS..].as_flattened_mut(), self.means.heads());
        TILE.descend(head, means, MUON_RATE * rate);
        FIRST.descend(head, means, MUON_RATE * rate);
        SECOND.descend(head, means, MUON_RATE * rate);
        MIXER.descend(head, means, MUON_RATE * rate);
        if step.is_multiple_of(DECAY_INTERVAL) {
            for (block, weights) in parameters.0.iter_mut().enumerate() {
                // What is special to one row, or to one role, must keep earning its place.
                let is_shared = block < FIRST_INDIVIDUAL || is_shared_head(block);
                let strength = if is_shared { decay / 16.0 } else { decay };
                let kept = (1.0 - rate * strength * DECAY_INTERVAL as f32).max(0.0);
                for weight in weights {
                    *weight = if weight.abs() < 1e-12 { 0.0 } else { *weight * kept };
                }
            }
        }
    }
}

#[inline(always)]
fn is_shared_head(block: usize) -> bool {
    (FACTORS..FACTORS + HEAD / VIEW).contains(&block)
}
