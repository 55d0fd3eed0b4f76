//! How far the proof-number search trusts the network.
//!
//! The network gives each new position its first proof numbers, its priors. Strong priors find most
//! wins sooner, but find the few that the network misjudges very late. So the search takes turns
//! between two pairs of prior weights.

/// The weight of the policy, and the weight of the value.
const PRIOR_WEIGHTS: [(f32, f32); 4] = [(0.9, 1.0), (0.4, 0.2), (0.7, 0.7), (0.7, 0.0)];
const FIRST_TURN_NODES: u64 = 10_000;
const SECOND_TURN_NODES: u64 = 2_500;

pub struct PriorSchedule {
    /// Threads begin with different weights, and so search in different orders.
    thread: usize,
    pub is_second: bool,
    end: u64,
}

impl PriorSchedule {
    /// A first turn that has no end until it is begun.
    pub fn new(thread: usize) -> Self {
        Self { thread, is_second: false, end: u64::MAX }
    }

    pub fn begin(&mut self, nodes: u64) {
        (self.is_second, self.end) = (false, nodes + FIRST_TURN_NODES);
    }

    pub fn change(&mut self, nodes: u64) {
        self.is_second = !self.is_second;
        self.end = nodes + if self.is_second { SECOND_TURN_NODES } else { FIRST_TURN_NODES };
    }

    pub fn is_over(&self, nodes: u64) -> bool {
        nodes >= self.end
    }

    pub fn weights(&self) -> (f32, f32) {
        PRIOR_WEIGHTS[(self.thread + usize::from(self.is_second)) % PRIOR_WEIGHTS.len()]
    }
}
