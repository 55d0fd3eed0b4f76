//! What one thread has learnt about moves and evaluations in this game.

use super::Parameters;
use super::depth::{MAX_PLY, PLY};
use crate::eval::Score;
use crate::position::board::{Colour, Grid, Point};
use crate::position::rules::Variant;
use crate::position::threats::{Position, Threat};

const HISTORY_LIMIT: i32 = 1 << 13;
const CORRECTIONS: usize = 1 << 12;
/// Corrections are stored with this many parts to a score unit.
const CORRECTION_GRAIN: i32 = 16;

pub struct History {
    /// How often a move was best, by its point and by what it makes there: a bare point says
    /// little once its neighbours change.
    success: [Grid<[i16; 4]>; 2],
    /// The last move that refuted a move on each point.
    counters: [Grid<Point>; 2],
    killers: [Point; MAX_PLY + 2],
    /// How far the search has been above the evaluation, by the threats on the board.
    corrections: Box<[i16; CORRECTIONS]>,
}

impl History {
    pub fn new() -> Self {
        Self {
            success: Colour::BOTH.map(|_| Grid::filled([0; 4])),
            counters: Colour::BOTH.map(|_| Grid::filled(Point::NOWHERE)),
            killers: [Point::NOWHERE; _],
            corrections: Box::new([0; _]),
        }
    }

    /// What experience adds to the logit of each move in `position`.
    #[inline(always)]
    pub fn bonus<V: Variant>(
        &self,
        position: &Position<V>,
        parameters: &Parameters,
    ) -> impl Fn(Point) -> i32 {
        let killer = self.killers[position.ply()];
        let counter =
            self.counters[position.side()][position.last_move().unwrap_or(Point::NOWHERE)];
        move |point| {
            let success = self.success[position.side()][point][kind(position, point)];
            i32::from(success) * parameters.history_weight / HISTORY_LIMIT
                + i32::from(point == killer) * parameters.killer_weight
                + i32::from(point == counter) * parameters.counter_weight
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
        let side = position.side();
        self.killers[position.ply()] = best;
        self.counters[side][position.last_move().unwrap_or(Point::NOWHERE)] = best;
        let reward = (depth * 4 + 2 * PLY).min(HISTORY_LIMIT / 4);
        let mut adjust = |point, change: i32| {
            let success = &mut self.success[side][point][kind(position, point)];
            *success += (change - i32::from(*success) * change.abs() / HISTORY_LIMIT) as i16;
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
        let error = i32::from(self.corrections[correction_index(position)]);
        let correction = error * parameters.correction_weight / (64 * CORRECTION_GRAIN);
        Score::estimate(evaluation - Score::DRAW + correction)
    }

    pub fn record_error<V: Variant>(&mut self, position: &Position<V>, error: i32, depth: i32) {
        let average = &mut self.corrections[correction_index(position)];
        let (error, weight) = (error.clamp(-400, 400) * CORRECTION_GRAIN, (depth / PLY + 1).min(8));
        *average += ((error - i32::from(*average)) * weight / 64) as i16;
    }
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
