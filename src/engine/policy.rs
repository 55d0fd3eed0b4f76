//! The evaluation's opinion of each move, with no search.

use super::{Engine, with_evaluator};
use crate::eval::{BIT, Candidate, Evaluator};
use crate::position::board::Point;
use crate::position::game::{Game, MoveError, Outcome};
use crate::position::rules::with_variant;
use crate::position::threats::Position;

impl Engine {
    /// The legal moves, each with the chance that it is the best, as the network sees it at a glance.
    /// The chances add up to 1. Where a five can be made or must be stopped, only those moves count.
    ///
    /// ```
    /// use kagetsu::{Engine, Game, Rule, Size};
    ///
    /// let game = Game::from_moves(Rule::Renju, Size::default(), &["h8".parse()?])?;
    /// let policy = Engine::default().policy(&game)?;
    /// let (best, _) = policy.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    /// assert!((5..=9).contains(&best.row()) && policy.len() == 224);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`MoveError::GameOver`], if the game has ended.
    pub fn policy(&self, game: &Game) -> Result<Vec<(Point, f32)>, MoveError> {
        game.check_in_progress()?;
        let mut moves: Vec<_> =
            sensible_moves(game).into_iter().map(|point| Candidate { point, logit: 0 }).collect();
        with_variant!(game.rule(), V => with_evaluator!(self.options, game.rule(), evaluator => {
            let (mut evaluator, position) =
                (evaluator, Position::<V>::new(game.board(), game.side_to_move()));
            evaluator.reset(&position);
            evaluator.policy(&position, &mut moves);
        }));
        let best = moves.iter().map(|it| f32::from(it.logit)).fold(f32::MIN, f32::max);
        let weight = |it: &Candidate| ((f32::from(it.logit) - best) / BIT as f32).exp2();
        let total: f32 = moves.iter().map(weight).sum();
        Ok(moves.iter().map(|it| (it.point, weight(it) / total)).collect())
    }
}

/// The network has never been asked about a position whose move is forced.
fn sensible_moves(game: &Game) -> Vec<Point> {
    let (legal, side): (Vec<Point>, _) = (game.legal_moves().collect(), game.side_to_move());
    let leading_to = |is_wanted: &dyn Fn(&Game) -> bool| {
        let leads = |&point: &Point| game.after(Some(point)).is_ok_and(|next| is_wanted(&next));
        legal.iter().copied().filter(leads).collect()
    };
    let forced: Vec<Point> = match (game.five_point(), game.passed().five_point()) {
        (Some(_), _) => leading_to(&|next| next.outcome() == Some(Outcome::Five(side))),
        (_, Some(_)) => leading_to(&|next| next.five_point().is_none()),
        _ => Vec::new(),
    };
    if forced.is_empty() { legal } else { forced }
}
