//! Who places each red stone, and when.

use std::fmt;

use super::ColouredRule;
use crate::position::board::Colour::{self, Black, White};

/// A red stone that is still to be placed, and the first and last moves that may carry it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Due {
    pub owner: Colour,
    pub earliest: usize,
    pub latest: usize,
}

/// With the most moves that it may come after the red before it.
type Planned = (Due, Option<usize>);

const fn by(owner: Colour, latest: usize, within: Option<usize>) -> Planned {
    (Due { owner, earliest: 1, latest }, within)
}

const ONE: &[Planned] = &[(Due { owner: White, earliest: 4, latest: 6 }, None)];
const THREE: &[Planned] = &[by(White, 10, None), by(Black, 21, None), by(White, 26, Some(5))];
const FIVE: &[Planned] = &[
    by(White, 10, None),
    by(Black, 21, None),
    by(White, 30, None),
    by(Black, 41, None),
    by(White, 50, Some(9)),
];

#[derive(Clone, Copy, Debug)]
pub struct Reds {
    remaining: &'static [Planned],
    /// The number of the move that carried the last one.
    last: usize,
}

impl Reds {
    pub fn of(rule: ColouredRule) -> Self {
        let remaining = match rule {
            ColouredRule::Red1 => ONE,
            ColouredRule::Red3 => THREE,
            ColouredRule::Red5 => FIVE,
            ColouredRule::EqualTurns | ColouredRule::ThreePlayer => &[],
        };
        Self { remaining, last: 0 }
    }

    pub fn count(self) -> usize {
        self.remaining.len()
    }

    pub fn due(self) -> Option<Due> {
        let &(due, within) = self.remaining.first()?;
        let latest = within.map_or(due.latest, |moves| due.latest.min(self.last + moves));
        Some(Due { latest, ..due })
    }

    pub fn place_with(&mut self, number: usize) {
        *self = Self { remaining: &self.remaining[1..], last: number };
    }
}

impl fmt::Display for Due {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { owner, earliest, latest } = self;
        write!(formatter, "the next red is {owner}'s, ")?;
        match earliest {
            1 => write!(formatter, "by move {latest}"),
            _ => write!(formatter, "with move {earliest} or {latest}"),
        }
    }
}
