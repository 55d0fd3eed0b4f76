//! Trying the moves of a node.

use arrayvec::ArrayVec;

use super::depth::{MAX_PLY, PLY};
use super::node::{NodeKind, NodeQuery, SearchNode};
use super::picker::{Pick, Picker};
use super::reduction::Singularity;
use super::worker::{Shared, Worker};
use crate::eval::{Evaluator, Score};
use crate::position::board::Point;
use crate::position::rules::Variant;
use crate::position::threats::{Replies, Threat};
use crate::proof::vcf_threat;

impl<V: Variant, E: Evaluator> Worker<V, E> {
    /// The threats that are cheap to see: a four, an open three, or a four-three that wins.
    fn known_threat(&mut self, shared: &Shared) -> Option<Replies> {
        self.position.replies().or_else(|| {
            let looms = self.position.has(!self.position.side(), Threat::FourThree);
            looms.then(|| vcf_threat(&mut self.position, shared.parameters.vcf_budget))?
        })
    }

    /// The best score, and its move if that raised alpha.
    #[inline(never)]
    pub(super) fn search_moves(
        &mut self,
        shared: &Shared,
        node: &SearchNode,
    ) -> (Score, Option<Point>) {
        let (ply, mut query) = (self.position.ply(), node.query);
        let mut picker = Picker::new(
            self.position.empty(),
            node.entry.best,
            query.depth,
            self.prunes_idle_points(shared, node),
        );
        node.excluded.into_iter().for_each(|point| picker.exclude(point));
        // With only fouls to play, Black loses at once.
        let (mut best_score, mut best_move) = (Score::loss_in(ply + 1), None);
        if let Some(replies) = self.known_threat(shared) {
            picker.narrow(&replies);
            best_score = Score::loss_in(ply + replies.others_lose_in);
        }
        self.history.forget_killer(ply + 2);
        let mut tried = ArrayVec::<Point, 16>::new();
        let mut count = 0;
        while let Some(pick) = picker.next(self, shared, best_score.is_loss()) {
            // Nothing is pruned until a move avoids losing, or a loss would be no proof.
            if !best_score.is_loss() {
                if Self::prunes_the_rest(shared, node, pick, count) {
                    break;
                }
                if self.is_futile(shared, node, pick, count) {
                    continue;
                }
            }
            if self.position.is_foul(pick.point)
                || shared.limits.exclusions.bar(&self.position, pick.point)
            {
                continue;
            }
            count += 1;
            let mut cost = self.move_cost(shared, pick.point, picker.is_narrowed());
            if count == 1 && node.entry.best != Some(pick.point) && cost > 0 {
                cost -= Self::first_move_relief(shared, pick);
            }
            match self.singularity(shared, node, pick.point) {
                Singularity::Singular => cost -= shared.parameters.singular_extension,
                Singularity::MultiCut => return (query.beta, Some(pick.point)),
                Singularity::Ordinary => {}
            }
            // No move may end up deeper than its node, or a line of them would never end.
            let depth = query.depth - cost.max(0);
            let pick = self.in_context(shared, node, query.alpha, pick, picker.is_narrowed());
            let score = self.search_move(shared, NodeQuery { depth, ..query }, pick, count);
            if self.aborted {
                break;
            }
            best_score = best_score.max(score);
            if score > query.alpha {
                (query.alpha, best_move) = (score, Some(pick.point));
                if query.kind == NodeKind::Pv {
                    self.extend_variation(pick.point);
                }
                if score >= query.beta {
                    if !self.position.faces_five() {
                        self.history.record_cutoff(
                            &self.position,
                            pick.point,
                            &tried,
                            query.depth.max(0),
                        );
                    }
                    break;
                }
                query.depth -= Self::improved_alpha_reduction(shared, query.depth);
            }
            tried.try_push(pick.point).ok();
            // A first move that loses suggests a threat, and knowing it spares trying all moves.
            if count == 1
                && score.is_loss()
                && !picker.is_narrowed()
                && let Some(replies) = vcf_threat(&mut self.position, shared.parameters.vcf_budget)
            {
                picker.narrow(&replies);
                best_score = best_score.max(Score::loss_in(ply + replies.others_lose_in));
            }
        }
        (best_score, best_move)
    }

    /// Searches the `count`th move of a node to `query.depth`, as cheaply as will settle it.
    #[inline(always)]
    pub(super) fn search_move(
        &mut self,
        shared: &Shared,
        query: NodeQuery,
        pick: Pick,
        count: i32,
    ) -> Score {
        let NodeQuery { alpha, beta, depth, kind } = query;
        let reduction = Self::late_move_reduction(shared, query, pick, count);
        let block = self.skippable_block(shared, pick.point).filter(|_| kind != NodeKind::Pv);
        self.make(shared, pick.point, block);
        let mut test = |depth, kind: NodeKind| match block {
            None => -self.search(shared, NodeQuery::above(-alpha - 1, depth, kind)),
            Some(_) => self.search(shared, NodeQuery::above(alpha, depth, kind.opposite())),
        };
        let mut score = Score::INFINITY;
        if reduction >= PLY / 4 {
            score = test(depth - reduction, NodeKind::Cut);
        }
        // A proven win needs no deeper look.
        let doubtful =
            |score: Score| score > alpha && (score == Score::INFINITY || !score.is_win());
        if doubtful(score) && (kind != NodeKind::Pv || count > 1) {
            score = test(depth, kind.opposite());
        }
        if kind == NodeKind::Pv && (count == 1 || score > alpha) {
            let exact = -self.search(shared, NodeQuery { alpha: -beta, beta: -alpha, depth, kind });
            let proof_was_lost = count > 1 && score.is_win() && exact < score;
            score = if proof_was_lost { score } else { exact };
        }
        self.undo(block);
        score
    }

    /// The answer to a four on `point`, if it is so sure that the node between them needs no search.
    #[inline(always)]
    fn skippable_block(&self, shared: &Shared, point: Point) -> Option<Point> {
        let (position, side) = (&self.position, self.position.side());
        if position.threat(point, side) < Threat::Four
            || position.has_fives()
            || position.ply() + 2 >= MAX_PLY
            || shared.limits.exclusions.reach_below_root()
        {
            return None;
        }
        position.plain_block(point).filter(|&block| position.threat(block, !side) < Threat::Four)
    }
}
