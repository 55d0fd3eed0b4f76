//! From the worth of each move and step to its mark.

use serde::Serialize;

use super::findings::{Finding, VerifiedWin, Worth, worths};
use super::opening::{Decision, GameOpening};
use crate::formats::record::Record;
use crate::games::notation::one_line;
use crate::games::procedure::Action;
use crate::position::board::{Colour, Point};
use crate::position::game::Game;

/// The falls in a player's win rate that make a mistake and a blunder.
pub const MISTAKE: f64 = 0.12;
const BLUNDER: f64 = 0.3;
/// Below this win rate a game counts as lost, if it never recovers.
const LOST: f64 = 0.25;
/// A game that was not played out has a loser if it ends below this.
const HOPELESS: f64 = 0.1;
/// A loser who never stood better than this has no move to blame.
const LAST_HOPE: f64 = 0.02;
const MOST_MOVES: usize = 12;

/// What a review holds against a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Blame {
    /// The win rate falls by 12 points or more.
    Mistake,
    /// It falls by 30 points or more.
    Blunder,
    /// A blunder in a position that the solver proves to be won, which a longer search confirms.
    MissedWin,
    /// The game was lost after it.
    LosingMove,
}

impl Blame {
    fn of(worth: Worth, had_win: bool) -> Option<Self> {
        match worth.loss() {
            BLUNDER.. if had_win => Some(Self::MissedWin),
            BLUNDER.. => Some(Self::Blunder),
            MISTAKE.. => Some(Self::Mistake),
            _ => None,
        }
    }
}

pub struct ReviewedMove {
    pub number: usize,
    pub side: Colour,
    /// `None` for a pass.
    pub played: Option<Point>,
    /// For the mover. A move of the opening has the worth of the position that the opening ends in.
    pub worth: Worth,
    pub mark: Option<Blame>,
    /// For a marked move, the better one and what follows it.
    pub better: Vec<Point>,
    /// The mover's, before the move.
    pub win: Option<VerifiedWin>,
}

pub struct ReviewedStep {
    /// The number of moves on the board after it.
    pub number: usize,
    /// The colour that its player ends with, if that is known.
    pub player: Option<Colour>,
    pub actions: Vec<Action>,
    pub worth: Worth,
    pub mark: Option<Blame>,
    /// For a marked step, the better turn.
    pub better: Vec<Action>,
}

impl ReviewedStep {
    pub(super) fn new(decision: &Decision, worth: Worth, better: Vec<Action>) -> Self {
        let mark = Blame::of(worth, false);
        Self {
            number: decision.after.game().moves().len(),
            player: decision.player,
            actions: decision.actions.clone(),
            worth,
            mark,
            better: if mark.is_some() { better } else { Vec::new() },
        }
    }
}

pub struct Review {
    /// At its end.
    pub game: Game,
    pub opening: GameOpening,
    /// By the colour that each ends with.
    pub players: [String; 2],
    pub steps: Vec<ReviewedStep>,
    pub moves: Vec<ReviewedMove>,
    /// For Black, before the first move and after each.
    pub win_rates: Vec<f64>,
    /// That of the side to move at the end.
    pub last_win: Option<VerifiedWin>,
}

impl Review {
    /// There is a finding for each position from the end of the opening on.
    pub(super) fn new(
        record: &Record,
        opening: GameOpening,
        steps: Vec<ReviewedStep>,
        mut findings: Vec<Finding>,
    ) -> Self {
        let worths = worths(&findings);
        let for_black = |(finding, worth): (&Finding, &Worth)| {
            worth.best.between(finding.game.side_to_move(), Colour::Black)
        };
        let leads: Vec<_> = findings.iter().zip(&worths).map(for_black).collect();
        let win_rates = std::iter::repeat_n(&leads[0], opening.length).chain(&leads);
        let win_rates = win_rates.map(|lead| lead.win_rate()).collect();
        let last = findings.pop().expect("there is a last position");
        let unjudged =
            last.game.moves()[..opening.length].iter().zip(1..).map(|(&played, number)| {
                let side = record.mover(number as u32);
                let lead = leads[0].between(Colour::Black, side);
                let worth = Worth { best: lead, played: lead };
                ReviewedMove {
                    number,
                    side,
                    played,
                    worth,
                    mark: None,
                    better: Vec::new(),
                    win: None,
                }
            });
        let mut moves: Vec<_> =
            unjudged.chain(findings.into_iter().zip(worths).map(judged)).collect();
        mark_losing_move(&mut moves, leads[leads.len() - 1].win_rate());
        moves.iter_mut().filter(|each| each.mark.is_none()).for_each(|each| each.better.clear());
        let players = players(record, &opening);
        Self { game: last.game, opening, players, steps, moves, win_rates, last_win: last.win }
    }

    pub fn losing_move(&self) -> Option<&ReviewedMove> {
        self.moves.iter().find(|reviewed| reviewed.mark == Some(Blame::LosingMove))
    }

    /// The colour that stood hopeless when the opening ended, and ever after.
    pub fn lost_in_opening(&self) -> Option<Colour> {
        let loser = loser_at(self.win_rates[0]).filter(|_| self.opening.length > 0)?;
        self.win_rates.iter().all(|&rate| loser_at(rate) == Some(loser)).then_some(loser)
    }

    /// The forced win of the side to move after `number` moves.
    pub fn win_after(&self, number: usize) -> Option<&VerifiedWin> {
        self.moves.get(number).map_or(&self.last_win, |next| &next.win).as_ref()
    }
}

fn judged((Finding { game, played, other, win, .. }, worth): (Finding, Worth)) -> ReviewedMove {
    let better = match &win {
        Some(win) => win.line.clone(),
        None => other.into_iter().flat_map(|line| line.moves).take(MOST_MOVES).collect(),
    };
    let (number, side) = (game.moves().len() + 1, game.side_to_move());
    ReviewedMove { number, side, played, worth, mark: Blame::of(worth, win.is_some()), better, win }
}

fn loser_at(blacks_rate: f64) -> Option<Colour> {
    match blacks_rate {
        ..HOPELESS => Some(Colour::Black),
        rate => (rate > 1.0 - HOPELESS).then_some(Colour::White),
    }
}

fn mark_losing_move(moves: &mut [ReviewedMove], blacks_last_rate: f64) {
    let Some(loser) = loser_at(blacks_last_rate) else { return };
    let last_fall_below = |hope: f64| {
        moves.iter().rposition(|ReviewedMove { side, worth, .. }| {
            *side == loser && worth.best.win_rate() >= hope && worth.played.win_rate() < hope
        })
    };
    if let Some(index) = [LOST, HOPELESS, LAST_HOPE].into_iter().find_map(last_fall_below) {
        moves[index].mark = Some(Blame::LosingMove);
    }
}

/// The record's names, if they tell the players apart.
fn players(record: &Record, opening: &GameOpening) -> [String; 2] {
    let names = ["PB", "PW"].map(|property| record.info().get(property));
    Colour::BOTH.map(|colour| match (names[colour], opening.first_player) {
        (Some(name), _) if names[0] != names[1] => one_line(name),
        (_, Some(first)) => format!("Player {}", if colour == first { 1 } else { 2 }),
        (_, None) => colour.to_string(),
    })
}
