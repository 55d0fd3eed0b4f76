//! RenLib's .lib: a tree of moves on 15x15.

use encoding_rs::Encoding;

use super::findings::{Place, Reading};
use super::{Builder, Note, Record, encoding};
use crate::position::board::{Point, Size};
use crate::position::rules::Rule;

const HEADER: &[u8; 20] = b"\xffRenLib\xff\x03\x04\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";
const MAGIC_BYTES: usize = 8;
const CENTRE: u8 = 0x78;

const HAS_SIBLING: u8 = 0x80;
const NO_CHILDREN: u8 = 0x40;
const OLD_COMMENT: u8 = 0x20;
const COMMENT: u8 = 0x08;
const NO_MOVE: u8 = 0x02;
const EXTENSION: u8 = 0x01;
const BOARD_TEXT: u8 = 0x01;
/// Ends the first line of a comment.
const BREAK: char = '\x08';

/// Very old files have no header, and start at the centre. Text that starts with an x has no flags
/// without a letter's bits.
pub fn is_one(bytes: &[u8]) -> bool {
    let is_text = |byte: &u8| !byte.is_ascii_control() || byte.is_ascii_whitespace();
    bytes.starts_with(&HEADER[..MAGIC_BYTES])
        || bytes.starts_with(&[CENTRE]) && !bytes.iter().take(8).all(is_text)
}

/// A node as it is stored.
struct Entry<'a> {
    offset: usize,
    point: u8,
    flags: u8,
    comment: &'a [u8],
    label: &'a [u8],
}

#[derive(Clone)]
struct Entries<'a> {
    bytes: &'a [u8],
    /// Stays at the start of a node that is cut short.
    offset: usize,
}

impl<'a> Iterator for Entries<'a> {
    type Item = Entry<'a>;

    fn next(&mut self) -> Option<Entry<'a>> {
        let (&[point, flags], mut rest) = self.bytes.get(self.offset..)?.split_first_chunk()?;
        let extension = if flags & EXTENSION == 0 { 0 } else { rest.split_off(..2)?[1] };
        // Up to and with the byte that ends it, and then a byte more if that leaves an odd length.
        let mut text = |is_last: fn(&u8) -> bool| {
            let length = rest.iter().position(is_last)? + 1;
            let text = &rest.split_off(..length.next_multiple_of(2))?[..length];
            Some(text.strip_suffix(b"\0").unwrap_or(text))
        };
        let comment = match flags {
            _ if flags & OLD_COMMENT != 0 => text(|byte| !byte.is_ascii())?,
            _ if flags & COMMENT != 0 => text(|&byte| byte == 0)?,
            _ => b"",
        };
        let label = if extension & BOARD_TEXT == 0 { b"" } else { text(|&byte| byte == 0)? };
        let offset = std::mem::replace(&mut self.offset, self.bytes.len() - rest.len());
        Some(Entry { offset, point, flags, comment, label })
    }
}

impl Entry<'_> {
    fn point(&self) -> Result<Option<Point>, String> {
        let Some(place) = self.point.checked_sub(1) else { return Ok(None) };
        let point = Size::default().point_from_top((place % 16).into(), (place / 16).into());
        point.map(Some).ok_or_else(|| format!("{:#04x} is not a point", self.point))
    }

    fn is_old(&self) -> bool {
        self.flags & OLD_COMMENT != 0
    }

    fn comment(&self, encoding: &'static Encoding) -> String {
        let text = match self.is_old() {
            true => self.comment.iter().map(|byte| char::from(byte & 0x7f)).collect(),
            false => encoding::decode(encoding, self.comment),
        };
        text.replace(BREAK, "\n")
    }
}

pub fn read(bytes: &[u8], reading: &mut Reading) {
    let start = if bytes[0] == CENTRE { 0 } else { HEADER.len() };
    let mut entries = Entries { bytes, offset: start };
    let texts = entries
        .clone()
        .filter(|entry| !entry.is_old())
        .flat_map(|entry| [entry.comment, entry.label]);
    let encoding = encoding::choose(reading.hints.encoding, None, texts);
    let mut builder = Builder::new(Size::default());
    builder.record.likely_rule = Rule::Renju;
    // The depths at which a sibling is still to come.
    let (mut forks, mut is_whole) = (Vec::new(), bytes.len() == start);
    while !is_whole && let Some(entry) = entries.next() {
        let is_root = entry.offset == start && entry.point == 0;
        let is_leaf = entry.flags & NO_CHILDREN != 0;
        if entry.flags & HAS_SIBLING != 0 {
            forks.push(builder.depth());
        }
        if let (Ok(Some(point)), [_, ..]) = (entry.point(), entry.label) {
            builder.note().labels.push((point, encoding::decode(encoding, entry.label)));
        }
        // A leaf that is no move only carries a label.
        if !(is_root || is_leaf && entry.flags & NO_MOVE != 0) {
            reading.play(&mut builder, Place::Byte(entry.offset), entry.point());
        }
        if !entry.comment.is_empty() {
            builder.note().say(&entry.comment(encoding));
        }
        if is_leaf {
            is_whole = forks.pop().map(|depth| builder.back_to(depth)).is_none();
        }
    }
    let (place, left) =
        (Place::Byte(entries.offset.min(bytes.len())), bytes.len().saturating_sub(entries.offset));
    if !is_whole {
        reading.warn(place, "the library is cut short, so moves may be missing");
    } else if bytes[entries.offset..].iter().any(|&byte| byte != 0 && byte != 0x1a) {
        reading
            .warn(place, format_args!("the tree ends here, so the last {left} bytes are left out"));
    }
    reading.records.push(builder.finish());
}

struct Writer {
    bytes: Vec<u8>,
    encoding: &'static Encoding,
    lost_letters: bool,
}

/// The bytes, and whether `encoding` lacked a letter. The record is on 15x15, with no set-up.
pub fn write(record: &Record, encoding: &'static Encoding) -> (Vec<u8>, bool) {
    let mut writer = Writer { bytes: HEADER.to_vec(), encoding, lost_letters: false };
    let siblings = record.next_siblings();
    let mut path: Vec<&Note> = Vec::new();
    for (index, node) in record.nodes.iter().enumerate() {
        let (note, first_child) = (node.note(), record.has_children(index).then_some(index + 1));
        let children =
            std::iter::successors(first_child, |&child| Some(siblings[child]?.get() as usize));
        // A label belongs to the move on its point. One with no such move needs a node of its own.
        let is_loose = |label: &&(Point, String)| {
            children.clone().all(|child| record.nodes[child].point != Some(label.0))
        };
        let loose: Vec<_> = note.labels.iter().filter(is_loose).collect();
        path.truncate(node.depth as usize);
        let labels = path.last().map_or(&[][..], |parent| &parent.labels);
        let label =
            labels.iter().find(|label| Some(label.0) == node.point).map_or("", |label| &label.1);
        path.push(note);
        let is_leaf = first_child.is_none() && loose.is_empty();
        writer.node(node.point, flags(siblings[index].is_some(), is_leaf), &note.comment, label);
        for (place, (point, label)) in loose.iter().enumerate() {
            let has_sibling = first_child.is_some() || place + 1 < loose.len();
            writer.node(Some(*point), flags(has_sibling, true) | NO_MOVE, "", label);
        }
    }
    (writer.bytes, writer.lost_letters)
}

fn flags(has_sibling: bool, is_leaf: bool) -> u8 {
    (u8::from(has_sibling) * HAS_SIBLING) | (u8::from(is_leaf) * NO_CHILDREN)
}

impl Writer {
    fn node(&mut self, point: Option<Point>, flags: u8, comment: &str, label: &str) {
        let place = point.map(|point| Size::default().coordinates_from_top(point));
        let flag = |text: &str, flag| if text.is_empty() { 0 } else { flag };
        self.bytes.push(place.map_or(0, |(x, y)| (16 * y + x + 1) as u8));
        self.bytes.push(flags | flag(comment, COMMENT) | flag(label, EXTENSION));
        if !label.is_empty() {
            self.bytes.extend([0, BOARD_TEXT]);
        }
        let [comment, label] = [comment, label].map(|text| text.replace(['\0', BREAK], " "));
        self.text(&comment.replacen('\n', &BREAK.to_string(), 1).replace('\n', "\r\n"));
        self.text(&label);
    }

    fn text(&mut self, text: &str) {
        if !text.is_empty() {
            let (bytes, _, lost_letters) = self.encoding.encode(text);
            self.lost_letters |= lost_letters;
            self.bytes.extend(bytes.iter());
            self.bytes.resize((self.bytes.len() + 1).next_multiple_of(2), 0);
        }
    }
}
