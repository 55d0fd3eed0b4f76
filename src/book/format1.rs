//! Reading a book of format 1: a sealed body of JSON lines, for one rule and size.

use std::io::{BufRead, Seek, SeekFrom};
use std::time::Duration;

use serde::Deserialize;

use super::editor::Editor;
use super::entry::{Assessment, Entry, ImportId, StoredSearch, Tally};
use super::error::{BookError, Result};
use super::key::Stones;
use crate::eval::Score;
use crate::position::board::{Colour, Point, Size};
use crate::position::rules::Rule;
use crate::search::{Bound, Line};
use crate::support::envelope::{Envelope, EnvelopeError};

pub const ENVELOPE: Envelope = Envelope { magic: b"KGTSUBOK", version: 1, name: "book" };
/// The setting that holds the file's checksum, by which a match knows its books.
pub(super) const CHECKSUM: &str = "format 1 checksum";

#[derive(Deserialize)]
struct BookHeader {
    rule: Rule,
    size: Size,
}

#[derive(Deserialize)]
struct PositionRow {
    black: Vec<Point>,
    white: Vec<Point>,
    nodes: u64,
    lines: Vec<(Point, Score)>,
    played: Vec<Tally>,
}

/// Fills an empty book. The file is read twice, so that it need not be held in memory.
pub fn import(editor: &mut Editor, mut file: impl BufRead + Seek) -> Result<()> {
    let checksum = verify(&mut file)?;
    file.seek(SeekFrom::Start(Envelope::HEADER_BYTES as u64))?;
    let mut lines = file.split(b'\n');
    let header = lines.next().transpose()?.and_then(|line| serde_json::from_slice(&line).ok());
    let BookHeader { rule, size } = header.ok_or(BookError::DAMAGED)?;
    editor.add_section(rule, size);
    editor.set_setting(CHECKSUM, &checksum.to_le_bytes())?;
    for line in lines {
        let row: PositionRow = serde_json::from_slice(&line?).map_err(|_| BookError::DAMAGED)?;
        let mut entry = row.entry(ImportId(checksum));
        let side = Colour::after(row.black.len() + row.white.len());
        let stones = Stones { rule, size, points: [row.black, row.white], side };
        let is_misplaced = |point| stones.after(Some(point)).misplaced().is_some();
        if stones.misplaced().is_some() || entry.points_mut().any(|point| is_misplaced(*point)) {
            return Err(BookError::DAMAGED);
        }
        editor.add(&stones, entry)?;
    }
    Ok(())
}

/// Returns the checksum of the whole file.
fn verify(file: &mut impl BufRead) -> Result<u32> {
    let mut header = [0; Envelope::HEADER_BYTES];
    file.read_exact(&mut header).map_err(|_| BookError::DAMAGED)?;
    if let Err(error @ (EnvelopeError::Foreign(_) | EnvelopeError::Version { .. })) =
        ENVELOPE.open(&header)
    {
        return Err(error.into());
    }
    let (mut whole, mut body) = (crc32fast::Hasher::new(), crc32fast::Hasher::new());
    while let bytes @ [_, ..] = file.fill_buf()? {
        body.update(bytes);
        let length = bytes.len();
        file.consume(length);
    }
    whole.update(&header);
    whole.combine(&body);
    let is_sound = header.ends_with(&body.finalize().to_le_bytes());
    is_sound.then(|| whole.finalize()).ok_or(BookError::DAMAGED)
}

impl PositionRow {
    fn entry(&self, batch: ImportId) -> Entry {
        let played = self.played.iter().map(|&tally| (batch, tally)).collect();
        let Some(&(best, score)) = self.lines.first() else {
            return Entry { played, ..Entry::default() };
        };
        let lines = self.lines.iter().map(|&(point, score)| Line { score, moves: vec![point] });
        let (nodes, width, time) = (self.nodes, self.lines.len(), Duration::ZERO);
        let search = StoredSearch {
            lines: lines.collect(),
            width,
            is_distinct: true,
            depth: 0,
            nodes,
            time,
        };
        // Its searches left out moves that differ only by the edges, so a loss is not proven.
        let score = if score.is_loss() { score.unproven() } else { score };
        let finding = Assessment { score, bound: Bound::Exact, depth: 0, nodes, best: Some(best) };
        let (searches, finding) = (vec![search], Some(finding));
        Entry { played, searches, is_prepared: true, finding, ..Entry::default() }
    }
}
