//! The .db of Yixin and Rapfi, plain or in an LZ4 frame. docs/book-files.md describes it.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use lz4_flex::frame::{BlockMode, BlockSize, FrameDecoder, FrameEncoder, FrameInfo};

use super::claim::{Claim, Mark};
use super::editor::Editor;
use super::entry::Entry;
use super::error::{BookError, Result};
use super::input::{Counted, SAMPLE_BYTES, Visitor};
use super::key::{Key, Stones};
use super::snapshot::{Exported, Snapshot};
use super::tables::BOUNDS;
use super::yixin_text;
use crate::formats::record::encoding;
use crate::position::board::{Colour, Point, Size};
use crate::position::rules::Rule;

const LZ4_MAGIC: &[u8] = b"\x04\x22\x4d\x18";
/// In the order of their codes.
const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];
const MOST_SIDE: usize = 22;
/// Stands among the stones of a side that has passed.
const PASS: [u8; 2] = [0xff; 2];
const METADATA_KEY: [u8; 3] = [0; 3];
const METADATA: &[u8] = b"\0\0\0\0\0charset=\"UTF-8\"";
/// The mark, the value and the depth.
const FIELD_BYTES: usize = 5;
const MOST_TEXT_BYTES: usize = u16::MAX as usize - FIELD_BYTES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Imported {
    pub count: u64,
    pub is_compressed: bool,
}

/// Whether a file that begins so can be told for a .db. One of Yixin's own cannot.
pub fn is_one(start: &[u8]) -> bool {
    start.starts_with(LZ4_MAGIC) || start.get(11..).is_some_and(|rest| rest.starts_with(METADATA))
}

/// `encoding` is that of an old file, which states none. `progress` gets the bytes read.
pub fn import(
    editor: &mut Editor,
    path: &Path,
    encoding: Option<&'static Encoding>,
    progress: &mut dyn FnMut(u64),
) -> Result<Imported> {
    read(File::open(path)?, encoding, &mut |stones, entry, bytes| {
        progress(bytes);
        editor.add(&stones, entry)
    })
}

pub fn read(
    mut file: impl Read + Seek,
    encoding: Option<&'static Encoding>,
    visit: Visitor,
) -> Result<Imported> {
    let mut start = Vec::new();
    file.by_ref().take(4).read_to_end(&mut start)?;
    let (is_compressed, bytes, mut count) = (start == LZ4_MAGIC, Cell::new(0), 0);
    if start.is_empty() {
        return Ok(Imported { count, is_compressed });
    }
    file.rewind()?;
    let mut encoding = match encoding {
        Some(chosen) => chosen,
        None => guess_encoding(RowReader::new(&mut file, is_compressed)?)?,
    };
    file.rewind()?;
    let mut rows = RowReader::new(Counted(file, &bytes), is_compressed)?;
    while rows.advance()? {
        if rows.is_metadata() {
            encoding = if rows.declares_utf8() { UTF_8 } else { encoding };
        } else if !rows.key.is_empty() {
            let stones = stones_of(&rows.key).map_err(|cause| rows.fault(cause))?;
            let entry = entry_of(&stones, &rows.record, encoding);
            visit(stones, entry, bytes.get())?;
            count += 1;
        }
    }
    Ok(Imported { count, is_compressed })
}

fn guess_encoding(mut rows: RowReader) -> Result<&'static Encoding> {
    let (mut texts, mut bytes) = (Vec::new(), 0);
    while bytes < SAMPLE_BYTES && rows.advance()? && !rows.declares_utf8() {
        let text = rows.record.get(FIELD_BYTES..).filter(|text| !text.is_ascii());
        bytes += text.map_or(0, <[u8]>::len);
        texts.extend(text.map(<[u8]>::to_vec));
    }
    Ok(encoding::choose(None, None, texts.iter().map(Vec::as_slice)))
}

/// The keys and records of a file, one pair at a time.
struct RowReader<'a> {
    input: BufReader<Box<dyn Read + 'a>>,
    is_compressed: bool,
    count: u32,
    /// Of the current row, from 1.
    number: u64,
    /// Where that row begins, and where reading stands.
    start: u64,
    offset: u64,
    key: Vec<u8>,
    record: Vec<u8>,
}

impl<'a> RowReader<'a> {
    fn new(file: impl Read + 'a, is_compressed: bool) -> Result<Self> {
        let input: Box<dyn Read> =
            if is_compressed { Box::new(FrameDecoder::new(file)) } else { Box::new(file) };
        let (input, key, record) = (BufReader::with_capacity(1 << 16, input), vec![], vec![]);
        let mut rows =
            Self { input, is_compressed, count: 0, number: 0, start: 0, offset: 0, key, record };
        let mut count = [0; 4];
        rows.fill(&mut count)?;
        rows.count = u32::from_le_bytes(count);
        Ok(rows)
    }

    /// False after the last row.
    fn advance(&mut self) -> Result<bool> {
        (self.number, self.start) = (self.number + 1, self.offset);
        if self.number > u64::from(self.count) {
            // Reading on also makes LZ4 compare its checksum.
            return match self.input.read(&mut [0]).map_err(|error| self.failure(error))? {
                0 => Ok(false),
                _ => Err(self.fault(format!("it counts {} entries, but goes on", self.count))),
            };
        }
        let (mut key, mut record) =
            (std::mem::take(&mut self.key), std::mem::take(&mut self.record));
        self.field(&mut key)?;
        if key.is_empty() {
            record.clear()
        } else {
            self.field(&mut record)?
        }
        (self.key, self.record) = (key, record);
        Ok(true)
    }

    fn field(&mut self, bytes: &mut Vec<u8>) -> Result<()> {
        let mut length = [0; 2];
        self.fill(&mut length)?;
        bytes.resize(u16::from_le_bytes(length).into(), 0);
        self.fill(bytes)
    }

    fn fill(&mut self, bytes: &mut [u8]) -> Result<()> {
        self.offset += bytes.len() as u64;
        self.input.read_exact(bytes).map_err(|error| self.failure(error))
    }

    fn is_metadata(&self) -> bool {
        self.key.get(1..) == Some(&METADATA_KEY[1..])
    }

    fn declares_utf8(&self) -> bool {
        let text = self.record.get(FIELD_BYTES..).unwrap_or_default();
        self.is_metadata() && text.starts_with(&METADATA[FIELD_BYTES..])
    }

    fn failure(&self, error: io::Error) -> BookError {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => self.fault("the file is cut short".into()),
            _ if error.raw_os_error().is_some() => error.into(),
            _ => self.fault(format!("the compressed data is damaged ({error})")),
        }
    }

    fn fault(&self, cause: String) -> BookError {
        let unpacked = if self.is_compressed { " when unpacked" } else { "" };
        let place = format!("entry {}, at byte {}{unpacked}", self.number.max(1), self.start);
        BookError::Malformed { place, cause }
    }
}

fn stones_of(key: &[u8]) -> std::result::Result<Stones, String> {
    let (&[rule, width, height], pairs) = key.split_first_chunk().ok_or("the key is too short")?;
    let rule = *RULES.get(usize::from(rule)).ok_or_else(|| format!("{rule} is no rule"))?;
    let size = Size::new(width.into(), height.into())
        .map_err(|_| format!("{width}x{height} is no board"))?;
    let (pairs, []) = pairs.as_chunks() else { return Err("the key has half a stone".into()) };
    let points = |pairs: &[[u8; 2]]| {
        let point = |&[x, y]: &[u8; 2]| {
            let point = Point::new(x.into(), y.into()).filter(|&point| size.contains(point));
            point.ok_or_else(|| format!("the stone {x},{y} is off the {size} board"))
        };
        let stones = pairs.iter().filter(|&&pair| pair != PASS);
        stones.map(point).collect::<std::result::Result<Vec<_>, _>>()
    };
    let (black, white) = pairs.split_at(pairs.len().div_ceil(2));
    let (points, side) = ([points(black)?, points(white)?], Colour::after(pairs.len()));
    let stones = Stones { rule, size, points, side };
    match stones.misplaced() {
        Some(point) => Err(format!("two stones stand on {},{}", point.column(), point.row())),
        None => Ok(stones),
    }
}

fn entry_of(stones: &Stones, record: &[u8], encoding: &'static Encoding) -> Entry {
    let number = |at| record.get(at..at + 2).map_or(0, |it| i16::from_le_bytes([it[0], it[1]]));
    let (mark, value) = (Mark(record.first().copied().unwrap_or(0)), number(1));
    let (depth, bound) = (number(3) >> 2, BOUNDS[(number(3) & 3) as usize]);
    let claim = Claim { mark, value, depth, bound, is_typed: false };
    let Some(bytes @ [_, ..]) = record.get(FIELD_BYTES..) else {
        return Entry { claim, ..Entry::default() };
    };
    let text = encoding.decode_without_bom_handling(bytes).0;
    let mut entry = Entry { claim, ..yixin_text::parse(&text, stones.size) };
    let original = if encoding == UTF_8 { bytes } else { text.as_bytes() };
    if yixin_text::compose(stones, &entry).as_bytes() != original {
        entry.yixin_text = original.to_vec();
    }
    entry
}

/// `progress` gets the positions written.
pub fn export(
    book: &Snapshot,
    output: &mut dyn Write,
    is_compressed: bool,
    progress: &mut dyn FnMut(u64),
) -> Result<Exported> {
    if !is_compressed {
        return write(book, output, progress);
    }
    let frame = FrameInfo::new().block_size(BlockSize::Max64KB).block_mode(BlockMode::Linked);
    let mut encoder = FrameEncoder::with_frame_info(frame.content_checksum(true), output);
    let exported = write(book, &mut encoder, progress)?;
    encoder.finish().map_err(io::Error::from)?;
    Ok(exported)
}

fn write(book: &Snapshot, output: impl Write, progress: &mut dyn FnMut(u64)) -> Result<Exported> {
    // The file begins with its count.
    let mut count = 1u32;
    book.scan_bytes(&[], |key, _| {
        let fits = key_of(&Key(key.to_vec()).stones().ok_or(BookError::DAMAGED)?).is_some();
        count =
            count.checked_add(fits.into()).ok_or(io::Error::from(io::ErrorKind::FileTooLarge))?;
        Ok(())
    })?;
    let (mut output, mut exported) =
        (BufWriter::with_capacity(1 << 16, output), Exported::default());
    output.write_all(&count.to_le_bytes())?;
    let mut row = |key: &[u8], record: &[u8]| {
        [key, record].into_iter().try_for_each(|field| {
            output.write_all(&(field.len() as u16).to_le_bytes())?;
            output.write_all(field)
        })
    };
    row(&METADATA_KEY, METADATA)?;
    book.scan(&[], |stones, entry| {
        let Some(key) = key_of(&stones) else {
            exported.left_out += 1;
            return Ok(());
        };
        let mut text = text_of(&stones, &entry);
        if text.len() > MOST_TEXT_BYTES {
            let whole = String::from_utf8_lossy(&text);
            text = whole[..whole.floor_char_boundary(MOST_TEXT_BYTES)].into();
            exported.cut += 1;
        }
        exported.count += 1;
        progress(exported.count);
        Ok(row(&key, &record_of(entry.shown(), &text))?)
    })?;
    output.flush()?;
    Ok(exported)
}

/// `None` if a .db cannot hold the position: it knows no Caro, no large board, and one pass at most.
fn key_of(Stones { rule, size, points, side }: &Stones) -> Option<Vec<u8>> {
    let rule = RULES.iter().position(|known| known == rule)?;
    let count = points[0].len() + points[1].len();
    let passer = Some(Colour::after(count)).filter(|expected| expected != side);
    let mut key = vec![rule as u8, size.width() as u8, size.height() as u8];
    let mut counts = [0; 2];
    for colour in Colour::BOTH {
        let stones = points[colour].iter().map(|point| [point.column() as u8, point.row() as u8]);
        let pairs = stones.chain((passer == Some(colour)).then_some(PASS));
        key.extend(pairs.inspect(|_| counts[colour] += 1).flatten());
    }
    let alternates = matches!(counts[0] - counts[1], 0 | 1);
    (alternates && size.width().max(size.height()) <= MOST_SIDE).then_some(key)
}

/// The labels and the comment keep their imported bytes, each as long as it still says the same.
/// Those may be in an encoding that the file did not state.
fn text_of(stones: &Stones, entry: &Entry) -> Vec<u8> {
    let old = yixin_text::parse(&String::from_utf8_lossy(&entry.yixin_text), stones.size);
    let are_same = [old.labels == entry.labels, old.comment == entry.comment];
    if are_same == [true; 2] {
        return entry.yixin_text.clone();
    }
    let new = yixin_text::compose(stones, entry);
    let (old, new) = (yixin_text::split(&entry.yixin_text), yixin_text::split(new.as_bytes()));
    yixin_text::join([0, 1].map(|part| if are_same[part] { old[part] } else { new[part] }))
}

fn record_of(claim: Claim, text: &[u8]) -> Vec<u8> {
    if (Claim { is_typed: false, ..claim }) == Claim::NULL && text.is_empty() {
        return Vec::new();
    }
    // Rapfi keeps nothing of a null record.
    let mark = if claim.mark == Mark::NULL { Mark::NONE } else { claim.mark };
    let depth = claim.depth.clamp(i16::MIN >> 2, i16::MAX >> 2) << 2 | claim.bound as i16;
    [&[mark.0][..], &claim.value.to_le_bytes(), &depth.to_le_bytes(), text].concat()
}
