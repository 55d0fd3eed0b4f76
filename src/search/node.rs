//! The search of one node below the root.

use arrayvec::ArrayVec;

use super::depth::{MAX_PLY, PLY};
use super::picker::{Pick, Picker};
use super::reduction::Singularity;
use super::table::{Bound, TableEntry};
use super::worker::{Shared, Worker};
use crate::eval::{Evaluator, Score, StaticEvaluation, Swing};
use crate::position::board::Point;
use crate::position::rules::Variant;
use crate::position::threats::{Forced, Replies, Threat};
use crate::proof::{find_vcf, vcf_threat};

/// What a move gains beyond this is taken to be real.
const GREATEST_DOUBTED_GAIN: i32 = 150;

/// What a node is expected to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// On the main line, with an open window.
    Pv,
    /// One move will reach beta.
    Cut,
    /// No move will reach alpha.
    All,
}

/// The question put to a node.
#[derive(Clone, Copy, Debug)]
pub struct NodeQuery {
    pub alpha: Score,
    pub beta: Score,
    pub depth: i32,
    pub kind: NodeKind,
}

impl NodeQuery {
    /// Asks only whether the score is above `alpha`.
    pub fn above(alpha: Score, depth: i32, kind: NodeKind) -> Self {
        Self { alpha, beta: alpha + 1, depth, kind }
    }
}

/// A node whose moves may have to be searched.
#[derive(Clone, Copy)]
pub struct SearchNode {
    pub query: NodeQuery,
    pub entry: TableEntry,
    pub evaluation: Score,
    pub rise: Swing,
    pub fall: Swing,
    /// Whether the evaluation has risen since this side's last move.
    pub improving: bool,
    /// A move to leave out, to learn whether it is the only good one.
    pub excluded: Option<Point>,
}

impl<V: Variant, E: Evaluator> Worker<V, E> {
    /// Fails soft. A win that reaches alpha, and a loss that stays below beta, are proofs.
    pub(super) fn search(&mut self, shared: &Shared, mut query: NodeQuery) -> Score {
        let (ply, hash) = (self.position.ply(), self.position.hash());
        if query.kind == NodeKind::Pv {
            self.variations[ply].clear();
        }
        if let Some(score) = self.result_without_search(&mut query) {
            return score;
        }
        let entry = shared.table.probe(hash, ply);
        if query.kind != NodeKind::Pv && entry.settles(query.alpha, query.beta, query.depth) {
            return entry.score;
        }
        let mut node = self.open_node(shared, query, entry);
        let forced = self.position.faces_five();
        if !forced && (query.depth <= 0 || self.razors(shared, &node)) {
            return self.leaf(shared, node);
        }
        if !forced {
            if let Some(score) = self.prune_node(shared, &node) {
                return score;
            }
            if let Some(win) = self.win_by_fours(shared, &mut node) {
                return win;
            }
            node.query.depth -= Self::node_reduction(shared, &node);
        }
        let (score, best) = self.search_moves(shared, &node);
        if !self.aborted {
            let bound = Bound::of(score, query.alpha, query.beta);
            let entry = TableEntry { best, score, depth: query.depth, bound, ..node.entry };
            shared.table.store(hash, ply, entry);
            self.learn_error(shared, &entry);
        }
        score
    }

    /// Static wins, a full board, and windows that no five can reach from here.
    #[inline(always)]
    fn result_without_search(&mut self, query: &mut NodeQuery) -> Option<Score> {
        let ply = self.position.ply();
        match self.position.forced_result() {
            Some(Forced::Win { first, plies }) => {
                if query.kind == NodeKind::Pv {
                    self.end_variation(first);
                }
                return Some(Score::win_in(ply + plies));
            }
            Some(Forced::Loss) => return Some(Score::loss_in(ply + 2)),
            None if self.position.is_full() => return Some(Score::DRAW),
            None if ply >= MAX_PLY => return Some(self.evaluator.evaluate(&self.position).value),
            None => {}
        }
        query.alpha = query.alpha.max(Score::loss_in(ply));
        query.beta = query.beta.min(Score::win_in(ply + 1));
        (query.alpha >= query.beta).then_some(query.alpha)
    }

    #[inline(always)]
    fn open_node(
        &mut self,
        shared: &Shared,
        query: NodeQuery,
        mut entry: TableEntry,
    ) -> SearchNode {
        let ply = self.position.ply();
        let before = -self.evaluations[ply - 1];
        // A four and its block change little, so they are not worth an evaluation between them.
        let StaticEvaluation { value: evaluation, rise, fall } = if self.position.faces_five() {
            StaticEvaluation::usual(before)
        } else {
            let raw =
                *entry.evaluation.get_or_insert_with(|| self.evaluator.evaluate(&self.position));
            self.adjusted(shared, raw, before)
        };
        self.evaluations[ply] = evaluation;
        let improving = ply >= 2 && evaluation > self.evaluations[ply - 2];
        SearchNode { query, entry, evaluation, rise, fall, improving, excluded: None }
    }

    /// The evaluator's opinion, in the light of earlier searches and of the position `before`.
    #[inline(always)]
    fn adjusted(&self, shared: &Shared, raw: StaticEvaluation, before: Score) -> StaticEvaluation {
        let parameters = shared.parameters;
        let correction = self.history.correction(&self.position, parameters);
        // Where the evaluation has been wrong, it is trusted less.
        let doubt = correction.abs() * parameters.correction_swing / 64;
        let [rise, fall] = [raw.rise, raw.fall].map(|swing| Swing::of(swing.difference() + doubt));
        let discount = rise.difference() * parameters.rise_discount / 64;
        let value = Score::estimate(raw.value - Score::DRAW + correction - discount);
        // The position before was worth its best move, so a gain on that is partly error.
        let gain = (before - value).clamp(0, GREATEST_DOUBTED_GAIN);
        StaticEvaluation { value: value + gain * parameters.gain_doubt / 64, rise, fall }
    }

    /// The horizon: the evaluation stands, unless fours win outright.
    fn leaf(&mut self, shared: &Shared, mut node: SearchNode) -> Score {
        if node.evaluation < node.query.beta
            && let Some(win) = self.win_by_fours(shared, &mut node)
        {
            return win;
        }
        self.remember_evaluation(shared, &node);
        node.evaluation
    }

    pub(super) fn remember_evaluation(&self, shared: &Shared, node: &SearchNode) {
        if node.entry.bound == Bound::None {
            shared.table.store(self.position.hash(), self.position.ply(), node.entry);
        }
    }

    /// A VCF, if there is one that ends the search of this node.
    #[inline(always)]
    fn win_by_fours(&mut self, shared: &Shared, node: &mut SearchNode) -> Option<Score> {
        if node.entry.no_vcf {
            return None;
        }
        let Some(win) = find_vcf(&mut self.position, shared.parameters.vcf_budget) else {
            node.entry.no_vcf = true;
            return None;
        };
        let (ply, query) = (self.position.ply(), node.query);
        let score = Score::win_in(ply + win.plies);
        node.entry = TableEntry { best: Some(win.first), score, bound: Bound::Lower, ..node.entry };
        shared.table.store(self.position.hash(), ply, node.entry);
        if query.kind == NodeKind::Pv {
            self.end_variation(win.first);
        }
        // If a quicker win is already known elsewhere, another move here may be quicker still.
        (score > query.alpha || query.depth <= 0).then_some(score)
    }

    /// Teaches the correction history, if the search has shown the evaluation to be wrong.
    fn learn_error(&mut self, shared: &Shared, entry: &TableEntry) {
        if let Some(StaticEvaluation { value, .. }) = entry.evaluation
            && (entry.is_at_least(value) || entry.is_at_most(value))
        {
            let error = entry.score - value;
            self.history.record_error(&self.position, error, entry.depth, shared.parameters);
        }
    }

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
            let surprise = pick.surprise + Self::shortfall_surprise(shared, node, query.alpha);
            let pick = Pick { surprise, ..pick };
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
        let opposite = if kind == NodeKind::Cut { NodeKind::All } else { NodeKind::Cut };
        let reduction = Self::late_move_reduction(shared, query, pick, count);
        self.make(shared, pick.point);
        let mut score = Score::INFINITY;
        if reduction >= PLY / 4 {
            score = -self
                .search(shared, NodeQuery::above(-alpha - 1, depth - reduction, NodeKind::Cut));
        }
        // A proven win needs no deeper look.
        let doubtful =
            |score: Score| score > alpha && (score == Score::INFINITY || !score.is_win());
        if doubtful(score) && (kind != NodeKind::Pv || count > 1) {
            score = -self.search(shared, NodeQuery::above(-alpha - 1, depth, opposite));
        }
        if kind == NodeKind::Pv && (count == 1 || score > alpha) {
            let exact = -self.search(shared, NodeQuery { alpha: -beta, beta: -alpha, depth, kind });
            let proof_was_lost = count > 1 && score.is_win() && exact < score;
            score = if proof_was_lost { score } else { exact };
        }
        self.position.undo();
        score
    }
}
