//! How deep each move is searched: its cost, its extensions and its reductions.

use super::depth::{PLY, log2};
use super::node::{NodeKind, NodeQuery, SearchNode};
use super::picker::Pick;
use super::table::Bound;
use super::worker::{Shared, Worker};
use crate::eval::{BIT, Evaluator, Score, Swing};
use crate::position::board::Point;
use crate::position::rules::Variant;
use crate::position::threats::Threat;

/// The lead that is not reduced, and the greatest that counts.
const USUAL_LEAD: i32 = 100;
const GREATEST_LEAD: i32 = 400;

/// What a shallow search without the hash move says about it.
pub(super) enum Singularity {
    /// No other move is nearly as good.
    Singular,
    /// Another reaches beta too, so the node needs no deeper search.
    MultiCut,
    Ordinary,
}

/// `weight` for each `swing` in a `difference` of scores. Even a calm position may swing a little.
#[inline(always)]
fn in_swings(difference: i32, swing: Swing, weight: i32) -> i32 {
    difference * weight / (swing.difference() + 80)
}

impl<V: Variant, E: Evaluator> Worker<V, E> {
    /// The depth that a move uses up. The fewer the choices, the less; a forced block is free, or
    /// fours would push every loss over the horizon.
    #[inline(always)]
    pub(super) fn move_cost(&self, shared: &Shared, point: Point, is_reply: bool) -> i32 {
        if self.position.faces_five() {
            0
        } else if self.position.threat(point, self.position.side()) >= Threat::Four {
            shared.parameters.four_cost
        } else if is_reply {
            shared.parameters.reply_cost
        } else {
            PLY
        }
    }

    /// Taken off the cost of a first move that only the policy recommends. The surer the policy is
    /// of it, the less a search has to add.
    #[inline(always)]
    pub(super) fn first_move_relief(shared: &Shared, pick: Pick) -> i32 {
        let parameters = shared.parameters;
        (pick.surprise.min(4 * BIT) - parameters.usual_surprise) * parameters.surprise_relief / BIT
    }

    #[inline(always)]
    pub(super) fn singularity(
        &mut self,
        shared: &Shared,
        node: &SearchNode,
        point: Point,
    ) -> Singularity {
        let (parameters, entry, depth) = (shared.parameters, &node.entry, node.query.depth);
        let worth_testing = depth >= parameters.singular_depth
            && entry.best == Some(point)
            && entry.depth >= depth - 3 * PLY
            && entry.is_at_least(entry.score)
            && !entry.score.is_proven()
            && !self.position.faces_five();
        if !worth_testing {
            return Singularity::Ordinary;
        }
        let bar = entry.score - parameters.singular_margin_per_ply * depth / PLY;
        let query = NodeQuery::above(bar, depth / 2, NodeKind::All);
        let (rival, _) =
            self.search_moves(shared, &SearchNode { query, excluded: Some(point), ..*node });
        if rival <= bar {
            Singularity::Singular
        } else if rival >= node.query.beta && node.may_be_pruned() {
            Singularity::MultiCut
        } else {
            Singularity::Ordinary
        }
    }

    /// How much shallower all of a node's moves are tried.
    #[inline(always)]
    pub(super) fn node_reduction(shared: &Shared, node: &SearchNode) -> i32 {
        Self::unknown_reduction(shared, node)
            + Self::calm_reduction(shared, node)
            + Self::distance_reduction(shared, node)
            + Self::lead_reduction(shared, node)
    }

    /// Reduces a node that the table knows little about: its moves will be badly ordered, and the
    /// next iteration can return to it better informed.
    #[inline(always)]
    fn unknown_reduction(shared: &Shared, node: &SearchNode) -> i32 {
        let (parameters, query) = (shared.parameters, node.query);
        match node.entry.best {
            _ if query.depth < 3 * PLY || query.kind == NodeKind::All => 0,
            None => parameters.unknown_node_reduction,
            Some(_) if query.kind == NodeKind::Pv && node.entry.depth < query.depth - 2 * PLY => {
                parameters.stale_move_reduction
            }
            Some(_) => 0,
        }
    }

    /// Reduces a node where a search is expected to confirm the evaluation.
    #[inline(always)]
    fn calm_reduction(shared: &Shared, node: &SearchNode) -> i32 {
        let excess = |swing: Swing| swing.excess(shared.parameters.calm_reduction);
        (-(excess(node.rise) + excess(node.fall)) / 2).max(0)
    }

    /// Reduces a node whose estimate is too near beta to prune it, but far enough to be seldom wrong.
    #[inline(always)]
    fn distance_reduction(shared: &Shared, node: &SearchNode) -> i32 {
        if !node.may_be_pruned() {
            return 0;
        }
        let (parameters, surplus) = (shared.parameters, node.estimate() - node.query.beta);
        let (weight, swing) = match surplus >= 0 {
            true => (parameters.surplus_reduction, node.fall),
            false => (parameters.shortfall_reduction, node.rise),
        };
        let reduction = in_swings(surplus.abs(), swing, weight).min(3 * weight);
        reduction * node.query.depth.min(parameters.distance_reduction_depth) / (4 * PLY)
    }

    /// Reduces a lopsided node, and extends an even one a little.
    #[inline(always)]
    fn lead_reduction(shared: &Shared, node: &SearchNode) -> i32 {
        if node.query.depth <= 2 * PLY {
            return 0;
        }
        let lead = (node.evaluation - Score::DRAW).abs().min(GREATEST_LEAD);
        (lead - USUAL_LEAD) * shared.parameters.lead_reduction / 200
    }

    pub(super) fn improved_alpha_reduction(shared: &Shared, depth: i32) -> i32 {
        if depth > 3 * PLY { shared.parameters.improved_alpha_reduction } else { 0 }
    }

    /// `pick` with the surprise that decides its reduction: the picker's, in the light of its node.
    #[inline(always)]
    pub(super) fn in_context(
        &self,
        shared: &Shared,
        node: &SearchNode,
        alpha: Score,
        pick: Pick,
        is_reply: bool,
    ) -> Pick {
        let parameters = shared.parameters;
        let threat = |point| self.position.threat(point, self.position.side());
        let by_threat = match threat(pick.point) {
            threat if threat >= Threat::Four => parameters.four_surprise,
            threat if threat >= Threat::OpenThree && !is_reply => -parameters.three_relief,
            _ => 0,
        };
        let attacks = node.entry.best.is_some_and(|best| threat(best) >= Threat::OpenThree);
        let was_main_line = node.entry.bound == Bound::Exact && node.query.kind != NodeKind::Pv;
        let relief = i32::from(attacks) * parameters.attack_relief
            + i32::from(was_main_line) * parameters.former_main_line_relief;
        let change = Self::shortfall_surprise(shared, node, alpha) + by_threat - relief;
        Pick { surprise: pick.surprise + change, ..pick }
    }

    /// The further that the evaluation has to rise, the less likely is any move to do it.
    #[inline(always)]
    fn shortfall_surprise(shared: &Shared, node: &SearchNode, alpha: Score) -> i32 {
        if alpha.is_proven() {
            return 0;
        }
        let weight = shared.parameters.shortfall_surprise;
        in_swings(alpha - node.evaluation, node.rise, weight).clamp(-weight, 2 * weight)
    }

    /// How much shallower the `count`th move is tried first. Its history is part of its surprise.
    #[inline(always)]
    pub(super) fn late_move_reduction(
        shared: &Shared,
        query: NodeQuery,
        pick: Pick,
        count: i32,
    ) -> i32 {
        if count == 1 || query.depth <= 0 {
            return 0;
        }
        let parameters = shared.parameters;
        let depth_bits = log2((query.depth + PLY) as u32) - log2(PLY as u32);
        let by_count = parameters.late_reduction * depth_bits * log2(count as u32) / (BIT * BIT);
        let by_policy =
            parameters.surprise_reduction * (pick.surprise - parameters.free_surprise) / BIT;
        let by_kind = match query.kind {
            NodeKind::Pv => -parameters.main_line_relief,
            NodeKind::Cut => parameters.cut_node_reduction,
            NodeKind::All => 0,
        };
        (by_count + by_policy + by_kind).clamp(0, query.depth)
    }
}
