//! The targets that read books.

use super::Target;
use crate::book::Book;
use crate::position::game::Game;

pub const TARGETS: &[(&str, Target)] = &[("book", book)];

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
