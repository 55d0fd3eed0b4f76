//! The search of one node below the root.

use super::Parameters;
use super::depth::{MAX_PLY, PLY};
use super::table::{Bound, TableEntry};
use super::worker::{Shared, Worker};
use crate::eval::{Evaluator, Score, StaticEvaluation, Swing};
use crate::position::board::Point;
use crate::position::rules::Variant;
use crate::position::threats::Forced;
use crate::proof::find_vcf;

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

impl NodeKind {
    /// The kind of a child that is only tested against a bound.
    pub fn opposite(self) -> Self {
        if self == Self::Cut { Self::All } else { Self::Cut }
    }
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

    /// An upper bound is the dearer to work out again, so a somewhat shallower one will do.
    #[inline(always)]
    fn is_answered_by(self, entry: &TableEntry, parameters: &Parameters) -> bool {
        let is_lenient = self.depth > PLY && entry.score < self.beta;
        let depth = self.depth - if is_lenient { parameters.upper_bound_slack } else { 0 };
        self.kind != NodeKind::Pv && entry.settles(self.alpha, self.beta, depth)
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
            self.position.catch_up();
        }
        if let Some(score) = self.result_without_search(&mut query) {
            return score;
        }
        let entry = shared.table.probe(hash, ply);
        if query.is_answered_by(&entry, shared.parameters) {
            return entry.score;
        }
        let mut node = self.open_node(shared, query, entry);
        let forced = self.position.faces_five();
        if !forced && let Some(score) = self.stand_pat(shared, &node) {
            return score;
        }
        if !self.position.is_current() {
            self.position.catch_up();
            debug_assert_eq!(self.position.faces_five(), forced, "a lazy move changed a five");
            if let Some(score) = self.static_result(query.kind) {
                return score;
            }
        }
        if !forced {
            if query.depth <= 0 || self.razors(shared, &node) {
                return self.leaf(shared, node);
            }
            if let Some(score) = self.null_move(shared, &node) {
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
        if self.position.is_current()
            && let Some(score) = self.static_result(query.kind)
        {
            return Some(score);
        }
        if self.position.is_full() {
            return Some(Score::DRAW);
        }
        if ply >= MAX_PLY {
            return Some(self.evaluator.evaluate(&self.position).value);
        }
        query.alpha = query.alpha.max(Score::loss_in(ply));
        query.beta = query.beta.min(Score::win_in(ply + 1));
        (query.alpha >= query.beta).then_some(query.alpha)
    }

    /// What the threats alone decide.
    #[inline(always)]
    fn static_result(&mut self, kind: NodeKind) -> Option<Score> {
        let ply = self.position.ply();
        match self.position.forced_result()? {
            Forced::Win { first, plies } => {
                if kind == NodeKind::Pv {
                    self.end_variation(first);
                }
                Some(Score::win_in(ply + plies))
            }
            Forced::Loss => Some(Score::loss_in(ply + 2)),
        }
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
        let discount = rise.difference() * parameters.rise_discount / 64
            + fall.difference() * parameters.fall_discount / 64;
        let value = Score::estimate(raw.value - Score::DRAW + correction - discount);
        // The position before was worth its best move, so a gain on that is partly error.
        let gain = (before - value).clamp(0, GREATEST_DOUBTED_GAIN);
        StaticEvaluation { value: value + gain * parameters.gain_doubt / 64, rise, fall }
    }

    /// The evaluation is too low, and stands unless fours win outright.
    fn leaf(&mut self, shared: &Shared, mut node: SearchNode) -> Score {
        if let Some(win) = self.win_by_fours(shared, &mut node) {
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
}
