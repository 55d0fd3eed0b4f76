//! The folder in which the board keeps the user's work.

use std::fs::{self, DirBuilder};
use std::io;
use std::path::{Path, PathBuf};

use crate::study::board::Store;
use crate::support::files;

pub struct Folder(PathBuf);

impl Folder {
    /// A new one is for this user's eyes alone.
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(path).map(|()| Self(path.to_owned()))
    }
}

impl Store for Folder {
    fn names(&self) -> io::Result<Vec<String>> {
        let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
        fs::read_dir(&self.0)?.map(|entry| entry.map(name)).collect()
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        match files::read(&self.0.join(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            bytes => bytes.map(Some),
        }
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> io::Result<()> {
        files::replace(&self.0.join(name), bytes)
    }

    fn remove(&mut self, name: &str) -> io::Result<()> {
        fs::remove_file(self.0.join(name))
    }
}
