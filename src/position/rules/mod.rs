//! What wins and what is forbidden, under each rule.

pub mod referee;
mod variant;

use std::fmt;
use std::str::FromStr;

pub(crate) use variant::with_variant;
pub use variant::{Caro, Caro8, Freestyle, Renju, Run, Standard, Variant};

use crate::position::board::Colour;

/// The game that is played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Five or more in a row win.
    #[default]
    Freestyle,
    /// Exactly five win.
    Standard,
    /// Black needs exactly five and has fouls; White wins with five or more.
    Renju,
    /// Exactly five win, unless enemy stones block both ends. Protocol code 9.
    Caro,
    /// As Caro, but six or more always win. Protocol code 8.
    Caro8,
}

impl Rule {
    pub(crate) const ALL: [Self; 5] =
        [Self::Freestyle, Self::Standard, Self::Renju, Self::Caro, Self::Caro8];

    fn name(self) -> &'static str {
        ["freestyle", "standard", "renju", "caro", "caro8"][self as usize]
    }

    /// The number that stands for the rule in the Gomocup protocol, and in our files.
    #[cfg(feature = "study")]
    pub(crate) fn code(self) -> u8 {
        [0, 1, 4, 9, 8][self as usize]
    }

    #[cfg(feature = "study")]
    pub(crate) fn from_code(code: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|rule| rule.code() == code)
    }

    pub(crate) fn wins(self, colour: Colour, run: Run) -> bool {
        with_variant!(self, V => V::wins(colour, run))
    }

    /// Whether a stone beside a five can stop it.
    pub(crate) fn ends_block(self) -> bool {
        with_variant!(self, V => V::ENDS_BLOCK)
    }

    pub(crate) fn has_fouls(self, colour: Colour) -> bool {
        with_variant!(self, V => V::has_fouls(colour))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// Text that names no rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rules are freestyle, standard, renju, caro and caro8")]
#[non_exhaustive]
pub struct ParseRuleError;

impl FromStr for Rule {
    type Err = ParseRuleError;

    fn from_str(text: &str) -> Result<Self, ParseRuleError> {
        let named = |rule: &Self| rule.name().eq_ignore_ascii_case(text);
        Self::ALL.into_iter().find(named).ok_or(ParseRuleError)
    }
}

/// Why a point is forbidden to Black in renju.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Foul {
    /// Two or more threes that can each become a straight four.
    DoubleThree,
    /// Two or more fours, possibly on one line.
    DoubleFour,
    /// Six or more in a row.
    Overline,
}

impl fmt::Display for Foul {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["double three", "double four", "overline"][*self as usize])
    }
}
