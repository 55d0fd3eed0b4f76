//! One user's board: its state, and the answer to each request.

mod exporting;
mod playing;
mod shelving;
mod studying;
mod tasks;

use std::sync::Arc;

use serde_json::{Value, json};

use super::book_view::book_json;
use super::job::{Job, Order};
use super::position_view::{ending_json, position_json};
use super::refusal::Refusal;
use super::request::Request;
use super::shelf::{Shelf, Store};
use super::work::{Spot, Study, Work};
use crate::book::Book;
use crate::formats::record::Builder;
use crate::games::any_game::AnyGame;
use crate::position::board::{Point, Size};
use crate::position::game::Game;
use crate::position::rules::Rule;
use tasks::{Proven, Retry};

pub const MOST_REQUEST_BYTES: usize = 1 << 20;
pub const MOST_FILE_BYTES: usize = 128 << 20;

pub enum Output {
    /// JSON for the page.
    Message(String),
    Order(Order),
}

/// What the user has asked of the analysis of one position.
#[derive(Default)]
struct Wishes {
    spot: Option<Spot>,
    excluded: Vec<Point>,
    is_endless: bool,
}

pub struct Session {
    shelf: Shelf,
    book: Option<Arc<Book>>,
    work: Work,
    is_saved: bool,
    /// What has been read and not yet accepted, with the reader's warnings.
    opened: Option<(Work, Vec<String>)>,
    /// Whether a page is open, and if so whether it wants the analysis.
    attendance: Option<bool>,
    wishes: Wishes,
    /// What the user is waiting for. It comes before the analysis.
    task: Option<Job>,
    proven: Option<Proven>,
    retry: Option<Retry>,
    order: Order,
    outputs: Vec<Output>,
}

impl Session {
    /// With an empty board. [`Self::resume`] or [`Self::begin`] should follow.
    pub fn new(store: Box<dyn Store>, book: Option<Arc<Book>>) -> Self {
        let record = Builder::of_game(&Game::new(Rule::default(), Size::default())).finish();
        Self {
            shelf: Shelf::new(store),
            book,
            work: Work::Study(Study::of(&record).into()),
            is_saved: true,
            opened: None,
            attendance: None,
            wishes: Wishes::default(),
            task: None,
            proven: None,
            retry: None,
            order: Order::default(),
            outputs: Vec::new(),
        }
    }

    /// `message` is a request as one line of JSON. The bytes of a file may follow the line.
    pub fn receive(&mut self, message: &[u8]) -> Vec<Output> {
        if let Err(refusal) = self.obey(message) {
            self.say(&refusal.json());
        }
        self.show()
    }

    /// The page has closed, so the search and the clock stop.
    pub fn leave(&mut self) -> Vec<Output> {
        (self.attendance, self.task, self.opened) = (None, None, None);
        self.is_saved &= matches!(self.work, Work::Study(_));
        self.show()
    }

    /// A host calls this whenever it has nothing else to do.
    pub fn save(&mut self) -> Vec<Output> {
        if !std::mem::replace(&mut self.is_saved, true)
            && let Err(error) = self.shelf.save(&self.work)
        {
            self.say(&Refusal::from(error).json());
        }
        self.take_outputs()
    }

    fn obey(&mut self, message: &[u8]) -> Result<(), Refusal> {
        let mut parts = message.splitn(2, |&byte| byte == b'\n');
        let (line, file) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        if line.len() > MOST_REQUEST_BYTES || file.len() > MOST_FILE_BYTES {
            return Err(Refusal::new("too-large", "a request may take 1 MiB, and a file 128 MiB"));
        }
        let request = serde_json::from_slice(line)?;
        self.is_saved &= matches!(request, Request::Attend { .. } | Request::Export { .. });
        match (request, &mut self.work) {
            (Request::Attend { analyses }, _) => self.attendance = Some(analyses),
            (Request::Cancel, _) => self.drop_tasks(),
            (Request::Export { format }, _) => self.export(format)?,
            (Request::Shelf(request), _) => self.shelve(request, file)?,
            (Request::Undo, Work::Study(study)) => study.undo().map(|()| self.drop_tasks())?,
            (Request::Undo, Work::Play(play)) => play.undo().map(|()| self.drop_tasks())?,
            (Request::Point { point }, Work::Study(_)) => self.place(&point)?,
            (Request::Point { point }, Work::Play(play)) => {
                let action = play.action_at(point.trim().parse()?);
                self.act(vec![action])?;
            }
            (Request::Study(request), _) => self.study(request)?,
            (Request::Play(request), _) => self.play(request)?,
        }
        Ok(())
    }

    fn drop_tasks(&mut self) {
        (self.task, self.proven, self.retry) = (None, None, None);
    }

    fn say(&mut self, message: &Value) {
        self.outputs.push(Output::Message(message.to_string()));
    }

    /// Messages wait until a page is there to read them.
    fn take_outputs(&mut self) -> Vec<Output> {
        let is_due =
            |output: &mut Output| self.attendance.is_some() || matches!(output, Output::Order(_));
        self.outputs.extract_if(.., is_due).collect()
    }

    /// Orders the work that is wanted now, and shows the board.
    fn show(&mut self) -> Vec<Output> {
        if let Work::Play(play) = &mut self.work {
            play.run_clock(self.attendance.is_some());
        }
        let job = self.wanted_job();
        if job != self.order.job {
            self.order = Order { number: self.order.number + 1, job };
            self.outputs.push(Output::Order(self.order.clone()));
        }
        if self.attendance.is_some() {
            let view = self.view();
            self.say(&view);
        }
        self.take_outputs()
    }

    fn wanted_job(&mut self) -> Option<Job> {
        let analyses = self.attendance?;
        match &self.work {
            Work::Play(play) if play.ending().is_some() => None,
            Work::Play(play) if !play.is_persons_turn() => Some(play.job(false)),
            Work::Play(_) => self.task.clone(),
            Work::Study(study) => {
                let game = study.game();
                let spot = Spot::of(&game);
                if self.wishes.spot.as_ref() != Some(&spot) {
                    self.wishes = Wishes { spot: Some(spot.clone()), ..Wishes::default() };
                }
                let Wishes { ref excluded, is_endless, .. } = self.wishes;
                let is_wanted = analyses && game.outcome().is_none() && self.retry.is_none();
                let analysis = || Job::Analyse { spot, excluded: excluded.clone(), is_endless };
                self.task.clone().or_else(|| is_wanted.then(analysis))
            }
        }
    }

    fn view(&mut self) -> Value {
        let task = match self.task {
            Some(Job::Solve(_)) => Some("solve"),
            Some(Job::Review(_)) => Some("review"),
            Some(Job::Rate(_)) => Some("rate"),
            Some(Job::Act { .. }) => Some("hint"),
            _ => None,
        };
        let mut view = match &self.work {
            Work::Study(study) => {
                let game = study.game();
                let book = self.book.as_ref().map(|book| book_json(book, &game)).transpose();
                let view = json!({
                    "rule": game.rule(), "side": game.side_to_move(),
                    "ending": game.outcome().map(|outcome| ending_json(outcome.into())),
                    "position": position_json(game.board(), game.moves(), Some(&game)),
                    "study": study.json(), "excluded": self.wishes.excluded,
                    "book": book.as_ref().ok(), "proof": self.proven, "retry": self.retry,
                });
                book.err().into_iter().for_each(|error| self.say(&Refusal::from(error).json()));
                view
            }
            Work::Play(play) => {
                let game = play.game();
                let plain = if let AnyGame::Plain(game) = game { Some(game.game()) } else { None };
                json!({
                    "rule": game.rule(), "side": game.acting_side(),
                    "ending": play.ending().map(ending_json),
                    "position": position_json(game.board(), &play.moves(), plain), "play": play.json(),
                })
            }
        };
        (view["type"], view["order"], view["task"]) =
            (json!("view"), json!(self.order.number), json!(task));
        view
    }
}
