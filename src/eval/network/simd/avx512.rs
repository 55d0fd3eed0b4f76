//! The kernels for x86-64 with AVX-512, where a row fits one register.

use std::arch::x86_64::*;

use super::{Bytes, Dense, Filter, Kernels, Rings, WEIGHT_BITS, Words};
use crate::eval::network::layout::{CHANNELS, LAYER_LIMIT};

/// The sums that a layer keeps going at once, since each multiply-add waits for the one before.
const CHAINS: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Avx512(());

#[target_feature(enable = "avx512bw,avx512vl,avx512vnni,bmi1,bmi2")]
fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
    work()
}

impl Avx512 {
    /// Reads the 64 bytes of integers that start at `values[start]`.
    #[inline(always)]
    fn load<T: Copy>(self, values: &[T], start: usize) -> __m512i {
        let values = &values[start..start + 64 / size_of::<T>()];
        // SAFETY: `self` proves AVX-512, and the slice is 64 bytes long.
        unsafe { _mm512_loadu_si512(values.as_ptr().cast()) }
    }

    #[inline(always)]
    fn store<T: Copy + Into<i32>>(self, values: &mut [T], start: usize, vector: __m512i) {
        let values = &mut values[start..start + 64 / size_of::<T>()];
        // SAFETY: `self` proves AVX-512, the slice is 64 bytes long, and any bits make an integer.
        unsafe { _mm512_storeu_si512(values.as_mut_ptr().cast(), vector) }
    }

    #[inline(always)]
    fn halves(self, vector: __m512i) -> [__m256i; 2] {
        // SAFETY: `self` proves AVX-512.
        unsafe { [_mm512_castsi512_si256(vector), _mm512_extracti64x4_epi64::<1>(vector)] }
    }

    #[inline(always)]
    fn add_bytes(self, first: &Bytes, second: &Bytes) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_add_epi8(self.load(&first.0, 0), self.load(&second.0, 0)) }
    }
}

impl Kernels for Avx512 {
    fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vnni")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2");
        // Wide vectors slow an Ice Lake down. AVX-VNNI marks the later processors.
        (has_all && is_x86_feature_detected!("avxvnni")).then_some(Self(()))
    }

    #[inline(always)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: `self` proves these instructions.
        unsafe { with_avx512(work) }
    }

    #[inline(always)]
    fn refresh(self, rows: [&Bytes; 4], channels: &mut Bytes, tile: &mut Words) {
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let (straight, diagonal) =
                (self.add_bytes(rows[0], rows[1]), self.add_bytes(rows[2], rows[3]));
            let new = _mm512_max_epi8(_mm512_adds_epi8(straight, diagonal), _mm512_setzero_si512());
            let change = self.halves(_mm512_sub_epi8(new, self.load(&channels.0, 0)));
            self.store(&mut channels.0, 0, new);
            for (half, start) in [(0, 0), (1, 32)] {
                let sum =
                    _mm512_add_epi16(self.load(&tile.0, start), _mm512_cvtepi8_epi16(change[half]));
                self.store(&mut tile.0, start, sum);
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
        let (width, mut output) = (OUTPUTS / 16, [0; OUTPUTS]);
        let (inputs, weights) = (input.as_chunks::<2>().0, &layer.weights[..INPUTS / 2]);
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let mut sums = [_mm512_setzero_si512(); CHAINS];
            for (index, sum) in sums[..width].iter_mut().enumerate() {
                *sum = self.load(&layer.biases, 16 * index);
            }
            for first in (0..INPUTS / 2).step_by(CHAINS / width) {
                for (chain, sum) in sums.iter_mut().enumerate() {
                    let pair = first + chain / width;
                    let inputs =
                        _mm512_set1_epi32(inputs[pair].as_ptr().cast::<i32>().read_unaligned());
                    let weights = self.load(&weights[pair].0, 16 * (chain % width));
                    *sum = _mm512_dpwssd_epi32(*sum, inputs, weights);
                }
            }
            for chain in (width..CHAINS).rev() {
                sums[chain - width] = _mm512_add_epi32(sums[chain - width], sums[chain]);
            }
            for (index, &[low, high]) in sums[..width].as_chunks().0.iter().enumerate() {
                let (low, high) = (
                    _mm512_srai_epi32::<{ WEIGHT_BITS as u32 }>(low),
                    _mm512_srai_epi32::<{ WEIGHT_BITS as u32 }>(high),
                );
                // Packing works within 128-bit lanes; the permutation restores the order.
                let order = _mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7);
                let packed = _mm512_permutexvar_epi64(order, _mm512_packs_epi32(low, high));
                let raised = _mm512_max_epi16(packed, _mm512_set1_epi16(least));
                let clipped = _mm512_min_epi16(raised, _mm512_set1_epi16(LAYER_LIMIT));
                self.store(&mut output, 32 * index, clipped);
            }
        }
        output
    }

    #[inline(always)]
    fn filter(self, filter: &Filter, centre: &Bytes, rings: Rings, mix: &[i16; CHANNELS]) -> i32 {
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let mut inputs = [self.halves(self.load(&centre.0, 0)); 3];
            for (input, [first, second]) in inputs[1..].iter_mut().zip(rings) {
                let first = self.add_bytes(first[0], first[1]);
                let second = self.add_bytes(second[0], second[1]);
                *input = self.halves(_mm512_avg_epu8(first, second));
            }
            let mut total = _mm512_setzero_si512();
            for (half, start) in [(0, 0), (1, 32)] {
                let mut sum = self.load(&filter.biases, start);
                for (input, weights) in inputs.iter().zip(&filter.weights) {
                    let input = _mm512_cvtepu8_epi16(input[half]);
                    sum =
                        _mm512_add_epi16(sum, _mm512_mullo_epi16(input, self.load(weights, start)));
                }
                let rectified = _mm512_max_epi16(sum, _mm512_setzero_si512());
                total = _mm512_dpwssd_epi32(total, rectified, self.load(mix, start));
            }
            _mm512_reduce_add_epi32(total)
        }
    }
}
