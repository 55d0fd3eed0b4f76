//! Opening a book's file, and the transactions on it. Any number of processes may share one.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::{Mutex, RwLock};
use redb::backends::{FileBackend, InMemoryBackend};
use redb::{Builder, ConcurrencyMode, Database, DatabaseError, ReadableDatabase, StorageError};
use web_time::Instant;

use super::editor::Editor;
use super::error::{BookError, Result, guarded};
use super::format1;
use super::overlay::Overlay;
use super::snapshot::Snapshot;
use super::tables::{FORMAT, NUMBERS, SETTINGS, TREES, VERSION};
use crate::support::envelope::EnvelopeError;
use crate::support::{files, lock};

const REDB_MAGIC: &[u8] = b"redb\x1a\x0a\xa9\x0d";
/// How long another process is given to create or migrate a book.
const PATIENCE: Duration = Duration::from_secs(60);
const CREATION_CACHE_BYTES: usize = 4 << 20;
const RETRY: Duration = Duration::from_millis(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Not a byte is written.
    Read,
    /// A missing book is created, and one of format 1 is migrated.
    Write,
}

enum Connection {
    Reading(Box<dyn ReadableDatabase + Send + Sync>),
    Writing(Database),
}

pub struct Book {
    connection: RwLock<Arc<Connection>>,
    /// The file that is written.
    path: Option<PathBuf>,
    memory_bytes: usize,
    is_read_only: AtomicBool,
    /// The first error that a search had no way to report.
    failure: Mutex<Option<BookError>>,
}

impl std::fmt::Debug for Book {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Book").field("path", &self.path).finish_non_exhaustive()
    }
}

impl Book {
    pub const USUAL_CACHE_BYTES: usize = 32 << 20;

    pub fn open(path: &Path) -> Result<Self> {
        Self::open_with(path, Access::Write, Self::USUAL_CACHE_BYTES)
    }

    pub fn open_read_only(path: &Path) -> Result<Self> {
        Self::open_with(path, Access::Read, Self::USUAL_CACHE_BYTES)
    }

    pub fn open_with(path: &Path, access: Access, cache_bytes: usize) -> Result<Self> {
        if access == Access::Write {
            make_current(path)?;
        }
        let book = match (Contents::of(path)?, access) {
            (Contents::Format1, _) => Self::from_format1(BufReader::new(File::open(path)?))?,
            (Contents::Current, Access::Read) => {
                Self::new(open_to_read(path, cache_bytes)?, cache_bytes)
            }
            (Contents::Current, Access::Write) => Self {
                path: Some(std::path::absolute(path)?),
                ..Self::new(open_to_write(path, cache_bytes)?, cache_bytes)
            },
            (Contents::Nothing, _) => return Err(BookError::FOREIGN),
        };
        match guarded(|| book.snapshot()?.number(FORMAT))?.ok_or(BookError::FOREIGN)? as u32 {
            VERSION => Ok(book),
            found => Err(EnvelopeError::Version { name: "book", found, known: VERSION }.into()),
        }
    }

    pub fn in_memory() -> Self {
        let database = create(InMemoryBackend::new()).expect("memory never fails");
        Self::new(Connection::Writing(database), CREATION_CACHE_BYTES)
    }

    /// A book for reading, in memory.
    pub fn from_format1(mut file: impl BufRead + Seek) -> Result<Self> {
        let database = create(InMemoryBackend::new())?;
        Editor::run(database.begin_write()?, |editor| format1::import(editor, &mut file))?;
        // Its pages take up to half as much again as its JSON.
        let memory_bytes = CREATION_CACHE_BYTES + file.stream_position()? as usize / 2 * 3;
        Ok(Self::new(Connection::Reading(Box::new(database)), memory_bytes))
    }

    fn new(connection: Connection, memory_bytes: usize) -> Self {
        let (connection, failure) = (RwLock::new(Arc::new(connection)), None.into());
        Self { connection, path: None, memory_bytes, is_read_only: false.into(), failure }
    }

    /// The most bytes that it keeps in memory.
    pub fn memory(&self) -> u64 {
        self.memory_bytes as u64
    }

    /// Keeps searches from saving what they find.
    pub fn set_read_only(&self, is_read_only: bool) {
        self.is_read_only.store(is_read_only, Relaxed);
    }

    pub fn is_read_only(&self) -> bool {
        self.is_read_only.load(Relaxed) || matches!(*self.connection(), Connection::Reading(_))
    }

    fn connection(&self) -> Arc<Connection> {
        self.connection.read().clone()
    }

    pub fn snapshot(&self) -> Result<Snapshot> {
        let connection = self.connection();
        guarded(|| {
            let transaction = match &*connection {
                Connection::Reading(database) => database.begin_read()?,
                Connection::Writing(database) => database.begin_read()?,
            };
            Snapshot::new(transaction, connection)
        })
    }

    /// What `work` does is on the disk when this returns, or else none of it is. It waits for
    /// any other edit to end.
    pub fn edit<T>(&self, work: impl FnOnce(&mut Editor) -> Result<T>) -> Result<T> {
        self.edit_within(None, work)
    }

    /// As [`Self::edit`], but it fails with [`BookError::Busy`] if it must wait too long.
    pub fn edit_within<T>(
        &self,
        patience: Option<Duration>,
        work: impl FnOnce(&mut Editor) -> Result<T>,
    ) -> Result<T> {
        let connection = self.connection();
        let Connection::Writing(database) = &*connection else { return Err(BookError::ReadOnly) };
        let transaction = guarded(|| match patience {
            None => Ok(database.begin_write()?),
            Some(patience) => retry(patience, || Ok(database.try_begin_write()?)),
        });
        let result = transaction.and_then(|transaction| Editor::run(transaction, work));
        // After a failed write, as on a full disk, redb serves nothing until it is opened anew.
        if let (Err(BookError::Io(_) | BookError::Database(_)), Some(path)) = (&result, &self.path)
            && let Ok(connection) = open_to_write(path, self.memory_bytes)
        {
            *self.connection.write() = Arc::new(connection);
        }
        result
    }

    /// Keeps an error for [`Self::check`], so that it does not cost a search its answer.
    pub(super) fn defer<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| _ = self.failure.lock().get_or_insert(error)).ok()
    }

    /// The first error since the last call, of the methods that return none.
    pub fn check(&self) -> Result<()> {
        self.failure.lock().take().map_or(Ok(()), Err)
    }

    /// It stays the same as long as the positions do, even through a migration.
    pub fn checksum(&self) -> Result<u32> {
        let snapshot = self.snapshot()?;
        if let Some(Ok(bytes)) = snapshot.setting(format1::CHECKSUM)?.map(<[u8; 4]>::try_from)
            && snapshot.changes()? <= 1
        {
            return Ok(u32::from_le_bytes(bytes));
        }
        // Each value ends in a checksum of itself and its key.
        let mut hasher = crc32fast::Hasher::new();
        snapshot.scan_bytes(&[], |_, value| {
            hasher.update(value.last_chunk::<4>().ok_or(BookError::DAMAGED)?);
            Ok(())
        })?;
        Ok(hasher.finalize())
    }

    /// Whether a file begins as a book of any format does.
    pub fn is_one(path: &Path) -> bool {
        matches!(Contents::of(path), Ok(Contents::Format1 | Contents::Current))
    }
}

#[derive(PartialEq, Eq)]
enum Contents {
    Nothing,
    Format1,
    Current,
}

impl Contents {
    fn of(path: &Path) -> Result<Self> {
        if !path.metadata()?.is_file() {
            return Err(BookError::FOREIGN);
        }
        let mut start = Vec::new();
        File::open(path)?.take(8).read_to_end(&mut start)?;
        match &start[..] {
            [] => Ok(Self::Nothing),
            REDB_MAGIC => Ok(Self::Current),
            start if start == format1::ENVELOPE.magic => Ok(Self::Format1),
            _ => Err(BookError::FOREIGN),
        }
    }
}

fn builder(cache_bytes: usize, mode: ConcurrencyMode) -> Builder {
    let mut builder = Builder::new();
    builder.set_cache_size(cache_bytes).set_concurrency_mode(mode);
    builder
}

/// On a file system that lacks the locks for sharing, a writer has the book to itself.
fn shared_if_possible<T>(
    cache_bytes: usize,
    open: impl Fn(Builder) -> std::result::Result<T, DatabaseError>,
) -> std::result::Result<T, DatabaseError> {
    match open(builder(cache_bytes, ConcurrencyMode::MultiWriter)) {
        Err(DatabaseError::Storage(StorageError::Unsupported)) => {
            open(builder(cache_bytes, ConcurrencyMode::ExclusiveWriter))
        }
        result => result,
    }
}

fn open_to_write(path: &Path, cache_bytes: usize) -> Result<Connection> {
    let open = || Ok(shared_if_possible(cache_bytes, |builder| builder.open(path))?);
    retry(Duration::from_secs(2), || guarded(open)).map(Connection::Writing)
}

fn open_to_read(path: &Path, cache_bytes: usize) -> Result<Connection> {
    let open = || match shared_if_possible(cache_bytes, |builder| builder.open_read_only(path)) {
        Err(DatabaseError::RepairAborted) => {
            let builder = builder(cache_bytes, ConcurrencyMode::ExclusiveWriter);
            let database = builder.create_with_backend(Overlay::new(File::open(path)?)?)?;
            Ok(Connection::Reading(Box::new(database)))
        }
        result => Ok(Connection::Reading(Box::new(result?))),
    };
    retry(Duration::from_secs(2), || guarded(open))
}

fn retry<T>(patience: Duration, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    let started = Instant::now();
    loop {
        match attempt() {
            Err(BookError::Busy) if started.elapsed() < patience => std::thread::sleep(RETRY),
            result => return result,
        }
    }
}

fn create(backend: impl redb::StorageBackend) -> Result<Database> {
    let builder = builder(CREATION_CACHE_BYTES, ConcurrencyMode::ExclusiveWriter);
    let database = builder.create_with_backend(backend)?;
    let transaction = database.begin_write()?;
    transaction.open_table(NUMBERS)?.insert(FORMAT, u64::from(VERSION))?;
    transaction.open_table(SETTINGS)?;
    transaction.open_table(TREES)?;
    Editor::run(transaction, |_| Ok(()))?;
    Ok(database)
}

/// Creates a book that is missing, or migrates one of format 1. The new file takes its name only
/// when it is whole, and the old one is kept beside it.
fn make_current(path: &Path) -> Result<()> {
    let contents = || match Contents::of(path) {
        Err(BookError::Io(error)) if error.kind() == io::ErrorKind::NotFound => {
            Ok(Contents::Nothing)
        }
        contents => contents,
    };
    if contents()? == Contents::Current {
        return Ok(());
    }
    if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
        return Err(io::Error::from(io::ErrorKind::PermissionDenied).into());
    }
    let _lock = retry(PATIENCE, || match lock::lock_beside(path) {
        Err(error) if error.kind() == io::ErrorKind::Other => Err(BookError::Busy),
        lock => Ok(lock?),
    })?;
    let old = match contents()? {
        Contents::Current => return Ok(()),
        Contents::Format1 => Some(File::open(path)?),
        Contents::Nothing => None,
    };
    let fill = |file: &mut File| {
        let database = create(FileBackend::new(file.try_clone()?))?;
        if let Some(mut old) = old {
            let import = |editor: &mut Editor| format1::import(editor, BufReader::new(&old));
            Editor::run(database.begin_write()?, import)?;
            old.rewind()?;
            let copy = files::resolve(path).with_added_extension("format1");
            files::replace_with(&copy, |copy| io::copy(&mut old, copy).map(drop))?;
        }
        Ok::<_, BookError>(database.close()?)
    };
    Ok(files::replace_with(path, |file| Ok(fill(file)?))?)
}
