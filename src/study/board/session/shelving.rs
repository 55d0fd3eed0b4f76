//! Choosing what is on the board.

use serde_json::json;

use super::Session;
use crate::engine::level::Level;
use crate::formats::record::{Builder, Record};
use crate::games::any_game::{AnyGame, AnyRule};
use crate::games::tricolour::ColouredRule;
use crate::position::game::Game;
use crate::study::board::refusal::Refusal;
use crate::study::board::request::ShelfRequest;
use crate::study::board::work::{Play, Reading, Spot, Study, Terms, Work};

/// A three-colour game has no variations, so it opens as a game between people.
pub(super) fn as_play(record: &Record) -> Option<Result<Work, Refusal>> {
    let (rule, size) = (AnyRule::Coloured(ColouredRule::stated_in(record)?), record.size);
    let (people, level) = ([true; 3], Level::FULL);
    let terms = Terms { rule, size, procedure: None, from: None, people, level, clock: None };
    Some(AnyGame::replay(record).map_err(Refusal::from).and_then(|states| {
        Ok(Work::Play(Play::new(terms, &states[states.len() - 1].actions())?.into()))
    }))
}

fn open(
    name: &str,
    bytes: &[u8],
    reading: Reading,
    game: usize,
) -> Result<(Work, Vec<String>), Refusal> {
    let (mut study, warnings) = Study::open(name, bytes.to_vec(), reading)?;
    study.choose(study.index_of(game + 1)?);
    let play = as_play(study.record()).transpose()?;
    Ok((play.unwrap_or(Work::Study(study.into())), warnings))
}

impl Session {
    /// Goes on with the latest work. If that cannot be read, it stays as it is and the page says why.
    pub fn resume(&mut self) {
        let latest = self.shelf.latest(None).map_err(Refusal::from);
        if let Err(refusal) = latest.and_then(|id| id.map_or(Ok(()), |id| self.take_up(&id))) {
            self.say(&refusal.json());
        }
    }

    /// Opens a file, or goes on with the work that was done on the same file before. Returns the
    /// reader's warnings. `game` counts from 0.
    pub fn begin(
        &mut self,
        name: &str,
        bytes: &[u8],
        reading: Reading,
        game: usize,
    ) -> Result<Vec<String>, Refusal> {
        let (work, warnings) = open(name, bytes, reading, game)?;
        if let Work::Study(new) = &work
            && let Some(id) = self.shelf.latest(Some(&new.fingerprint))?
            && let Ok((Work::Study(mut old), place)) = self.shelf.load(&id)
            && old.is_precious()
            && (old.fingerprint != new.fingerprint || old.state.reading == new.state.reading)
        {
            if game > 0 {
                old.choose(game);
            }
            self.say(&json!({ "type": "notice", "code": "resumed", "details": [] }));
            return self.put_on_board(Work::Study(old), Some(place)).map(|()| warnings);
        }
        self.shelf.sweep()?;
        self.put_on_board(work, None).map(|()| warnings)
    }

    fn take_up(&mut self, id: &str) -> Result<(), Refusal> {
        let (work, place) = self.shelf.load(id)?;
        self.put_on_board(work, Some(place))
    }

    /// If the present work cannot be saved, it stays on the board.
    pub(super) fn put_on_board(
        &mut self,
        work: Work,
        place: Option<(String, Vec<u8>)>,
    ) -> Result<(), Refusal> {
        self.shelf.leave(&self.work, place)?;
        (self.work, self.is_saved) = (work, false);
        self.drop_tasks();
        Ok(())
    }

    pub(super) fn study_anew(&mut self, record: &Record) -> Result<(), Refusal> {
        self.put_on_board(Work::Study(Study::of(record).into()), None)
    }

    pub(super) fn shelve(&mut self, request: ShelfRequest, file: &[u8]) -> Result<(), Refusal> {
        match request {
            ShelfRequest::New { rule, size } => {
                self.study_anew(&Builder::of_game(&Game::new(rule, size)).finish())?;
            }
            ShelfRequest::Open { name } => {
                let opened = open(&name, file, Reading::default(), 0);
                self.say(&json!({ "type": "opened", "isRead": opened.is_ok() }));
                self.opened = Some(opened?);
            }
            ShelfRequest::Accept => {
                let Some((work, warnings)) = self.opened.take() else { return Ok(()) };
                self.put_on_board(work, None)?;
                if !warnings.is_empty() {
                    self.say(&json!({ "type": "notice", "code": "read", "details": warnings }));
                }
            }
            ShelfRequest::Discard => self.opened = None,
            ShelfRequest::Start { mut terms, here } => {
                if let (Work::Study(study), true) = (&self.work, here) {
                    study.game().check_in_progress()?;
                    terms.from = Some(Spot::of(&study.game()));
                }
                self.put_on_board(Work::Play(Play::new(*terms, &[])?.into()), None)?;
            }
            ShelfRequest::Resume { id } if self.shelf.is_present(&id) => {}
            ShelfRequest::Resume { id } => self.take_up(&id)?,
            ShelfRequest::Forget { id } => {
                self.shelf.forget(&id)?;
                self.say(&self.shelf.recent()?);
            }
            ShelfRequest::Recent => self.say(&self.shelf.recent()?),
        }
        Ok(())
    }
}
