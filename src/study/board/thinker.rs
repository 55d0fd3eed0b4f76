//! The searches of the board.

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use serde_json::{Value, json};

use super::job::{Event, Job, Order, Report};
use super::position_view::score_json;
use super::work::{Spot, Terms, replay};
use crate::book::{self, Book};
use crate::engine::Options;
use crate::engine::level::Level;
use crate::formats::record::{self, Hints};
use crate::games::procedure::Action;
use crate::position::board::Point;
use crate::search::{Analysis, Exclusions, Limits, Progress};
use crate::study::player::Player;
use crate::study::review::{GameOpening, Reviewer};
use crate::study::solving::{self, Conclusion};
use crate::support::stop::Stop;

const LINES: usize = 5;
/// An analysis rests after this, unless it is asked to go deeper.
const ANALYSIS_TIME: Duration = Duration::from_secs(60);
const REVIEW_TIME: Duration = Duration::from_millis(400);
const RATING_TIME: Duration = Duration::from_millis(800);

type Outcome = Result<Event, Box<dyn Error>>;
type Tell<'a> = &'a (dyn Fn(Value) + Sync);

pub struct Thinker {
    player: Player,
    /// Where proofs are kept if the user's book cannot take them.
    scratch: Option<Arc<Book>>,
}

impl Thinker {
    pub fn new(options: Options, book: Option<Arc<Book>>, seed: u64) -> Self {
        Self { player: Player::new(Options { seed, ..options }, book, seed), scratch: None }
    }

    /// Solving and reviewing run on the current rayon pool.
    pub fn obey(&mut self, order: Order, stop: &Stop, report: &(dyn Fn(Report) + Sync)) {
        let Order { number, job } = order;
        let Some(job) = job.filter(|_| !stop.is_raised()) else { return };
        let tell = &|message| report(Report { number, event: Event::Progress(message) });
        let saves = matches!(job, Job::Analyse { .. }) && self.player.book.is_some();
        // A fault must not leave the page waiting.
        let outcome = catch_unwind(AssertUnwindSafe(|| self.work(job, stop, tell)));
        let outcome = outcome.unwrap_or_else(|_| Err("an internal fault".into()));
        let outcome = outcome.map_err(|error| error.to_string());
        let event = match stop.is_raised() {
            false => outcome.unwrap_or_else(Event::Failed),
            true if saves => Event::Saved(outcome.map(drop)),
            true => return,
        };
        report(Report { number, event });
    }

    fn work(&mut self, job: Job, stop: &Stop, tell: Tell) -> Outcome {
        let limits = Limits { stop: stop.clone(), ..Limits::default() };
        match job {
            Job::Analyse { spot, excluded, is_endless } => {
                let turn = (!is_endless).then_some(ANALYSIS_TIME);
                self.analyse(&spot, excluded, Limits { turn, ..limits }, tell)
            }
            Job::Solve(spot) => self.solve(&spot, stop, tell),
            Job::Refute(spot) => self.refute(&spot),
            Job::Review(sgf) => self.review(&sgf, limits, tell),
            Job::Rate(spot) => self.rate(&spot, limits),
            Job::Act { terms, actions, left_ms, is_hint } => {
                let timed = terms.control().limits(left_ms.map(Duration::from_millis));
                self.act(&terms, &actions, is_hint, Limits { stop: limits.stop, ..timed })
            }
        }
    }

    fn analyse(
        &mut self,
        spot: &Spot,
        excluded: Vec<Point>,
        limits: Limits,
        tell: Tell,
    ) -> Outcome {
        let Player { engine, book, .. } = &mut self.player;
        engine.start_at_level(Level::FULL);
        let exclusions = Exclusions::first_moves(excluded);
        let limits = Limits { lines: LINES, is_analysis: true, exclusions, ..limits };
        let analysis =
            book::search(book.as_deref(), engine, &spot.game()?, &limits, &mut |event| {
                if let Progress::Iteration(analysis) = event {
                    tell(analysis_json(analysis, false));
                }
            })?;
        book.iter().try_for_each(|book| book.check())?;
        Ok(Event::Progress(analysis_json(&analysis, true)))
    }

    fn proofs(&mut self) -> Arc<Book> {
        let own = self.player.book.clone().filter(|book| !book.is_read_only());
        own.unwrap_or_else(|| self.scratch.get_or_insert_with(|| Book::in_memory().into()).clone())
    }

    fn solve(&mut self, spot: &Spot, stop: &Stop, tell: Tell) -> Outcome {
        let (game, options) = (spot.game()?, self.player.engine.options());
        let options = Options { level: Level::FULL, ..options.clone() };
        let settings = solving::Settings { options, stop: stop.clone(), ..Default::default() };
        let progress = solving::Progress::watched(Duration::from_millis(200), |status| {
            let proven = status.lemmas + status.refuted;
            let left: usize = status.replies_left.iter().sum();
            tell(
                json!({ "type": "solving", "proven": proven, "left": left, "line": status.hardest }),
            );
        });
        game.check_in_progress()?;
        Ok(Event::Solved(match solving::solve(&self.proofs(), &game, &settings, &progress)? {
            Conclusion::Proven(score) => {
                let side = game.side_to_move();
                Some(if score.is_win() { side } else { !side }).zip(score.plies_to_five())
            }
            _ => None,
        }))
    }

    fn refute(&mut self, spot: &Spot) -> Outcome {
        let win = self.proofs().snapshot()?.proven_move(&spot.game()?)?;
        Ok(Event::Refuted(win.map(|win| (win.first, win.plies))))
    }

    fn review(&self, sgf: &str, limits: Limits, tell: Tell) -> Outcome {
        let record = record::read(sgf.as_bytes(), Hints::default())?.records.swap_remove(0);
        let game = record.game()?;
        let opening = GameOpening::stated(&record, &game);
        let (limits, book) =
            (Limits { turn: Some(REVIEW_TIME), ..limits }, self.player.book.clone());
        let (total, done) = (Reviewer::work(&game, &opening), AtomicUsize::new(0));
        let progress = || {
            let done = done.fetch_add(1, Relaxed) + 1;
            tell(json!({ "type": "reviewing", "done": done, "total": total }));
        };
        let reviewer = Reviewer { options: Options::default(), limits, book };
        Ok(Event::Reviewed(reviewer.review(&record, &game, opening, progress).json(&record, 1)))
    }

    fn rate(&mut self, spot: &Spot, limits: Limits) -> Outcome {
        let (game, engine) = (spot.game()?, &mut self.player.engine);
        engine.start_at_level(Level::FULL);
        let for_mover = |winner| f64::from(u8::from(winner != game.side_to_move()));
        Ok(Event::Rated(match game.outcome() {
            Some(outcome) => outcome.winner().map_or(0.5, for_mover),
            None => {
                let limits = Limits { turn: Some(RATING_TIME), is_analysis: true, ..limits };
                1.0 - engine.search(&game, &limits)?.score().win_rate()
            }
        }))
    }

    fn act(&mut self, terms: &Terms, actions: &[Action], is_hint: bool, limits: Limits) -> Outcome {
        self.player.engine.start_at_level(if is_hint { Level::FULL } else { terms.level });
        Ok(Event::Chosen(self.player.decide(&replay(terms, actions)?, &limits)?.actions))
    }
}

fn analysis_json(analysis: &Analysis, is_done: bool) -> Value {
    let lines = analysis.lines.iter();
    let lines = lines.map(|line| json!({ "moves": line.moves, "score": score_json(line.score) }));
    json!({
        "type": "analysis", "lines": lines.collect::<Vec<_>>(), "depth": analysis.depth,
        "nodes": analysis.nodes, "done": is_done,
    })
}
