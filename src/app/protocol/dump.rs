//! The hash table as a file. It is streamed, for it may be as large as the memory allows.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;

use crc32fast::Hasher;

use crate::eval::Score;
use crate::position::board::{Point, Size};
use crate::position::rules::Rule;
use crate::search::{Bound, PLY, Table, TableEntry};
use crate::support::envelope::{Envelope, EnvelopeError};
use crate::support::files;

/// Its body names the game. The entries follow it, and then their own checksum.
const ENVELOPE: Envelope = Envelope { magic: b"KGTSUHSH", version: 1, name: "hash dump" };
const HEADER_BYTES: usize = 19;
const ENTRY_BYTES: usize = 16;
const BOUNDS: [Bound; 4] = [Bound::None, Bound::Upper, Bound::Lower, Bound::Exact];

#[derive(Debug, thiserror::Error)]
pub enum DumpError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Envelope(#[from] EnvelopeError),
    #[error("it is of another rule or board")]
    OtherGame,
}

fn game(rule: Rule, size: Size) -> [u8; 3] {
    [rule.code(), size.width() as u8, size.height() as u8]
}

/// An entry as format 1 stores it, whatever the table does in memory.
///
/// | Bits | Content |
/// |---|---|
/// | 0 to 15 | The score |
/// | 32 to 41 | The index of the best move |
/// | 42 to 51 | The depth, in quarters of a ply |
/// | 52 and 53 | The bound |
/// | 54 | Set if no VCF was found |
///
/// The other bits are ignored. An evaluation is not stored, since it may be another network's.
fn encode(entry: TableEntry) -> u64 {
    let bound = BOUNDS.iter().position(|&bound| bound == entry.bound).unwrap_or_default();
    u64::from(entry.score.to_bits().cast_unsigned())
        | (entry.best.unwrap_or(Point::NOWHERE).index() as u64) << 32
        | ((entry.depth * 4 / PLY).clamp(0, 1023) as u64) << 42
        | (bound as u64) << 52
        | u64::from(entry.no_vcf) << 54
}

fn decode(word: u64) -> Option<TableEntry> {
    let (score, best) = (Score::from_bits(word as i16), Point::from_index((word >> 32) as usize));
    (score.abs() < Score::INFINITY).then(|| TableEntry {
        best: (best != Point::NOWHERE).then_some(best),
        score,
        evaluation: None,
        depth: (word >> 42 & 1023) as i32 * PLY / 4,
        bound: BOUNDS[(word >> 52 & 3) as usize],
        no_vcf: word >> 54 & 1 != 0,
    })
}

/// Returns the number of entries.
pub fn save(table: &Table, rule: Rule, size: Size, path: &Path) -> Result<u64, DumpError> {
    let mut count = 0;
    files::replace_with(path, |file| {
        let (mut file, mut checksum) = (BufWriter::new(file), Hasher::new());
        file.write_all(&ENVELOPE.wrap(&game(rule, size)))?;
        for (hash, entry) in table.export() {
            let entry = [hash, encode(entry)].map(u64::to_le_bytes);
            checksum.update(entry.as_flattened());
            file.write_all(entry.as_flattened())?;
            count += 1;
        }
        file.write_all(&checksum.finalize().to_le_bytes())?;
        file.flush()
    })?;
    Ok(count)
}

/// Adds the file's entries to the table, unless anything is wrong with it.
pub fn load(table: &mut Table, rule: Rule, size: Size, path: &Path) -> Result<u64, DumpError> {
    let mut file = BufReader::new(File::open(path)?);
    let mut header = Vec::new();
    file.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut header)?;
    if ENVELOPE.open(&header)? != game(rule, size) {
        return Err(DumpError::OtherGame);
    }
    let length = file.get_ref().metadata()?.len().checked_sub(HEADER_BYTES as u64 + 4);
    let count =
        length.filter(|length| length % ENTRY_BYTES as u64 == 0).ok_or(ENVELOPE.damaged())?
            / ENTRY_BYTES as u64;
    let (mut checksum, mut stated) = (Hasher::new(), [0; 4]);
    each_entry(&mut file, count, |entry| checksum.update(entry.as_flattened()))?;
    file.read_exact(&mut stated)?;
    if checksum.finalize() != u32::from_le_bytes(stated) {
        return Err(ENVELOPE.damaged().into());
    }
    file.seek(io::SeekFrom::Start(HEADER_BYTES as u64))?;
    each_entry(&mut file, count, |entry| {
        let [hash, word] = entry.map(u64::from_le_bytes);
        decode(word).into_iter().for_each(|entry| table.import(hash, entry));
    })?;
    Ok(count)
}

fn each_entry(
    file: &mut impl Read,
    count: u64,
    mut each: impl FnMut([[u8; 8]; 2]),
) -> io::Result<()> {
    let mut entry = [[0; 8]; 2];
    (0..count).try_for_each(|_| file.read_exact(entry.as_flattened_mut()).map(|()| each(entry)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;
    use crate::position::threats::hash_of;

    #[test]
    fn the_encoding_of_an_entry_does_not_change() {
        let entry = TableEntry {
            best: "h8".parse().ok(),
            score: Score::loss_in(6),
            evaluation: None,
            depth: 5 * PLY,
            bound: Bound::Upper,
            no_vcf: true,
        };
        assert_eq!(encode(entry), 0x0050_514a_0000_8ad6);
        assert_eq!(decode(encode(entry)), Some(entry));
    }

    #[test]
    fn the_hashes_that_dumps_hold_do_not_change() {
        let game =
            Game::from_moves(Rule::Renju, Size::default(), &["h8".parse().unwrap()]).unwrap();
        assert_eq!(hash_of(game.board(), game.side_to_move()), 0x4d90_d495_325f_0070);
    }
}
