//! The targets that read books, and the files that are brought into them.

use std::io::{self, Cursor};

use super::Target;
use crate::book::{Book, BookError, Visitor, csv, format1, library, yixin};
use crate::position::game::Game;

pub const TARGETS: &[(&str, Target)] = &[("book", book), ("db", database), ("csv", table)];

fn book(bytes: &[u8]) {
    for file in [bytes, &format1::ENVELOPE.wrap(bytes)] {
        Book::from_format1(Cursor::new(file)).iter().for_each(use_whole);
    }
}

/// What we write of a database reads again, and is then written the same.
fn database(bytes: &[u8]) {
    let read =
        |bytes: &[u8]| imported(|visit| yixin::read(Cursor::new(bytes), None, visit).map(drop));
    let write = |book: &Book| {
        let mut bytes = Vec::new();
        let snapshot = book.snapshot().expect("memory never fails");
        yixin::export(&snapshot, &mut bytes, false, &mut |_| {})
            .map(|_| bytes)
            .expect("memory never fails")
    };
    let Some(book) = read(bytes) else { return };
    use_whole(&book);
    let written = write(&book);
    assert_eq!(write(&read(&written).expect("we wrote it")), written);
}

fn table(bytes: &[u8]) {
    for file in [bytes, &[b"index,key,label,value,depth,bound,text\n", bytes].concat()] {
        imported(|visit| csv::read(file, None, visit).map(drop)).iter().for_each(use_whole);
    }
}

fn imported(read: impl FnOnce(Visitor) -> Result<(), BookError>) -> Option<Book> {
    let book = Book::in_memory();
    book.edit(|editor| read(&mut |stones, entry, _| editor.add(&stones, entry))).ok()?;
    Some(book)
}

fn use_whole(book: &Book) {
    let snapshot = book.snapshot().expect("memory never fails");
    csv::export(&snapshot, &mut io::sink(), None, &mut |_| {}).expect("a table holds any book");
    for section in snapshot.sections().expect("memory never fails") {
        library::export_all(&snapshot, section.rule, section.size).expect("trees hold any book");
        let game = Game::new(section.rule, section.size);
        assert!(book.choice(&game).is_none_or(|choice| game.check_vacant(choice.0).is_ok()));
    }
}
