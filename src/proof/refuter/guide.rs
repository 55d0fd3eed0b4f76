//! What the refuter asks of the network and of df-pn. Behind this trait, its own code is compiled
//! once for each rule, whatever the evaluator.

use crate::eval::{Candidate, Evaluator, Score};
use crate::position::board::{Bitboard, Point};
use crate::position::rules::Variant;
use crate::position::threats::Position;
use crate::proof::{PriorSchedule, ProofLimits, ProofTables, Prover};
use crate::support::stop::Stop;

pub trait Guide<V>: Send {
    /// Must follow each [`Position::reset`].
    fn reset(&mut self, position: &Position<V>);

    /// The first move of a VCT for the side to move, if one is found within `nodes`.
    fn winning_move(&mut self, position: &mut Position<V>, nodes: u64) -> Option<Point>;

    /// `points` as moves, the likeliest last.
    fn rank(&mut self, position: &Position<V>, points: Bitboard) -> Vec<Point>;

    fn value(&mut self, position: &Position<V>) -> Score;
}

pub struct ThreatSearch<E> {
    pub evaluator: E,
    pub tables: ProofTables,
}

impl<V: Variant, E: Evaluator> Guide<V> for ThreatSearch<E> {
    fn reset(&mut self, position: &Position<V>) {
        self.evaluator.reset(position);
    }

    fn winning_move(&mut self, position: &mut Position<V>, nodes: u64) -> Option<Point> {
        let win = Prover {
            attacker: position.side(),
            proof_limits: ProofLimits::new(
                None,
                Some(position.moves_made() + nodes),
                Stop::default(),
            ),
            position,
            evaluator: &mut self.evaluator,
            proof_tables: &mut self.tables,
            is_thorough: false,
            wide_plies: 0,
            priors: PriorSchedule::new(0),
        }
        .likely_win();
        win.map(|win| win.first)
    }

    fn rank(&mut self, position: &Position<V>, points: Bitboard) -> Vec<Point> {
        let mut moves: Vec<_> =
            points.into_iter().map(|point| Candidate { point, logit: 0 }).collect();
        if moves.len() > 1 {
            self.evaluator.policy(position, &mut moves);
        }
        moves.sort_by_key(|candidate| candidate.logit);
        moves.into_iter().map(|candidate| candidate.point).collect()
    }

    fn value(&mut self, position: &Position<V>) -> Score {
        self.evaluator.evaluate(position).value
    }
}
