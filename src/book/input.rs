//! Reading a large file once, from front to back.

use std::cell::Cell;
use std::io::{self, Read};

use super::entry::Entry;
use super::error::Result;
use super::key::Stones;

/// Gets each position of a file, and how many of the file's bytes have been read.
pub type Visitor<'a> = &'a mut dyn FnMut(Stones, Entry, u64) -> Result<()>;

/// Enough text to tell its encoding by.
pub const SAMPLE_BYTES: usize = 1 << 20;

/// Counts the bytes that pass, for a progress bar.
pub struct Counted<'a, R>(pub R, pub &'a Cell<u64>);

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1.set(self.1.get() + count as u64))
    }
}
