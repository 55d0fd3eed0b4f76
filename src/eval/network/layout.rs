//! The sizes, places and fixed-point scales of the network's parameters.

use crate::position::board::Colour;
use crate::position::rules::Rule;

/// The channels of one colour's view of a point.
pub const VIEW: usize = 32;
/// The channels of a point: both views.
pub const CHANNELS: usize = 2 * VIEW;
pub const TILE_OUTPUTS: usize = 32;
pub const HIDDEN: usize = 64;
/// The value, its rise and its fall.
pub const VALUES: usize = 3;

/// The integer that stands for 1.0 in a factor, in a row or a point's channel, in a layer's weight,
/// in a layer's input or output, and in a weight of the policy filter.
#[cfg(feature = "cli")]
pub const FACTOR_ONE: i32 = 128;
pub const CHANNEL_ONE: i32 = 64;
pub const WEIGHT_ONE: i32 = 1024;
pub const LAYER_ONE: i32 = 256;
pub const FILTER_ONE: i32 = 32;

/// Two rows always add up within a byte, so only the last sum of four can saturate.
pub const ROW_LIMIT: i32 = 63;
/// Keeps the filter's sums within 16 bits.
pub const FILTER_LIMIT: i32 = 40;
pub const FILTER_BIAS_LIMIT: i32 = 3 * WEIGHT_ONE;
pub const LAYER_LIMIT: i16 = 2047;
/// The board's sum is divided by this, besides the change from channel to layer units.
pub const BOARD_DIVISOR: i16 = 4;

/// Whose position is judged: the sides differ only in renju. Each role has its own head.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Freestyle,
    Standard,
    RenjuBlack,
    RenjuWhite,
    Caro,
}

impl Role {
    pub const COUNT: usize = 5;

    pub fn of(rule: Rule, colour: Colour) -> Self {
        match rule {
            Rule::Freestyle => Self::Freestyle,
            Rule::Standard => Self::Standard,
            Rule::Renju => [Self::RenjuBlack, Self::RenjuWhite][colour],
            Rule::Caro | Rule::Caro8 => Self::Caro,
        }
    }

    /// A role's head is the sum of a shared head, which comes first, and its own, which starts here.
    pub fn offset(self) -> usize {
        (1 + self as usize) * HEAD
    }
}

/// A layer's place in a head: `OUTPUTS` weights for each input in turn, then `OUTPUTS` biases.
#[derive(Clone, Copy)]
pub struct Layer<const INPUTS: usize, const OUTPUTS: usize> {
    pub start: usize,
}

impl<const INPUTS: usize, const OUTPUTS: usize> Layer<INPUTS, OUTPUTS> {
    pub const fn biases(self) -> usize {
        self.start + INPUTS * OUTPUTS
    }

    pub const fn end(self) -> usize {
        self.biases() + OUTPUTS
    }
}

pub const TILE: Layer<CHANNELS, TILE_OUTPUTS> = Layer { start: 0 };
/// Reads the board's sum, then the sum of the tiles' outputs.
pub const FIRST: Layer<{ CHANNELS + TILE_OUTPUTS }, HIDDEN> = Layer { start: TILE.end() };
pub const SECOND: Layer<HIDDEN, HIDDEN> = Layer { start: FIRST.end() };
pub const VALUE: Layer<HIDDEN, VALUES> = Layer { start: SECOND.end() };
/// Makes the weights that turn a filtered point into its logit.
pub const MIXER: Layer<HIDDEN, CHANNELS> = Layer { start: VALUE.end() };
/// For each channel, weights for a point, its straight neighbours and its diagonal neighbours.
pub const FILTER: Layer<3, CHANNELS> = Layer { start: MIXER.end() };
/// Padded, so that the trainer can treat all parameters as blocks of one width.
pub const HEAD: usize = FILTER.end().next_multiple_of(VIEW);
pub const HEAD_PARAMETERS: usize = (1 + Role::COUNT) * HEAD;

/// The least and the greatest value of the parameter at `index` of a summed head.
pub fn head_limits(index: usize) -> (i32, i32) {
    let limit = match index {
        _ if index >= FILTER.biases() => FILTER_BIAS_LIMIT,
        _ if index >= FILTER.start => FILTER_LIMIT * WEIGHT_ONE / FILTER_ONE,
        _ => 8 * WEIGHT_ONE,
    };
    // An empty tile must be silent, as a blank row is.
    (-limit, if (TILE.biases()..TILE.end()).contains(&index) { 0 } else { limit })
}
