//! Keeping two processes from writing one file.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

/// Opens a file of records, or creates it, and keeps other processes from doing so too.
pub fn open_exclusively(path: &Path) -> io::Result<File> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::Error::other("another process is writing to it")),
        // Some network file systems have no locks.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}

/// Keeps other processes from changing a file that is replaced as a whole, and so cannot hold a lock.
pub struct Lock {
    path: std::path::PathBuf,
    _file: File,
}

pub fn lock_beside(path: &Path) -> io::Result<Lock> {
    let path = path.with_added_extension("lock");
    Ok(Lock { _file: open_exclusively(&path)?, path })
}

impl Drop for Lock {
    fn drop(&mut self) {
        std::fs::remove_file(&self.path).ok();
    }
}
