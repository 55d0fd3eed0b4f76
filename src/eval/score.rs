//! The value of a position.

use std::fmt;
use std::ops::{Add, Neg, Sub};

#[cfg(feature = "study")]
use crate::position::board::Colour;

/// A position's value for the side to move: an estimate, or a proven win or loss.
///
/// It prints as `+120`, `-35`, `+M7` (five in 7 plies at most) or `-M6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(i32);

impl Score {
    pub(crate) const DRAW: Self = Self(0);
    pub(crate) const INFINITY: Self = Self(Self::FIVE + 1);
    /// To the network, an estimate of this size stands for odds of e to 1.
    pub(crate) const SCALE: i32 = 200;
    /// The same for a search's score, fitted to self-play results. `kagetsu train` prints it.
    const FITTED_SCALE: i32 = 246;
    const MAX_ESTIMATE: i32 = 4000;
    const FIVE: i32 = 30_000;
    const LEAST_WIN: i32 = Self::FIVE - 2000;

    pub(crate) fn estimate(value: i32) -> Self {
        Self(value.clamp(-Self::MAX_ESTIMATE, Self::MAX_ESTIMATE))
    }

    pub(crate) fn win_in(plies: usize) -> Self {
        Self(Self::FIVE - plies as i32)
    }

    pub(crate) fn loss_in(plies: usize) -> Self {
        -Self::win_in(plies)
    }

    pub(crate) fn from_bits(bits: i16) -> Self {
        Self(bits.into())
    }

    pub(crate) fn to_bits(self) -> i16 {
        self.0 as i16
    }

    /// Whether the side to move has a proven win.
    pub fn is_win(self) -> bool {
        self.0 >= Self::LEAST_WIN
    }

    /// Whether the opponent has a proven win.
    pub fn is_loss(self) -> bool {
        (-self).is_win()
    }

    pub(crate) fn is_proven(self) -> bool {
        self.is_win() || self.is_loss()
    }

    /// The nearest estimate.
    pub(crate) fn unproven(self) -> Self {
        Self::estimate(self.0)
    }

    /// The size of the lead, whoever has it.
    #[cfg(feature = "study")]
    pub(crate) fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// A score for the side to move as one for `colour`, or the reverse.
    #[cfg(feature = "study")]
    pub(crate) fn between(self, mover: Colour, colour: Colour) -> Self {
        if mover == colour { self } else { -self }
    }

    /// For a proven result, the most plies that the five can take.
    pub fn plies_to_five(self) -> Option<usize> {
        self.is_proven().then(|| (Self::FIVE - self.0.abs()).max(0) as usize)
    }

    /// The expected result, from 0 for a loss to 1 for a win. A draw counts half.
    pub fn win_rate(self) -> f64 {
        self.rate_at(Self::FITTED_SCALE)
    }

    /// The log of the odds, in the network's units.
    pub(crate) fn logit(self) -> f32 {
        self.0 as f32 / Self::SCALE as f32
    }

    pub(crate) fn rate_at(self, scale: i32) -> f64 {
        1.0 / (1.0 + (-f64::from(self.0) / f64::from(scale)).exp())
    }

    /// The same result, counted from `plies` earlier in the game.
    pub(crate) fn delayed(self, plies: i32) -> Self {
        if self.is_proven() { Self(self.0 - self.0.signum() * plies) } else { self }
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

impl Sub for Score {
    type Output = i32;

    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&match self.plies_to_five() {
            Some(plies) if self.is_win() => format!("+M{plies}"),
            Some(plies) => format!("-M{plies}"),
            None => format!("{:+}", self.0),
        })
    }
}
