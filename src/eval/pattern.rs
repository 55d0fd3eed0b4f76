//! The pattern evaluator: a weight for each threat and shape.
//!
//! It needs no training, so it plays the games that a first network learns from. Its weights are
//! round guesses and are not tuned.

use super::{Candidate, Evaluator, Score, StaticEvaluation};
use crate::position::rules::Variant;
use crate::position::threats::{Position, Shape, Threat};

/// What a point that makes each threat is worth to the side to move, and to its opponent.
const VALUES: [(Threat, i32, i32); 10] = [
    (Threat::Foul, -10, -30),
    (Threat::DoubleTwo, 10, 8),
    (Threat::ClosedThree, 4, 3),
    (Threat::ClosedThreePlus, 18, 12),
    (Threat::OpenThree, 25, 14),
    (Threat::OpenThreePlus, 70, 35),
    (Threat::DoubleThree, 200, 80),
    (Threat::Four, 15, 10),
    (Threat::FourPlus, 55, 30),
    (Threat::FourThree, 200, 100),
];
const TEMPO: i32 = 60;
/// Having to answer an open three gives the move back.
const FACING_THREE: i32 = -120;

/// What making each [`Shape`] adds to a move's logit.
const SHAPE_LOGITS: [i16; Shape::COUNT] = [0, 2, 6, 8, 28, 36, 30, 70, 84, 50, 200, 0, 0, 400];
/// What each [`Threat`] adds beyond its shapes.
const THREAT_LOGITS: [i16; Threat::COUNT] = [0, 0, 8, 0, 10, 0, 24, 80, 0, 20, 120, 0, 0];

pub struct PatternEvaluator;

impl Evaluator for PatternEvaluator {
    const READS_THREATS: bool = true;

    fn reset<V: Variant>(&mut self, _: &Position<V>) {}

    fn evaluate<V: Variant>(&mut self, position: &Position<V>) -> StaticEvaluation {
        let side = position.side();
        let worth = |&(threat, own, enemy): &(Threat, i32, i32)| {
            own * position.count(side, threat) as i32 - enemy * position.count(!side, threat) as i32
        };
        let initiative = if position.has(!side, Threat::OpenFour) { FACING_THREE } else { TEMPO };
        StaticEvaluation::usual(Score::estimate(VALUES.iter().map(worth).sum::<i32>() + initiative))
    }

    fn policy<V: Variant>(&mut self, position: &Position<V>, candidates: &mut [Candidate]) {
        for Candidate { point, logit } in candidates {
            let worth = |colour| {
                let shapes = position.shapes(*point, colour).each();
                shapes.iter().map(|&shape| SHAPE_LOGITS[shape as usize]).sum::<i16>()
                    + THREAT_LOGITS[position.threat(*point, colour) as usize]
            };
            *logit = worth(position.side()) + worth(!position.side()) * 3 / 4;
        }
    }
}
