//! Taking a proof out of a book.

use std::io::Write;

use ahash::AHashSet;

use crate::book::{BookError, Finding, Key, Snapshot, Stones, wins};
use crate::formats::full_proof::ProofWriter;
use crate::position::board::Colour;
use crate::position::game::Game;
use crate::proof::lemma::Refutation;
use crate::proof::verify::Theorem;

/// What the book proves of `game`, and the position of the first lemma, unless a five needs none.
fn theorem(book: &Snapshot, game: &Game) -> Result<(Theorem, Option<Game>), BookError> {
    let first = match book.finding(game)? {
        Some(Finding::Win(win)) => Some(win.first),
        Some(Finding::Loss(_)) => None,
        _ => return Err(BookError::Incomplete),
    };
    let (rule, size, side) = (game.rule(), game.size(), game.side_to_move());
    let [black, white] = Colour::BOTH.map(|colour| game.stones(colour).collect());
    let mut top = game.without_moves();
    first.map_or(Ok(()), |point| top.play(point)).map_err(|_| BookError::Incomplete)?;
    Ok((Theorem { rule, size, black, white, side, first }, top.outcome().is_none().then_some(top)))
}

/// Visits each lemma of a proof once, after those that it links to.
struct Lemmas<'a, F> {
    book: &'a Snapshot,
    seen: AHashSet<Key>,
    visit: F,
}

impl<F: FnMut(&Game, &Refutation) -> Result<(), BookError>> Lemmas<'_, F> {
    fn below(&mut self, game: &Game) -> Result<(), BookError> {
        if !self.seen.insert(Stones::of(game).ok_or(BookError::NeutralStones)?.key().0) {
            return Ok(());
        }
        let Some(Finding::Loss(refutation)) = self.book.finding(game)? else {
            return Err(BookError::Incomplete);
        };
        for &(defence, answer) in &refutation.lemma.links {
            let next = game.after(defence).and_then(|game| game.after(Some(answer)));
            self.below(&next.map_err(|_| BookError::Incomplete)?)?;
        }
        (self.visit)(game, &refutation)
    }
}

/// Writes the whole proof of `game`, and returns the number of its lemmas.
pub fn write_proof(book: &Snapshot, game: &Game, out: impl Write) -> Result<usize, BookError> {
    let (theorem, top) = theorem(book, game)?;
    let mut writer = ProofWriter::new(&theorem, out)?;
    let visit = |game: &Game, lemma: &Refutation| Ok(writer.add(game.moves(), lemma)?);
    let mut lemmas = Lemmas { book, seen: AHashSet::new(), visit };
    top.iter().try_for_each(|top| lemmas.below(top))?;
    let count = lemmas.seen.len();
    writer.finish()?;
    Ok(count)
}

/// The upper part of the proof of `game`: each move that leads to a lemma.
pub fn upper_part(book: &Snapshot, game: &Game) -> Result<Vec<u8>, BookError> {
    let mut table = wins::Table::new(game);
    let mut add = |game: &Game| {
        if let Some(Finding::Win(win)) = book.finding(game)? {
            table.add(game, win);
        }
        Ok::<_, BookError>(())
    };
    add(game)?;
    let visit = |game: &Game, refutation: &Refutation| {
        let mut linked = refutation.lemma.links.iter().filter_map(|link| game.after(link.0).ok());
        linked.try_for_each(|game| add(&game))
    };
    let mut lemmas = Lemmas { book, seen: AHashSet::new(), visit };
    theorem(book, game)?.1.iter().try_for_each(|top| lemmas.below(top))?;
    Ok(table.into_bytes())
}
