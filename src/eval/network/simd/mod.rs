//! The three inner loops of the network, for each instruction set. All give the same integers.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(not(target_feature = "simd128"))]
mod scalar;
#[cfg(target_feature = "simd128")]
mod simd128;

use super::layout::{CHANNELS, WEIGHT_ONE};

const WEIGHT_BITS: i32 = WEIGHT_ONE.ilog2() as i32;

/// A row, or the channels of a point: one cache line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Bytes(pub [i8; CHANNELS]);

impl Bytes {
    pub const ZERO: Self = Self([0; CHANNELS]);
}

/// The sum of the channels of a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Words(pub [i16; CHANNELS]);

impl Words {
    pub const ZERO: Self = Self([0; CHANNELS]);
}

/// Each output's weights for two inputs, side by side, as the multiply-add instructions take them.
#[repr(align(64))]
struct WeightPairs<const OUTPUTS: usize>([[i16; 2]; OUTPUTS]);

/// A fully connected layer. `INPUTS` is a multiple of 8, and `OUTPUTS` is 32 or 64.
pub struct Dense<const INPUTS: usize, const OUTPUTS: usize> {
    weights: Box<[WeightPairs<OUTPUTS>]>,
    biases: [i32; OUTPUTS],
}

impl<const INPUTS: usize, const OUTPUTS: usize> Dense<INPUTS, OUTPUTS> {
    pub fn new(weight: impl Fn(usize, usize) -> i16, bias: impl FnMut(usize) -> i32) -> Self {
        const { assert!(INPUTS.is_multiple_of(8) && matches!(OUTPUTS, 32 | CHANNELS)) };
        let pairs = |input| {
            WeightPairs(std::array::from_fn(|output| {
                [weight(input, output), weight(input + 1, output)]
            }))
        };
        Self {
            weights: (0..INPUTS).step_by(2).map(pairs).collect(),
            biases: std::array::from_fn(bias),
        }
    }

    #[inline(always)]
    fn pairs<'a>(
        &'a self,
        input: &'a [i16; INPUTS],
    ) -> impl Iterator<Item = (&'a [i16; 2], &'a WeightPairs<OUTPUTS>)> {
        input.as_chunks().0.iter().zip(&self.weights[..INPUTS / 2])
    }
}

/// The policy's 3x3 filter: for each channel, weights for the centre and its two rings.
#[repr(align(64))]
pub struct Filter {
    pub weights: [[i16; CHANNELS]; 3],
    pub biases: [i16; CHANNELS],
}

/// A point's straight neighbours and its diagonal ones, each as two opposite pairs.
pub type Rings<'a> = [[[&'a Bytes; 2]; 2]; 2];

/// An instruction set. Holding a value proves that the processor has it.
pub trait Kernels: Copy + Send + Sync + 'static {
    /// `None` if this processor lacks the instructions.
    fn detect() -> Option<Self>;

    /// Runs `work`, which should be inlined, compiled for this instruction set.
    #[inline(never)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    /// Sets a point's channels to the sum of its rows, clipped to 0..=127, and corrects its tile.
    fn refresh(self, rows: [&Bytes; 4], channels: &mut Bytes, tile: &mut Words);

    /// The layer's outputs, clipped to `least..=LAYER_LIMIT`.
    fn dense<const INPUTS: usize, const OUTPUTS: usize>(
        self,
        layer: &Dense<INPUTS, OUTPUTS>,
        input: &[i16; INPUTS],
        least: i16,
    ) -> [i16; OUTPUTS];

    /// Filters and rectifies each channel of a point, and sums the channels weighted by `mix`.
    /// A ring counts as half the sum of its four points, rounded up.
    fn filter(self, filter: &Filter, centre: &Bytes, rings: Rings, mix: &[i16; CHANNELS]) -> i32;
}

/// The usual vector kernels of this architecture, if it has any.
type Vector = cfg_select! {
    target_arch = "x86_64" => { avx2::Avx2 }
    target_arch = "aarch64" => { neon::Neon }
    target_feature = "simd128" => { simd128::Simd128 }
    _ => { scalar::Scalar }
};

/// Kernels that this processor has.
#[derive(Clone, Copy, Debug)]
pub enum InstructionSet {
    // A module that loads at all has the instructions, and is smaller without the twin.
    #[cfg(not(target_feature = "simd128"))]
    Scalar(scalar::Scalar),
    Vector(Vector),
    #[cfg(target_arch = "x86_64")]
    Wide(avx512::Avx512),
}

impl InstructionSet {
    /// From the slowest to the fastest.
    pub fn all() -> impl Iterator<Item = Self> {
        let sets = [
            #[cfg(not(target_feature = "simd128"))]
            Kernels::detect().map(Self::Scalar),
            Kernels::detect().map(Self::Vector),
            #[cfg(target_arch = "x86_64")]
            Kernels::detect().map(Self::Wide),
        ];
        sets.into_iter().flatten()
    }

    #[cfg(any(test, feature = "cli"))]
    pub fn slowest() -> Self {
        Self::all().next().expect("one set needs no detection")
    }

    pub fn fastest() -> Self {
        Self::all().last().expect("one set needs no detection")
    }
}

/// Evaluates an expression, which should be inlined, compiled for an [`InstructionSet`].
macro_rules! with_kernels {
    ($set:expr, $kernels:ident => $body:expr) => {{
        use $crate::eval::network::simd::{InstructionSet as Set, Kernels};
        match $set {
            #[cfg(not(target_feature = "simd128"))]
            Set::Scalar($kernels) => $kernels.enable(
                #[inline(always)]
                || $body,
            ),
            Set::Vector($kernels) => $kernels.enable(
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            Set::Wide($kernels) => $kernels.enable(
                #[inline(always)]
                || $body,
            ),
        }
    }};
}
pub(crate) use with_kernels;

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::scalar::Scalar;
    use super::*;
    use crate::position::board::testing::for_seeds;

    fn compare_layer<const OUTPUTS: usize>(kernels: impl Kernels, random: &mut fastrand::Rng) {
        let limit = 1 << random.u8(4..14);
        let weights: [[i16; OUTPUTS]; 80] = from_fn(|_| from_fn(|_| random.i16(-limit..=limit)));
        let layer = Dense::<80, OUTPUTS>::new(
            |input, output| weights[input][output],
            |_| random.i32(-99_999..99_999),
        );
        let input = from_fn(|_| random.i16(0..) >> 2);
        for least in [0, -2047] {
            assert_eq!(kernels.dense(&layer, &input, least), Scalar.dense(&layer, &input, least));
        }
    }

    fn compare(kernels: impl Kernels, random: &mut fastrand::Rng) {
        let rows: [Bytes; 4] = from_fn(|_| Bytes(from_fn(|_| random.i8(-63..=63))));
        let points: [Bytes; 9] = from_fn(|_| Bytes(from_fn(|_| random.i8(0..))));
        let mut fast = (points[0], Words(from_fn(|_| random.i16(127..3000))));
        let mut slow = fast;
        kernels.refresh(rows.each_ref(), &mut fast.0, &mut fast.1);
        Scalar.refresh(rows.each_ref(), &mut slow.0, &mut slow.1);
        assert_eq!(fast, slow);

        compare_layer::<32>(kernels, random);
        compare_layer::<CHANNELS>(kernels, random);

        let filter = Filter {
            weights: from_fn(|_| from_fn(|_| random.i16(-40..=40))),
            biases: from_fn(|_| random.i16(-6144..=6144)),
        };
        let rings =
            from_fn(|ring| from_fn(|line| from_fn(|side| &points[4 * ring + 2 * line + side])));
        let mix = from_fn(|_| random.i16(-2047..=2047));
        let slow = Scalar.filter(&filter, &points[8], rings, &mix);
        assert_eq!(kernels.filter(&filter, &points[8], rings, &mix), slow);
    }

    #[test]
    fn vector_kernels_match_the_scalar_ones() {
        for set in InstructionSet::all() {
            for_seeds(200, |random| with_kernels!(set, kernels => compare(kernels, random)));
        }
    }
}
