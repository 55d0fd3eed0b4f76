//! How well the search's scores foretell the results of games.

use ahash::AHashMap;

use super::record::{SearchedMove, SelfPlayGame};
use crate::eval::Score;
use crate::position::board::Colour;

/// For each score, how often it was given, and the points that were then won.
#[derive(Default)]
pub struct ScaleFit(AHashMap<i32, (f64, f64)>);

impl ScaleFit {
    /// Counts only the moves after the last random one, which no score could foresee.
    pub fn add(&mut self, record: &SelfPlayGame) {
        let turns = record.turns.iter().enumerate().rev();
        // The prover may have found another way to the win that the game then had.
        let is_foreseen = |turn: &SearchedMove| turn.played == turn.best || turn.score.is_win();
        for (index, turn) in turns.take_while(|(_, turn)| is_foreseen(turn)) {
            if !turn.score.is_proven() {
                let mover = Colour::after(record.opening.len() + index);
                let (count, points) = self.0.entry(turn.score - Score::DRAW).or_default();
                *count += 1.0;
                *points += record.winner.map_or(0.5, |winner| f64::from(winner == mover));
            }
        }
    }

    /// The score that stands for odds of e to 1, by maximum likelihood.
    pub fn scale(&self) -> i32 {
        // The likelihood has one peak, where this changes its sign.
        let is_too_sure = |&scale: &i32| {
            let excess = |(&score, &(count, points)): (&i32, &(f64, f64))| {
                let expected = count / (1.0 + (-f64::from(score) / f64::from(scale)).exp());
                f64::from(score) * (expected - points)
            };
            self.0.iter().map(excess).sum::<f64>() > 0.0
        };
        let scales: Vec<i32> = (1..2000).collect();
        scales.partition_point(is_too_sure) as i32 + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scale_of_known_odds_is_found() {
        let odds_of_three = [(300, (400.0, 300.0)), (-600, (100.0, 10.0))];
        assert_eq!(ScaleFit(odds_of_three.into_iter().collect()).scale(), 274);
    }
}
