//! The state of one search thread, and what all threads share.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use arrayvec::ArrayVec;

use super::depth::MAX_PLY;
use super::history::History;
use super::{Budget, Limits, Parameters, Refutations, Table};
use crate::eval::{Evaluator, Score};
use crate::position::board::{Board, Colour, Point, Size};
use crate::position::rules::Variant;
use crate::position::threats::{Position, Threat};
use crate::proof::ProofTables;

/// Nodes between two looks at the clock.
const POLL_INTERVAL: u64 = 256;

pub type Variation = ArrayVec<Point, { MAX_PLY + 2 }>;

/// One search, as all its threads see it.
pub struct Shared<'a> {
    pub table: &'a Table,
    pub parameters: &'a Parameters,
    pub limits: &'a Limits,
    pub budget: Budget,
    /// The memory of the main thread's prover.
    pub prover_bytes: usize,
    /// Set by the main thread when it is done.
    pub finished: AtomicBool,
    pub nodes: AtomicU64,
    pub refutations: Refutations,
}

pub struct Worker<V, E> {
    pub(super) position: Position<V>,
    pub(super) evaluator: E,
    pub(super) history: History,
    /// The prover's, kept from move to move so that a proven win is played out.
    pub(super) proof_tables: Option<ProofTables>,
    pub(super) prover_nodes: u64,
    /// The evaluation at each ply of the current line.
    pub(super) evaluations: [Score; MAX_PLY + 1],
    /// The best line from each ply of the main line.
    pub(super) variations: Box<[Variation; MAX_PLY + 2]>,
    /// Once set, scores mean nothing and the search unwinds.
    pub(super) aborted: bool,
    /// False until there is a move to fall back on.
    pub(super) may_abort: bool,
    nodes_reported: u64,
}

impl<V: Variant, E: Evaluator> Worker<V, E> {
    pub fn new(evaluator: E) -> Self {
        Self {
            position: Position::new(&Board::new(Size::default()), Colour::Black),
            evaluator,
            history: History::new(),
            proof_tables: None,
            prover_nodes: 0,
            evaluations: [Score::DRAW; _],
            variations: Box::new([const { Variation::new_const() }; _]),
            aborted: false,
            may_abort: false,
            nodes_reported: 0,
        }
    }

    pub(super) fn set_root(&mut self, board: &Board, side: Colour) {
        self.position.reset(board, side);
        self.evaluator.reset(&self.position);
        (self.aborted, self.may_abort) = (false, false);
        (self.nodes_reported, self.prover_nodes) = (0, 0);
    }

    /// Plays `point`, and its `block` if that is given. Many nodes are settled by the table or the
    /// evaluation, so their threats are left to be worked out later, unless a five is threatened.
    #[inline(always)]
    pub(super) fn make(&mut self, shared: &Shared, point: Point, block: Option<Point>) {
        let (ply, position) = (self.position.ply(), &mut self.position);
        if let Some(block) = block {
            shared.table.prefetch(position.hash_after_exchange(point, block));
            self.history.note_choice(position, Some(point), 2);
            self.history.forget_killer(ply + 3);
            self.evaluations[ply + 1] = -self.evaluations[ply];
            position.make_lazily(point);
            position.make_lazily(block);
        } else {
            shared.table.prefetch(position.hash_after(point));
            self.history.note_choice(position, Some(point), 1);
            if position.has_fives() || position.threat(point, position.side()) >= Threat::Four {
                position.make(point);
            } else {
                position.make_lazily(point);
            }
        }
        if E::READS_THREATS {
            position.catch_up();
        }
        if self.position.moves_made() >= self.nodes_reported + POLL_INTERVAL {
            self.poll(shared);
        }
    }

    /// Takes back what [`Self::make`] played, given the same `block`.
    #[inline(always)]
    pub(super) fn undo(&mut self, block: Option<Point>) {
        if block.is_some() {
            self.position.undo();
        }
        self.position.undo();
    }

    /// Adds this thread's new nodes to the total, and returns that.
    pub(super) fn report_nodes(&mut self, shared: &Shared) -> u64 {
        let new = self.position.moves_made() - self.nodes_reported;
        self.nodes_reported += new;
        shared.nodes.fetch_add(new, Relaxed) + new
    }

    #[cold]
    pub(super) fn poll(&mut self, shared: &Shared) {
        let nodes = self.report_nodes(shared);
        self.aborted = self.may_abort
            && (self.aborted
                || shared.finished.load(Relaxed)
                || shared.limits.stop.is_raised()
                || shared.limits.nodes.is_some_and(|limit| nodes >= limit)
                || shared.budget.is_spent());
    }

    /// Makes the best line from this ply `point` followed by the best line from the next.
    pub(super) fn extend_variation(&mut self, point: Point) {
        let (head, tail) = self.variations.split_at_mut(self.position.ply() + 1);
        let variation = head.last_mut().expect("the split is after this ply");
        variation.clear();
        variation.push(point);
        variation.extend(tail[0].iter().copied());
    }

    /// Makes `point` the whole best line from this ply.
    pub(super) fn end_variation(&mut self, point: Point) {
        self.variations[self.position.ply() + 1].clear();
        self.extend_variation(point);
    }
}
