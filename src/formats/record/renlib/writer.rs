//! A library, from a record or from the library that it was read from.

use ahash::AHashMap;
use encoding_rs::Encoding;

use super::stored::{
    BOARD_TEXT, BREAK, COMMENT, ENCODING_NAME, EXTENSION, HAS_SIBLING, HEADER, NO_CHILDREN,
    NO_MOVE, OLD_COMMENT, StoredNodes, bit,
};
use crate::formats::record::encoding::decode;
use crate::formats::record::note::Flag;
use crate::formats::record::original::Original;
use crate::formats::record::tree::Record;
use crate::position::board::{Point, Size};

/// The record is on 15x15, with no set-up.
pub fn write(record: &Record, encoding: &'static Encoding) -> Vec<u8> {
    let (mut writer, siblings) = (LibraryWriter::new(encoding), record.next_siblings());
    // For each node on the way to the current one, the labels that its children have yet to take.
    let mut path: Vec<AHashMap<Point, Option<&str>>> = Vec::new();
    for (index, node) in record.nodes.iter().enumerate() {
        path.truncate(node.depth as usize);
        let label = node.point.and_then(|point| path.last_mut()?.remove(&point)?);
        let (note, first_child) = (node.note(), record.has_children(index).then_some(index + 1));
        let children =
            std::iter::successors(first_child, |&child| Some(siblings[child]?.get() as usize));
        let labelled = children.filter(|_| !note.labels.is_empty());
        let mut labels: AHashMap<_, _> =
            labelled.filter_map(|child| Some((record.nodes[child].point?, None))).collect();
        // A label belongs to the move on its point. One with no such move needs a node of its own.
        let mut loose = Vec::new();
        for (point, text) in &note.labels {
            match labels.get_mut(point) {
                Some(label @ None) => *label = Some(&**text),
                _ => loose.push((*point, text)),
            }
        }
        path.push(labels);
        let is_leaf = first_child.is_none() && loose.is_empty();
        // A leaf that is no move would be read as a label.
        let is_raised = |&flag: &Flag| note.has(flag) && !(is_leaf && flag == Flag::NoMove);
        let raised: u8 = Flag::ALL.into_iter().filter(is_raised).map(bit).sum();
        let flags = shape(siblings[index].is_some(), is_leaf) | raised;
        writer.node(place(node.point), flags, &note.comment, label.unwrap_or_default());
        for (number, &(point, label)) in (1..).zip(&loose) {
            let has_sibling = first_child.is_some() || number < loose.len();
            writer.node(place(Some(point)), shape(has_sibling, true) | NO_MOVE, "", label);
        }
    }
    writer.bytes
}

/// Byte for byte, or node for node if the encoding changes.
pub fn copy(original: &Original, encoding: &'static Encoding) -> Vec<u8> {
    if encoding == original.encoding {
        return original.bytes.to_vec();
    }
    let mut writer = LibraryWriter::new(encoding);
    for node in StoredNodes::of(&original.bytes) {
        let flags = node.flags & !(OLD_COMMENT | COMMENT | EXTENSION);
        let label = decode(original.encoding, node.label);
        writer.node(node.point, flags, &node.comment(original.encoding), &label);
    }
    writer.bytes
}

fn shape(has_sibling: bool, is_leaf: bool) -> u8 {
    (u8::from(has_sibling) * HAS_SIBLING) | (u8::from(is_leaf) * NO_CHILDREN)
}

fn place(point: Option<Point>) -> u8 {
    let place = point.map(|point| Size::default().coordinates_from_top(point));
    place.map_or(0, |(x, y)| (16 * y + x + 1) as u8)
}

struct LibraryWriter {
    bytes: Vec<u8>,
    encoding: &'static Encoding,
    is_named: bool,
}

impl LibraryWriter {
    fn new(encoding: &'static Encoding) -> Self {
        Self { bytes: HEADER.to_vec(), encoding, is_named: false }
    }

    fn node(&mut self, place: u8, flags: u8, comment: &str, label: &str) {
        let flag = |text: &str, flag| if text.is_empty() { 0 } else { flag };
        self.bytes.extend([place, flags | flag(comment, COMMENT) | flag(label, EXTENSION)]);
        if !label.is_empty() {
            self.bytes.extend([0, BOARD_TEXT]);
        }
        let [comment, label] = [comment, label].map(|text| text.replace(['\0', BREAK], " "));
        self.text(&comment.replacen('\n', &BREAK.to_string(), 1).replace('\n', "\r\n"));
        self.text(&label);
    }

    fn text(&mut self, text: &str) {
        if !text.is_ascii() && !self.is_named {
            self.name_encoding();
        }
        if !text.is_empty() {
            let text = text.replace(char::REPLACEMENT_CHARACTER, "?");
            self.bytes.extend(self.encoding.encode(&text).0.iter());
            self.bytes.resize((self.bytes.len() + 1).next_multiple_of(2), 0);
        }
    }

    /// A few letters are too little for a reader to tell the encoding from.
    fn name_encoding(&mut self) {
        let name = format!("{:10}", self.encoding.name().replace("windows-", "cp"));
        if name.len() == ENCODING_NAME.len() {
            self.bytes[ENCODING_NAME].copy_from_slice(name.as_bytes());
        }
        self.is_named = true;
    }
}
