//! A book as it was at one moment, whatever is written meanwhile.

use std::sync::Arc;

use redb::{ReadOnlyTable, ReadTransaction, ReadableTable, TableError};
use serde::de::DeserializeOwned;

use super::entry::Entry;
use super::error::{BookError, Result, guarded};
use super::key::{Key, Stones};
use super::lookup::{Lookup, read};
use super::proofs::StoredFinding;
use super::tables::{Blob, CHANGES, NUMBERS, POSITIONS, PROOFS, SECTIONS, SETTINGS, TREES, unseal};
use crate::position::board::Size;
use crate::position::rules::Rule;

/// The part of a book that is for one rule and size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Section {
    pub rule: Rule,
    pub size: Size,
    pub positions: u64,
    /// Those of them that were searched.
    pub analysed: u64,
}

/// How many positions were written to a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Exported {
    pub count: u64,
    /// Those that its format cannot hold.
    pub left_out: u64,
    /// Those whose comment is too long for it.
    pub cut: u64,
}

pub struct Snapshot {
    transaction: ReadTransaction,
    positions: ReadOnlyTable<Blob, Blob>,
    /// Keeps the file open.
    _connection: Arc<dyn Send + Sync>,
}

impl Lookup for Snapshot {
    fn stored(&self, key: &Key) -> Result<Option<Entry>> {
        read(&self.positions, key)
    }
}

impl Snapshot {
    pub(super) fn new(
        transaction: ReadTransaction,
        connection: Arc<dyn Send + Sync>,
    ) -> Result<Self> {
        Ok(Self {
            positions: transaction.open_table(POSITIONS)?,
            transaction,
            _connection: connection,
        })
    }

    /// The largest first.
    pub fn sections(&self) -> Result<Vec<Section>> {
        let mut sections = Vec::new();
        for row in self.transaction.open_table(SECTIONS)?.range(..)? {
            let (key, counts) = row?;
            let (rule, size) = Key::rule_and_size(key.value()).ok_or(BookError::DAMAGED)?;
            let (positions, analysed) = counts.value();
            sections.push(Section { rule, size, positions, analysed });
        }
        sections.sort_by_key(|section| std::cmp::Reverse(section.positions));
        Ok(sections)
    }

    pub fn section(&self, rule: Rule, size: Size) -> Result<Section> {
        let found = self.sections()?.into_iter().find(|it| (it.rule, it.size) == (rule, size));
        Ok(found.unwrap_or(Section { rule, size, positions: 0, analysed: 0 }))
    }

    pub fn position_count(&self) -> Result<u64> {
        Ok(self.sections()?.iter().map(|section| section.positions).sum())
    }

    pub fn setting(&self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.transaction.open_table(SETTINGS)?.get(name)?.map(|value| value.value().to_vec()))
    }

    /// How many edits have changed a position.
    pub fn changes(&self) -> Result<u64> {
        Ok(self.number(CHANGES)?.unwrap_or(0))
    }

    pub(super) fn number(&self, name: &str) -> Result<Option<u64>> {
        Ok(self.transaction.open_table(NUMBERS)?.get(name)?.map(|value| value.value()))
    }

    pub(super) fn tree<T: DeserializeOwned>(&self, key: &Key) -> Result<Option<T>> {
        read(&self.transaction.open_table(TREES)?, key)
    }

    fn proofs(&self) -> Result<Option<ReadOnlyTable<Blob, Blob>>> {
        match self.transaction.open_table(PROOFS) {
            Err(TableError::TableDoesNotExist(_)) => Ok(None),
            table => Ok(Some(table?)),
        }
    }

    pub(super) fn has_proofs(&self) -> Result<bool> {
        Ok(self.proofs()?.is_some())
    }

    pub(super) fn stored_proof(&self, key: &Key) -> Result<Option<StoredFinding>> {
        self.proofs()?.map_or(Ok(None), |table| read(&table, key))
    }

    pub(super) fn scan_proofs(
        &self,
        mut visit: impl FnMut(&Key, StoredFinding) -> Result<()>,
    ) -> Result<()> {
        let Some(table) = self.proofs()? else { return Ok(()) };
        let mut rows = guarded(|| Ok(table.range(..)?))?;
        while let Some((key, value)) = guarded(|| Ok(rows.next().transpose()?))? {
            visit(&Key(key.value().to_vec()), unseal(key.value(), value.value())?)?;
        }
        Ok(())
    }

    /// Visits, in order, each key that begins with `prefix`, and its value as it is stored.
    pub(super) fn scan_bytes(
        &self,
        prefix: &[u8],
        mut visit: impl FnMut(&[u8], &[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut rows = guarded(|| Ok(self.positions.range(prefix..)?))?;
        while let Some((key, value)) = guarded(|| Ok(rows.next().transpose()?))?
            && key.value().starts_with(prefix)
        {
            visit(key.value(), value.value())?;
        }
        Ok(())
    }

    /// As [`Self::scan_bytes`], with each position in the orientation of its key.
    pub(super) fn scan(
        &self,
        prefix: &[u8],
        mut visit: impl FnMut(Stones, Entry) -> Result<()>,
    ) -> Result<()> {
        self.scan_bytes(prefix, |key, value| {
            let entry = unseal(key, value)?;
            visit(Key(key.to_vec()).stones().ok_or(BookError::DAMAGED)?, entry)
        })
    }
}
