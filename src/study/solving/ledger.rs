//! What the full solver has proven, kept in a book.

use std::sync::Arc;
use std::time::Duration;

use ahash::AHashMap;
use parking_lot::Mutex;
use web_time::Instant;

use crate::book::{Book, BookError, Finding, Key, Stones};
use crate::position::game::Game;

/// A kill loses no more than was proven in this time.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

pub struct Ledger<'a> {
    book: &'a Book,
    unsaved: Mutex<AHashMap<Key, Arc<Finding>>>,
    /// When the last save ended. The thread that saves holds this, while the others go on.
    saved: Mutex<Instant>,
}

impl<'a> Ledger<'a> {
    pub fn new(book: &'a Book) -> Self {
        Self { book, unsaved: Mutex::default(), saved: Mutex::new(Instant::now()) }
    }

    pub fn get(&self, game: &Game) -> Result<Option<Finding>, BookError> {
        let (key, orientation) = Stones::of(game).ok_or(BookError::NeutralStones)?.key();
        let unsaved = self.unsaved.lock().get(&key).cloned();
        let finding = match unsaved.map(Arc::unwrap_or_clone) {
            Some(proof) if proof.score().is_some() => Some(proof),
            plan => self.book.snapshot()?.stored_finding(&key)?.or(plan),
        };
        Ok(finding.map(|finding| finding.turned(|point| orientation.turn_back(point))))
    }

    /// All that it rests on must have been put before.
    pub fn put(&self, game: &Game, finding: Finding) -> Result<(), BookError> {
        let (key, orientation) = Stones::of(game).ok_or(BookError::NeutralStones)?.key();
        let finding = Arc::new(finding.turned(|point| orientation.turn(point)));
        let mut unsaved = self.unsaved.lock();
        if unsaved.get(&key).is_none_or(|old| old.score().is_none()) {
            unsaved.insert(key, finding);
        }
        drop(unsaved);
        match self.saved.try_lock() {
            Some(mut saved) if saved.elapsed() >= SAVE_INTERVAL => {
                self.save().map(|()| *saved = Instant::now())
            }
            _ => Ok(()),
        }
    }

    pub fn save(&self) -> Result<(), BookError> {
        let findings = self.unsaved.lock().clone();
        if !findings.is_empty() {
            self.book.edit(|editor| {
                findings.iter().try_for_each(|(key, it)| editor.add_proof(key, Finding::clone(it)))
            })?;
        }
        let is_saved =
            |key: &Key, it: &_| findings.get(key).is_some_and(|old| Arc::ptr_eq(old, it));
        self.unsaved.lock().retain(|key, finding| !is_saved(key, finding));
        Ok(())
    }
}
