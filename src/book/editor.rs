//! Changes to a book, which are kept all together or not at all.

use std::collections::BTreeMap;

use redb::{ReadableTable, Table, WriteTransaction};

use super::entry::Entry;
use super::error::{BookError, Result, guarded};
use super::key::{Key, Stones};
use super::lookup::{Lookup, read};
use super::proofs::StoredFinding;
use super::tables::{
    Blob, CHANGES, NUMBERS, POSITIONS, PROOFS, SECTIONS, SETTINGS, TREES, seal, unseal,
};
use crate::position::board::{Point, Size};
use crate::position::game::Game;
use crate::position::rules::Rule;

pub struct Editor<'a> {
    transaction: &'a WriteTransaction,
    positions: Table<'a, Blob, Blob>,
    /// What each section has gained, in positions and in searched ones.
    gains: BTreeMap<[u8; 3], [i64; 2]>,
    is_changed: bool,
    /// How many marks were not taken, because the position had another.
    pub contradictions: u64,
}

impl Lookup for Editor<'_> {
    fn stored(&self, key: &Key) -> Result<Option<Entry>> {
        read(&self.positions, key)
    }
}

impl<'a> Editor<'a> {
    /// Commits what `work` does, unless it fails.
    pub(super) fn run<T>(
        transaction: WriteTransaction,
        work: impl FnOnce(&mut Editor) -> Result<T>,
    ) -> Result<T> {
        let mut editor = Editor::new(&transaction)?;
        let value = work(&mut editor)?;
        editor.finish()?;
        guarded(|| Ok(transaction.commit()?))?;
        Ok(value)
    }

    fn new(transaction: &'a WriteTransaction) -> Result<Self> {
        let positions = guarded(|| Ok(transaction.open_table(POSITIONS)?))?;
        let gains = BTreeMap::new();
        Ok(Self { transaction, positions, gains, is_changed: false, contradictions: 0 })
    }

    fn finish(self) -> Result<()> {
        let mut sections = self.transaction.open_table(SECTIONS)?;
        for (section, [positions, analysed]) in self.gains {
            let old = sections.get(section)?.map_or((0, 0), |counts| counts.value());
            let new =
                (old.0.saturating_add_signed(positions), old.1.saturating_add_signed(analysed));
            sections.insert(section, new)?;
        }
        if self.is_changed {
            let mut numbers = self.transaction.open_table(NUMBERS)?;
            let changes = numbers.get(CHANGES)?.map_or(0, |changes| changes.value());
            numbers.insert(CHANGES, changes + 1)?;
        }
        Ok(())
    }

    pub fn put(&mut self, game: &Game, entry: Entry) -> Result<()> {
        self.update(game, |old| *old = entry)
    }

    /// A position that has no entry gets an empty one first.
    pub fn update<T>(&mut self, game: &Game, change: impl FnOnce(&mut Entry) -> T) -> Result<T> {
        self.change(&Stones::of(game).ok_or(BookError::NeutralStones)?, change)
    }

    /// Tells whether there was an entry.
    pub fn remove(&mut self, game: &Game) -> Result<bool> {
        let Some((key, _)) = Stones::of(game).as_ref().map(Stones::key) else { return Ok(false) };
        let Some(old) = self.stored(&key)? else { return Ok(false) };
        self.positions.remove(&*key.0)?;
        self.transaction.open_table(TREES)?.remove(&*key.0)?;
        self.count(&key, &old, -1);
        Ok(true)
    }

    /// Removes every position. The settings stay.
    pub fn clear(&mut self) -> Result<()> {
        self.positions.retain(|_, _| false)?;
        self.transaction.open_table(TREES)?.retain(|_, _| false)?;
        self.transaction.delete_table(PROOFS)?;
        self.transaction.open_table(SECTIONS)?.retain(|_, _| false)?;
        self.gains.clear();
        self.is_changed = true;
        Ok(())
    }

    /// Labels a point and its mirror images. Empty text removes the label.
    pub fn set_label(&mut self, game: &Game, point: Point, text: &str) -> Result<()> {
        let stones = Stones::of(game).ok_or(BookError::NeutralStones)?;
        let orientation = stones.key().1;
        self.change(&stones, |entry| {
            entry.labels.retain(|label| !orientation.are_twins(point, label.0));
            entry.labels.extend((!text.is_empty()).then(|| (point, text.to_owned())));
        })
    }

    pub fn set_setting(&mut self, name: &str, value: &[u8]) -> Result<()> {
        self.transaction.open_table(SETTINGS)?.insert(name, value)?;
        Ok(())
    }

    /// Lists a rule and size, even if no position of them follows.
    pub fn add_section(&mut self, rule: Rule, size: Size) {
        self.gains.entry(Key::section(rule, size)).or_default();
    }

    pub(super) fn change<T>(
        &mut self,
        stones: &Stones,
        change: impl FnOnce(&mut Entry) -> T,
    ) -> Result<T> {
        let (key, orientation) = stones.key();
        let old = self.stored(&key)?;
        let mut entry = old.clone().unwrap_or_default().turned(|it| orientation.turn_back(it));
        let value = change(&mut entry);
        let entry = entry.turned(|point| orientation.turn(point));
        if old.as_ref() != Some(&entry) {
            self.store(&key, &entry)?;
        }
        Ok(value)
    }

    /// Merges `entry` into what the book has.
    pub fn add(&mut self, stones: &Stones, entry: Entry) -> Result<()> {
        let (key, orientation) = stones.key();
        let entry = entry.turned(|point| orientation.turn(point));
        // Most positions of an import are new, so it pays to write first and look afterwards.
        let Some(mut old) = self.store(&key, &entry)? else { return Ok(()) };
        self.contradictions += u64::from(old.claim.contradicts(&entry.claim));
        old.merge(entry);
        self.store(&key, &old).map(drop)
    }

    pub(super) fn set_tree(&mut self, key: &Key, tree: &impl serde::Serialize) -> Result<()> {
        self.transaction.open_table(TREES)?.insert(&*key.0, &*seal(&key.0, tree))?;
        Ok(())
    }

    pub(super) fn stored_proof(&self, key: &Key) -> Result<Option<StoredFinding>> {
        read(&self.transaction.open_table(PROOFS)?, key)
    }

    pub(super) fn set_proof(&mut self, key: &Key, finding: &StoredFinding) -> Result<()> {
        self.transaction.open_table(PROOFS)?.insert(&*key.0, &*seal(&key.0, finding))?;
        Ok(())
    }

    /// Returns the entry that it replaces.
    fn store(&mut self, key: &Key, entry: &Entry) -> Result<Option<Entry>> {
        let old: Option<Entry> = guarded(|| {
            let old = self.positions.insert(&*key.0, &*seal(&key.0, entry))?;
            old.map(|old| unseal(&key.0, old.value())).transpose()
        })?;
        old.iter().for_each(|old| self.count(key, old, -1));
        self.count(key, entry, 1);
        Ok(old)
    }

    fn count(&mut self, key: &Key, entry: &Entry, sign: i64) {
        let section = *key.0.first_chunk().expect("a key begins with its section");
        let [positions, analysed] = self.gains.entry(section).or_default();
        *positions += sign;
        *analysed += sign * i64::from(!entry.searches.is_empty());
        self.is_changed = true;
    }
}
