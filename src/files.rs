//! Reading text as people save it, and writing files so that a crash or a full disk loses nothing that was there.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::path::Path;

const MOST_TEXT_BYTES: u64 = 512 << 20;

/// Reads UTF-8, or UTF-16 with a byte order mark as PowerShell writes it. All lines end in LF.
pub fn read_text(path: &Path) -> io::Result<String> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    // A pipe has no length, so the reading is limited too.
    if file.metadata()?.len() > MOST_TEXT_BYTES
        || file.take(MOST_TEXT_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_TEXT_BYTES
    {
        return Err(io::Error::other("the file is larger than 512 MiB"));
    }
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    // Ctrl-Z ends the files of some old Windows tools.
    Ok(text.trim_end_matches('\u{1a}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// Writes a temporary file beside `path`, and renames it once it is whole.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    // Opened as any new file is, where the default would make it private.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// Opens a file of records, or creates it, and keeps other processes from doing so too.
pub fn open_exclusively(path: &Path) -> io::Result<File> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::Error::other("another process is writing to it")),
        // Some network file systems have no locks.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}
