//! The targets of scripts/fuzz.sh. They are here because they reach inside the library.
//!
//! Each reads its input as users' files are read, and then uses what it got. Checksums are added
//! here, or the fuzzer would never get past them.

mod book;
mod records;

use std::io::{self, Write};

use crate::app::protocol;
use crate::app::training::{self, Dataset};
use crate::engine::{Engine, Evaluation, Options};
use crate::eval::network::simd::InstructionSet;
use crate::eval::network::{Network, Weights};
use crate::formats::openings;
use crate::position::board::Size;
use crate::position::game::Game;
use crate::position::rules::Rule;
use crate::proof::tree::Proof;
use crate::proof::verify::{Thoroughness, verify};
use crate::search::Limits;
use crate::study::player::Player;
use crate::study::solving::checking::check_any;

/// Does not panic, whatever the bytes.
pub type Target = fn(&[u8]);

/// Each with its name.
pub fn targets() -> Vec<(&'static str, Target)> {
    [TARGETS, records::TARGETS, book::TARGETS].concat()
}

const TARGETS: &[(&str, Target)] = &[
    ("protocol", dialogue),
    ("openings", openings),
    ("network", network),
    ("proof", proof),
    ("full-proof", full_proof),
    ("selfplay", selfplay),
];

fn small_options() -> Options {
    Options { hash_bytes: 0, ..Options::default() }
}

fn dialogue(bytes: &[u8]) {
    protocol::rehearse(bytes, io::sink(), Player::new(small_options(), None, 0));
}

fn openings(bytes: &[u8]) {
    let (rule, size) = (Rule::Renju, Size::default());
    if let Ok(openings) = openings::parse(&String::from_utf8_lossy(bytes), rule, size) {
        let text = openings::to_text(&openings, size);
        assert_eq!(openings::parse(&text, rule, size).ok(), Some(openings));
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
    let [vector, scalar] =
        [InstructionSet::fastest(), InstructionSet::slowest()].map(|instruction_set| {
            let options =
                Options { evaluation: evaluation.clone(), instruction_set, ..small_options() };
            Engine::new(options).search(&game, &Limits::nodes(50)).map(|analysis| analysis.lines)
        });
    assert_eq!(vector, scalar);
}

fn proof(bytes: &[u8]) {
    if let Ok(proof) = Proof::from_json(&String::from_utf8_lossy(bytes)) {
        let [zones, plain] =
            [Thoroughness::Zones, Thoroughness::Plain].map(|it| verify(&proof, it));
        assert_eq!(zones.is_ok(), plain.is_ok());
    }
}

fn full_proof(bytes: &[u8]) {
    let mut file = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    file.write_all(bytes).expect("memory never fails");
    for file in [bytes, &file.finish().expect("memory never fails")] {
        let [zones, plain] =
            [Thoroughness::Zones, Thoroughness::Plain].map(|it| check_any(file, it));
        assert_eq!(zones.is_ok(), plain.is_ok());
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
        for (_, target) in targets() {
            inputs.into_iter().for_each(target);
        }
    }
}
