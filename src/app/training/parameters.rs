//! The network's parameters as floats.

use fastrand::Rng;

use crate::eval::network::Weights;
use crate::eval::network::features::{FACTORS, FIRST_INDIVIDUAL, Features};
use crate::eval::network::layout::{
    FACTOR_ONE, FILTER, FIRST, HEAD_PARAMETERS, Layer, MIXER, SECOND, TILE, VALUE, VIEW, WEIGHT_ONE,
};
use crate::position::rules::Rule;

/// Weights are updated in blocks of this width: a factor, or a piece of a head.
pub type Block = [f32; VIEW];
pub const BLOCKS: usize = FACTORS + HEAD_PARAMETERS / VIEW;

/// The factors, then the heads.
#[derive(Clone)]
pub struct FloatWeights(pub Vec<Block>);

impl FloatWeights {
    pub fn zero() -> Self {
        Self(vec![[0.0; VIEW]; BLOCKS])
    }

    pub fn random(random: &mut Rng) -> Self {
        let mut parameters = Self::zero();
        let mut fill = |values: &mut [f32], scale: f32| {
            values.fill_with(|| (random.f32() * 2.0 - 1.0) * scale)
        };
        fill(parameters.0[..FIRST_INDIVIDUAL].as_flattened_mut(), 0.06);
        fn weights<const I: usize, const O: usize>(
            layer: Layer<I, O>,
        ) -> (std::ops::Range<usize>, f32) {
            (layer.start..layer.biases(), (3.0 / I as f32).sqrt())
        }
        let head = parameters.0[FACTORS..].as_flattened_mut();
        for (range, scale) in
            [weights(TILE), weights(FIRST), weights(SECOND), weights(VALUE), weights(MIXER)]
        {
            fill(&mut head[range], scale);
        }
        fill(&mut head[MIXER.biases()..MIXER.end()], 0.5);
        fill(&mut head[FILTER.start..FILTER.biases()], 0.5);
        parameters.fill_blank_rows(-0.02);
        parameters
    }

    /// Sets the individual factor of each row that shows no stone.
    pub fn fill_blank_rows(&mut self, value: f32) {
        let features = Features::of(Rule::Freestyle);
        for row in features.rows().filter(|&row| features.is_blank(row)) {
            self.0[FIRST_INDIVIDUAL + row].fill(value);
        }
    }

    pub fn heads(&self) -> &[f32] {
        self.0[FACTORS..].as_flattened()
    }

    pub fn from_weights(weights: &Weights) -> Self {
        let factors = weights
            .factors
            .iter()
            .map(|factor| factor.map(|value| f32::from(value) / FACTOR_ONE as f32));
        let heads = weights
            .heads
            .as_chunks()
            .0
            .iter()
            .map(|block| block.map(|value| f32::from(value) / WEIGHT_ONE as f32));
        Self(factors.chain(heads).collect())
    }

    pub fn to_weights(&self) -> Weights {
        let factor =
            |block: &Block| block.map(|value| (value * FACTOR_ONE as f32).round_ties_even() as i8);
        Weights {
            factors: self.0[..FACTORS].iter().map(factor).collect(),
            heads: self
                .heads()
                .iter()
                .map(|value| (value * WEIGHT_ONE as f32).round_ties_even() as i16)
                .collect(),
        }
    }
}
