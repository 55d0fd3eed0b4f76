//! The upper parts of the proofs from the empty board, which the engine carries with it. Below
//! them, every defence loses to a VCT, which a search finds. docs/proofs.md gives the format.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::key::Key;
use crate::position::board::{Board, Cell, Point, Symmetry};
use crate::position::game::Game;
use crate::position::threats::hash_of;
use crate::proof::Win;
use crate::support::envelope::Envelope;

const ENVELOPE: Envelope = Envelope { magic: b"KGTSUWIN", version: 1, name: "table of wins" };
const FILES: [&[u8]; 2] = [
    include_bytes!("../../openings/freestyle15.wins"),
    include_bytes!("../../openings/standard15.wins"),
];

/// A position's hash, the column and the row of its move, and the most plies to the five.
type Row = [u8; 11];

/// The least hash of the position's mirror images, and a symmetry that gives it.
fn least_hash(game: &Game) -> ([u8; 8], Symmetry) {
    let stones: Vec<Point> =
        game.size().points().filter(|&it| game.cell(it) != Cell::Empty).collect();
    let hashed = |symmetry: Symmetry| {
        let mut image = Board::new(game.size());
        stones.iter().for_each(|&point| image.set(symmetry.apply(point), game.cell(point)));
        (hash_of(&image, game.side_to_move()).to_be_bytes(), symmetry)
    };
    Symmetry::all(game.size()).map(hashed).min_by_key(|it| it.0).expect("there is the identity")
}

/// The move of a built-in proof.
pub fn built_in(game: &Game) -> Option<Win> {
    static BODIES: OnceLock<[&[u8]; FILES.len()]> = OnceLock::new();
    let open = |file| ENVELOPE.open(file).expect("the built-in tables are tested");
    BODIES.get_or_init(|| FILES.map(open)).iter().find_map(|body| find(body, game))
}

fn find(body: &[u8], game: &Game) -> Option<Win> {
    let rows: &[Row] = body.strip_prefix(&Key::section(game.rule(), game.size()))?.as_chunks().0;
    let (hash, symmetry) = least_hash(game);
    let [.., column, row, plies] = rows[rows.binary_search_by(|row| row[..8].cmp(&hash)).ok()?];
    let first = symmetry.inverse().apply(Point::new(column.into(), row.into())?);
    Some(Win { first, plies: plies.into() })
}

/// Such a table in the making.
pub struct Table {
    section: [u8; 3],
    moves: BTreeMap<[u8; 8], [u8; 3]>,
}

impl Table {
    /// For the rule and size of `game`.
    pub fn new(game: &Game) -> Self {
        Self { section: Key::section(game.rule(), game.size()), moves: BTreeMap::new() }
    }

    pub fn add(&mut self, game: &Game, win: Win) {
        let (hash, symmetry) = least_hash(game);
        let point = symmetry.apply(win.first);
        let numbers = [point.column(), point.row(), win.plies];
        self.moves.insert(hash, numbers.map(|number| number.try_into().unwrap_or(u8::MAX)));
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let rows = self.moves.into_iter().flat_map(|(hash, rest)| hash.into_iter().chain(rest));
        ENVELOPE.wrap(&self.section.into_iter().chain(rows).collect::<Vec<_>>())
    }
}
