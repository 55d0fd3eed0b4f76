//! Judging a position and its moves without searching.

mod calibration;
mod evaluation;
pub mod network;
mod pattern;
mod score;

pub use calibration::Calibration;
pub use evaluation::{StaticEvaluation, Swing};
pub use pattern::PatternEvaluator;
pub use score::Score;

use crate::position::board::Point;
use crate::position::rules::Variant;
use crate::position::threats::Position;

/// The logit that doubles a move's probability.
pub const BIT: i32 = 32;

/// A move, with the unnormalised logarithm of the chance that it is the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub point: Point,
    pub logit: i16,
}

/// A value and a policy. An evaluator is not told of moves: it catches up with the position when
/// it is asked, so moves whose positions are never judged cost it nothing.
pub trait Evaluator: Send + 'static {
    /// Whether it needs the position's shapes and threats for a value, or only its stones.
    const READS_THREATS: bool;

    /// Must follow each [`Position::reset`].
    fn reset<V: Variant>(&mut self, position: &Position<V>);

    fn evaluate<V: Variant>(&mut self, position: &Position<V>) -> StaticEvaluation;

    /// Fills in the logits of `candidates`.
    fn policy<V: Variant>(&mut self, position: &Position<V>, candidates: &mut [Candidate]);
}
