//! What one thread has learnt about moves and evaluations in this game.

use super::Parameters;
use super::depth::{MAX_PLY, PLY};
use crate::eval::Score;
use crate::position::board::{Colour, Grid, Point};
use crate::position::rules::Variant;
use crate::position::threats::{Position, Threat};

const HISTORY_LIMIT: i32 = 1 << 13;
const CONTINUATIONS: usize = 1 << 16;
const CORRECTIONS: usize = 1 << 12;
const MOVE_CORRECTIONS: usize = 1 << 14;
/// Corrections are stored with this many parts to a score unit.
const CORRECTION_GRAIN: i32 = 16;
/// How strongly a correction is drawn back to nothing, beside the pull of its error.
const FORGOTTEN_EIGHTHS: i32 = 3;

pub struct History {
    /// How often a move was best, by its point and by what it makes there: a bare point says
    /// little once its neighbours change.
    success: [Grid<[i16; 4]>; 2],
    /// How often a move was best in answer to another.
    continuations: Vec<i16>,
    /// The last move that refuted a move on each point.
    counters: [Grid<Point>; 2],
    killers: [Point; MAX_PLY + 2],
    /// How far the search has been above the evaluation, by the threats on the board.
    corrections: Box<[i16; CORRECTIONS]>,
    /// The same, by the last two moves.
    move_corrections: Vec<i16>,
}

impl History {
    pub fn new() -> Self {
        Self {
            success: Colour::BOTH.map(|_| Grid::filled([0; 4])),
            continuations: vec![0; CONTINUATIONS],
            counters: Colour::BOTH.map(|_| Grid::filled(Point::NOWHERE)),
            killers: [Point::NOWHERE; _],
            corrections: Box::new([0; _]),
            move_corrections: vec![0; MOVE_CORRECTIONS],
        }
    }

    /// What experience and the last moves add to the logit of each move in `position`.
    #[inline(always)]
    pub fn bonus<V: Variant>(
        &self,
        position: &Position<V>,
        parameters: &Parameters,
    ) -> impl Fn(Point) -> i32 {
        let killer = self.killers[position.ply()];
        let last = earlier_move(position, 1);
        let counter = self.counters[position.side()][last];
        let own = earlier_move(position, 2);
        let follow_up = if own == Point::NOWHERE { 0 } else { parameters.follow_up_bonus };
        move |point| {
            let success = self.success[position.side()][point][kind(position, point)];
            let continuation = self.continuations[pair_key(position, last, point) % CONTINUATIONS];
            i32::from(success) * parameters.history_weight / HISTORY_LIMIT
                + i32::from(continuation) * parameters.continuation_weight / HISTORY_LIMIT
                + i32::from(point == killer) * parameters.killer_weight
                + i32::from(point == counter) * parameters.counter_weight
                + i32::from(own.shares_line_with(point)) * follow_up
        }
    }

    /// Rewards the move that refuted the last one, and marks down those tried before it.
    pub fn record_cutoff<V: Variant>(
        &mut self,
        position: &Position<V>,
        best: Point,
        failed: &[Point],
        depth: i32,
    ) {
        let (side, last) = (position.side(), earlier_move(position, 1));
        self.killers[position.ply()] = best;
        self.counters[side][last] = best;
        let reward = (depth * 4 + 2 * PLY).min(HISTORY_LIMIT / 4);
        let mut adjust = |point, change: i32| {
            nudge(&mut self.success[side][point][kind(position, point)], change);
            // A pair of moves is met more rarely, so each meeting counts for more.
            let index = pair_key(position, last, point) % CONTINUATIONS;
            nudge(&mut self.continuations[index], 3 * change);
        };
        adjust(best, reward);
        failed.iter().for_each(|&point| adjust(point, -reward));
    }

    pub fn forget_killer(&mut self, ply: usize) {
        self.killers[ply] = Point::NOWHERE;
    }

    #[inline(always)]
    pub fn corrected<V: Variant>(
        &self,
        position: &Position<V>,
        evaluation: Score,
        parameters: &Parameters,
    ) -> Score {
        Score::estimate(
            evaluation - Score::DRAW + self.correction(position, parameters) / CORRECTION_GRAIN,
        )
    }

    #[inline(always)]
    fn correction<V: Variant>(&self, position: &Position<V>, parameters: &Parameters) -> i32 {
        let by_threats = i32::from(self.corrections[correction_index(position)]);
        let by_moves = i32::from(self.move_corrections[move_correction_index(position)]);
        (by_threats * parameters.correction_weight + by_moves * parameters.move_correction_weight)
            / 64
    }

    /// Learns only what the present correction leaves of `error`, and forgets a little. A search
    /// reports the corrections of its leaves back, so one that exceeded its error would feed itself.
    pub fn record_error<V: Variant>(
        &mut self,
        position: &Position<V>,
        error: i32,
        depth: i32,
        parameters: &Parameters,
    ) {
        let rest =
            error.clamp(-400, 400) * CORRECTION_GRAIN - self.correction(position, parameters);
        let weight = (depth / PLY + 1).min(8);
        let learn = |entry: &mut i16, weight: i32| {
            let change = (rest - i32::from(*entry) * FORGOTTEN_EIGHTHS / 8) * weight / 64;
            *entry = entry.saturating_add(change as i16);
        };
        learn(&mut self.corrections[correction_index(position)], weight);
        learn(&mut self.move_corrections[move_correction_index(position)], 2 * weight);
    }
}

/// Adds less of `change` the nearer that `count` is to its limit.
fn nudge(count: &mut i16, change: i32) {
    *count += (change - i32::from(*count) * change.abs() / HISTORY_LIMIT) as i16;
}

#[inline(always)]
fn earlier_move<V: Variant>(position: &Position<V>, plies_ago: usize) -> Point {
    let ply = position.ply().checked_sub(plies_ago);
    ply.and_then(|ply| position.move_at(ply)).unwrap_or(Point::NOWHERE)
}

/// Pairs with the same first move lie together in a table, and so share cache lines.
#[inline(always)]
fn pair_key<V: Variant>(position: &Position<V>, first: Point, second: Point) -> usize {
    (2 * first.index() + position.side() as usize) * 40_503 + second.index()
}

#[inline(always)]
fn move_correction_index<V: Variant>(position: &Position<V>) -> usize {
    pair_key(position, earlier_move(position, 2), earlier_move(position, 1)) % MOVE_CORRECTIONS
}

/// 0 for a quiet move, 1 for a closed three, 2 for an open three and 3 for a four.
#[inline(always)]
fn kind<V: Variant>(position: &Position<V>, point: Point) -> usize {
    const KINDS: [u8; Threat::COUNT] = [0, 0, 0, 1, 1, 2, 2, 2, 3, 3, 3, 3, 3];
    usize::from(KINDS[position.threat(point, position.side()) as usize] & 3)
}

#[inline(always)]
fn correction_index<V: Variant>(position: &Position<V>) -> usize {
    let mut key = position.side() as usize;
    for colour in Colour::BOTH {
        for threat in [Threat::OpenThree, Threat::OpenThreePlus, Threat::Four, Threat::FourPlus] {
            key = key.wrapping_mul(37).wrapping_add(position.count(colour, threat));
        }
    }
    key % CORRECTIONS
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::position::board::{Board, Size};
    use crate::position::rules::Standard;

    #[test]
    fn a_correction_nears_its_error_and_dies_away_when_only_its_own_echo_is_left() {
        let position = Position::<Standard>::new(&Board::new(Size::default()), Colour::Black);
        let (mut history, parameters) = (History::new(), Parameters::default());
        let correction = |history: &History| {
            history.corrected(&position, Score::DRAW, &parameters) - Score::DRAW
        };
        (0..1000).for_each(|_| history.record_error(&position, 100, 4 * PLY, &parameters));
        assert!((60..100).contains(&correction(&history)), "{}", correction(&history));
        for _ in 0..1000 {
            history.record_error(&position, correction(&history), 4 * PLY, &parameters);
        }
        assert!(correction(&history).abs() < 5, "{}", correction(&history));
    }
}
