//! The tables of a book's file, and the bytes of their values. docs/book-format.md describes them.

use redb::TableDefinition;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::error::{BookError, Result};
use crate::eval::Score;
use crate::search::{Bound, Line};

pub const VERSION: u32 = 2;

pub type Blob = &'static [u8];

/// The entry of each key.
pub const POSITIONS: TableDefinition<Blob, Blob> = TableDefinition::new("positions");
/// For some keys, the top of the tree that a long search built.
pub const TREES: TableDefinition<Blob, Blob> = TableDefinition::new("trees");
/// For some keys, what the full solver found. A book may lack this table.
pub const PROOFS: TableDefinition<Blob, Blob> = TableDefinition::new("proofs");
/// For each rule and size, how many positions there are, and how many of them were searched.
pub const SECTIONS: TableDefinition<[u8; 3], (u64, u64)> = TableDefinition::new("sections");
/// [`FORMAT`] and [`CHANGES`].
pub const NUMBERS: TableDefinition<&str, u64> = TableDefinition::new("kagetsu");
pub const SETTINGS: TableDefinition<&str, Blob> = TableDefinition::new("settings");

pub const FORMAT: &str = "format";
pub const CHANGES: &str = "changes";

/// In the order of their codes, which are also those of a Yixin database.
pub const BOUNDS: [Bound; 4] = [Bound::None, Bound::Upper, Bound::Lower, Bound::Exact];

impl Bound {
    pub fn name(self) -> &'static str {
        ["none", "upper", "lower", "exact"][self as usize]
    }
}

/// redb checks its pages only after a crash, and one changed bit could make a proof. So each value
/// ends in a checksum of itself and its key.
pub fn seal(key: &[u8], value: &impl Serialize) -> Vec<u8> {
    let mut bytes = postcard::to_extend(value, Vec::with_capacity(32)).expect("it is plain data");
    bytes.extend(checksum(key, &bytes));
    bytes
}

pub fn unseal<T: DeserializeOwned>(key: &[u8], bytes: &[u8]) -> Result<T> {
    let sound = bytes.split_last_chunk().filter(|(body, sum)| **sum == checksum(key, body));
    sound.and_then(|(body, _)| postcard::from_bytes(body).ok()).ok_or(BookError::DAMAGED)
}

fn checksum(key: &[u8], body: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(key);
    hasher.update(body);
    hasher.finalize().to_le_bytes()
}

macro_rules! stored_as {
    ($type:ty, $form:ty, $to:expr, $from:expr) => {
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
                let convert: fn(&Self) -> $form = $to;
                convert(self).serialize(to)
            }
        }

        impl<'a> Deserialize<'a> for $type {
            fn deserialize<D: Deserializer<'a>>(from: D) -> std::result::Result<Self, D::Error> {
                <$form>::deserialize(from).map($from)
            }
        }
    };
}

stored_as!(Score, i16, |score| score.to_bits(), Score::from_bits);
stored_as!(Bound, u8, |bound| *bound as u8, |code| BOUNDS[usize::from(code & 3)]);
stored_as!(Line, (Score, Vec<crate::Point>), |line| (line.score, line.moves.clone()), |(
    score,
    moves,
)| Line {
    score,
    moves
});
