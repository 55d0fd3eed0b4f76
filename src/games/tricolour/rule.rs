//! The games of the family.

use std::fmt;

use crate::position::board::Size;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColouredRule {
    Red1,
    Red3,
    Red5,
    EqualTurns,
    ThreePlayer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is played on {small}x{small} or {large}x{large}", small = .0.sides()[0], large = .0.sides()[1])]
pub struct ColouredSizeError(ColouredRule);

impl ColouredRule {
    pub const ALL: [Self; 5] =
        [Self::Red1, Self::Red3, Self::Red5, Self::EqualTurns, Self::ThreePlayer];

    fn name(self) -> &'static str {
        ["red1", "red3", "red5", "equal-turns", "three-player"][self as usize]
    }

    pub fn named(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|rule| rule.name().eq_ignore_ascii_case(text.trim()))
    }

    pub fn players(self) -> usize {
        if self == Self::ThreePlayer { 3 } else { 2 }
    }

    fn sides(self) -> [usize; 2] {
        if self == Self::ThreePlayer { [19, 25] } else { [15, 19] }
    }

    pub fn sizes(self) -> [Size; 2] {
        self.sides().map(|side| Size::new(side, side).expect("these sides are in range"))
    }

    pub fn check_fits(self, size: Size) -> Result<(), ColouredSizeError> {
        if self.sizes().contains(&size) { Ok(()) } else { Err(ColouredSizeError(self)) }
    }
}

impl fmt::Display for ColouredRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
