//! Reading text as people save it, and writing files so that a crash, a full disk or Ctrl-C loses
//! nothing that was there.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use web_time::Instant;

pub const MOST_BYTES: u64 = 512 << 20;
/// A longer chain of symbolic links is taken to be a loop, as Linux does.
const MOST_LINKS: usize = 40;
/// How long Windows is given to let go of a file that is to be replaced.
const PATIENCE: Duration = Duration::from_secs(10);

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    check_length(file.metadata()?.len())?;
    read_all(file)
}

/// A pipe has no length, so the reading is limited too.
pub fn read_all(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    check_length(source.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64)?;
    Ok(bytes)
}

pub fn check_length(length: u64) -> io::Result<()> {
    let error = || io::Error::other("the file is larger than 512 MiB");
    if length > MOST_BYTES { Err(error()) } else { Ok(()) }
}

/// Reads UTF-8, or UTF-16 with a byte order mark as PowerShell writes it.
pub fn read_text(path: &Path) -> io::Result<String> {
    Ok(text(&read(path)?))
}

pub fn text(bytes: &[u8]) -> String {
    tidy_lines(&encoding_rs::UTF_8.decode(bytes).0)
}

/// Makes all lines end in LF.
pub fn tidy_lines(text: &str) -> String {
    // Ctrl-Z ends the files of some old Windows tools.
    text.replace('\u{1a}', "").replace("\r\n", "\n").replace('\r', "\n")
}

/// Where `path` leads through symbolic links, even if no file is there yet.
pub fn resolve(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    let links = std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS);
    let end = links.last().expect("the path itself comes first");
    let resolved = || Some(folder_of(&end).canonicalize().ok()?.join(end.file_name()?));
    resolved().unwrap_or(end)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

/// Whether writing to one would change what the other holds. That is never so for a folder, a pipe
/// or a device, and these are not opened.
#[cfg(feature = "cli")]
pub fn are_same(first: &Path, second: &Path) -> bool {
    match [first, second].map(|path| path.metadata().ok().map(|found| found.is_file())) {
        [Some(true), Some(true)] => same_file::is_same_file(first, second).unwrap_or(false),
        [None, None] => resolve(first) == resolve(second),
        _ => false,
    }
}

/// Writes a temporary file beside `path`, and renames it once it is whole.
#[cfg(feature = "cli")]
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_with(path, |file| io::Write::write_all(file, bytes))
}

/// Replaces a file in the same way with what is too large to hold in memory.
pub fn replace_with(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    // A device or a pipe stays what it is, and a link stays a link.
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return write(&mut File::options().write(true).open(path)?);
    }
    let path = &resolve(path);
    // Opened as any new file is, where the default would make it private.
    let create = |path: &Path| Temporary::open(path, |path| File::create_new(path));
    let made = tempfile::Builder::new().disable_cleanup(true).make_in(folder_of(path), create)?;
    let (temporary, mut file) = made.into_file();
    if let Some(old) = old {
        file.set_permissions(old.permissions())?;
    }
    write(&mut file)?;
    file.sync_all()?;
    drop(file);
    rename(&temporary.0, path)
}

/// Windows refuses while another program has `to` open without sharing it, as viewers and virus
/// scanners do for a moment.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let is_held = |error: &io::Error| {
        cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
    };
    let started = Instant::now();
    loop {
        match fs::rename(from, to) {
            Err(error) if is_held(&error) && started.elapsed() < PATIENCE => {
                std::thread::sleep(Duration::from_millis(20));
            }
            Err(error) if is_held(&error) => {
                let cause = format!("it is read-only, or another program keeps it open: {error}");
                return Err(io::Error::new(error.kind(), cause));
            }
            result => return result,
        }
    }
}

/// The path of each [`Temporary`] in this process.
static TEMPORARIES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A file that is removed when this is dropped, or when the process is interrupted.
pub struct Temporary(PathBuf);

impl Temporary {
    pub fn open(
        path: &Path,
        open: impl FnOnce(&Path) -> io::Result<File>,
    ) -> io::Result<(Self, File)> {
        #[cfg(feature = "cli")]
        clean_up_on_ctrl_c();
        let mut paths = TEMPORARIES.lock();
        let file = open(path)?;
        paths.push(path.to_owned());
        Ok((Self(path.to_owned()), file))
    }
}

/// The handler has a thread, which takes address space, so it is only set once it has work.
#[cfg(feature = "cli")]
fn clean_up_on_ctrl_c() {
    static HANDLER: std::sync::Once = std::sync::Once::new();
    let clean_up = || {
        // The lock keeps other threads from making more.
        let paths = TEMPORARIES.lock();
        paths.iter().for_each(|path| drop(fs::remove_file(path)));
        // The process still dies of the signal, for only then does a shell's loop stop too.
        signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT).ok();
    };
    // This fails if Ctrl-C is to be ignored, as in a background job, and then it stays ignored.
    HANDLER.call_once(|| drop(ctrlc::try_set_handler(clean_up)));
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let mut paths = TEMPORARIES.lock();
        fs::remove_file(&self.0).ok();
        paths.retain(|path| *path != self.0);
    }
}
