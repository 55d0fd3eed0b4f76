//! A file whose changes stay in memory.
//!
//! After a crash, redb must repair a file before it can read it. Through this it does so without
//! writing a byte.

use std::collections::BTreeMap;
use std::fs::File;
use std::ops::{Bound, Range};

use parking_lot::Mutex;
use redb::backends::FileBackend;
use redb::{BackendError, StorageBackend};

const PAGE: u64 = 4096;

type Result<T> = std::result::Result<T, BackendError>;

#[derive(Debug)]
pub struct Overlay {
    file: FileBackend,
    changes: Mutex<Changes>,
}

#[derive(Debug)]
struct Changes {
    length: u64,
    /// Beyond this, the file's own bytes no longer count.
    kept: u64,
    pages: BTreeMap<u64, Vec<u8>>,
}

impl Overlay {
    pub fn new(file: File) -> std::io::Result<Self> {
        let length = file.metadata()?.len();
        let changes = Mutex::new(Changes { length, kept: length, pages: BTreeMap::new() });
        Ok(Self { file: FileBackend::new(file), changes })
    }

    fn page(&self, changes: &Changes, number: u64) -> Result<Vec<u8>> {
        if let Some(page) = changes.pages.get(&number) {
            return Ok(page.clone());
        }
        let mut page = vec![0; PAGE as usize];
        let kept = changes.kept.saturating_sub(number * PAGE).min(PAGE);
        self.file.read(number * PAGE, &mut page[..kept as usize])?;
        Ok(page)
    }
}

/// Each page that a span touches, with the span's place in it, and that part of the span.
fn pieces(offset: u64, length: usize) -> impl Iterator<Item = (u64, Range<usize>, Range<usize>)> {
    let end = offset + length as u64;
    (offset / PAGE..end.div_ceil(PAGE)).map(move |number| {
        let (first, last) = (offset.max(number * PAGE), end.min((number + 1) * PAGE));
        let from = |start| (first - start) as usize..(last - start) as usize;
        (number, from(number * PAGE), from(offset))
    })
}

impl StorageBackend for Overlay {
    fn len(&self) -> Result<u64> {
        Ok(self.changes.lock().length)
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<()> {
        let changes = self.changes.lock();
        if offset + out.len() as u64 > changes.length {
            return Err(std::io::Error::from(std::io::ErrorKind::UnexpectedEof).into());
        }
        for (number, place, part) in pieces(offset, out.len()) {
            out[part].copy_from_slice(&self.page(&changes, number)?[place]);
        }
        Ok(())
    }

    /// redb's lengths are whole pages.
    fn set_len(&self, length: u64) -> Result<()> {
        let mut changes = self.changes.lock();
        (changes.length, changes.kept) = (length, changes.kept.min(length));
        changes.pages.retain(|number, _| number * PAGE < length);
        Ok(())
    }

    fn sync_data(&self) -> Result<()> {
        Ok(())
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<()> {
        let mut changes = self.changes.lock();
        for (number, place, part) in pieces(offset, data.len()) {
            let mut page = self.page(&changes, number)?;
            page[place].copy_from_slice(&data[part]);
            changes.pages.insert(number, page);
        }
        Ok(())
    }

    fn close(&self) -> Result<()> {
        self.file.close()
    }

    /// A shared lock keeps writers from changing the file under us, and lets other readers in.
    fn try_lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<bool> {
        self.file.try_lock_shared_range(start, end)
    }

    fn try_lock_shared_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<bool> {
        self.file.try_lock_shared_range(start, end)
    }

    fn unlock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<()> {
        self.file.unlock_range(start, end)
    }

    fn query_lock_range(&self, _: Bound<u64>, _: Bound<u64>) -> Result<bool> {
        Ok(false)
    }
}
