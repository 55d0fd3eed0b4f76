//! Spelling out a line for a person.
//!
//! The search's own line stops where a win is known, or where the depth ran out. The rest is
//! recalled from the tables, so that a won line ends in five.

use super::Line;
use super::picker::Picker;
use super::root_move::RootMove;
use super::worker::{Shared, Worker};
use crate::eval::{Evaluator, Score};
use crate::position::board::Point;
use crate::position::rules::Variant;
use crate::position::threats::{Forced, Threat};
use crate::proof::{Win, vcf_threat};

/// The nodes that the prover may use to find again a step that the tables have lost.
const STEP_NODES: u64 = 3000;

impl<V: Variant, E: Evaluator> Worker<V, E> {
    pub(super) fn line(&mut self, shared: &Shared, root: &RootMove) -> Line {
        let (score, mut moves) = (root.score, root.variation.to_vec());
        if shared.limits.is_analysis && !shared.limits.exclusions.reach_below_root() {
            // A proven line is rebuilt from its first move, for a quicker win may be known by now.
            moves.truncate(if score.is_proven() { 1 } else { moves.len() });
            moves = self.continued(shared, &moves, score);
        }
        Line { score, moves }
    }

    fn continued(&mut self, shared: &Shared, start: &[Point], score: Score) -> Vec<Point> {
        let mut moves = Vec::new();
        while moves.len() < score.plies_to_five().unwrap_or(usize::MAX) {
            let mover_score = if moves.len() % 2 == 0 { score } else { -score };
            let next = start.get(moves.len()).copied();
            let Some(point) = next.or_else(|| self.next_move(shared, mover_score)) else { break };
            let is_five = self.position.threat(point, self.position.side()) == Threat::Five;
            moves.push(point);
            self.position.make(point);
            if is_five {
                break;
            }
        }
        moves.iter().for_each(|_| self.position.undo());
        moves
    }

    fn next_move(&mut self, shared: &Shared, score: Score) -> Option<Point> {
        let point = match self.position.forced_result() {
            Some(Forced::Win { first, .. }) => Some(first),
            _ if score.is_win() => self.winning_move(shared),
            _ if score.is_loss() || self.position.faces_five() => self.defence(shared),
            _ => shared.table.probe(self.position.hash(), 0).best,
        };
        point.filter(|&point| self.is_legal(point))
    }

    fn is_legal(&self, point: Point) -> bool {
        self.position.empty().contains(point) && !self.position.is_foul(point)
    }

    fn winning_move(&mut self, shared: &Shared) -> Option<Point> {
        let known = [self.win_in_table(shared), self.quickest_known_win(shared)];
        let win = known.into_iter().flatten().min_by_key(|win| win.plies);
        Some(win.or_else(|| self.prove(shared, STEP_NODES))?.first)
    }

    fn win_in_table(&self, shared: &Shared) -> Option<Win> {
        let entry = shared.table.probe(self.position.hash(), 0);
        let first = entry.best.filter(|_| entry.proves_win())?;
        Some(Win { first, plies: entry.score.plies_to_five()? })
    }

    /// Among the replies to the threat, the one that is known to lose latest, or else the likeliest.
    fn defence(&mut self, shared: &Shared) -> Option<Point> {
        let mut picker = Picker::new(self.position.empty(), None, 0, false);
        let budget = shared.parameters.vcf_budget;
        let replies = self.position.replies().or_else(|| vcf_threat(&mut self.position, budget));
        replies.inspect(|replies| picker.narrow(replies));
        let mut points: Vec<Point> =
            std::iter::from_fn(|| Some(picker.next(self, shared, false)?.point)).collect();
        points.retain(|&point| self.is_legal(point));
        let plies = |point| {
            let entry = shared.table.probe(self.position.hash_after(point), 0);
            entry.score.plies_to_five().filter(|_| entry.score.is_win())
        };
        // Of equal points, `max_by_key` takes the last.
        let longest = points.into_iter().rev().max_by_key(|&point| plies(point));
        // Where nothing stops the threat, the line shows a block of a part of it, or any move.
        let blocks = [Threat::Five, Threat::OpenFour]
            .map(|threat| self.position.points(!self.position.side(), threat));
        let mut any = blocks.into_iter().chain([self.position.empty()]).flatten();
        longest.or_else(|| any.find(|&point| self.is_legal(point)))
    }
}
