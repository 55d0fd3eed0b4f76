//! The kernels for 64-bit ARM with NEON.

use std::arch::aarch64::*;

use super::{Bytes, Dense, Filter, Kernels, Rings, WEIGHT_BITS, Words};
use crate::eval::network::layout::{CHANNELS, LAYER_LIMIT};

#[derive(Clone, Copy, Debug)]
pub struct Neon(());

impl Neon {
    #[inline(always)]
    fn bytes(self, values: &Bytes, start: usize) -> int8x16_t {
        // SAFETY: `self` proves NEON, and the slice is one vector long.
        unsafe { vld1q_s8(values.0[start..start + 16].as_ptr()) }
    }

    #[inline(always)]
    fn words(self, values: &[i16], start: usize) -> int16x8_t {
        // SAFETY: `self` proves NEON, and the slice is one vector long.
        unsafe { vld1q_s16(values[start..start + 8].as_ptr()) }
    }

    #[inline(always)]
    fn store_words(self, values: &mut [i16], start: usize, vector: int16x8_t) {
        // SAFETY: `self` proves NEON, and the slice is one vector long.
        unsafe { vst1q_s16(values[start..start + 8].as_mut_ptr(), vector) }
    }

    #[inline(always)]
    fn add_bytes(self, first: &Bytes, second: &Bytes, start: usize) -> int8x16_t {
        // SAFETY: `self` proves NEON.
        unsafe { vaddq_s8(self.bytes(first, start), self.bytes(second, start)) }
    }
}

impl Kernels for Neon {
    fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }

    #[inline(always)]
    fn refresh(self, rows: [&Bytes; 4], channels: &mut Bytes, tile: &mut Words) {
        // SAFETY: `self` proves NEON, and the slice stored to is one vector long.
        unsafe {
            for start in (0..CHANNELS).step_by(16) {
                let straight = self.add_bytes(rows[0], rows[1], start);
                let diagonal = self.add_bytes(rows[2], rows[3], start);
                let new = vmaxq_s8(vqaddq_s8(straight, diagonal), vdupq_n_s8(0));
                let change = vsubq_s8(new, self.bytes(channels, start));
                vst1q_s8(channels.0[start..start + 16].as_mut_ptr(), new);
                for (half, start) in
                    [(vget_low_s8(change), start), (vget_high_s8(change), start + 8)]
                {
                    let sum = vaddw_s8(self.words(&tile.0, start), half);
                    self.store_words(&mut tile.0, start, sum);
                }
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
        let mut output = [0; OUTPUTS];
        // SAFETY: `self` proves NEON, and each slice loaded from is as long as its load.
        unsafe {
            for start in (0..OUTPUTS).step_by(8) {
                let mut low = vld1q_s32(layer.biases[start..start + 4].as_ptr());
                let mut high = vld1q_s32(layer.biases[start + 4..start + 8].as_ptr());
                for (inputs, weights) in layer.pairs(input) {
                    let split = vld2q_s16(weights.0[start..start + 8].as_ptr().cast());
                    for (weights, input) in [(split.0, inputs[0]), (split.1, inputs[1])] {
                        low = vmlal_n_s16(low, vget_low_s16(weights), input);
                        high = vmlal_high_n_s16(high, weights, input);
                    }
                }
                let packed =
                    vqshrn_high_n_s32::<WEIGHT_BITS>(vqshrn_n_s32::<WEIGHT_BITS>(low), high);
                let clipped =
                    vminq_s16(vmaxq_s16(packed, vdupq_n_s16(least)), vdupq_n_s16(LAYER_LIMIT));
                self.store_words(&mut output, start, clipped);
            }
        }
        output
    }

    #[inline(always)]
    fn filter(self, filter: &Filter, centre: &Bytes, rings: Rings, mix: &[i16; CHANNELS]) -> i32 {
        // SAFETY: `self` proves NEON.
        unsafe {
            let mut total = vdupq_n_s32(0);
            for start in (0..CHANNELS).step_by(16) {
                let mut inputs = [vreinterpretq_u8_s8(self.bytes(centre, start)); 3];
                for (input, [first, second]) in inputs[1..].iter_mut().zip(rings) {
                    let first = vreinterpretq_u8_s8(self.add_bytes(first[0], first[1], start));
                    let second = vreinterpretq_u8_s8(self.add_bytes(second[0], second[1], start));
                    *input = vrhaddq_u8(first, second);
                }
                for (high, start) in [(false, start), (true, start + 8)] {
                    let mut sum = self.words(&filter.biases, start);
                    for (&input, weights) in inputs.iter().zip(&filter.weights) {
                        let wide =
                            if high { vmovl_high_u8(input) } else { vmovl_u8(vget_low_u8(input)) };
                        sum =
                            vmlaq_s16(sum, vreinterpretq_s16_u16(wide), self.words(weights, start));
                    }
                    let (rectified, mix) = (vmaxq_s16(sum, vdupq_n_s16(0)), self.words(mix, start));
                    total = vmlal_s16(total, vget_low_s16(rectified), vget_low_s16(mix));
                    total = vmlal_high_s16(total, rectified, mix);
                }
            }
            vaddvq_s32(total)
        }
    }
}
