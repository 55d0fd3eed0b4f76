//! What an evaluator says of a position.

use super::Score;

/// The prospects of the side to move, and how far they can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StaticEvaluation {
    /// Never a win or a loss.
    pub value: Score,
    /// How far a short search ends above the value, and how far below, on average.
    pub rise: Swing,
    pub fall: Swing,
}

impl StaticEvaluation {
    /// For a value that comes with no measure of trust.
    pub fn usual(value: Score) -> Self {
        Self { value, rise: Swing::USUAL, fall: Swing::USUAL }
    }
}

/// A difference of scores, coarse enough for the hash table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Swing(u8);

impl Swing {
    /// About the median.
    const USUAL: Self = Self(3);
    /// About one position in eight has more.
    pub const WILD: Self = Self(8);
    const GREATEST: u8 = 0b1111;
    const STEP: i32 = 20;

    pub fn of(difference: i32) -> Self {
        Self(((difference + Self::STEP / 2) / Self::STEP).clamp(0, Self::GREATEST.into()) as u8)
    }

    pub fn difference(self) -> i32 {
        i32::from(self.0) * Self::STEP
    }

    /// By how much this exceeds the usual swing, if that counts as `usual`.
    #[inline(always)]
    pub fn excess(self, usual: i32) -> i32 {
        usual * i32::from(self.0) / i32::from(Self::USUAL.0) - usual
    }

    /// Reads the low four bits.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits as u8 & Self::GREATEST)
    }

    pub fn to_bits(self) -> u64 {
        self.0.into()
    }
}
