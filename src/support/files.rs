//! Reading text as people save it, and writing files so that a crash or a full disk loses nothing that was there.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

pub const MOST_BYTES: u64 = 512 << 20;

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    // A pipe has no length, so the reading is limited too.
    if file.metadata()?.len() > MOST_BYTES
        || file.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES
    {
        return Err(io::Error::other("the file is larger than 512 MiB"));
    }
    Ok(bytes)
}

/// Reads UTF-8, or UTF-16 with a byte order mark as PowerShell writes it.
pub fn read_text(path: &Path) -> io::Result<String> {
    Ok(tidy_lines(&encoding_rs::UTF_8.decode(&read(path)?).0))
}

/// Makes all lines end in LF.
pub fn tidy_lines(text: &str) -> String {
    // Ctrl-Z ends the files of some old Windows tools.
    text.trim_end_matches('\u{1a}').replace("\r\n", "\n").replace('\r', "\n")
}

/// Writes a temporary file beside `path`, and renames it once it is whole.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_with(path, |file| file.write_all(bytes))
}

/// As [`replace`], for what is too large to hold in memory.
pub fn replace_with(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    // A link stays a link, and a device or a pipe stays what it is.
    let path = &path.canonicalize().unwrap_or(path.to_owned());
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return write(&mut File::options().write(true).open(path)?);
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    // Opened as any new file is, where the default would make it private.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    write(file.as_file_mut())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
