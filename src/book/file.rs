//! A book's file: a sealed body of JSON lines. docs/book.md gives the format.

use std::io;
use std::path::Path;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::positions::{Book, Entry, Tally};
use crate::eval::Score;
use crate::position::board::{Point, Size};
use crate::position::rules::Rule;
use crate::support::envelope::{Envelope, EnvelopeError};
use crate::support::files;

#[derive(Debug, thiserror::Error)]
pub enum BookError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Envelope(#[from] EnvelopeError),
}

#[derive(Serialize, Deserialize)]
struct Header {
    rule: Rule,
    size: Size,
}

#[derive(Serialize, Deserialize)]
struct Row {
    black: Vec<Point>,
    white: Vec<Point>,
    nodes: u64,
    lines: Vec<(Point, i16)>,
    played: Vec<Tally>,
}

impl Book {
    pub const ENVELOPE: Envelope = Envelope { magic: b"KGTSUBOK", version: 1, name: "book" };

    pub fn load(path: &Path) -> Result<Self, BookError> {
        Ok(Self::from_bytes(&files::read(path)?)?)
    }

    /// The old file stays until the new one is whole.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        let bytes = self.to_bytes();
        if bytes.len() as u64 > files::MOST_BYTES {
            return Err(io::Error::other(
                "the book would be larger than 512 MiB: give fewer --plies",
            ));
        }
        files::replace(path, &bytes)
    }

    /// The one under openings/ for this rule and size, if there is one.
    pub fn built_in(rule: Rule, size: Size) -> Option<&'static Self> {
        static BOOKS: LazyLock<[Book; 4]> = LazyLock::new(|| {
            let files: [&[u8]; 4] = [
                include_bytes!("../../openings/freestyle15.book"),
                include_bytes!("../../openings/freestyle20.book"),
                include_bytes!("../../openings/standard15.book"),
                include_bytes!("../../openings/renju15.book"),
            ];
            files.map(|bytes| Book::from_bytes(bytes).expect("the built-in books are tested"))
        });
        BOOKS.iter().find(|book| (book.rule, book.size) == (rule, size))
    }

    pub fn checksum(&self) -> u32 {
        crc32fast::hash(&self.to_bytes())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        const PLAIN: &str = "a book is plain data";
        let mut body =
            serde_json::to_vec(&Header { rule: self.rule, size: self.size }).expect(PLAIN);
        for (key, Entry { nodes, lines, played }) in &self.entries {
            let [black, white] = key.clone();
            let lines = lines.iter().map(|&(point, score)| (point, score.to_bits())).collect();
            body.push(b'\n');
            serde_json::to_writer(
                &mut body,
                &Row { black, white, nodes: *nodes, lines, played: played.clone() },
            )
            .expect(PLAIN);
        }
        body.push(b'\n');
        Self::ENVELOPE.wrap(&body)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, EnvelopeError> {
        let mut lines = Self::ENVELOPE.open(bytes)?.split_inclusive(|&byte| byte == b'\n');
        let header = lines.next().and_then(|line| serde_json::from_slice(line).ok());
        let Header { rule, size } = header.ok_or(Self::ENVELOPE.damaged())?;
        let entry = |line| {
            let Row { black, white, nodes, lines, played } = serde_json::from_slice(line).ok()?;
            let lines =
                lines.into_iter().map(|(point, bits)| (point, Score::from_bits(bits))).collect();
            let mut entry = Entry { nodes, lines, played };
            let stones = [&black[..], &white[..]].concat();
            let is_sound = stones
                .iter()
                .enumerate()
                .all(|(index, stone)| size.contains(*stone) && !stones[..index].contains(stone))
                && entry.points_mut().all(|point| size.contains(*point) && !stones.contains(point));
            is_sound.then_some(([black, white], entry))
        };
        let entries = lines.map(entry).collect::<Option<_>>().ok_or(Self::ENVELOPE.damaged())?;
        Ok(Self { rule, size, entries })
    }
}
