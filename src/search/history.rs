//! What one thread has learnt about moves and evaluations in this game.

use super::Parameters;
use super::depth::{MAX_PLY, PLY};
use crate::position::board::{Colour, Grid, Point};
use crate::position::rules::Variant;
use crate::position::threats::{Code, Position, Threat};

const HISTORY_LIMIT: i32 = 1 << 13;
const CONTINUATIONS: usize = 1 << 16;
/// The values of [`kind`].
const KINDS: usize = 4;
const CORRECTIONS: usize = 1 << 14;
/// A key that is met more rarely learns more from each meeting.
const CORRECTION_RATES: [i32; 3] = [1, 2, 2];
/// Corrections are stored with this many parts to a score unit.
const CORRECTION_GRAIN: i32 = 16;

pub struct History {
    /// How often a move was best, by its point and by what it makes there: a bare point says
    /// little once its neighbours change.
    success: [Grid<[i16; KINDS]>; 2],
    /// How often a move was best in answer to another.
    continuations: Vec<i16>,
    /// The last move that refuted a move on each point.
    counters: [Grid<Point>; 2],
    killers: [Point; MAX_PLY + 2],
    /// How far the search has been above the evaluation, by each of the [`Self::correction_keys`].
    corrections: [Vec<i16>; 3],
    /// For each ply of the current line, the threats before the move to it and the kind of that move.
    threat_keys: [usize; MAX_PLY + 1],
}

impl History {
    pub fn new() -> Self {
        Self {
            success: Colour::BOTH.map(|_| Grid::filled([0; KINDS])),
            continuations: vec![0; CONTINUATIONS],
            counters: Colour::BOTH.map(|_| Grid::filled(Point::NOWHERE)),
            killers: [Point::NOWHERE; _],
            corrections: std::array::from_fn(|_| vec![0; CORRECTIONS]),
            threat_keys: [0; _],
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
        let reward = (depth * 7 / 2 + 2 * PLY).min(HISTORY_LIMIT / 4);
        let penalty = (reward * 3 / 2).min(HISTORY_LIMIT / 3);
        let mut adjust = |point, change: i32| {
            nudge(&mut self.success[side][point][kind(position, point)], change);
            // A pair of moves is met more rarely, so each meeting counts for more.
            let index = pair_key(position, last, point) % CONTINUATIONS;
            nudge(&mut self.continuations[index], 3 * change);
        };
        adjust(best, reward);
        failed.iter().for_each(|&point| adjust(point, -penalty));
    }

    pub fn forget_killer(&mut self, ply: usize) {
        self.killers[ply] = Point::NOWHERE;
    }

    /// Notes that `choice`, a move or a pass, leads to a node so many `plies` on. That node may be
    /// evaluated before its own threats are worked out.
    #[inline(always)]
    pub fn note_choice<V: Variant>(
        &mut self,
        position: &Position<V>,
        choice: Option<Point>,
        plies: usize,
    ) {
        // Each kind, or a pass, leads one ply on or two.
        const STEPS: usize = 2 * (KINDS + 1) + 1;
        let step = 2 * choice.map_or(KINDS, |point| kind(position, point)) + plies;
        self.threat_keys[position.ply() + plies] =
            threats_key(position) % CORRECTIONS * STEPS + step;
    }

    /// Three ways in which positions are alike: by the threats that they came from, by their last
    /// two moves, and by the lines through their last move.
    #[inline(always)]
    fn correction_keys<V: Variant>(&self, position: &Position<V>) -> [usize; 3] {
        let moves = pair_key(position, earlier_move(position, 2), earlier_move(position, 1));
        [self.threat_keys[position.ply()], moves, lines_key(position)].map(|key| key % CORRECTIONS)
    }

    /// How far a search is expected to end above the evaluation, by those of like positions.
    #[inline(always)]
    pub fn correction<V: Variant>(&self, position: &Position<V>, parameters: &Parameters) -> i32 {
        self.fine_correction(self.correction_keys(position), parameters) / CORRECTION_GRAIN
    }

    #[inline(always)]
    fn fine_correction(&self, keys: [usize; 3], parameters: &Parameters) -> i32 {
        let error = |table: usize| i32::from(self.corrections[table][keys[table]]);
        (error(0) * parameters.correction_weight
            + error(1) * parameters.move_correction_weight
            + error(2) * parameters.line_correction_weight)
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
        let keys = self.correction_keys(position);
        let rest =
            error.clamp(-400, 400) * CORRECTION_GRAIN - self.fine_correction(keys, parameters);
        let weight = (depth / PLY + 1).min(8);
        for ((table, key), rate) in self.corrections.iter_mut().zip(keys).zip(CORRECTION_RATES) {
            let forgotten = i32::from(table[key]) * parameters.correction_forgetting / 8;
            let change = (rest - forgotten) * weight * rate / 64;
            table[key] = table[key].saturating_add(change as i16);
        }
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

/// 0 for a quiet move, 1 for a closed three, 2 for an open three and 3 for a four.
#[inline(always)]
fn kind<V: Variant>(position: &Position<V>, point: Point) -> usize {
    const KIND_OF: [u8; Threat::COUNT] = [0, 0, 0, 1, 1, 2, 2, 2, 3, 3, 3, 3, 3];
    usize::from(KIND_OF[position.threat(point, position.side()) as usize]) % KINDS
}

#[inline(always)]
fn lines_key<V: Variant>(position: &Position<V>) -> usize {
    let Some(last) = position.last_move() else { return 0 };
    let mut key = (2 * last.index() + position.side() as usize) as u64;
    for window in position.board().windows(last) {
        key = (key.rotate_left(16) ^ Code::of(window).index() as u64)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
    // The high bits of a product depend on all of its factor's.
    (key >> 48) as usize
}

#[inline(always)]
fn threats_key<V: Variant>(position: &Position<V>) -> usize {
    let mut key = position.side() as usize;
    for colour in Colour::BOTH {
        for threat in [Threat::OpenThree, Threat::OpenThreePlus, Threat::Four, Threat::FourPlus] {
            key = key.wrapping_mul(37).wrapping_add(position.count(colour, threat));
        }
    }
    key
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
        let correction = |history: &History| history.correction(&position, &parameters);
        (0..1000).for_each(|_| history.record_error(&position, 100, 4 * PLY, &parameters));
        assert!((60..100).contains(&correction(&history)), "{}", correction(&history));
        for _ in 0..1000 {
            history.record_error(&position, correction(&history), 4 * PLY, &parameters);
        }
        assert!(correction(&history).abs() < 5, "{}", correction(&history));
    }
}
