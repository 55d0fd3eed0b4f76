//! How a game of any kind ends.

use std::fmt;

use super::Side;
use crate::position::board::Colour;
use crate::position::game::Outcome;
use crate::position::rules::Foul;

/// An [`Outcome`], or one of the ends that only a player, a clock, a referee or a red stone can
/// bring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Five(Side),
    Foul(Foul),
    /// The board is full, or both players passed.
    Draw,
    /// A three-colour game has filled the board.
    Full,
    /// Under equal turns, White answered Black's five with a five.
    BothFives,
    /// This player had not placed a red stone by this move.
    Missed(Colour, usize),
    /// The game was called a draw with this many stones on the board.
    StoneLimit(usize),
    AgreedDraw,
    /// Among three players, nobody wins by another's clock, fault or resignation.
    OnTime {
        loser: Side,
        winner: Option<Side>,
    },
    Forfeit {
        loser: Side,
        winner: Option<Side>,
    },
    Resignation {
        loser: Side,
        winner: Option<Side>,
    },
}

impl Ending {
    pub fn winner(self) -> Option<Side> {
        match self {
            Self::Five(side) => Some(side),
            Self::Foul(_) => Some(Side::White),
            Self::Missed(loser, _) => Some((!loser).into()),
            Self::OnTime { winner, .. }
            | Self::Forfeit { winner, .. }
            | Self::Resignation { winner, .. } => winner,
            Self::Draw | Self::Full | Self::BothFives | Self::StoneLimit(_) | Self::AgreedDraw => {
                None
            }
        }
    }
}

impl From<Outcome> for Ending {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Five(colour) => Self::Five(colour.into()),
            Outcome::Foul(foul) => Self::Foul(foul),
            Outcome::Draw => Self::Draw,
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Five(side) => write!(formatter, "{side} wins with five"),
            Self::Foul(foul) => Outcome::Foul(foul).fmt(formatter),
            Self::Draw => Outcome::Draw.fmt(formatter),
            Self::Full => formatter.write_str("a draw on a full board"),
            Self::BothFives => formatter.write_str("a draw, since White answered five with five"),
            Self::Missed(loser, number) => {
                write!(formatter, "{} wins, since {loser}'s red was due by move {number}", !loser)
            }
            Self::StoneLimit(stones) => write!(formatter, "a draw after {stones} stones"),
            Self::OnTime { loser, .. } => write!(formatter, "{loser} loses on time"),
            Self::Forfeit { loser, .. } => write!(formatter, "{loser} forfeits"),
            Self::Resignation { loser, .. } => write!(formatter, "{loser} resigns"),
            Self::AgreedDraw => formatter.write_str("a draw by agreement"),
        }
    }
}
