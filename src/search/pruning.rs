//! Giving up on nodes and moves that are unlikely to matter. None of this returns a proof.

use super::depth::PLY;
use super::node::{NodeKind, NodeQuery, SearchNode};
use super::picker::Pick;
use super::worker::{Shared, Worker};
use crate::eval::{Evaluator, Score, Swing};
use crate::position::rules::Variant;
use crate::position::threats::Threat;

/// `margin`, with `share` 64ths of it in proportion to `swing`.
#[inline(always)]
fn scaled(margin: i32, swing: Swing, share: i32) -> i32 {
    margin + swing.excess(margin) * share / 64
}

impl SearchNode {
    /// The evaluation, or the table's score where that is known to be nearer the truth.
    pub(super) fn estimate(&self) -> Score {
        let entry = &self.entry;
        let is_nearer = entry.is_at_least(self.evaluation) || entry.is_at_most(self.evaluation);
        if is_nearer && !entry.score.is_proven() { entry.score } else { self.evaluation }
    }

    /// An estimate cannot answer the main line, nor tell how long a proven result takes.
    pub(super) fn may_be_pruned(&self) -> bool {
        self.query.kind != NodeKind::Pv && !self.query.beta.is_proven()
    }
}

impl<V: Variant, E: Evaluator> Worker<V, E> {
    /// Whether the node is so far below alpha that only a VCF could save it.
    #[inline(always)]
    pub(super) fn razors(&self, shared: &Shared, node: &SearchNode) -> bool {
        let (parameters, query) = (shared.parameters, node.query);
        let margin = parameters.razor_base + parameters.razor_per_ply * query.depth / PLY;
        let margin = scaled(margin, node.rise, parameters.razor_swing);
        node.may_be_pruned() && node.evaluation.max(node.estimate()) + margin <= query.alpha
    }

    /// A score of at least beta, if the evaluation alone makes a search needless.
    #[inline(always)]
    pub(super) fn stand_pat(&self, shared: &Shared, node: &SearchNode) -> Option<Score> {
        let score = match node.query.depth <= 0 {
            true => Some(node.evaluation).filter(|&score| score >= node.query.beta),
            false => Self::reverse_futility(shared, node),
        };
        score.inspect(|_| self.remember_evaluation(shared, node))
    }

    #[inline(always)]
    fn reverse_futility(shared: &Shared, node: &SearchNode) -> Option<Score> {
        let (parameters, query) = (shared.parameters, node.query);
        let margin = parameters.reverse_futility_base
            + parameters.reverse_futility_per_ply * query.depth / PLY
            - parameters.reverse_futility_improving * i32::from(node.improving);
        let margin = scaled(margin, node.fall, parameters.reverse_futility_swing);
        let surplus = node.estimate() - query.beta;
        (node.may_be_pruned() && surplus >= margin.max(0)).then(|| query.beta + surplus / 2)
    }

    /// Whether beta holds even if the opponent moves twice.
    #[inline(always)]
    pub(super) fn null_move(&mut self, shared: &Shared, node: &SearchNode) -> Option<Score> {
        let (parameters, NodeQuery { beta, depth, .. }) = (shared.parameters, node.query);
        let margin = scaled(parameters.null_move_margin, node.fall, parameters.null_move_swing);
        if depth < parameters.null_move_depth
            || !node.may_be_pruned()
            || node.evaluation < beta + margin
            || self.is_in_danger()
            || self.position.last_move().is_none()
        {
            return None;
        }
        self.history.note_choice(&self.position, None, 1);
        self.position.pass();
        let score =
            -self.search(shared, NodeQuery::above(-beta, depth * 3 / 5 - 3 * PLY, NodeKind::All));
        self.position.undo();
        (score >= beta).then_some(beta)
    }

    #[inline(always)]
    fn is_in_danger(&self) -> bool {
        let has = |threat| self.position.has(!self.position.side(), threat);
        has(Threat::OpenFour) | has(Threat::FourThree) | has(Threat::DoubleThree)
    }

    /// Whether the node is too shallow to be worth ranking points that are not lively. Early in a
    /// game few points are, and the others matter.
    #[inline(always)]
    pub(super) fn prunes_idle_points(&self, shared: &Shared, node: &SearchNode) -> bool {
        node.query.depth < shared.parameters.idle_points_depth && self.position.stone_count() >= 10
    }

    /// Whether `pick` and all later moves are too late or too unlikely, after `count` were searched.
    #[inline(always)]
    pub(super) fn prunes_the_rest(
        shared: &Shared,
        node: &SearchNode,
        pick: Pick,
        count: i32,
    ) -> bool {
        let (parameters, is_main_line) = (shared.parameters, node.query.kind == NodeKind::Pv);
        let allowance = node.rise.min(Swing::WILD).excess(parameters.surprise_swing)
            + i32::from(is_main_line) * parameters.main_line_surprise_allowance;
        Self::prunes_by_move_count(shared, node, count)
            || Self::prunes_by_policy(shared, node.query.depth, pick.surprise - allowance)
    }

    fn prunes_by_move_count(shared: &Shared, node: &SearchNode, count: i32) -> bool {
        let (parameters, depth) = (shared.parameters, node.query.depth);
        let growth = parameters.move_count_growth * (depth * depth / PLY) / PLY;
        16 * count >= parameters.move_count_base + if node.improving { growth } else { growth / 2 }
    }

    pub(super) fn prunes_by_policy(shared: &Shared, depth: i32, surprise: i32) -> bool {
        let parameters = shared.parameters;
        surprise > parameters.surprise_base + parameters.surprise_per_ply * depth / PLY
    }

    /// Whether a move that threatens nothing is unlikely to lift the evaluation to alpha.
    #[inline(always)]
    pub(super) fn is_futile(
        &self,
        shared: &Shared,
        node: &SearchNode,
        pick: Pick,
        count: i32,
    ) -> bool {
        let (parameters, query) = (shared.parameters, node.query);
        let depth =
            (query.depth - Self::late_move_reduction(shared, query, pick, count + 1)).max(0);
        let margin = parameters.futility_base + parameters.futility_per_ply * depth / PLY;
        let margin = scaled(margin, node.rise, parameters.futility_swing);
        node.evaluation + margin <= query.alpha
            // No evaluation reaches a win, so this would hide every quicker win that starts quietly.
            && !query.alpha.is_win()
            && self.position.threat(pick.point, self.position.side()) < Threat::OpenThree
    }
}
