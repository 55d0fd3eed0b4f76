//! The kernels for WebAssembly with 128-bit SIMD.

use std::arch::wasm32::*;

use super::{Bytes, Dense, Filter, Kernels, Rings, WEIGHT_BITS, Words};
use crate::eval::network::layout::{CHANNELS, LAYER_LIMIT};

#[derive(Clone, Copy, Debug)]
pub struct Simd128;

#[inline(always)]
fn load<T>(values: &[T], start: usize) -> v128 {
    // SAFETY: the slice is one vector long, and the load needs no alignment.
    unsafe { v128_load(values[start..start + 16 / size_of::<T>()].as_ptr().cast()) }
}

#[inline(always)]
fn store<T>(values: &mut [T], start: usize, vector: v128) {
    // SAFETY: as for a load, and the values are integers, for which any bits are valid.
    unsafe { v128_store(values[start..start + 16 / size_of::<T>()].as_mut_ptr().cast(), vector) }
}

#[inline(always)]
fn add_bytes([first, second]: [&Bytes; 2], start: usize) -> v128 {
    i8x16_add(load(&first.0, start), load(&second.0, start))
}

/// The sums of so many outputs fill eight registers, which every processor has.
const PART: usize = 32;

#[inline(always)]
fn dense_part<const INPUTS: usize, const OUTPUTS: usize>(
    layer: &Dense<INPUTS, OUTPUTS>,
    input: &[i16; INPUTS],
    least: i16,
    output: &mut [i16; OUTPUTS],
    start: usize,
) {
    let sums = &mut [i32x4_splat(0); PART / 4][..PART.min(OUTPUTS - start) / 4];
    for (index, sum) in sums.iter_mut().enumerate() {
        *sum = load(&layer.biases, start + 4 * index);
    }
    for (inputs, weights) in layer.pairs(input) {
        // SAFETY: the pair is four bytes long, and the load needs no alignment.
        let inputs = unsafe { v128_load32_splat(inputs.as_ptr().cast()) };
        for (index, sum) in sums.iter_mut().enumerate() {
            *sum = i32x4_add(*sum, i32x4_dot_i16x8(inputs, load(&weights.0, start + 4 * index)));
        }
    }
    for (index, pair) in sums.as_chunks::<2>().0.iter().enumerate() {
        let [low, high] = pair.map(|sum| i32x4_shr(sum, WEIGHT_BITS.cast_unsigned()));
        let raised = i16x8_max(i16x8_narrow_i32x4(low, high), i16x8_splat(least));
        store(output, start + 8 * index, i16x8_min(raised, i16x8_splat(LAYER_LIMIT)));
    }
}

impl Kernels for Simd128 {
    fn detect() -> Option<Self> {
        Some(Self)
    }

    #[inline(always)]
    fn refresh(self, rows: [&Bytes; 4], channels: &mut Bytes, tile: &mut Words) {
        for start in (0..CHANNELS).step_by(16) {
            let straight = add_bytes([rows[0], rows[1]], start);
            let diagonal = add_bytes([rows[2], rows[3]], start);
            let new = i8x16_max(i8x16_add_sat(straight, diagonal), i8x16_splat(0));
            let change = i8x16_sub(new, load(&channels.0, start));
            store(&mut channels.0, start, new);
            let halves = [i16x8_extend_low_i8x16(change), i16x8_extend_high_i8x16(change)];
            for (half, start) in [(halves[0], start), (halves[1], start + 8)] {
                let sum = i16x8_add(load(&tile.0, start), half);
                store(&mut tile.0, start, sum);
            }
        }
    }

    #[inline(always)]
    fn dense<const INPUTS: usize, const OUTPUTS: usize>(
        self,
        layer: &Dense<INPUTS, OUTPUTS>,
        input: &[i16; INPUTS],
        least: i16,
    ) -> [i16; OUTPUTS] {
        // With no loop about these, the outputs need not pass through memory.
        let mut output = [0; OUTPUTS];
        dense_part(layer, input, least, &mut output, 0);
        if OUTPUTS > PART {
            dense_part(layer, input, least, &mut output, PART);
        }
        output
    }

    #[inline(always)]
    fn filter(self, filter: &Filter, centre: &Bytes, rings: Rings, mix: &[i16; CHANNELS]) -> i32 {
        let mut total = i32x4_splat(0);
        for start in (0..CHANNELS).step_by(16) {
            let mut inputs = [load(&centre.0, start); 3];
            for (input, [first, second]) in inputs[1..].iter_mut().zip(rings) {
                *input = u8x16_avgr(add_bytes(first, start), add_bytes(second, start));
            }
            for (is_high, start) in [(false, start), (true, start + 8)] {
                let mut sum = load(&filter.biases, start);
                for (&input, weights) in inputs.iter().zip(&filter.weights) {
                    let wide = match is_high {
                        false => u16x8_extend_low_u8x16(input),
                        true => u16x8_extend_high_u8x16(input),
                    };
                    sum = i16x8_add(sum, i16x8_mul(wide, load(weights, start)));
                }
                let rectified = i16x8_max(sum, i16x8_splat(0));
                total = i32x4_add(total, i32x4_dot_i16x8(rectified, load(mix, start)));
            }
        }
        let mut lanes = [0; 4];
        store(&mut lanes, 0, total);
        lanes.into_iter().fold(0, i32::wrapping_add)
    }
}
