//! The kernels in plain Rust: the fallback, and the definition that the others are tested against.

use super::{Bytes, Dense, Filter, Kernels, Rings, WEIGHT_BITS, Words};
use crate::eval::network::layout::{CHANNELS, LAYER_LIMIT};

#[derive(Clone, Copy, Debug)]
pub struct Scalar;

impl Kernels for Scalar {
    fn detect() -> Option<Self> {
        Some(Self)
    }

    fn refresh(self, rows: [&Bytes; 4], channels: &mut Bytes, tile: &mut Words) {
        for index in 0..CHANNELS {
            let new = rows.iter().map(|row| i16::from(row.0[index])).sum::<i16>().clamp(0, 127);
            tile.0[index] += new - i16::from(channels.0[index]);
            channels.0[index] = new as i8;
        }
    }

    fn dense<const INPUTS: usize, const OUTPUTS: usize>(
        self,
        layer: &Dense<INPUTS, OUTPUTS>,
        input: &[i16; INPUTS],
        least: i16,
    ) -> [i16; OUTPUTS] {
        let mut sums = layer.biases;
        for (inputs, weights) in layer.pairs(input) {
            for (sum, weights) in sums.iter_mut().zip(&weights.0) {
                let product = |index: usize| i32::from(inputs[index]) * i32::from(weights[index]);
                *sum = sum.wrapping_add(product(0) + product(1));
            }
        }
        sums.map(|sum| (sum >> WEIGHT_BITS).clamp(least.into(), LAYER_LIMIT.into()) as i16)
    }

    fn filter(self, filter: &Filter, centre: &Bytes, rings: Rings, mix: &[i16; CHANNELS]) -> i32 {
        (0..CHANNELS).fold(0, |total: i32, index| {
            let mut sum =
                filter.biases[index] + filter.weights[0][index] * i16::from(centre.0[index]);
            for (ring, weights) in rings.iter().zip(&filter.weights[1..]) {
                let ring: i16 =
                    ring.as_flattened().iter().map(|point| i16::from(point.0[index])).sum();
                sum += weights[index] * ((ring + 1) >> 1);
            }
            total.wrapping_add(i32::from(sum.max(0)) * i32::from(mix[index]))
        })
    }
}
