//! Best-reply search for three players.
//!
//! Both opponents are taken to play against the searcher, but in each round only one of them may
//! choose: the other makes the most natural move. Unlike in the first form of the method nobody
//! passes, so the duties hold, and a four can leave the block to the third player. It wins about
//! twice as many games as max-n, which cannot prune.

use std::cmp::Reverse;

use super::Choice;
use super::budget::DecisionBudget;
use crate::eval::Score;
use crate::games::Side;
use crate::games::procedure::Action;
use crate::games::tricolour::{ColouredGame, Trio};
use crate::position::board::Point;
use crate::position::threats::Threat;
use crate::search::Limits;

const WIN: i32 = 1_000_000;
const MOST_DEPTH: u32 = 40;
/// A node here moves in three positions, and looks at every point nearby.
const NODE_COST: u64 = 2;
/// The moves that are tried: at the root, by the searcher below it, and by an opponent.
const WIDTHS: [usize; 3] = [20, 8, 5];

/// What a point that makes each threat is worth to its owner. They are round guesses.
const WORTHS: [(Threat, i32); 11] = [
    (Threat::DoubleTwo, 4),
    (Threat::ClosedThree, 2),
    (Threat::ClosedThreePlus, 8),
    (Threat::OpenThree, 8),
    (Threat::OpenThreePlus, 20),
    (Threat::DoubleThree, 40),
    (Threat::Four, 12),
    (Threat::FourPlus, 24),
    (Threat::FourThree, 60),
    (Threat::OpenFour, 70),
    (Threat::Five, 30),
];
/// How natural it is to take a point with each threat, by [`Threat`].
const URGENCIES: [i32; Threat::COUNT] = [0, 0, 5, 3, 9, 10, 18, 40, 8, 16, 50, 60, 20];

struct Search {
    budget: DecisionBudget,
    searcher: Side,
    nodes_left: u64,
}

/// `None` once the search has been cut off.
type Value = Option<i32>;

pub fn decide(game: &ColouredGame, limits: &Limits) -> Vec<Choice> {
    let (budget, nodes) = DecisionBudget::new(limits, game.board(), 1);
    let (trio, searcher) = (&mut Trio::new(game.board(), game.mover()), game.mover());
    let choice = |point, worth| Choice::of(Action::Place(point), worth, false);
    if let Some(five) = trio.points(searcher, Threat::Five).into_iter().next() {
        return vec![choice(five, Score::win_in(1))];
    }
    let points = natural_moves(trio, WIDTHS[0]).0;
    let at_sight = |point| (point, trio.after(point, |trio| evaluate(trio, searcher)));
    let mut moves: Vec<(Point, i32)> = points.into_iter().map(at_sight).collect();
    if moves.is_empty() {
        return vec![choice(game.board().size().centre(), Score::DRAW)];
    }
    moves.sort_by_key(|&(_, value)| Reverse(value));
    let mut search = Search { budget, searcher, nodes_left: nodes / NODE_COST };
    for depth in 2..=limits.depth.unwrap_or(MOST_DEPTH).min(MOST_DEPTH) {
        if moves.len() == 1 || moves[0].1.abs() > WIN / 2 {
            break;
        }
        let Some(deeper) = search.root(trio, &moves, depth, limits.lines.max(1)) else { break };
        moves = deeper;
    }
    moves.into_iter().map(|(point, value)| choice(point, Score::estimate(value))).collect()
}

impl Search {
    /// The first `lines` values are exact.
    fn root(
        &mut self,
        trio: &mut Trio,
        moves: &[(Point, i32)],
        depth: u32,
        lines: usize,
    ) -> Option<Vec<(Point, i32)>> {
        let mut ranked: Vec<(Point, i32)> = Vec::new();
        for &(point, _) in moves {
            let alpha = ranked.get(lines - 1).map_or(-2 * WIN, |entry| entry.1);
            let value =
                trio.after(point, |trio| self.value(trio, depth - 1, (alpha, 2 * WIN), false))?;
            ranked.insert(ranked.partition_point(|entry| entry.1 >= value), (point, value));
        }
        Some(ranked)
    }

    /// For the searcher. `has_chosen` tells whether an opponent has had this round's choice.
    fn value(
        &mut self,
        trio: &mut Trio,
        depth: u32,
        mut window: (i32, i32),
        has_chosen: bool,
    ) -> Value {
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        if self.nodes_left.is_multiple_of(256) && self.budget.is_out_of_time() {
            return None;
        }
        let mover = trio.mover();
        let is_own = mover == self.searcher;
        if trio.live_count(mover) > 0 {
            return Some((WIN + depth as i32) * if is_own { 1 } else { -1 });
        }
        if trio.is_full() {
            return Some(0);
        }
        let must_block = trio.live_count(mover.next()) > 0 || trio.live_count(mover.previous()) > 1;
        if depth == 0 && !must_block {
            return Some(evaluate(trio, self.searcher));
        }
        let width = match (is_own, has_chosen || depth == 0) {
            (true, _) if depth > 0 => WIDTHS[1],
            (false, false) => WIDTHS[2],
            _ => 1,
        };
        let (points, is_forced) = natural_moves(trio, width);
        let depth = depth.saturating_sub(u32::from(!is_forced));
        for (index, point) in points.into_iter().enumerate() {
            let has_chosen = !is_own && (has_chosen || index > 0);
            let value = trio.after(point, |trio| self.value(trio, depth, window, has_chosen))?;
            if is_own {
                window.0 = window.0.max(value);
            } else {
                window.1 = window.1.min(value);
            }
            if window.0 >= window.1 {
                break;
            }
        }
        Some(if is_own { window.0 } else { window.1 })
    }
}

/// At most `width` legal moves, the most natural first, and whether a duty leaves hardly any choice.
fn natural_moves(trio: &mut Trio, width: usize) -> (Vec<Point>, bool) {
    let (mover, dutiful) = (trio.mover(), trio.dutiful_moves());
    let mut candidates = dutiful.map_or(trio.neighbourhood(), |moves| moves & trio.neighbourhood());
    if candidates.is_empty() && !trio.neighbourhood().is_empty() {
        candidates = dutiful.unwrap_or(candidates);
    }
    let urgency = |point, side| URGENCIES[trio.threat(point, side) as usize];
    let rank = |point| {
        let blocked = 2 * urgency(point, mover.next()) + urgency(point, mover.previous());
        (Reverse(3 * urgency(point, mover) + blocked + trio.promise(point, mover)), point)
    };
    let mut ranked: Vec<_> = candidates.into_iter().map(rank).collect();
    let is_forced = ranked.len() <= 2;
    if ranked.len() > width {
        ranked.select_nth_unstable(width);
        ranked.truncate(width);
    }
    ranked.sort_unstable();
    (ranked.into_iter().map(|(_, point)| point).collect(), is_forced)
}

fn evaluate(trio: &Trio, side: Side) -> i32 {
    let prospects = |side| -> i32 {
        WORTHS.iter().map(|&(threat, worth)| worth * trio.count(side, threat) as i32).sum()
    };
    2 * prospects(side) - prospects(side.next()) - prospects(side.previous())
}
