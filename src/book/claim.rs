//! What a person or another program says of a position. The engine heeds it, but it is no proof.

use serde::{Deserialize, Serialize};

use crate::eval::Score;
use crate::search::Bound;

/// A character that judges the move that led to a position, as in a Yixin database.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark(pub u8);

impl Mark {
    /// The position is listed, and nothing is known of it.
    pub const NULL: Self = Self(0);
    pub const NONE: Self = Self(0xff);
    pub const WIN: Self = Self(b'w');
    pub const LOSS: Self = Self(b'l');
    pub const DRAW: Self = Self(b'd');
    pub const PLAY: Self = Self(b'!');
    pub const AVOID: Self = Self(b'x');

    /// Capitals mean the same as small letters.
    pub fn is(self, other: Self) -> bool {
        self.0.eq_ignore_ascii_case(&other.0)
    }

    pub fn is_set(self) -> bool {
        self != Self::NULL && self != Self::NONE
    }

    pub fn is_decided(self) -> bool {
        [Self::WIN, Self::LOSS, Self::DRAW].into_iter().any(|result| self.is(result))
    }
}

/// The fields of a Yixin record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    /// For the player who has just moved.
    pub mark: Mark,
    /// For the side to move.
    pub value: i16,
    pub depth: i16,
    pub bound: Bound,
    /// Whether a person wrote the value and the depth, so that no search may hide them.
    pub is_typed: bool,
}

impl Default for Claim {
    fn default() -> Self {
        Self { mark: Mark::NONE, value: 0, depth: 0, bound: Bound::None, is_typed: false }
    }
}

impl Claim {
    pub const NULL: Self =
        Self { mark: Mark::NULL, value: 0, depth: 0, bound: Bound::None, is_typed: false };
    /// The value of a five on the board.
    const FIVE: i32 = 30_000;
    /// Values beyond this count plies to a five.
    const LEAST_WIN: i32 = 29_500;

    /// A win or a loss for the player who has just moved, with the plies that follow that move.
    pub fn decided(mark: Mark, plies: Option<usize>) -> Self {
        let value = plies.map(|plies| Self::FIVE - plies.min(499) as i32);
        let value = value.map(|value| if mark.is(Mark::WIN) { -value } else { value });
        let bound = if value.is_some() { Bound::Exact } else { Bound::None };
        Self { mark, value: value.unwrap_or(0) as i16, bound, ..Self::default() }
    }

    /// For a win or a loss whose value agrees, the plies that follow the move.
    pub fn plies(&self) -> Option<usize> {
        let lead = match self.mark {
            mark if mark.is(Mark::WIN) => -i32::from(self.value),
            mark if mark.is(Mark::LOSS) => i32::from(self.value),
            _ => return None,
        };
        (lead > Self::LEAST_WIN).then(|| (Self::FIVE - lead).max(0) as usize)
    }

    /// For the side to move. It is never a proven score, whatever is claimed.
    pub fn estimate(&self) -> Option<Score> {
        match self.mark {
            mark if mark.is(Mark::WIN) => Some(Score::loss_in(0).unproven()),
            mark if mark.is(Mark::LOSS) => Some(Score::win_in(0).unproven()),
            mark if mark.is(Mark::DRAW) => Some(Score::DRAW),
            _ => (self.bound != Bound::None).then(|| Score::estimate(self.value.into())),
        }
    }

    /// What a board shows on the move, such as `w5`, `l*` or `53%`. It may be empty.
    pub fn label(&self) -> String {
        let letter = char::from(self.mark.0);
        match self.plies() {
            Some(plies) => format!("{letter}{}", plies + 1),
            None if self.mark.is(Mark::WIN) || self.mark.is(Mark::LOSS) => format!("{letter}*"),
            None if self.mark.is_set() => letter.to_string(),
            None if self.mark == Mark::NONE && self.bound == Bound::Exact => {
                let rate = (-Score::estimate(self.value.into())).win_rate();
                format!("{}%", ((100.0 * rate) as u32).min(99))
            }
            None => String::new(),
        }
    }

    /// Whether both have a mark, and the marks differ.
    pub fn contradicts(&self, other: &Self) -> bool {
        self.mark.is_set() && other.mark.is_set() && !self.mark.is(other.mark)
    }

    /// What stays if `new` meets this one: a mark that is there already, the quicker of two ends,
    /// and the deeper of two values.
    pub fn merged(self, new: Self) -> Self {
        let is_exact = |claim: Self| i32::from(claim.bound == Bound::Exact);
        let speed = |claim: Self| 2 * i32::from(claim.value).abs() + is_exact(claim);
        let rank = |claim: Self| {
            (claim.bound != Bound::None).then(|| i32::from(claim.depth) + 3 * is_exact(claim))
        };
        let is_new_better = match self.mark {
            _ if self.contradicts(&new) => false,
            _ if self == Self::NULL || self == Self::default() && new != Self::NULL => return new,
            mark if mark.is_decided() => new.mark.is(mark) && speed(new) > speed(self),
            _ if new.mark.is_decided() => true,
            _ => !self.is_typed && rank(new).is_some() && rank(new) >= rank(self),
        };
        let mark = if self.mark.is_set() || !new.mark.is_set() { self.mark } else { new.mark };
        Self { mark, ..if is_new_better { new } else { self } }
    }
}
