//! From the findings in each position to a judgement of each move.
//!
//! A move is worth what the position after it is, and a position the better of the move played and
//! the best other. Values thus run back from the end, and a loss that shows late is blamed on the
//! move that had a better choice.

use serde::Serialize;

use super::study::{Finding, Win};
use crate::eval::Score;
use crate::formats::record::notation::names;
use crate::games::terms;
use crate::position::board::{Colour, Point};
use crate::position::game::Game;

/// The falls in a player's win rate that make a mistake and a blunder.
const MISTAKE: f64 = 0.12;
const BLUNDER: f64 = 0.3;
/// Below this win rate a game counts as lost, if it never recovers.
const LOST: f64 = 0.25;
/// A game that was not played out has a loser if it ends below this.
const HOPELESS: f64 = 0.1;
/// A loser who never stood better than this has no move to blame.
const LAST_HOPE: f64 = 0.02;
/// The solver does not count a win's plies here, so any will do.
const WIN_PLIES: usize = 999;
const MOST_MOVES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mark {
    Mistake,
    Blunder,
    /// The solver proves a win, and the move played is not shown to keep it.
    MissedWin,
    /// The game was lost after it.
    LosingMove,
}

pub struct Reviewed {
    pub number: usize,
    pub side: Colour,
    /// `None` for a pass.
    pub played: Option<Point>,
    /// For the mover, with best play and after this move.
    pub best: Score,
    pub score: Score,
    pub mark: Option<Mark>,
    /// For a marked move, the better one and what follows it.
    pub better: Vec<Point>,
    /// The mover's, before the move.
    pub win: Option<Win>,
}

pub struct Review {
    /// At its end.
    pub game: Game,
    pub moves: Vec<Reviewed>,
    /// For Black, before the first move and after each.
    pub win_rates: Vec<f64>,
    /// That of the side to move at the end.
    pub last_win: Option<Win>,
}

impl Review {
    pub fn new(mut findings: Vec<Finding>) -> Self {
        let win = Score::win_in(WIN_PLIES);
        let last = findings.pop().expect("there is a last position");
        let mut value = match (last.game.outcome(), &last.other) {
            (Some(outcome), _) => outcome
                .winner()
                .map_or(Score::DRAW, |winner| win.between(winner, last.game.side_to_move())),
            (None, other) => {
                other.as_ref().filter(|_| last.win.is_none()).map_or(win, |line| line.score)
            }
        };
        let black_rate = |value: Score, game: &Game| {
            value.between(game.side_to_move(), Colour::Black).win_rate()
        };
        let follows_proof = |finding: &Finding| {
            finding.win.as_ref().is_some_and(|win| win.line.first().copied() == finding.played)
        };
        if findings.last().is_some_and(follows_proof) {
            value = -win;
        }
        let (mut moves, mut win_rates) = (Vec::new(), vec![black_rate(value, &last.game)]);
        while let Some(finding) = findings.pop() {
            let Finding { game, played, other, win: own_win } = finding;
            let (score, other) = (-value, other.expect("the game went on"));
            // After the first move of a proof, the search is wrong if it sees a defence.
            let other_score =
                if findings.last().is_some_and(follows_proof) { -win } else { other.score };
            let score = if other_score == -win { score.min(-win) } else { score };
            value = if own_win.is_some() { win.max(score) } else { score.max(other_score) };
            let mark = match value.win_rate() - score.win_rate() {
                _ if own_win.is_some() && !score.is_win() => Some(Mark::MissedWin),
                BLUNDER.. => Some(Mark::Blunder),
                MISTAKE.. => Some(Mark::Mistake),
                _ => None,
            };
            let better = match &own_win {
                Some(win) => win.line.clone(),
                None => other.moves.into_iter().take(MOST_MOVES).collect(),
            };
            win_rates.push(black_rate(value, &game));
            let (number, side) = (game.moves().len() + 1, game.side_to_move());
            moves.push(Reviewed {
                number,
                side,
                played,
                best: value,
                score,
                mark,
                better,
                win: own_win,
            });
        }
        moves.reverse();
        win_rates.reverse();
        let mut review = Self { game: last.game, moves, win_rates, last_win: last.win };
        review.mark_losing_move();
        review
            .moves
            .iter_mut()
            .filter(|reviewed| reviewed.mark.is_none())
            .for_each(|reviewed| reviewed.better.clear());
        review
    }

    fn mark_losing_move(&mut self) {
        let loser = match self.win_rates[self.moves.len()] {
            ..HOPELESS => Colour::Black,
            rate if rate > 1.0 - HOPELESS => Colour::White,
            _ => return,
        };
        let last_fall_below = |hope: f64| {
            self.moves.iter().rposition(|reviewed| {
                let [from, to] = [reviewed.best, reviewed.score].map(Score::win_rate);
                reviewed.side == loser && from >= hope && to < hope
            })
        };
        if let Some(index) = [LOST, HOPELESS, LAST_HOPE].into_iter().find_map(last_fall_below) {
            self.moves[index].mark = Some(Mark::LosingMove);
        }
    }

    pub fn losing_move(&self) -> Option<&Reviewed> {
        self.moves.iter().find(|reviewed| reviewed.mark == Some(Mark::LosingMove))
    }

    /// What is to be said of the move at `index`, if it is marked.
    pub fn remark(&self, index: usize) -> Option<String> {
        let Reviewed { side, best, score, mark, better, win, .. } = &self.moves[index];
        let title =
            ["A mistake", "A blunder", "A missed win", "The losing move"][(*mark)? as usize];
        let [from, to] = [best, score].map(|score| 100.0 * score.win_rate());
        let mut remark = match win {
            Some(win) => format!(
                "{title}: {side} had a {}, and now has {to:.0}%. The win: {}.",
                win.mode,
                names(better)
            ),
            None => format!(
                "{title}: {side} falls from {from:.0}% to {to:.0}%. Better: {}.",
                names(better)
            ),
        };
        if let Some(win) = self.moves.get(index + 1).map_or(&self.last_win, |next| &next.win) {
            remark += &format!(" {} now has a {}: {}.", !*side, win.mode, names(&win.line));
        }
        Some(remark)
    }

    /// Each move's name in players' terms, if it makes a threat.
    pub fn threats(&self) -> Vec<Option<&'static str>> {
        let (mut game, mut names) = (self.game.clone(), Vec::new());
        while let Some(&played) = game.moves().last() {
            game.undo();
            names.push(
                played
                    .filter(|&point| game.foul(point).is_none())
                    .and_then(|point| terms::threat(&game, point)),
            );
        }
        names.reverse();
        names
    }
}
