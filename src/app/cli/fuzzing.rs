//! The targets of scripts/fuzz.sh. They are here because they reach inside the library.
//!
//! Each reads its input as users' files are read, and then uses what it got. Checksums are added
//! here, or the fuzzer would never get past them.

use std::io;

use clap::ValueEnum;

use crate::app::protocol;
use crate::app::training::{self, Dataset};
use crate::book::Book;
use crate::engine::{Engine, Evaluation, Options};
use crate::eval::network::{Network, Weights};
use crate::formats::openings;
use crate::formats::record::{self, Format, Hints};
use crate::games::any_game::AnyGame;
use crate::position::board::Size;
use crate::position::game::Game;
use crate::position::rules::Rule;
use crate::proof::{tree::Proof, verify::verify};
use crate::search::Limits;
use crate::study::player::Player;

/// Does not panic, whatever the bytes.
pub type Target = fn(&[u8]);

/// A game file's format is told from its start, so each has its mark put first.
pub const TARGETS: [(&str, Target); 13] = [
    ("protocol", dialogue),
    ("psq", |bytes| games(b"Piskvorky ", bytes)),
    ("sgf", |bytes| games(b"(;", bytes)),
    ("lib", |bytes| games(b"\xffRenLib\xff", bytes)),
    ("rif", |bytes| games(b"<database", bytes)),
    ("pos", |bytes| games(&[bytes.len() as u8], bytes)),
    ("words", |bytes| games(b"", bytes)),
    ("numbers", numbers),
    ("openings", openings),
    ("book", book),
    ("network", network),
    ("proof", proof),
    ("selfplay", selfplay),
];

fn small_options() -> Options {
    Options { hash_bytes: 0, ..Options::default() }
}

fn dialogue(bytes: &[u8]) {
    protocol::rehearse(bytes, io::sink(), Player::new(small_options(), None, 0));
}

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

fn openings(bytes: &[u8]) {
    let (rule, size) = (Rule::Renju, Size::default());
    if let Ok(openings) = openings::parse(&String::from_utf8_lossy(bytes), rule, size) {
        let text = openings::to_text(&openings, size);
        assert_eq!(openings::parse(&text, rule, size).ok(), Some(openings));
    }
}

fn book(bytes: &[u8]) {
    drop(Book::from_bytes(bytes));
    let Ok(book) = Book::from_bytes(&Book::ENVELOPE.wrap(bytes)) else { return };
    assert_eq!(Book::from_bytes(&book.to_bytes()).as_ref(), Ok(&book));
    let starts = book.three_stone_positions().map(|(moves, _)| moves.to_vec()).chain([Vec::new()]);
    for moves in starts {
        let game = Game::from_moves(book.rule, book.size, &moves).expect("the stones were checked");
        let choice = book.get(&game).and_then(|entry| entry.choice());
        assert!(choice.is_none_or(|point| game.check_vacant(point).is_ok()));
    }
}

/// A network has one length, so the bytes are also repeated to fill it.
fn network(bytes: &[u8]) {
    drop(Weights::from_bytes(bytes));
    let mut weights = Network::embedded().weights().clone();
    let mut filling = bytes.iter().copied().cycle();
    let mut next = || filling.next().unwrap_or_default();
    weights.factors.as_flattened_mut().fill_with(|| next().cast_signed());
    weights.heads.fill_with(|| i16::from_le_bytes([next(), next()]));
    let weights = Weights::from_bytes(&weights.to_bytes()).expect("any weights make a network");
    let evaluation = Evaluation::Network(Network::new(weights));
    let size = Size::default();
    let game = Game::from_moves(Rule::Renju, size, &[size.centre()]).expect("the board is empty");
    let [vector, scalar] = [false, true].map(|scalar| {
        let options = Options { evaluation: evaluation.clone(), scalar, ..small_options() };
        Engine::new(options).search(&game, &Limits::nodes(50)).map(|analysis| analysis.lines)
    });
    assert_eq!(vector, scalar);
}

fn proof(bytes: &[u8]) {
    if let Ok(proof) = Proof::from_json(&String::from_utf8_lossy(bytes)) {
        drop(verify(&proof));
    }
}

fn selfplay(bytes: &[u8]) {
    let mut dataset = Dataset::default();
    for file in [bytes, &training::record::file_of_one(bytes)] {
        drop(training::record::read(file, |record| dataset.add(&record)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_target_panics_on_a_few_inputs() {
        let inputs: [&[u8]; _] = [b"", b"START 15\nTURN 7,7\nyxhashdump\n/"];
        for (_, target) in TARGETS {
            inputs.into_iter().for_each(target);
        }
    }
}
