//! What a player does at one step, and how that is written.

use std::fmt;
use std::str::FromStr;

use crate::games::notation::excerpt;
use crate::position::board::Point;

/// What a player does at one step. It is written `h8`, `swap`, `stay`, `declare:3`, `offer:h8` or
/// `keep:h8`.
// The protocol's actions hold its coordinates in place of points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action<P = Point> {
    /// Places the next stone.
    Place(P),
    /// Changes colours with the opponent.
    Swap,
    /// Declines a swap, or a second stone.
    Stay,
    /// Says how many fifth moves will be offered.
    Declare(u8),
    /// Offers a fifth move.
    Offer(P),
    /// Makes one of the offers the fifth move.
    Keep(P),
    /// A neutral stone of the red games, which goes before the move that carries it.
    #[doc(hidden)]
    Red(P),
}

#[doc(hidden)]
impl<P> Action<P> {
    pub fn parse(word: &str, point: impl Fn(&str) -> Option<P>) -> Option<Self> {
        let word = word.to_ascii_lowercase();
        match word.split_once(':').unwrap_or(("", &word)) {
            ("", "swap") => Some(Self::Swap),
            ("", "stay") => Some(Self::Stay),
            ("", word) => word.parse().ok().map(Self::Declare).or(point(word).map(Self::Place)),
            ("declare", count) => count.parse().ok().map(Self::Declare),
            ("offer", word) => point(word).map(Self::Offer),
            ("keep", word) => point(word).map(Self::Keep),
            ("red", word) => point(word).map(Self::Red),
            _ => None,
        }
    }

    pub fn try_map<Q, E>(self, convert: impl Fn(P) -> Result<Q, E>) -> Result<Action<Q>, E> {
        Ok(match self {
            Self::Place(point) => Action::Place(convert(point)?),
            Self::Swap => Action::Swap,
            Self::Stay => Action::Stay,
            Self::Declare(count) => Action::Declare(count),
            Self::Offer(point) => Action::Offer(convert(point)?),
            Self::Keep(point) => Action::Keep(convert(point)?),
            Self::Red(point) => Action::Red(convert(point)?),
        })
    }

    pub fn write(self, name: impl Fn(P) -> String) -> String {
        match self {
            Self::Place(point) => name(point),
            Self::Swap => "swap".to_owned(),
            Self::Stay => "stay".to_owned(),
            Self::Declare(count) => format!("declare:{count}"),
            Self::Offer(point) => format!("offer:{}", name(point)),
            Self::Keep(point) => format!("keep:{}", name(point)),
            Self::Red(point) => format!("red:{}", name(point)),
        }
    }

    /// The stone that it leaves on the board as a move.
    pub fn stone(self) -> Option<P> {
        match self {
            Self::Place(point) | Self::Keep(point) => Some(point),
            _ => None,
        }
    }
}

#[doc(hidden)]
impl Action {
    pub fn list(text: &str) -> Result<Vec<Self>, ParseActionError> {
        use crate::games::notation::{move_list, words};
        let mut actions = Vec::new();
        for word in words(text) {
            match move_list(word) {
                Ok(points) => actions.extend(points.into_iter().map(Self::Place)),
                Err(_) => actions.push(word.parse()?),
            }
        }
        Ok(actions)
    }

    pub fn names(actions: &[Self]) -> String {
        actions.iter().map(Self::to_string).collect::<Vec<_>>().join(" ")
    }
}

impl fmt::Display for Action {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.write(|point| point.to_string()))
    }
}

/// The text is no action.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is none of h8, swap, stay, declare:3, offer:h8, keep:h8 and red:h8")]
pub struct ParseActionError(String);

impl FromStr for Action {
    type Err = ParseActionError;

    fn from_str(text: &str) -> Result<Self, ParseActionError> {
        Self::parse(text, |word| word.parse().ok()).ok_or_else(|| ParseActionError(excerpt(text)))
    }
}
