//! The header and the nodes of a library, as they are stored.

use std::ops::Range;

use encoding_rs::Encoding;

use crate::formats::record::encoding;
use crate::formats::record::note::Flag;
use crate::position::board::{Point, Size};

pub const HEADER: &[u8; 20] = b"\xffRenLib\xff\x03\x04\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";
const MAGIC_BYTES: usize = 8;
/// RenLib leaves the header's last ten bytes unused. We name the encoding of the text there.
pub const ENCODING_NAME: Range<usize> = 10..20;
const CENTRE: u8 = 0x78;

pub const HAS_SIBLING: u8 = 0x80;
pub const NO_CHILDREN: u8 = 0x40;
pub const OLD_COMMENT: u8 = 0x20;
const MARKED: u8 = 0x10;
pub const COMMENT: u8 = 0x08;
const START: u8 = 0x04;
pub const NO_MOVE: u8 = 0x02;
pub const EXTENSION: u8 = 0x01;
pub const BOARD_TEXT: u8 = 0x01;
/// Ends the first line of a comment.
pub const BREAK: char = '\x08';

pub fn bit(flag: Flag) -> u8 {
    [MARKED, START, NO_MOVE][flag as usize]
}

/// Very old files have no header, and start at the centre. Text that starts with an x has no flags
/// without a letter's bits.
pub fn is_one(bytes: &[u8]) -> bool {
    let is_text = |byte: &u8| !byte.is_ascii_control() || byte.is_ascii_whitespace();
    bytes.starts_with(&HEADER[..MAGIC_BYTES])
        || bytes.starts_with(&[CENTRE]) && !bytes.iter().take(8).all(is_text)
}

/// A node as it is stored.
pub struct StoredNode<'a> {
    pub offset: usize,
    pub point: u8,
    pub flags: u8,
    pub comment: &'a [u8],
    pub label: &'a [u8],
}

#[derive(Clone)]
pub struct StoredNodes<'a> {
    bytes: &'a [u8],
    /// Stays at the start of a node that is cut short.
    pub offset: usize,
}

impl<'a> StoredNodes<'a> {
    pub fn of(bytes: &'a [u8]) -> Self {
        Self { bytes, offset: if bytes[0] == CENTRE { 0 } else { HEADER.len() } }
    }

    /// The encoding that the header names.
    pub fn encoding(&self) -> Option<&'static Encoding> {
        let name = self.bytes.get(ENCODING_NAME).filter(|_| self.bytes[0] != CENTRE)?;
        Encoding::for_label_no_replacement(name).filter(|encoding| encoding.is_ascii_compatible())
    }
}

impl<'a> Iterator for StoredNodes<'a> {
    type Item = StoredNode<'a>;

    fn next(&mut self) -> Option<StoredNode<'a>> {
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
        Some(StoredNode { offset, point, flags, comment, label })
    }
}

impl StoredNode<'_> {
    pub fn point(&self) -> Result<Option<Point>, String> {
        let Some(place) = self.point.checked_sub(1) else { return Ok(None) };
        let point = Size::default().point_from_top((place % 16).into(), (place / 16).into());
        point.map(Some).ok_or_else(|| format!("{:#04x} is not a point", self.point))
    }

    pub fn is_old(&self) -> bool {
        self.flags & OLD_COMMENT != 0
    }

    pub fn comment(&self, encoding: &'static Encoding) -> String {
        let text = match self.is_old() {
            true => self.comment.iter().map(|byte| char::from(byte & 0x7f)).collect(),
            false => encoding::decode(encoding, self.comment),
        };
        text.replace(BREAK, "\n")
    }
}
