//! The kernels for x86-64 with AVX2.

use std::arch::x86_64::*;

use super::{Bytes, Dense, Filter, Kernels, Rings, WEIGHT_BITS, Words};
use crate::eval::network::layout::{CHANNELS, LAYER_LIMIT};

#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

#[target_feature(enable = "avx2,bmi1,bmi2")]
fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}

impl Avx2 {
    /// Reads the 32 bytes of integers that start at `values[start]`.
    #[inline(always)]
    fn load<T: Copy>(self, values: &[T], start: usize) -> __m256i {
        let values = &values[start..start + 32 / size_of::<T>()];
        // SAFETY: `self` proves AVX2, and the slice is 32 bytes long.
        unsafe { _mm256_loadu_si256(values.as_ptr().cast()) }
    }

    #[inline(always)]
    fn store<T: Copy + Into<i32>>(self, values: &mut [T], start: usize, vector: __m256i) {
        let values = &mut values[start..start + 32 / size_of::<T>()];
        // SAFETY: `self` proves AVX2, the slice is 32 bytes long, and any bits make an integer.
        unsafe { _mm256_storeu_si256(values.as_mut_ptr().cast(), vector) }
    }

    #[inline(always)]
    fn halves(self, vector: __m256i) -> [__m128i; 2] {
        // SAFETY: `self` proves AVX2.
        unsafe { [_mm256_castsi256_si128(vector), _mm256_extracti128_si256::<1>(vector)] }
    }

    #[inline(always)]
    fn add_bytes(self, first: &Bytes, second: &Bytes, start: usize) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_add_epi8(self.load(&first.0, start), self.load(&second.0, start)) }
    }
}

impl Kernels for Avx2 {
    fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2");
        has_all.then_some(Self(()))
    }

    #[inline(always)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: `self` proves these instructions.
        unsafe { with_avx2(work) }
    }

    #[inline(always)]
    fn refresh(self, rows: [&Bytes; 4], channels: &mut Bytes, tile: &mut Words) {
        // SAFETY: `self` proves AVX2.
        unsafe {
            for start in [0, 32] {
                let straight = self.add_bytes(rows[0], rows[1], start);
                let diagonal = self.add_bytes(rows[2], rows[3], start);
                let new =
                    _mm256_max_epi8(_mm256_adds_epi8(straight, diagonal), _mm256_setzero_si256());
                let change = self.halves(_mm256_sub_epi8(new, self.load(&channels.0, start)));
                self.store(&mut channels.0, start, new);
                for (half, start) in [(0, start), (1, start + 16)] {
                    let sum = _mm256_add_epi16(
                        self.load(&tile.0, start),
                        _mm256_cvtepi8_epi16(change[half]),
                    );
                    self.store(&mut tile.0, start, sum);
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
        // SAFETY: `self` proves AVX2.
        unsafe {
            let mut sums = [_mm256_setzero_si256(); CHANNELS / 8];
            let sums = &mut sums[..OUTPUTS / 8];
            for (index, sum) in sums.iter_mut().enumerate() {
                *sum = self.load(&layer.biases, 8 * index);
            }
            for (inputs, weights) in layer.pairs(input) {
                let inputs = _mm256_set1_epi32(inputs.as_ptr().cast::<i32>().read_unaligned());
                for (index, sum) in sums.iter_mut().enumerate() {
                    let products = _mm256_madd_epi16(inputs, self.load(&weights.0, 8 * index));
                    *sum = _mm256_add_epi32(*sum, products);
                }
            }
            for (index, &[low, high]) in sums.as_chunks().0.iter().enumerate() {
                let (low, high) =
                    (_mm256_srai_epi32::<WEIGHT_BITS>(low), _mm256_srai_epi32::<WEIGHT_BITS>(high));
                // Packing works within 128-bit lanes; the permutation restores the order.
                let packed =
                    _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi32(low, high));
                let raised = _mm256_max_epi16(packed, _mm256_set1_epi16(least));
                self.store(
                    &mut output,
                    16 * index,
                    _mm256_min_epi16(raised, _mm256_set1_epi16(LAYER_LIMIT)),
                );
            }
        }
        output
    }

    #[inline(always)]
    fn filter(self, filter: &Filter, centre: &Bytes, rings: Rings, mix: &[i16; CHANNELS]) -> i32 {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let mut total = _mm256_setzero_si256();
            for start in [0, 32] {
                let mut inputs = [self.halves(self.load(&centre.0, start)); 3];
                for (input, [first, second]) in inputs[1..].iter_mut().zip(rings) {
                    let first = self.add_bytes(first[0], first[1], start);
                    let second = self.add_bytes(second[0], second[1], start);
                    *input = self.halves(_mm256_avg_epu8(first, second));
                }
                for (half, start) in [(0, start), (1, start + 16)] {
                    let mut sum = self.load(&filter.biases, start);
                    for (input, weights) in inputs.iter().zip(&filter.weights) {
                        let input = _mm256_cvtepu8_epi16(input[half]);
                        sum = _mm256_add_epi16(
                            sum,
                            _mm256_mullo_epi16(input, self.load(weights, start)),
                        );
                    }
                    let rectified = _mm256_max_epi16(sum, _mm256_setzero_si256());
                    total = _mm256_add_epi32(
                        total,
                        _mm256_madd_epi16(rectified, self.load(mix, start)),
                    );
                }
            }
            let [low, high] = self.halves(total);
            let four = _mm_add_epi32(low, high);
            let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b01_00_11_10>(four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
        }
    }
}
