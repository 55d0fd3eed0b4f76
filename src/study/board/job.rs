//! What a session asks of its thinker, and what it hears back. A host only passes these on.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::work::{Spot, Terms};
use crate::games::procedure::Action;
use crate::position::board::{Colour, Point};

/// It replaces the order before it, whose work is to be stopped.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Order {
    pub(super) number: u64,
    pub(super) job: Option<Job>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Job {
    Analyse {
        spot: Spot,
        excluded: Vec<Point>,
        is_endless: bool,
    },
    Solve(Spot),
    /// The move of the proof.
    Refute(Spot),
    /// The game is given as SGF.
    Review(String),
    /// The win rate of the player who has just moved.
    Rate(Spot),
    Act {
        terms: Box<Terms>,
        actions: Vec<Action>,
        left_ms: Option<u64>,
        is_hint: bool,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    pub(super) number: u64,
    pub(super) event: Event,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Event {
    /// A message for the page, on work that goes on.
    Progress(Value),
    /// The winner and the most plies, if that was proven.
    Solved(Option<(Colour, usize)>),
    Refuted(Option<(Point, usize)>),
    Reviewed(Value),
    Rated(f64),
    Chosen(Vec<Action>),
    Failed(String),
    /// An analysis that was stopped has since written to the book, or failed to for this cause.
    Saved(Result<(), String>),
}
