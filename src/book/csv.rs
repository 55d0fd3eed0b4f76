//! A book as a table, in the columns of Rapfi's CSV. docs/book-files.md describes them.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Cursor, Read, Write};

use csv::{ReaderBuilder, StringRecord};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::claim::{Claim, Mark};
use super::entry::Entry;
use super::error::{BookError, Result};
use super::input::{Counted, SAMPLE_BYTES, Visitor};
use super::key::{Key, Stones};
use super::snapshot::{Exported, Snapshot};
use super::tables::BOUNDS;
use super::yixin_text;
use crate::formats::record::encoding;
use crate::games::notation::{excerpt, move_list, narrow};
use crate::position::board::{Colour, Point, Size};
use crate::position::rules::Rule;
use crate::search::Bound;

const COLUMNS: [&str; 7] = ["index", "key", "label", "value", "depth", "bound", "text"];
const RULE_LETTERS: [(Rule, &str); 3] =
    [(Rule::Freestyle, "f"), (Rule::Standard, "s"), (Rule::Renju, "r")];
const SEPARATORS: [u8; 4] = *b",;\t|";
/// A spreadsheet would run a cell that begins with one of these.
const FORMULA_STARTS: [char; 5] = ['=', '+', '-', '@', '\t'];

type CellResult<T> = std::result::Result<T, String>;

/// `progress` gets the positions written.
pub fn export(
    book: &Snapshot,
    output: &mut dyn Write,
    only: Option<(Rule, Size)>,
    progress: &mut dyn FnMut(u64),
) -> Result<Exported> {
    let (mut table, mut count) = (csv::Writer::from_writer(output), 0u64);
    table.write_record(COLUMNS).map_err(io::Error::from)?;
    let section = only.map(|(rule, size)| Key::section(rule, size));
    book.scan(section.as_slice().as_flattened(), |stones, entry| {
        let Claim { mark, value, depth, bound, .. } = entry.shown();
        let (key, text) = (key_text(&stones), escaped(&yixin_text::compose(&stones, &entry)));
        let row = (count, key, mark_text(mark), value, depth, bound.name(), text);
        count += 1;
        progress(count);
        Ok(table.serialize(row).map_err(io::Error::from)?)
    })?;
    table.flush()?;
    Ok(Exported { count, ..Exported::default() })
}

fn key_text(Stones { rule, size, points, side }: &Stones) -> String {
    let letter = RULE_LETTERS.iter().find(|known| known.0 == *rule);
    let rule = letter.map_or_else(|| rule.to_string(), |known| known.1.to_owned());
    let [black, white] =
        points.each_ref().map(|points| points.iter().map(Point::to_string).collect::<String>());
    format!("{rule}-{}-{}-{black}-{white}-{}", size.width(), size.height(), ["b", "w"][*side])
}

fn mark_text(mark: Mark) -> String {
    match char::from(mark.0) {
        _ if mark == Mark::NULL => "(null)".to_owned(),
        _ if mark == Mark::NONE => "(none)".to_owned(),
        letter if letter.is_ascii_alphanumeric() || "!?*#".contains(letter) => letter.to_string(),
        _ => format!("({})", mark.0),
    }
}

fn escaped(text: &str) -> String {
    let guard = if text.starts_with(FORMULA_STARTS) { "\\" } else { "" };
    let text = text.replace('\\', "\\\\").replace('\n', "\\n").replace('\r', "\\r");
    guard.to_owned() + &text.replace('\x08', "\\b")
}

fn unescaped(text: &str) -> String {
    let (mut plain, mut letters) = (String::new(), text.chars().peekable());
    while let Some(letter) = letters.next() {
        let meant = match letters.peek().filter(|_| letter == '\\') {
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('b') => Some('\x08'),
            next => next.copied().filter(|next| *next == '\\' || FORMULA_STARTS.contains(next)),
        };
        plain.push(meant.inspect(|_| _ = letters.next()).unwrap_or(letter));
    }
    plain
}

/// Whether a file that begins so has the header of such a table.
pub fn is_one(start: &[u8]) -> bool {
    Columns::find(&encoding_rs::UTF_8.decode(start).0).is_some()
}

/// Returns the number of positions.
pub fn read(file: impl Read, encoding: Option<&'static Encoding>, visit: Visitor) -> Result<u64> {
    let (bytes, mut start) = (Cell::new(0), Vec::new());
    let mut file = Counted(file, &bytes);
    file.by_ref().take(SAMPLE_BYTES as u64).read_to_end(&mut start)?;
    // The sample may end in the middle of a letter.
    let lines = start.split_inclusive(|&byte| byte == b'\n');
    let whole = lines.filter(|line| start.len() < SAMPLE_BYTES || line.ends_with(b"\n"));
    let encoding = encoding::choose(encoding, None, whole);
    let header = Columns::find(&encoding.decode(&start).0).ok_or_else(|| BookError::Malformed {
        place: "line 1".to_owned(),
        cause: format!("there is no header such as {}", COLUMNS.join(",")),
    })?;
    let mut decoder = DecodeReaderBytesBuilder::new();
    let text = decoder.encoding(Some(encoding)).bom_override(true).strip_bom(true);
    let mut text = BufReader::new(text.build(start.chain(file)));
    for _ in 0..header.line {
        text.skip_until(b'\n')?;
    }
    let mut table = ReaderBuilder::new()
        .delimiter(header.separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(Requoted { text, line: Cursor::default() });
    let (mut row, mut count) = (StringRecord::new(), 0);
    table.read_record(&mut row).map_err(io::Error::from)?;
    let names = row.clone();
    while table.read_record(&mut row).map_err(io::Error::from)? {
        if row.iter().all(|cell| cell.trim_matches([' ', '\x1a']).is_empty()) || row == names {
            continue;
        }
        let line = header.line as u64 + row.position().map_or(0, csv::Position::line);
        let (stones, entry) = (header.position(&row))
            .map_err(|cause| BookError::Malformed { place: format!("line {line}"), cause })?;
        visit(stones, entry, bytes.get())?;
        count += 1;
    }
    Ok(count)
}

/// Rapfi writes a quote in a text as `\"`, where all other programs write `""`.
struct Requoted<R> {
    text: R,
    line: Cursor<Vec<u8>>,
}

impl<R: BufRead> Read for Requoted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.fill_buf()?.is_empty() {
            self.line.set_position(0);
            let line = self.line.get_mut();
            line.clear();
            self.text.read_until(b'\n', line)?;
            let mut index = 0;
            while let Some(&[first, second]) = line.get(index..index + 2) {
                if [first, second] == *b"\\\"" {
                    line[index] = b'"';
                }
                index += 1 + usize::from(first == b'\\');
            }
        }
        self.line.read(buffer)
    }
}

struct Columns {
    /// How many lines come before it.
    line: usize,
    separator: u8,
    width: usize,
    /// The place of each of [`COLUMNS`].
    places: [Option<usize>; COLUMNS.len()],
}

impl Columns {
    fn find(text: &str) -> Option<Self> {
        let of = |(line, text): (usize, &str), separator| {
            let mut table = ReaderBuilder::new().delimiter(separator).from_reader(text.as_bytes());
            let names = table.headers().ok()?;
            let is_named =
                |cell: &str, name| cell.trim().trim_matches('"').eq_ignore_ascii_case(name);
            let places = COLUMNS.map(|name| names.iter().position(|cell| is_named(cell, name)));
            let is_header = places[1].is_some() && places[2..].iter().any(Option::is_some);
            is_header.then_some(Self { line, separator, width: names.len(), places })
        };
        let mut lines = text.split('\n').enumerate().take(20);
        lines.find_map(|line| SEPARATORS.into_iter().find_map(|separator| of(line, separator)))
    }

    fn position(&self, row: &StringRecord) -> CellResult<(Stones, Entry)> {
        let [_, key, label, value, depth, bound, text] =
            self.places.map(|place| place.and_then(|place| row.get(place)).unwrap_or(""));
        let stones = stones_of(key.trim())?;
        let is_missing = |place: &Option<usize>| place.is_some_and(|place| place >= row.len());
        if self.places[..6].iter().any(is_missing)
            || row.iter().skip(self.width).any(|cell| !cell.trim().is_empty())
        {
            return Err(format!("it has {} cells, and the header has {}", row.len(), self.width));
        }
        let bound = match bound.trim().to_lowercase() {
            name if name.is_empty() => {
                if value.trim().is_empty() {
                    Bound::None
                } else {
                    Bound::Exact
                }
            }
            name => (BOUNDS.into_iter().find(|known| known.name() == name)).ok_or_else(|| {
                format!("the bound {:?} is not exact, lower, upper or none", excerpt(bound))
            })?,
        };
        let (mark, value, depth) = (mark_of(label.trim())?, number(value)?, number(depth)?);
        let claim = Claim { mark, value, depth, bound, is_typed: false };
        let text = unescaped(&text.replace("\r\n", "\n"));
        let entry = Entry { claim, ..yixin_text::parse(&text, stones.size) };
        Ok((stones, entry))
    }
}

fn stones_of(key: &str) -> CellResult<Stones> {
    let parse = |key: &str| {
        let &[rule, width, height, black, white, side] = &key.split('-').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let letter = RULE_LETTERS.iter().find(|known| known.1 == rule).map(|known| known.0);
        Some(Stones {
            rule: letter.or_else(|| rule.parse().ok())?,
            size: Size::new(width.parse().ok()?, height.parse().ok()?).ok()?,
            points: [move_list(black).ok()?, move_list(white).ok()?],
            side: Colour::BOTH[["b", "w"].iter().position(|known| *known == side)?],
        })
    };
    let stones = parse(&key.to_lowercase())
        .ok_or_else(|| format!("{:?} is no key such as r-15-15-f7h8-g8-w", excerpt(key)))?;
    match stones.misplaced() {
        Some(point) => Err(format!("{point} is off the board, or is given twice")),
        None => Ok(stones),
    }
}

fn mark_of(label: &str) -> CellResult<Mark> {
    let code = || label.strip_prefix('(')?.strip_suffix(')')?.parse::<i16>().ok();
    match label.as_bytes() {
        &[letter] => Ok(Mark(letter)),
        _ if label.is_empty() || label.eq_ignore_ascii_case("(none)") => Ok(Mark::NONE),
        _ if label.eq_ignore_ascii_case("(null)") => Ok(Mark::NULL),
        _ => (code().filter(|code| (-128..256).contains(code)).map(|code| Mark(code as u8)))
            .ok_or_else(|| format!("the label {:?} is not one character", excerpt(label))),
    }
}

/// A whole number as a spreadsheet may write it: `-29,995`, `29 995` or `12.0`.
fn number(cell: &str) -> CellResult<i16> {
    let text = narrow(cell).trim().replace('−', "-");
    let digits = match text.split_once(['.', ',', '\'', '’', ' ', '\u{a0}', '\u{202f}']) {
        None if text.is_empty() => "0".to_owned(),
        Some((whole, "0" | "00")) => whole.to_owned(),
        // 12.000 could be twelve, or twelve thousand.
        Some((thousands, rest)) if rest.len() == 3 && rest != "000" => [thousands, rest].concat(),
        _ => text,
    };
    let cause = |_| format!("{:?} is not a plain whole number up to 32767", excerpt(cell));
    digits.parse().map_err(cause)
}
