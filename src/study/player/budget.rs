//! One clock for a decision that takes many searches.

use web_time::Instant;

use crate::position::board::{Board, Cell, Point};
use crate::search::{Budget, Limits};

/// Time is planned as nodes, so that a seed gives the same decisions again. The clock still holds
/// on a machine that is slower than this.
const NODES_PER_SECOND: f64 = 400_000.0;
const MOST_NODES: u64 = 50_000_000;
/// For a decision that is limited by depth alone.
const USUAL_NODES: u64 = 200_000;

pub struct DecisionBudget {
    limits: Limits,
    budget: Budget,
}

impl DecisionBudget {
    /// With the nodes that its searches have to share.
    pub fn new(limits: &Limits, board: &Board, threads: usize) -> (Self, u64) {
        let limits = Limits { started: limits.started.or(Some(Instant::now())), ..limits.clone() };
        let budget = Budget::new(&limits, board.points_holding(Cell::Empty).into_iter().count());
        let speed = NODES_PER_SECOND * threads as f64;
        let timed = budget.usual().map(|time| (time.as_secs_f64() * speed) as u64);
        let nodes = limits.nodes.into_iter().chain(timed).min().unwrap_or(USUAL_NODES);
        (Self { limits, budget }, nodes.min(MOST_NODES))
    }

    pub fn is_out_of_time(&self) -> bool {
        self.limits.stop.is_raised()
            || self.budget.usual().is_some_and(|time| self.budget.elapsed() >= time)
    }

    /// The first moves that the user has ruled out.
    pub fn blocked(&self) -> &[Point] {
        &self.limits.exclusions.first_moves
    }

    /// Those of one of the searches.
    pub fn limits(&self, lines: usize, nodes: u64) -> Limits {
        Limits { lines, nodes: Some(nodes.max(1)), ..self.limits.clone() }
    }
}
