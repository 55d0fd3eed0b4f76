//! How much time a move gets.

use std::time::Duration;

use web_time::Instant;

use super::{Analysis, Clock, Limits};
use crate::eval::Score;
use crate::position::board::Point;

/// Iterations spent on a proven result, looking for a quicker win or a longer defence.
const ITERATIONS_AFTER_PROOF: u32 = 3;
/// An only move is searched this deep, which takes no time, so that its score means something.
const FORCED_DEPTH: u32 = 5;
/// The moves that the game clock is shared among. Games are decided early, so the share stays the
/// same and each move gets less than the one before.
const MOVES_AHEAD: u32 = 18;
/// What the host and the pipes may cost us for each move that remains.
const LAG: Duration = Duration::from_millis(2);

/// The time of one search.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    started: Instant,
    /// No new iteration starts after this, scaled by how settled the search is.
    target: Option<Duration>,
    /// The search is cut off here.
    limit: Option<Duration>,
    /// An analysis uses its time even when the move to play is already certain.
    is_analysis: bool,
}

impl Budget {
    pub fn new(limits: &Limits, empty_points: usize) -> Self {
        let turn = limits.turn.map(less_margin);
        let shares = limits.clock.map(|clock| clock_shares(clock, empty_points));
        Self {
            started: limits.started.unwrap_or_else(Instant::now),
            // With no game clock, saving time on this move gains nothing.
            target: shares.map(|(target, _)| target),
            limit: turn.into_iter().chain(shares.map(|(_, limit)| limit)).min(),
            is_analysis: limits.is_analysis,
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn limit(&self) -> Option<Duration> {
        self.limit
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.started.checked_add(self.limit?)
    }

    pub fn is_spent(&self) -> bool {
        self.limit.is_some_and(|limit| self.elapsed() >= limit)
    }

    /// The time that an ordinary move would get.
    #[cfg(feature = "study")]
    pub fn usual(&self) -> Option<Duration> {
        self.target.into_iter().chain(self.limit).min()
    }

    /// Whether to start another iteration, when the position deserves `unrest` times its share.
    fn allows_iteration(&self, unrest: f64) -> bool {
        let on_target =
            |target: Duration| self.elapsed().as_secs_f64() < target.as_secs_f64() * unrest;
        !self.is_spent() && self.target.is_none_or(on_target)
    }
}

/// How the result has changed from one iteration to the next.
#[derive(Default)]
pub struct Trend {
    last: Option<(Point, Score)>,
    /// Changes of the best move, the older ones counting less.
    changes: f64,
    proven_iterations: u32,
}

impl Trend {
    /// Whether another iteration is worth its time: more so while the choice wavers or the score
    /// falls, less so if the best move took a large part, `effort`, of the nodes.
    pub fn deserves_more(
        &mut self,
        budget: &Budget,
        analysis: &Analysis,
        effort: f64,
        no_choice: bool,
    ) -> bool {
        let (best, score) = (analysis.best_move(), analysis.score());
        let (last_best, last_score) = self.last.replace((best, score)).unwrap_or((best, score));
        self.changes = self.changes / 2.0 + f64::from(best != last_best);
        self.proven_iterations +=
            u32::from(analysis.lines.iter().all(|line| line.score.is_proven()));
        let fall = (1.0 + f64::from(last_score - score) / 200.0).clamp(0.9, 1.6);
        let is_forced = no_choice
            && budget.limit.is_some()
            && !score.is_loss()
            && analysis.depth >= FORCED_DEPTH;
        let is_settled = is_forced || self.proven_iterations > ITERATIONS_AFTER_PROOF;
        (budget.is_analysis || !is_settled)
            && budget.allows_iteration((1.5 - effort) * (1.0 + self.changes / 2.0) * fall)
    }
}

/// Leaves time to wind up the search and for the reply to reach the host.
fn less_margin(time: Duration) -> Duration {
    // A busy machine can hold the process up for as long in a short move as in a long one.
    let stall = (time / 8).clamp(Duration::from_millis(3), Duration::from_millis(15));
    time.saturating_sub((time / 32 + stall).min(Duration::from_millis(150)))
}

/// The usual and the greatest time for one move.
fn clock_shares(clock: Clock, empty_points: usize) -> (Duration, Duration) {
    let moves_left = empty_points.div_ceil(2) as u32;
    let reserve = LAG.saturating_sub(clock.increment) * moves_left;
    let usable = less_margin(clock.left.saturating_sub(reserve));
    let share = (usable / moves_left.clamp(2, MOVES_AHEAD)).saturating_add(clock.increment);
    let limit = share.saturating_mul(3).min(usable / 2);
    // An iteration that starts just before the target ends well after it.
    (share / 3 * 2, limit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_board_of_longest_moves_fits_the_clock() {
        for seconds in [5, 120, 1000] {
            let mut left = Duration::from_secs(seconds);
            for empty_points in (2..=400).rev().step_by(2) {
                let (_, limit) =
                    clock_shares(Clock { left, increment: Duration::ZERO }, empty_points);
                left = left.checked_sub(limit + LAG / 2).expect("time is left");
            }
        }
    }

    #[test]
    fn short_moves_keep_a_larger_share_in_hand() {
        let used = |turn| less_margin(Duration::from_millis(turn)).as_millis();
        assert_eq!([2, 16, 100, 300, 30_000].map(used), [0, 12, 84, 275, 29_850]);
    }

    #[test]
    fn the_tighter_limit_holds() {
        let clock =
            |seconds| Some(Clock { left: Duration::from_secs(seconds), increment: Duration::ZERO });
        let turn = Limits::time(Duration::from_secs(5));
        let limit = |clock| Budget::new(&Limits { clock, ..turn.clone() }, 200).limit.unwrap();
        assert_eq!(limit(clock(1000)), Duration::from_millis(4850));
        assert!(limit(clock(2)) < Duration::from_secs(1));
        assert_eq!(limit(clock(0)), Duration::ZERO);
    }
}
