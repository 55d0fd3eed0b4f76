//! The targets that read game files.

use clap::ValueEnum;

use super::Target;
use crate::formats::record::{self, Format, Hints};
use crate::games::any_game::AnyGame;

/// A game file's format is told from its start, so each has its mark put first.
pub const TARGETS: &[(&str, Target)] = &[
    ("psq", |bytes| games(b"Piskvorky ", bytes)),
    ("sgf", |bytes| games(b"(;", bytes)),
    ("lib", |bytes| games(b"\xffRenLib\xff", bytes)),
    ("rif", |bytes| games(b"<database", bytes)),
    ("pos", |bytes| games(&[bytes.len() as u8], bytes)),
    ("words", |bytes| games(b"", bytes)),
    ("numbers", numbers),
];

fn games(mark: &[u8], bytes: &[u8]) {
    let marked = [mark, bytes.strip_prefix(mark).unwrap_or(bytes)].concat();
    let Ok(reading) = record::read(&marked, Hints::default()) else { return };
    reading.records.iter().for_each(|record| drop(AnyGame::replay(record)));
    for &format in Format::value_variants() {
        let written = record::write(&reading.records, format, None);
        if format == Format::Sgf {
            let bytes = written.expect("SGF holds every record").bytes;
            let again = record::read(&bytes, Hints::default()).expect("our SGF is read");
            assert_eq!(moves(&again.records), moves(&reading.records));
        }
    }
}

fn moves(records: &[record::Record]) -> Vec<impl PartialEq + std::fmt::Debug + use<>> {
    records.iter().flat_map(|record| &record.nodes).map(|node| (node.depth, node.point)).collect()
}

/// Without letters, a file is .sav, .rec or offsets.
fn numbers(bytes: &[u8]) {
    let digit = |&byte: &u8| if byte.is_ascii_alphabetic() { b'0' + byte % 10 } else { byte };
    games(b"", &bytes.iter().map(digit).collect::<Vec<_>>());
}
