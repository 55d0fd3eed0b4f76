//! The duties to block, among three players. Their numbers are those of docs/three-colour.md.

use std::fmt;

use arrayvec::ArrayVec;

use super::Trio;
use crate::games::Side;
use crate::position::board::Bitboard;
use crate::position::threats::Threat;

/// Each names the player who threatens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    /// The next player has a live point.
    Block(Side),
    /// So has the previous player, who must wait.
    BlockFirst(Side),
    /// The previous player has two.
    BlockOne(Side),
    /// The previous player has one, and the next must be left free to block it.
    KeepBlockerFree(Side),
    /// The next player has a move that gives three or more.
    Prevent(Side),
}

impl fmt::Display for Duty {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Block(side) => write!(formatter, "block {side}'s live point (duty 2)"),
            Self::BlockFirst(side) => write!(formatter, "block {side}, who moves next (duty 3)"),
            Self::BlockOne(side) => {
                write!(formatter, "block one of {side}'s two live points (duty 4)")
            }
            Self::KeepBlockerFree(side) => {
                write!(formatter, "block {side}, or else not make two live points (duty 2)")
            }
            Self::Prevent(side) => write!(
                formatter,
                "prevent three live points of {side}'s, or make two live points (duty 5)"
            ),
        }
    }
}

impl Trio {
    /// The duties that bind the mover, the most pressing first. With each come the moves that meet
    /// it and all before it.
    pub fn duties(&mut self) -> ArrayVec<(Duty, Bitboard), 2> {
        let (mover, mut duties) = (self.mover(), ArrayVec::<(Duty, Bitboard), 2>::new());
        let (next, previous) = (mover.next(), mover.previous());
        let counts = [next, previous].map(|side| self.live_count(side));
        if counts[0] >= 2 || counts[1] >= 3 {
            return duties;
        }
        let (empty, doubles) = (self.empty(), self.points(mover, Threat::OpenFour));
        let [fives, next_live, previous_live] =
            [mover, next, previous].map(|side| self.points(side, Threat::Five));
        let mut bind = |duty: Duty, moves: Bitboard| {
            let moves = moves & duties.last().map_or(empty, |earlier| earlier.1);
            if !moves.is_empty() {
                duties.push((duty, moves | fives));
            }
        };
        match counts {
            [1, 0] => bind(Duty::Block(next), next_live),
            [1, _] => bind(Duty::BlockFirst(next), next_live),
            [_, 1] => bind(Duty::KeepBlockerFree(previous), (empty - doubles) | previous_live),
            [_, 2] => bind(Duty::BlockOne(previous), previous_live),
            _ => {}
        }
        if let Some(triple) = (counts[0] == 0).then(|| self.triple(next, None)).flatten() {
            let in_reach = empty.into_iter().filter(|&point| point.shares_line_with(triple));
            let stops: Bitboard =
                in_reach.filter(|&point| self.triple(next, Some(point)).is_none()).collect();
            // Making two live points excuses from the duty, but cannot bring it about.
            if !stops.is_empty() {
                bind(Duty::Prevent(next), stops | doubles);
            }
        }
        duties
    }

    /// The moves that the duties allow, if any binds.
    pub fn dutiful_moves(&mut self) -> Option<Bitboard> {
        self.duties().last().map(|duty| duty.1)
    }
}
