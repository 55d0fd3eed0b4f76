//! Hands out the moves of a node, best first, generating each stage only when it is reached.

use arrayvec::ArrayVec;

use super::depth::{PLY, exp2, log2};
use super::worker::{Shared, Worker};
use crate::eval::{BIT, Candidate, Evaluator};
use crate::position::board::{Bitboard, Point, Size};
use crate::position::rules::Variant;
use crate::position::threats::Replies;

/// The range of logits that the softmax tells apart, and the surprise of all moves beyond it.
const MAX_SURPRISE: i32 = 20 * BIT;
/// Beyond this depth, the policy and the history fade no further.
const FADING_DEPTH: i32 = 10 * PLY;

/// A move, and minus the logarithm of its probability.
#[derive(Clone, Copy)]
pub struct Pick {
    pub point: Point,
    pub surprise: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    HashMove,
    /// The replies to a threat, or else the points near a stone.
    Generate,
    Ranked,
    /// All other points. Only a proof needs them.
    Remote,
}

pub struct Picker {
    stage: Stage,
    hash_move: Option<Point>,
    depth: i32,
    /// The moves that are still to be considered.
    remaining: Bitboard,
    is_narrowed: bool,
    /// Whether to rank only the lively points.
    is_hasty: bool,
    candidates: ArrayVec<Candidate, { Size::MAX_AREA }>,
    /// The logit of a move that is certain to be best.
    certainty: i32,
}

impl Picker {
    #[inline(always)]
    pub fn new(empty: Bitboard, hash_move: Option<Point>, depth: i32, is_hasty: bool) -> Self {
        Self {
            stage: Stage::HashMove,
            hash_move,
            depth,
            remaining: empty,
            is_narrowed: false,
            is_hasty,
            candidates: ArrayVec::new(),
            certainty: 0,
        }
    }

    pub fn narrow(&mut self, replies: &Replies) {
        self.remaining &= replies.points;
        self.is_narrowed = true;
        let remaining = &self.remaining;
        self.candidates.retain(|candidate| remaining.contains(candidate.point));
    }

    pub fn is_narrowed(&self) -> bool {
        self.is_narrowed
    }

    pub fn exclude(&mut self, point: Point) {
        self.take(point);
    }

    /// The next move, fouls included. Remote ones come only while `all_lost` is true.
    #[inline(always)]
    pub fn next<V: Variant, E: Evaluator>(
        &mut self,
        worker: &mut Worker<V, E>,
        shared: &Shared,
        all_lost: bool,
    ) -> Option<Pick> {
        if self.stage == Stage::HashMove {
            self.stage = Stage::Generate;
            if let Some(point) = self.hash_move.filter(|&point| self.take(point)) {
                return Some(Pick { point, surprise: 0 });
            }
        }
        if self.stage == Stage::Generate {
            self.stage = Stage::Ranked;
            self.rank(worker, shared);
        }
        if self.stage == Stage::Ranked {
            if let Some(Candidate { point, logit }) = self.pop_best() {
                self.take(point);
                return Some(Pick { point, surprise: self.certainty - i32::from(logit) });
            }
            self.stage = Stage::Remote;
        }
        let point = all_lost.then(|| self.remaining.into_iter().next())??;
        self.take(point);
        Some(Pick { point, surprise: MAX_SURPRISE })
    }

    /// Removes `point`, and tells whether it was still to be considered.
    fn take(&mut self, point: Point) -> bool {
        let remains = self.remaining.contains(point);
        if remains {
            self.remaining.toggle(point);
        }
        remains
    }

    #[inline(never)]
    fn rank<V: Variant, E: Evaluator>(&mut self, worker: &mut Worker<V, E>, shared: &Shared) {
        let position = &worker.position;
        let points = match self.is_narrowed {
            true => self.remaining,
            false if self.is_hasty => self.remaining & position.lively_points(),
            false => self.remaining & position.neighbourhood(),
        };
        self.candidates.extend(points.into_iter().map(|point| Candidate { point, logit: 0 }));
        if self.candidates.len() < 2 {
            return;
        }
        // The hash move keeps its share of the probability, or the others would seem likelier.
        self.candidates.extend(self.hash_move.map(|point| Candidate { point, logit: 0 }));
        worker.evaluator.policy(position, &mut self.candidates);
        let parameters = shared.parameters;
        if !self.is_narrowed {
            let depth = self.depth.max(0);
            self.shortlist(parameters.shortlist_base + parameters.shortlist_per_ply * depth / PLY);
        }
        let bonus = worker.history.bonus(position, parameters);
        // Both were learnt mostly from shallow searches, so they say less about a deep one.
        let share = |fade: i32| 256 - fade * self.depth.clamp(0, FADING_DEPTH) / PLY;
        let policy_share = share(parameters.policy_fade) * parameters.policy_weight / 64;
        let history_share = share(parameters.history_fade);
        let mut best = i16::MIN;
        for Candidate { point, logit } in &mut self.candidates {
            *logit =
                ((i32::from(*logit) * policy_share + bonus(*point) * history_share) >> 8) as i16;
            best = best.max(*logit);
        }
        let floor = i32::from(best) - MAX_SURPRISE;
        let weight = |candidate: &Candidate| exp2((i32::from(candidate.logit) - floor).max(0));
        self.certainty = floor + log2(self.candidates.iter().map(weight).sum());
        if self.hash_move.is_some() {
            self.candidates.pop();
        }
    }

    /// Leaves the candidates that lie more than `gap` below the policy's favourite to the last stage.
    /// Most do, and history would seldom get them searched. The hash move stays, and stays last.
    #[inline(always)]
    fn shortlist(&mut self, gap: i32) {
        let best = self.candidates.iter().map(|candidate| candidate.logit).fold(i16::MIN, i16::max);
        let mut kept = 0;
        for index in 0..self.candidates.len() {
            // Each is written, since a branch could not be predicted.
            let candidate @ Candidate { point, logit } = self.candidates[index];
            self.candidates[kept] = candidate;
            let is_likely = i32::from(logit) >= i32::from(best) - gap;
            kept += usize::from(is_likely | (Some(point) == self.hash_move));
        }
        self.candidates.truncate(kept);
    }

    /// Few moves of a node are ever searched, so selecting beats sorting.
    fn pop_best(&mut self) -> Option<Candidate> {
        let key = |(index, candidate): (usize, &Candidate)| {
            i32::from(candidate.logit) << 16 | index as i32
        };
        let best = self.candidates.iter().enumerate().map(key).reduce(i32::max)?;
        Some(self.candidates.swap_remove(usize::from(best as u16)))
    }
}
