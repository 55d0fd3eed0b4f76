//! The root: iterative deepening, aspiration windows, and deciding when to stop.

use std::cmp::Reverse;

use super::clock::Trend;
use super::depth::PLY;
use super::history::History;
use super::node::{NodeKind, NodeQuery};
use super::picker::{Pick, Picker};
use super::root_move::{RootMove, exchange_refutations};
use super::worker::{Shared, Worker};
use super::{Analysis, Line, Progress};
use crate::eval::{Evaluator, Score};
use crate::position::board::{Bitboard, Board, Colour, Point};
use crate::position::rules::Variant;
use crate::position::threats::{Forced, Replies, Threat};
use crate::proof::find_vcf;

const MAX_DEPTH: u32 = 100;
/// The surprise given to a point far from all stones. It is so great that such a point is pruned
/// unless all other moves lose.
const REMOTE: i32 = 10_000;
/// The root can afford a longer look for a VCF than the leaves.
const ROOT_VCF_BUDGET: i32 = 200;
/// With fewer stones than this, a good move may lie far from all of them.
const FEW_STONES: usize = 8;

/// A search thread, whatever its rule and evaluator.
pub trait Searcher: Send {
    /// Searches a game that is not over. Thread 0 decides when the search ends.
    fn think(
        &mut self,
        shared: &Shared,
        root: (&Board, Colour),
        thread: usize,
        progress: &mut dyn FnMut(Progress),
    ) -> Analysis;

    /// Forgets all that earlier searches have taught this thread.
    fn clear(&mut self);
}

impl<V: Variant, E: Evaluator> Searcher for Worker<V, E> {
    fn think(
        &mut self,
        shared: &Shared,
        (board, side): (&Board, Colour),
        thread: usize,
        progress: &mut dyn FnMut(Progress),
    ) -> Analysis {
        self.set_root(board, side);
        self.evaluations[0] = self.evaluator.evaluate(&self.position).value;
        if let Some((point, score)) = self.obvious_move(shared) {
            return self.analysis(shared, &[RootMove::new(Pick { point, surprise: 0 }, score)], 0);
        }
        let mut moves = self.root_moves(shared);
        let lines = shared.limits.lines.clamp(1, moves.len());
        let mut analysis = self.analysis(shared, &moves[..lines], 0);
        let mut trend = Trend::default();
        for depth in 1..=shared.limits.depth.map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH)) {
            // Each helper adds its own fraction of a ply, so that the threads search different trees.
            let fractional = depth as i32 * PLY + (thread as i32 * 37) % (2 * PLY);
            for line in 0..lines {
                self.search_line(shared, &mut moves[line..], fractional, progress);
                while thread == 0 && self.prover_rejects(shared, &mut moves[line..]) {
                    self.search_line(shared, &mut moves[line..], fractional, progress);
                }
                moves[..=line].sort_by_key(|root| Reverse(root.score));
            }
            if thread == 0
                && lines == 1
                && moves[0].score.is_win()
                && (depth == 1 || !analysis.score().is_win())
            {
                self.hasten_win(shared, &mut moves);
            }
            // With several lines, the helpers only fill the hash table.
            if lines == 1 {
                exchange_refutations(&mut moves, &shared.refutations);
            }
            if self.aborted {
                if lines == 1 {
                    self.salvage(shared, &moves, &mut analysis.lines[0]);
                }
                break;
            }
            analysis = self.analysis(shared, &moves[..lines], depth);
            if thread == 0 {
                progress(Progress::Iteration(&analysis));
                let effort = moves[0].nodes as f64 / self.position.moves_made().max(1) as f64;
                let no_choice = lines == 1 && moves[1..].iter().all(|root| root.is_lost());
                if !trend.deserves_more(&shared.budget, &analysis, effort, no_choice) {
                    break;
                }
            }
            self.may_abort = true;
            self.poll(shared);
        }
        Analysis { nodes: self.report_nodes(shared), time: shared.budget.elapsed(), ..analysis }
    }

    fn clear(&mut self) {
        self.history = History::new();
        self.proof_tables = None;
    }
}

impl<V: Variant, E: Evaluator> Worker<V, E> {
    /// Updates `line` with what an unfinished iteration has learnt: that another move is better,
    /// or that the old one loses.
    fn salvage(&mut self, shared: &Shared, moves: &[RootMove], line: &mut Line) {
        if let Some(best) = moves.iter().find(|root| !root.is_lost()) {
            line.moves = self.line(shared, best).moves;
            if !moves[0].is_lost() {
                line.score = best.score;
            }
        }
    }

    fn allowed_moves(&self, shared: &Shared) -> Bitboard {
        let legal =
            self.position.empty().into_iter().filter(|&point| !self.position.is_foul(point));
        shared.limits.exclusions.narrow(&self.position, legal.collect())
    }

    /// A move that no search could improve on.
    fn obvious_move(&self, shared: &Shared) -> Option<(Point, Score)> {
        let (empty, size) = (self.position.empty(), self.position.board().size());
        let allowed = self.allowed_moves(shared);
        let fives = self.position.points(self.position.side(), Threat::Five) & allowed;
        if let Some(five) = fives.into_iter().next() {
            return Some((five, Score::win_in(1)));
        }
        match self.position.forced_result() {
            _ if allowed.is_empty() => Some((empty.into_iter().next()?, Score::loss_in(1))),
            Some(Forced::Win { first, plies: 3 })
                if allowed.contains(first) && shared.limits.lines <= 1 =>
            {
                Some((first, Score::win_in(3)))
            }
            _ if self.position.stone_count() == 0
                && allowed.contains(size.centre())
                && shared.limits.lines <= 1 =>
            {
                Some((size.centre(), self.evaluations[0]))
            }
            _ => None,
        }
    }

    /// The moves that may avoid a quick loss, the likeliest first. There is at least one.
    fn root_moves(&mut self, shared: &Shared) -> Vec<RootMove> {
        let (position, legal) = (&self.position, self.allowed_moves(shared));
        let replies = position.replies().map(|replies| replies.points);
        let near = position.neighbourhood();
        let near = if position.stone_count() < FEW_STONES { near.neighbourhood() } else { near };
        // If every move loses, we still block one threat, so that the opponent has to find the win.
        let threat = if position.faces_five() { Threat::Five } else { Threat::OpenFour };
        let obstacles = replies.map(|_| position.points(!position.side(), threat));
        let points = ([replies, obstacles, Some(near)].into_iter().flatten())
            .map(|points| points & legal)
            .find(|points| !points.is_empty())
            .unwrap_or(legal);
        let remote = if replies.is_some() { Bitboard::EMPTY } else { legal - points };

        let known = shared.table.probe(position.hash(), 0);
        let first = find_vcf(&mut self.position, ROOT_VCF_BUDGET).map(|win| win.first);
        // If the threats or an earlier search prove a win, we play it even with no time to search.
        let proof = match self.position.forced_result() {
            Some(Forced::Win { first, plies }) => Some((first, Score::win_in(plies))),
            _ if known.proves_win() => known.best.map(|point| (point, known.score)),
            _ => self.winning_block(shared, legal),
        };
        let evaluation = self.evaluations[0];
        let score =
            |point| proof.filter(|proof| proof.0 == point).map_or(evaluation, |proof| proof.1);
        let hint = proof.map(|proof| proof.0).or(first).or(known.best);
        let mut picker = Picker::new(legal, hint, 0, false);
        picker.narrow(&Replies { points, others_lose_in: 0 });
        std::iter::from_fn(|| picker.next(self, shared, false))
            .chain(remote.into_iter().map(|point| Pick { point, surprise: REMOTE }))
            .map(|pick| RootMove::new(pick, score(pick.point)))
            .collect()
    }

    /// A block after which the table knows a win. A search that played the four and its block as
    /// one move has left no entry between them.
    fn winning_block(&self, shared: &Shared, legal: Bitboard) -> Option<(Point, Score)> {
        let blocks = self.position.faces_five().then(|| self.position.blocks() & legal)?;
        blocks.into_iter().find_map(|block| {
            let known = shared.table.probe(self.position.hash_after(block), 1);
            known.proves_loss().then(|| (block, -known.score))
        })
    }

    /// Brings the best of `moves` to the front. It searches in a narrow window around the last
    /// score, and widens that until the new score lies inside.
    fn search_line(
        &mut self,
        shared: &Shared,
        moves: &mut [RootMove],
        depth: i32,
        progress: &mut dyn FnMut(Progress),
    ) {
        if self.aborted {
            return;
        }
        let expected = moves[0].score;
        if shared.limits.is_analysis && (expected.is_win() || moves.iter().all(RootMove::is_lost)) {
            return self.shorten(shared, moves, depth, progress);
        }
        let mut width = shared.parameters.aspiration + (expected - Score::DRAW).abs() / 8;
        let mut query =
            NodeQuery { alpha: -Score::INFINITY, beta: Score::INFINITY, depth, kind: NodeKind::Pv };
        if depth >= 4 * PLY && !expected.is_proven() {
            (query.alpha, query.beta) = (expected - width, expected + width);
        }
        loop {
            let score = self.search_root(shared, moves, query, progress);
            width *= 2;
            let is_wild = score.is_proven() || width > 2000;
            match score {
                _ if self.aborted => return,
                _ if score <= query.alpha => {
                    query.alpha = if is_wild { -Score::INFINITY } else { score - width }
                }
                _ if score >= query.beta => {
                    query.beta = if is_wild { Score::INFINITY } else { score + width }
                }
                _ => return,
            }
        }
    }

    /// Looks for a quicker end to a game that is proven won or lost. The window holds only quicker
    /// ends, so no line can stop at the first win that it finds.
    fn shorten(
        &mut self,
        shared: &Shared,
        moves: &mut [RootMove],
        depth: i32,
        progress: &mut dyn FnMut(Progress),
    ) {
        let longest_loss = moves.iter().filter_map(|root| root.refutation).max();
        let (alpha, beta) = match longest_loss {
            Some(loss) if !moves[0].score.is_win() => (-Score::INFINITY, loss),
            _ => (moves[0].score, Score::INFINITY),
        };
        self.search_root(
            shared,
            moves,
            NodeQuery { alpha, beta, depth, kind: NodeKind::Pv },
            progress,
        );
    }

    /// Searches all of `moves`. Each that raises alpha goes to the front at once, so that an
    /// iteration cut short still leaves the best known move there.
    fn search_root(
        &mut self,
        shared: &Shared,
        moves: &mut [RootMove],
        mut query: NodeQuery,
        progress: &mut dyn FnMut(Progress),
    ) -> Score {
        let mut best_score = -Score::INFINITY;
        let depth = query.depth - if self.position.faces_five() { 0 } else { PLY };
        let mut count = 0;
        for index in 0..moves.len() {
            let root = &mut moves[index];
            let surprise = root.pick.surprise - shared.parameters.root_surprise_allowance;
            let is_unlikely = Self::prunes_by_policy(shared, query.depth, surprise);
            if (root.is_lost() || is_unlikely) && !best_score.is_loss() {
                continue;
            }
            count += 1;
            progress(Progress::Trying(root.pick.point));
            let nodes_before = self.position.moves_made();
            let surprise = root.pick.surprise + shared.parameters.root_surprise;
            let pick = Pick { surprise, ..root.pick };
            let score = self.search_move(shared, NodeQuery { depth, ..query }, pick, count);
            root.nodes += self.position.moves_made() - nodes_before;
            if self.aborted {
                break;
            }
            let proof = root.overruling(score);
            let score = proof.unwrap_or(score);
            if score.is_loss() && score < query.beta {
                root.refute(score);
            }
            progress(Progress::Tried { point: root.pick.point, is_lost: root.is_lost() });
            best_score = best_score.max(score);
            if score > query.alpha {
                if proof.is_none() {
                    self.extend_variation(root.pick.point);
                    root.variation.clone_from(&self.variations[0]);
                }
                (root.score, root.pick.surprise, query.alpha) = (score, 0, score);
                moves[..=index].rotate_right(1);
                if score >= query.beta {
                    break;
                }
            }
        }
        best_score
    }

    fn analysis(&mut self, shared: &Shared, moves: &[RootMove], depth: u32) -> Analysis {
        Analysis {
            lines: moves.iter().map(|root| self.line(shared, root)).collect(),
            depth,
            nodes: self.report_nodes(shared),
            time: shared.budget.elapsed(),
        }
    }
}
