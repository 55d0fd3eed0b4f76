//! What was found in each position of a game, and the values that follow from it.
//!
//! A move is worth what the position after it is, and a position the better of the move played and
//! the best other. Values thus run back from the end, and a loss that shows late is blamed on the
//! move that had a better choice.

use crate::eval::Score;
use crate::position::board::Point;
use crate::position::game::Game;
use crate::proof::Mode;
use crate::proof::tree::Proof;
use crate::search::Line;

/// The score of a win whose plies the solver has not counted.
pub fn uncounted_win() -> Score {
    Score::win_in(999)
}

/// A win whose proof the checker has accepted.
#[derive(Clone, Debug)]
pub struct VerifiedWin {
    pub mode: Mode,
    pub line: Vec<Point>,
    pub proof: Proof,
}

pub struct Finding {
    pub game: Game,
    /// `None` for a pass, and in the last position.
    pub played: Option<Point>,
    /// The best move but for the one played, which the later positions judge. `None` once the game
    /// is over.
    pub other: Option<Line>,
    pub win: Option<VerifiedWin>,
    /// The most that the position is worth to its mover, by a proof or a longer search.
    pub ceiling: Option<Score>,
}

/// A player's prospects with the best choice, and with the one that was made.
#[derive(Clone, Copy, Debug)]
pub struct Worth {
    pub best: Score,
    pub played: Score,
}

impl Worth {
    /// The fall in the win rate.
    pub fn loss(self) -> f64 {
        self.best.win_rate() - self.played.win_rate()
    }
}

/// One for each finding. The last position has no move, and so loses nothing.
pub fn worths(findings: &[Finding]) -> Vec<Worth> {
    let mut worths: Vec<Worth> = Vec::new();
    for Finding { game, other, win, ceiling, .. } in findings.iter().rev() {
        let capped = |score: Score| match ceiling {
            Some(ceiling) if !score.is_win() => score.min(*ceiling),
            _ => score,
        };
        let played = worths.last().map(|next| capped(-next.best));
        let on_board = game.outcome().map(|outcome| {
            let lead = |winner| uncounted_win().between(winner, game.side_to_move());
            outcome.winner().map_or(Score::DRAW, lead)
        });
        let other = other.as_ref().map(|line| capped(line.score));
        let choices = [on_board, played, other, win.as_ref().map(|_| uncounted_win())];
        let best = choices.into_iter().flatten().max().expect("a game is over or has a move");
        worths.push(Worth { best, played: played.unwrap_or(best) });
    }
    worths.reverse();
    worths
}
