//! The targets that read game files.

use clap::ValueEnum;

use super::Target;
use crate::formats::game_record::ReplayError;
use crate::formats::procedure_record::ProcedureRecordError;
use crate::formats::record::{self, Format, GameFilter, Hints};
use crate::games::any_game::AnyGame;
use crate::games::opening::named::Named;
use crate::games::procedure::StepError;
use crate::position::board::{Colour, Size};

/// A game file's format is told from its start, so each has its mark put first.
pub const TARGETS: &[(&str, Target)] = &[
    ("psq", |bytes| games(b"Piskvorky ", bytes)),
    ("sgf", |bytes| games(b"(;", bytes)),
    ("lib", |bytes| games(b"\xffRenLib\xff", bytes)),
    ("xml", |bytes| games(b"<database", bytes)),
    ("bdt", |bytes| games(b"=[a,b,+,88", bytes)),
    ("championship", |bytes| games(b"{[C5]", bytes)),
    ("pos", |bytes| games(&[bytes.len() as u8], bytes)),
    ("list", list),
    ("link", |bytes| games(b"https://", bytes)),
    ("numbers", numbers),
];

fn games(mark: &[u8], bytes: &[u8]) {
    let marked = [mark, bytes.strip_prefix(mark).unwrap_or(bytes)].concat();
    let Ok(reading) = record::read(&marked, Hints::default()) else { return };
    let position = Some(reading.records[0].main_line().iter().map(|node| node.point).collect());
    let filter = GameFilter { position, ..GameFilter::default() };
    for (index, record) in reading.records.iter().enumerate() {
        // Only in SGF do the steps of a procedure come from the file, and not from a reader.
        if let Err(ReplayError::Plain(error)) = AnyGame::replay(record) {
            let is_over = matches!(
                error,
                ProcedureRecordError::Move(_) | ProcedureRecordError::Step(StepError::Move(_))
            );
            assert!(is_over || marked.contains(&b'('), "{error}");
        }
        let is_from_start = record.set_up.is_empty() && record.first == Colour::Black;
        assert!(filter.admits(record) || index > 0 || !is_from_start);
    }
    for &format in Format::value_variants() {
        let written = record::write(&reading.records, format, None);
        if format == Format::Sgf {
            let bytes = written.expect("SGF holds every record").bytes;
            let again = record::read(&bytes, Hints::default()).expect("our SGF is read");
            assert_eq!(moves(&again.records), moves(&reading.records));
        }
    }
}

/// As a file, and as words on the command line.
fn list(bytes: &[u8]) {
    games(b"", bytes);
    drop(record::typed_moves(&Named::spell_out(&String::from_utf8_lossy(bytes), Size::default())));
}

fn moves(records: &[record::Record]) -> Vec<impl PartialEq + std::fmt::Debug + use<>> {
    records.iter().flat_map(|record| &record.nodes).map(|node| (node.depth, node.point)).collect()
}

/// Without letters, a file is .sav, .rec or offsets.
fn numbers(bytes: &[u8]) {
    let digit = |&byte: &u8| if byte.is_ascii_alphabetic() { b'0' + byte % 10 } else { byte };
    games(b"", &bytes.iter().map(digit).collect::<Vec<_>>());
}
