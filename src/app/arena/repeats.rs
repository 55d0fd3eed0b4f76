//! Telling a game that has been played before, and so is no new evidence.

use ahash::{AHashSet, RandomState};

use super::play::Played;
use crate::position::board::{Size, Symmetry};

/// The fewest and the most repeats in a row that show that a pairing has nothing new to give.
/// Between them it takes a whole pass over the openings.
const LEAST_STREAK: u32 = 16;
const MOST_STREAK: u32 = 200;

pub struct Repeats {
    size: Size,
    hasher: RandomState,
    seen: AHashSet<u64>,
    pub count: u32,
    /// How many of the latest games were repeats.
    streak: u32,
}

impl Repeats {
    pub fn new(size: Size) -> Self {
        Self { size, hasher: RandomState::new(), seen: AHashSet::new(), count: 0, streak: 0 }
    }

    /// Notes a game, and tells whether it is the first of its kind.
    pub fn is_new(&mut self, game: &Played) -> bool {
        let fingerprint = self.fingerprint(game);
        let is_new = self.seen.insert(fingerprint);
        self.count += u32::from(!is_new);
        self.streak = if is_new { 0 } else { self.streak + 1 };
        is_new
    }

    /// Whether more games would be wasted, if it takes `pass` games of each of the `pairings` to
    /// play every opening.
    pub fn is_exhausted(&self, pass: u32, pairings: u32) -> bool {
        self.streak >= pass.clamp(LEAST_STREAK, MOST_STREAK) * pairings
    }

    /// The same for the same engines, colours, stones and result, in any orientation and however
    /// the opening's stones came onto the board.
    fn fingerprint(&self, game: &Played) -> u64 {
        let engines = game.engines();
        let image = |symmetry: Symmetry| {
            let turn = |index| if index < game.opening { index % engines.len() } else { index };
            let moves = game.moves.iter().enumerate();
            let mut stones: Vec<_> =
                moves.map(|(index, timed)| (turn(index), symmetry.apply(timed.point))).collect();
            stones.sort_unstable();
            let reds = game.reds().map(|(index, point)| (index, symmetry.apply(point)));
            (stones, reds.collect::<Vec<_>>())
        };
        let least = Symmetry::all(self.size).map(image).min();
        self.hasher.hash_one((&engines, game.winner, game.forfeit, least))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::arena::play::TimedMove;
    use crate::games::notation::move_list;

    fn game(black: usize, moves: &str) -> Played {
        let moves = move_list(moves).unwrap().into_iter().map(|point| TimedMove { point, ms: 0 });
        Played {
            number: 0,
            black,
            white: 1 - black,
            red: None,
            winner: None,
            forfeit: None,
            reason: String::new(),
            opening: 3,
            steps: Vec::new(),
            moves: moves.collect(),
        }
    }

    #[test]
    fn mirrored_games_and_reordered_openings_repeat_and_other_colours_do_not() {
        let mut repeats = Repeats::new(Size::default());
        for (black, moves, is_new) in [
            (0, "h8 i9 j8 g7 k8 l8", true),
            (0, "h8 g9 f8 i7 e8 d8", false),
            (0, "j8 i9 h8 g7 k8 l8", false),
            (0, "h8 i9 j8 l8 k8 g7", true),
            (0, "i9 h8 j8 g7 k8 l8", true),
            (1, "h8 i9 j8 g7 k8 l8", true),
        ] {
            assert_eq!(repeats.is_new(&game(black, moves)), is_new, "{moves}");
        }
        assert_eq!(repeats.count, 2);
    }
}
