//! Asking the prover, between iterations, about wins that lie beyond the search's horizon.

use super::root_move::RootMove;
use super::worker::{Shared, Worker};
use crate::eval::{Evaluator, Score};
use crate::position::rules::Variant;
use crate::proof::{PriorSchedule, ProofLimits, ProofTables, Prover};
use crate::proof::{Win, find_vcf};
use crate::support::stop::Stop;

/// Fewer nodes than this prove nothing that the search has not seen.
const LEAST_NODES: u64 = 1000;
/// The look for the shortest VCF ends after so many nodes, which take well under a millisecond.
const SHORTEST_VCF_NODES: u64 = 2000;

/// Brings the first move of `win` to the front, and tells whether it is one of `moves`.
fn promote(moves: &mut [RootMove], win: Win) -> bool {
    let index = moves.iter().position(|root| root.pick.point == win.first);
    if let Some(index) = index {
        moves[index] = RootMove::new(moves[index].pick, Score::win_in(win.plies));
        moves[..=index].rotate_right(1);
    }
    index.is_some()
}

impl<V: Variant, E: Evaluator> Worker<V, E> {
    /// Looks for a win, and brings it to the front of `moves`. Or else looks for a refutation of the
    /// first move, sends that to the back, and returns true.
    pub(super) fn prover_rejects(&mut self, shared: &Shared, moves: &mut [RootMove]) -> bool {
        let (score, parameters) = (moves[0].score - Score::DRAW, shared.parameters);
        if self.aborted || moves[0].score.is_proven() || shared.limits.exclusions.reach_below_root()
        {
            return false;
        }
        let credit = self.prover_credit(shared);
        // With no credit, this still recalls the proof of an earlier move.
        let attack_credit = if score >= parameters.prover_attack_score { credit } else { 0 };
        if self.prove(shared, attack_credit).is_some_and(|win| promote(moves, win)) {
            return false;
        }
        if score > parameters.prover_defence_score {
            return false;
        }
        self.position.make(moves[0].pick.point);
        let refutation = self.prove(shared, self.prover_credit(shared));
        self.position.undo();
        let Some(win) = refutation else { return false };
        let (root, loss) = (&mut moves[0], Score::loss_in(win.plies + 1));
        root.score = loss;
        root.refute(loss);
        root.variation = [root.pick.point, win.first].into_iter().collect();
        moves.rotate_left(1);
        true
    }

    /// Replaces the search's win by a quicker one, if the prover has it. The search stops at the
    /// first win that it finds, which may be slower than the one announced a move ago.
    pub(super) fn hasten_win(&mut self, shared: &Shared, moves: &mut [RootMove]) {
        if !shared.limits.exclusions.reach_below_root()
            && let Some(win) = self.quickest_known_win(shared)
            && Score::win_in(win.plies) > moves[0].score
        {
            promote(moves, win);
        }
    }

    /// The quicker of the shortest VCF and a VCT that the prover remembers.
    pub(super) fn quickest_known_win(&mut self, shared: &Shared) -> Option<Win> {
        let remembered = self.prove(shared, 0);
        let nodes = self.position.moves_made() + SHORTEST_VCF_NODES;
        let limits = &mut ProofLimits::new(None, Some(nodes), Stop::default());
        let vcf = self.proof_tables.as_mut()?.fours.shortest(&mut self.position, limits);
        let vcf =
            vcf.unwrap_or_else(|_| find_vcf(&mut self.position, shared.parameters.vcf_budget));
        vcf.into_iter().chain(remembered).min_by_key(|win| win.plies)
    }

    /// The nodes that the prover is owed.
    fn prover_credit(&self, shared: &Shared) -> u64 {
        let nodes = self.position.moves_made();
        let share = (nodes - self.prover_nodes) * shared.parameters.prover_share as u64 / 64;
        let left = shared.limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(nodes));
        let credit = share.saturating_sub(self.prover_nodes).min(left);
        if credit < LEAST_NODES { 0 } else { credit }
    }

    /// A win by threats for the side to move.
    pub(super) fn prove(&mut self, shared: &Shared, credit: u64) -> Option<Win> {
        let nodes = self.position.moves_made();
        let (deadline, stop) = (shared.budget.deadline(), shared.limits.stop.clone());
        let win = Prover {
            attacker: self.position.side(),
            position: &mut self.position,
            evaluator: &mut self.evaluator,
            proof_tables: self
                .proof_tables
                .get_or_insert_with(|| ProofTables::for_threats(shared.prover_bytes)),
            proof_limits: ProofLimits::new(deadline, Some(nodes + credit), stop),
            is_thorough: false,
            wide_plies: 0,
            priors: PriorSchedule::new(0),
        }
        .likely_win();
        self.prover_nodes += self.position.moves_made() - nodes;
        win
    }
}
