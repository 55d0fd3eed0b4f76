//! Keeping the user's studies and games between visits. docs/board.md gives the format.

use std::io;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use web_time::SystemTime;

use super::refusal::Refusal;
use super::work::{Play, PlayState, Study, StudyState, Work};
use crate::games::notation::line_text;

const FORMAT: &str = "kagetsu-board";
const VERSION: u32 = 1;
/// How many first moves tell a work from the others in the list.
const SUMMARY_MOVES: usize = 8;

/// Files under plain names, which the page never chooses.
pub trait Store {
    fn names(&self) -> io::Result<Vec<String>>;

    /// `None` if there is no such file.
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>>;

    /// It replaces the file whole, or not at all.
    fn write(&mut self, name: &str, bytes: &[u8]) -> io::Result<()>;

    fn remove(&mut self, name: &str) -> io::Result<()>;
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
    /// In milliseconds since 1970, and later than that of the works that were saved before.
    time: u64,
    name: String,
    moves: String,
    is_precious: bool,
    /// That of a study: the fingerprint of the file that it began as, and of the one that its edits
    /// apply to.
    origin: Option<String>,
    source: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    #[serde(flatten)]
    header: Header,
    study: Option<StudyState>,
    play: Option<PlayState>,
}

pub struct Shelf {
    store: Box<dyn Store>,
    /// The present work's id, and its file as this session last saw it.
    place: Option<(String, Vec<u8>)>,
    /// The time that this session gave its last save.
    last_time: Option<u64>,
}

impl Shelf {
    pub fn new(store: Box<dyn Store>) -> Self {
        Self { store, place: None, last_time: None }
    }

    /// With their ids, the latest first.
    fn headers(&self) -> io::Result<Vec<(String, Header)>> {
        let mut headers = Vec::new();
        for name in self.store.names()? {
            let Some(id) = name.strip_suffix(".json") else { continue };
            let bytes = self.store.read(&name)?.unwrap_or_default();
            let header = serde_json::from_slice::<Header>(&bytes).ok();
            headers.extend(header.filter(|it| it.format == FORMAT).map(|it| (id.to_owned(), it)));
        }
        headers.sort_by_key(|(id, header)| std::cmp::Reverse((header.time, id.clone())));
        Ok(headers)
    }

    pub fn is_present(&self, id: &str) -> bool {
        self.place.as_ref().is_some_and(|place| place.0 == id)
    }

    pub fn recent(&self) -> io::Result<Value> {
        let works = self.headers()?.into_iter().map(|(id, Header { time, name, moves, source, .. })| {
            json!({ "id": id, "time": time, "name": name, "moves": moves, "isGame": source.is_none(), "isOpen": self.is_present(&id) })
        });
        Ok(json!({ "type": "recent", "works": works.collect::<Vec<_>>() }))
    }

    /// The id of the latest work, or of the latest that began as the file `origin`.
    pub fn latest(&self, origin: Option<&str>) -> io::Result<Option<String>> {
        let fits = |header: &Header| origin.is_none() || header.origin.as_deref() == origin;
        Ok(self.headers()?.into_iter().find(|it| fits(&it.1)).map(|it| it.0))
    }

    /// The page's id is only ever compared with those of the store.
    fn known(&self, id: &str) -> Result<String, Refusal> {
        let name = self.store.names()?.into_iter().find(|it| it.strip_suffix(".json") == Some(id));
        name.ok_or_else(|| Refusal::new("gone", "that work is no longer kept"))
    }

    /// With what [`Self::leave`] needs to make it the present one.
    pub fn load(&self, id: &str) -> Result<(Work, (String, Vec<u8>)), Refusal> {
        let damaged = |cause: &dyn ToString| {
            Refusal::new("damaged", format!("{id}.json: {}", cause.to_string()))
        };
        let bytes = self.store.read(&self.known(id)?)?.unwrap_or_default();
        let header: Header = serde_json::from_slice(&bytes).map_err(|it| damaged(&it))?;
        if header.version != VERSION {
            return Err(damaged(&format!(
                "it has format {}, and this Kagetsu reads format {VERSION}",
                header.version
            )));
        }
        let Saved { study, play, .. } =
            serde_json::from_slice(&bytes).map_err(|it| damaged(&it))?;
        let source = header.source.map(|name| self.source(&name)).transpose()?.flatten();
        let work = match (study.zip(source), play) {
            (Some((state, source)), _) => Work::Study(Study::restore(state, source)?.into()),
            (_, Some(state)) => Work::Play(Play::restore(state)?.into()),
            _ => return Err(damaged(&"the file that it was read from is missing")),
        };
        Ok((work, (id.to_owned(), bytes)))
    }

    fn source(&self, fingerprint: &str) -> io::Result<Option<Vec<u8>>> {
        let name = format!("{fingerprint}.source");
        if self.store.names()?.contains(&name) { self.store.read(&name) } else { Ok(None) }
    }

    /// Whether the present work's file is as this session left it. Another may be using it too.
    fn is_ours(&self) -> io::Result<bool> {
        let Some((id, bytes)) = &self.place else { return Ok(false) };
        Ok(self.store.read(&format!("{id}.json"))?.as_ref() == Some(bytes))
    }

    /// Times put the works in order, so they rise even if the clock is coarse or was set back.
    fn next_time(&mut self) -> io::Result<u64> {
        let last = match self.last_time {
            Some(time) => time,
            None => self.headers()?.first().map_or(0, |it| it.1.time),
        };
        let now = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64);
        Ok(*self.last_time.insert(now.max(last.saturating_add(1))))
    }

    /// If another session has changed the work's file, this one goes on in a copy.
    pub fn save(&mut self, work: &Work) -> io::Result<()> {
        let (format, time) = (FORMAT.to_owned(), self.next_time()?);
        let mut header = Header {
            format,
            version: VERSION,
            time,
            name: String::new(),
            moves: String::new(),
            is_precious: work.is_precious(),
            origin: None,
            source: None,
        };
        let summary = |moves: &[_]| line_text(&moves[..moves.len().min(SUMMARY_MOVES)]);
        let saved = match work {
            Work::Study(study) => {
                let name = format!("{}.source", study.fingerprint);
                if !self.store.names()?.contains(&name) {
                    self.store.write(&name, &study.source)?;
                }
                (header.name, header.moves) =
                    (study.state.name.clone(), summary(study.game_at(SUMMARY_MOVES).moves()));
                (header.origin, header.source) =
                    (Some(study.state.origin.clone()), Some(study.fingerprint.clone()));
                Saved { header, study: Some(study.state.clone()), play: None }
            }
            Work::Play(play) => {
                header.moves = summary(&play.moves());
                Saved { header, study: None, play: Some(play.state.clone()) }
            }
        };
        let id = match &self.place {
            Some((id, _)) if self.is_ours()? => id.clone(),
            _ => format!("{time}-{:08x}", fastrand::u32(..)),
        };
        let bytes = serde_json::to_vec(&saved)?;
        self.store.write(&format!("{id}.json"), &bytes)?;
        let before = self.place.replace((id, bytes));
        let before = before.and_then(|it| serde_json::from_slice::<Header>(&it.1).ok()?.source);
        self.release(before.filter(|it| Some(it) != saved.header.source.as_ref()))
    }

    /// Puts `work` away, or throws it away if nothing was done to it. `next` is the place of the
    /// work that follows, if it has one.
    pub fn leave(&mut self, work: &Work, next: Option<(String, Vec<u8>)>) -> Result<(), Refusal> {
        if work.is_precious() {
            self.save(work)?;
        } else if let Some((id, _)) = self.place.clone()
            && self.is_ours()?
        {
            self.forget(&id)?;
        }
        self.place = next;
        Ok(())
    }

    /// Throws away the latest work if nothing was done to it, as if it had been left in the page.
    pub fn sweep(&mut self) -> Result<(), Refusal> {
        let latest = self.headers()?.into_iter().next();
        latest.filter(|it| !it.1.is_precious).map_or(Ok(()), |(id, _)| self.forget(&id))
    }

    pub fn forget(&mut self, id: &str) -> Result<(), Refusal> {
        let header = self.headers()?.into_iter().find(|it| it.0 == id);
        self.store.remove(&self.known(id)?)?;
        Ok(self.release(header.and_then(|it| it.1.source))?)
    }

    /// Removes a file that studies were read from, unless a work still needs it.
    fn release(&mut self, source: Option<String>) -> io::Result<()> {
        let Some(file) = source.as_ref().map(|source| format!("{source}.source")) else {
            return Ok(());
        };
        let is_needed = self.headers()?.iter().any(|it| it.1.source == source);
        if is_needed || !self.store.names()?.contains(&file) {
            Ok(())
        } else {
            self.store.remove(&file)
        }
    }
}
