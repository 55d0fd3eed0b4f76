//! The whole tree of a win.

use crate::position::board::{Cell, Colour, Point, Size};
use crate::position::game::Game;
use crate::position::rules::Rule;

/// One move of the attacker's, and what follows each defence. A defence needs nothing to follow it
/// if the attacker can then make five.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "study", derive(serde::Serialize, serde::Deserialize))]
pub struct ProofStep {
    pub play: Point,
    /// Each with the number of the step that answers it.
    #[cfg_attr(feature = "study", serde(default, skip_serializing_if = "Vec::is_empty"))]
    pub defences: Vec<(Point, usize)>,
    /// The step that answers all other defences: the threat.
    #[cfg_attr(feature = "study", serde(default, skip_serializing_if = "Option::is_none"))]
    pub otherwise: Option<usize>,
}

#[cfg(feature = "study")]
impl ProofStep {
    pub fn listed(&self, defence: Option<Point>) -> Option<usize> {
        listed(&self.defences, defence)
    }

    /// The step that answers `defence`.
    pub fn after(&self, defence: Option<Point>) -> Option<usize> {
        self.listed(defence).or(self.otherwise)
    }
}

#[cfg(feature = "study")]
pub(super) fn listed(defences: &[(Point, usize)], defence: Option<Point>) -> Option<usize> {
    defences.iter().find(|listed| Some(listed.0) == defence).map(|listed| listed.1)
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "study", derive(serde::Serialize, serde::Deserialize))]
pub struct Proof {
    pub rule: Rule,
    pub size: Size,
    pub black: Vec<Point>,
    pub white: Vec<Point>,
    pub neutral: Vec<Point>,
    /// The attacker, who is to move.
    pub side: Colour,
    /// The proof starts with the first.
    pub steps: Vec<ProofStep>,
}

impl Proof {
    pub fn new(game: &Game, steps: Vec<ProofStep>) -> Self {
        let points = |cell| game.board().points_holding(cell).into_iter().collect();
        Self {
            rule: game.rule(),
            size: game.size(),
            black: points(Cell::Black),
            white: points(Cell::White),
            neutral: points(Cell::Neutral),
            side: game.side_to_move(),
            steps,
        }
    }
}
