//! Scores as the search finds them, and as they are stated.
//!
//! The network learns from short searches, which squander early leads and seldom finish White's slow
//! wins in renju. The numbers here are fitted to the results of longer ones, as docs/network.md says.

use super::Score;
use crate::position::board::{Colour, Size};
use crate::position::game::Game;
use crate::position::rules::Rule;

/// White's prospects shrink to nothing when this part of the board is filled.
const PROSPECTS_END_AT: f64 = 0.67;

/// Freestyle is fitted on 15x15, where it is often drawn, and on 20x20, where it seldom is. Boards
/// below this area are nearer the first.
const ROOMY_AREA: usize = 18 * 18;

/// The numbers of one rule.
struct Fit {
    /// What a lead is multiplied by on the empty board.
    weight: f64,
    /// A lead counts half when this part of the board is filled, since a draw is then likelier.
    halved_at: f64,
    /// A weighted lead of this size counts half too, since small ones often end in a draw.
    small_lead: f64,
    /// What White's prospects are worth on the empty board, beyond its score.
    prospects: f64,
}

impl Fit {
    fn of(rule: Rule, size: Size) -> Self {
        let (weight, halved_at, small_lead, prospects) = match rule {
            Rule::Freestyle if size.area() < ROOMY_AREA => (2.65, 0.21, 110.0, 0.0),
            Rule::Freestyle => (2.45, 0.29, 0.0, 0.0),
            Rule::Standard => (3.4, 0.23, 380.0, 40.0),
            Rule::Renju => (2.45, 0.28, 0.0, 58.0),
            Rule::Caro | Rule::Caro8 => (2.1, 0.31, 180.0, 0.0),
        };
        Self { weight, halved_at, small_lead, prospects }
    }
}

/// It keeps the order of a position's scores, and leaves proofs alone.
#[derive(Clone, Copy)]
pub struct Calibration {
    weight: f64,
    small_lead: f64,
    offset: f64,
}

impl Calibration {
    pub fn of(game: &Game) -> Self {
        let (fit, mover) = (Fit::of(game.rule(), game.size()), game.side_to_move());
        let filled = game.stone_count() as f64 / game.size().area() as f64;
        let prospects = fit.prospects * (1.0 - filled / PROSPECTS_END_AT).max(0.0);
        Self {
            weight: fit.weight / (1.0 + filled / fit.halved_at),
            small_lead: fit.small_lead,
            offset: if mover == Colour::White { prospects } else { -prospects },
        }
    }

    pub fn stated(self, raw: Score) -> Score {
        map_estimate(raw, |lead| {
            let size = lead.abs() * self.weight;
            let counted = if size > 0.0 { size * size / (size + self.small_lead) } else { 0.0 };
            counted.copysign(lead) + self.offset
        })
    }

    /// The reverse, for a stored score that goes back into a search.
    #[cfg(any(test, feature = "study"))]
    pub fn raw(self, stated: Score) -> Score {
        map_estimate(stated, |lead| {
            let (lead, half) = (lead - self.offset, (lead - self.offset).abs() / 2.0);
            let size = half + (half * (half + 2.0 * self.small_lead)).sqrt();
            size.copysign(lead) / self.weight
        })
    }
}

fn map_estimate(score: Score, map: impl FnOnce(f64) -> f64) -> Score {
    match score.is_proven() {
        true => score,
        false => Score::estimate(map(f64::from(score - Score::DRAW)).round() as i32),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::position::board::Board;
    use crate::position::board::testing::{for_seeds, random_board};

    #[test]
    fn each_rule_has_its_own_fit_and_freestyle_has_two() {
        let stated = |rule, side| {
            let board = Board::new(Size::new(side, side).unwrap());
            let game = Game::from_board(rule, board, Colour::Black);
            [-100, 0, 100]
                .map(|lead| Calibration::of(&game).stated(Score::estimate(lead)) - Score::DRAW)
        };
        assert_eq!(stated(Rule::Freestyle, 15), [-187, 0, 187]);
        assert_eq!(stated(Rule::Freestyle, 20), [-245, 0, 245]);
        assert_eq!(stated(Rule::Standard, 15), [-201, -40, 121]);
        assert_eq!(stated(Rule::Renju, 15), [-303, -58, 187]);
        assert_eq!(stated(Rule::Caro, 15), [-113, 0, 113]);
    }

    #[test]
    fn a_lead_counts_for_less_as_the_board_fills() {
        for rule in Rule::ALL {
            let stated = [4, 40, 100].map(|stones| {
                let mut board = Board::new(Size::default());
                for (index, point) in board.size().points().step_by(2).take(stones).enumerate() {
                    board.set(point, Colour::after(index).into());
                }
                let game = Game::from_board(rule, board, Colour::White);
                Calibration::of(&game).stated(Score::estimate(200)) - Score::DRAW
            });
            assert!(stated[0] > 200 && stated[0] > stated[1] && stated[1] > stated[2], "{rule}");
        }
    }

    #[test]
    fn it_keeps_order_and_proofs_is_alike_for_both_sides_and_can_be_undone() {
        for_seeds(200, |random| {
            let (board, rule) = (random_board(random), Rule::ALL[random.usize(..Rule::ALL.len())]);
            let [black, white] = Colour::BOTH
                .map(|side| Calibration::of(&Game::from_board(rule, board.clone(), side)));
            let raw = Score::estimate(random.i32(-1500..1500));
            let stated = black.stated(raw);
            assert!(stated <= black.stated(raw + 1));
            assert_eq!(white.stated(-raw), -stated);
            assert_eq!(black.stated(black.raw(stated)), stated);
            for proof in [Score::win_in(7), Score::loss_in(8)] {
                assert_eq!([black.stated(proof), white.raw(proof)], [proof; 2]);
            }
        });
    }
}
