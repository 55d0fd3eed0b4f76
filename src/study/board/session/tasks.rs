//! What follows from the thinker's reports: answers from a proof, second tries, the engine's turns.

use serde::Serialize;
use serde_json::json;

use super::{Output, Session};
use crate::position::board::{Colour, Point};
use crate::study::board::job::{Event, Job, Report};
use crate::study::board::refusal::Refusal;
use crate::study::board::work::Spot;

/// A second try is good if its win rate is this close to the best move's.
const GOOD_ENOUGH: f64 = 0.06;

/// A position that was solved. After it, the proof answers each defence that the user plays.
#[derive(Serialize)]
pub struct Proven {
    #[serde(skip)]
    spot: Spot,
    /// The number of moves that lead to it.
    ply: usize,
    /// With the most plies to the five. `None` if nothing could be proven.
    win: Option<(Colour, usize)>,
    /// The last move that the proof gave, with the plies from there.
    pub answer: Option<(Point, usize)>,
}

/// A second try at a move that the review has marked.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Retry {
    number: usize,
    #[serde(skip)]
    best_win_rate: f64,
    win_rate: Option<f64>,
    is_good: bool,
}

impl Session {
    pub fn hear(&mut self, Report { number, event }: Report) -> Vec<Output> {
        if let Event::Saved(result) = event {
            result.unwrap_or_else(|cause| self.say(&Refusal::new("book", cause).json()));
            return self.show();
        }
        if number != self.order.number {
            return Vec::new();
        }
        if let Event::Progress(mut message) = event {
            message["order"] = json!(number);
            self.say(&message);
            return self.take_outputs();
        }
        self.is_saved = false;
        if let Err(refusal) = self.conclude(event) {
            self.say(&refusal.json());
        }
        self.show()
    }

    fn conclude(&mut self, event: Event) -> Result<(), Refusal> {
        match (self.task.take(), event) {
            (_, Event::Failed(cause)) => return Err(Refusal::new("failed", cause)),
            (Some(Job::Solve(spot)), Event::Solved(win)) => {
                self.present_study()?.play(0, &spot.moves)?;
                self.proven = Some(Proven { ply: spot.moves.len(), spot, win, answer: None });
                self.follow_up_move()?;
            }
            (_, Event::Refuted(answer)) => {
                let left = || Refusal::new("left-proof", "the winner's moves have left the proof");
                let (study, answer) = (self.present_study()?, answer.ok_or_else(left)?);
                study.play(study.state.ply, &[Some(answer.0)])?;
                self.proven.iter_mut().for_each(|proven| proven.answer = Some(answer));
            }
            (_, Event::Reviewed(review)) => self.present_study()?.set_review(review),
            (_, Event::Rated(rate)) => self.retry.iter_mut().for_each(|retry| retry.judge(rate)),
            (Some(_), Event::Chosen(actions)) => self.present_play()?.hint = actions,
            (None, Event::Chosen(actions)) => {
                let play = self.present_play()?;
                if play.ending().is_none() {
                    play.act(actions)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Lets the proof answer the move that was just made, or the engine judge a second try.
    pub(super) fn follow_up_move(&mut self) -> Result<(), Refusal> {
        let study = self.present_study()?;
        let (game, review) = (study.game(), study.review().cloned());
        let spot = Spot::of(&game);
        self.task.take_if(|task| matches!(task, Job::Refute(_) | Job::Rate(_)));
        self.retry.take_if(|retry| retry.number != spot.moves.len());
        if let Some((retry, review)) = self.retry.as_mut().zip(review) {
            let (reviewed, point) = (&review["moves"][retry.number - 1], json!(spot.moves.last()));
            match reviewed["win_rate"].as_f64() {
                _ if reviewed["better"][0] == point => retry.judge(retry.best_win_rate),
                Some(rate) if reviewed["move"] == point => retry.win_rate = Some(rate),
                _ => self.task = Some(Job::Rate(spot)),
            }
        } else if let Some(proven) = &mut self.proven {
            proven.answer = None;
            let is_winners_turn = proven.win.is_some_and(|win| win.0 == game.side_to_move());
            if is_winners_turn
                && game.outcome().is_none()
                && spot.moves.starts_with(&proven.spot.moves)
            {
                self.task = Some(Job::Refute(spot));
            }
        }
        Ok(())
    }

    pub(super) fn begin_retry(&mut self, number: usize) -> Result<(), Refusal> {
        let study = self.present_study()?;
        let best = |index: usize| study.review()?["moves"][index]["best_win_rate"].as_f64();
        let best_win_rate = number.checked_sub(1).and_then(best);
        let best_win_rate =
            best_win_rate.ok_or_else(|| Refusal::new("no-move", "the review has no such move"))?;
        study.go_into_review(number - 1)?;
        self.drop_tasks();
        self.retry = Some(Retry { number, best_win_rate, win_rate: None, is_good: false });
        Ok(())
    }
}

impl Retry {
    fn judge(&mut self, win_rate: f64) {
        (self.win_rate, self.is_good) =
            (Some(win_rate), self.best_win_rate - win_rate < GOOD_ENOUGH);
    }
}
