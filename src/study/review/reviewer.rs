//! The searches of a review.

use std::sync::Arc;

use rayon::prelude::*;

use super::findings::{Finding, VerifiedWin, Worth, uncounted_win, worths};
use super::judgement::{MISTAKE, Review, ReviewedStep};
use super::opening::{Decision, GameOpening};
use crate::book::{self, Book};
use crate::engine::solver::{self, Problem, Solution, Verdict};
use crate::engine::{Engine, Options};
use crate::eval::Score;
use crate::formats::record::Record;
use crate::games::procedure::ProcedureGame;
use crate::position::board::Point;
use crate::position::game::Game;
use crate::proof::Mode;
use crate::proof::verify::{Thoroughness, verify};
use crate::search::{Exclusions, Limits, Line};
use crate::study::player::{Choice, Player};

/// The solver gets one part of a position's time for so many of the search's.
const SEARCH_PARTS: u32 = 3;
/// Before a move is blamed for giving up a win, it gets a search that is so many times longer.
const SECOND_LOOK: u32 = 10;
/// A step of a procedure takes many searches, so it gets this many times a position's limit.
const STEP_LOOK: u32 = 2;

pub struct Reviewer {
    pub options: Options,
    /// For each position.
    pub limits: Limits,
    pub book: Option<Arc<Book>>,
}

impl Reviewer {
    /// How often the review of a game calls its `progress`.
    pub fn work(game: &Game, opening: &GameOpening) -> usize {
        game.moves().len() - opening.length + 1 + opening.decisions.len()
    }

    /// `game` is the main line of `record`. It runs on the current rayon pool.
    pub fn review(
        &self,
        record: &Record,
        game: &Game,
        opening: GameOpening,
        progress: impl Fn() + Sync,
    ) -> Review {
        let (mut positions, mut earlier) = (vec![(game.clone(), None)], game.clone());
        for &played in game.moves()[opening.length..].iter().rev() {
            earlier.undo();
            positions.push((earlier.clone(), played));
        }
        positions.reverse();
        let positions = positions.into_par_iter().with_max_len(1);
        let findings = positions.map(|(game, played)| self.find(game, played));
        let mut findings: Vec<Finding> = findings.inspect(|_| progress()).collect();
        self.look_again(&mut findings);
        let steps = opening.decisions.par_iter().with_max_len(1).map(|step| self.judge(step));
        let steps = steps.inspect(|_| progress()).collect();
        Review::new(record, opening, steps, findings)
    }

    fn find(&self, game: Game, played: Option<Point>) -> Finding {
        let turn = self.limits.turn.map(|time| time / (SEARCH_PARTS + 1) * SEARCH_PARTS);
        let limits = Limits { turn, ..self.limits.clone() };
        let other = match self.book {
            // A book can only keep and recall a search of all moves.
            Some(_) => self.search(&game, &Limits { lines: 2, ..limits }),
            None => self
                .search(&game, &Limits { exclusions: Exclusions::first_moves(played), ..limits }),
        };
        let other = other.into_iter().min_by_key(|line| Some(line.moves[0]) == played);
        let win = other.as_ref().and_then(|_| self.verified_win(&game));
        Finding { game, played, other, win, ceiling: None }
    }

    /// The best lines. There are none if the game is over.
    fn search(&self, game: &Game, limits: &Limits) -> Vec<Line> {
        let limits = Limits { is_analysis: true, ..limits.clone() };
        let engine = &mut Engine::new(self.options.clone());
        let analysis = book::search(self.book.as_deref(), engine, game, &limits, &mut |_| {});
        analysis.map_or(Vec::new(), |analysis| analysis.lines)
    }

    fn verified_win(&self, game: &Game) -> Option<VerifiedWin> {
        let limits = Limits {
            turn: self.limits.turn.map(|time| time / (SEARCH_PARTS + 1)),
            nodes: self.limits.nodes.map(|nodes| nodes / u64::from(SEARCH_PARTS)),
            ..self.limits.clone()
        };
        [Mode::Vcf, Mode::Vct].into_iter().find_map(|mode| {
            let problem = Problem { game: game.clone(), attacker: game.side_to_move(), mode };
            let Solution { line, proof, .. } = self.solve(&problem, &limits, true);
            Some(VerifiedWin {
                mode,
                line,
                proof: proof.filter(|proof| verify(proof, Thoroughness::Zones).is_ok())?,
            })
        })
    }

    fn solve(&self, problem: &Problem, limits: &Limits, wants_proof: bool) -> Solution {
        let settings = solver::SolverSettings {
            options: self.options.clone(),
            time: limits.turn,
            nodes: limits.nodes,
            stop: limits.stop.clone(),
            shortest: false,
            wants_proof,
        };
        book::solve(self.book.as_deref(), problem, &settings)
    }

    /// Sets the ceiling of each position that follows a move in a won position. A short search often
    /// sees a defence where there is none, and the winner must not be blamed for that.
    fn look_again(&self, findings: &mut [Finding]) {
        for index in 1..findings.len() {
            let Finding { played, win, .. } = &findings[index - 1];
            if win.as_ref().is_some_and(|win| win.line.first() == played.as_ref()) {
                findings[index].ceiling = Some(-uncounted_win());
            }
        }
        // A new ceiling changes the earlier values, and so can cast doubt on another move.
        loop {
            let worths = worths(findings);
            let doubtful = findings[1..].iter_mut().zip(worths).filter(|(next, worth)| {
                let is_settled = worth.played.is_loss() || next.game.outcome().is_some();
                let is_blamed = worth.best.is_win() && worth.loss() >= MISTAKE;
                is_blamed && !is_settled && next.ceiling.is_none()
            });
            let doubtful: Vec<&mut Finding> = doubtful.map(|(next, _)| next).collect();
            if doubtful.is_empty() {
                return;
            }
            let doubtful = doubtful.into_par_iter().with_max_len(1);
            doubtful.for_each(|next| next.ceiling = Some(self.ceiling(&next.game)));
        }
    }

    /// What `game` is worth to its mover, whose opponent may still have a forced win.
    fn ceiling(&self, game: &Game) -> Score {
        let (attacker, limits) = (!game.side_to_move(), self.longer(SECOND_LOOK));
        let problem = Problem { game: game.clone(), attacker, mode: Mode::Vct };
        match self.solve(&problem, &limits, false).verdict {
            Verdict::Win => -uncounted_win(),
            _ => self.search(game, &limits)[0].score,
        }
    }

    fn longer(&self, factor: u32) -> Limits {
        Limits {
            turn: self.limits.turn.map(|time| time.saturating_mul(factor)),
            nodes: self.limits.nodes.map(|nodes| nodes.saturating_mul(factor.into())),
            ..self.limits.clone()
        }
    }

    /// Compares a decision with the strategist's choice. Both are valued in the same way, by the state
    /// that they lead to, since the best of many quick estimates is always too high.
    fn judge(&self, decision: &Decision) -> ReviewedStep {
        let Decision { before, actions, after, .. } = decision;
        let played = self.worth_for(before.actor(), after);
        let choice = self.choice(before).filter(|choice| !choice.actions.starts_with(actions));
        let rival = choice.filter(|choice| choice.worth > played).and_then(|choice| {
            let mut state = before.clone();
            choice.actions.iter().try_for_each(|&action| state.force(action)).ok()?;
            Some((choice.worth.min(self.worth_for(before.actor(), &state)), choice.actions))
        });
        let (best, better) = rival.unwrap_or((played, Vec::new()));
        ReviewedStep::new(decision, Worth { best: best.max(played), played }, better)
    }

    /// `None` if the game is over.
    fn choice(&self, state: &ProcedureGame) -> Option<Choice> {
        let mut player = Player::new(self.options.clone(), self.book.clone(), 0);
        Some(player.choices(state, &self.longer(STEP_LOOK)).ok()?.swap_remove(0))
    }

    fn worth_for(&self, seat: usize, state: &ProcedureGame) -> Score {
        let winner = state.game().outcome().and_then(|outcome| outcome.winner());
        let (holder, worth) = match (winner, self.choice(state)) {
            (Some(colour), _) => (state.holder(colour), uncounted_win()),
            (None, choice) => (state.actor(), choice.map_or(Score::DRAW, |choice| choice.worth)),
        };
        if holder == seat { worth } else { -worth }
    }
}
