//! Muon (Jordan and others, 2024), which moves a layer's weights equally far in every direction.
//!
//! A head reads sums of positive channels, so one direction dominates its gradient, and Adam learns
//! the others slowly.

use super::float::add_scaled;
use crate::eval::network::layout::Layer;

/// The method's polynomial, and how often it is applied to take each singular value to about 1.
const COEFFICIENTS: [f32; 3] = [3.4445, -4.775, 2.0315];
const ITERATIONS: usize = 5;

impl<const INPUTS: usize, const OUTPUTS: usize> Layer<INPUTS, OUTPUTS> {
    /// Moves the layer's weights in `head` against their mean gradients, by about `rate` each.
    #[inline(always)]
    pub(super) fn descend(self, head: &mut [f32], means: &[f32], rate: f32) {
        let weights = self.start..self.biases();
        let mut directions = means[weights.clone()].as_chunks::<OUTPUTS>().0.to_vec();
        orthogonalise(&mut directions);
        let scale = rate * (INPUTS.max(OUTPUTS) as f32).sqrt();
        for (row, direction) in head[weights].as_chunks_mut().0.iter_mut().zip(&directions) {
            add_scaled(row, direction, -scale);
        }
    }
}

#[inline(always)]
fn orthogonalise<const N: usize>(matrix: &mut [[f32; N]]) {
    let norm = matrix.as_flattened().iter().map(|value| value * value).sum::<f32>().sqrt();
    for value in matrix.as_flattened_mut() {
        // Products of an idle unit's tiny terms would be subnormal, and slow.
        *value = if value.abs() > 1e-6 * norm { *value / norm } else { 0.0 };
    }
    let [linear, cubic, quintic] = COEFFICIENTS;
    for _ in 0..ITERATIONS {
        let mut gram = [[0.0; N]; N];
        for (index, sums) in gram.iter_mut().enumerate() {
            for row in &*matrix {
                add_scaled(sums, row, row[index]);
            }
        }
        let mut factor = [[0.0; N]; N];
        for (index, row) in factor.iter_mut().enumerate() {
            row[index] = linear;
            add_scaled(row, &gram[index], cubic);
            add_scaled(row, &times(&gram[index], &gram), quintic);
        }
        for row in matrix.iter_mut() {
            *row = times(row, &factor);
        }
    }
}

#[inline(always)]
fn times<const N: usize>(row: &[f32; N], matrix: &[[f32; N]; N]) -> [f32; N] {
    let mut sums = [0.0; N];
    for (terms, &scale) in matrix.iter().zip(row) {
        add_scaled(&mut sums, terms, scale);
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_faint_direction_comes_out_as_strong_as_the_main_one() {
        // Two perpendicular rows, one fifty times as long as the other, and an idle one.
        let mut matrix = [[300.0, 400.0, 0.0], [-8.0, 6.0, 0.0], [1e-19; 3]];
        orthogonalise(&mut matrix);
        for (row, unit) in matrix.iter().zip([[0.6, 0.8], [-0.8, 0.6]]) {
            let (along, across) =
                (row[0] * unit[0] + row[1] * unit[1], row[0] * unit[1] - row[1] * unit[0]);
            assert!((0.6..1.3).contains(&along) && across.abs() < 0.01, "{matrix:?}");
        }
        assert_eq!(matrix[2], [0.0; 3]);
    }
}
