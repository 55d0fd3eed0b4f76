//! Keeping two processes from writing one file.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use super::files::{Temporary, resolve};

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
    _held: (Temporary, File),
}

/// The lock stands beside the file itself, so that every symbolic link to it finds the same one.
pub fn lock_beside(path: &Path) -> io::Result<Lock> {
    let path = resolve(path).with_added_extension("lock");
    Ok(Lock { _held: Temporary::open(&path, open_exclusively)? })
}
