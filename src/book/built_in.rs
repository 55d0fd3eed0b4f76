//! The books under openings/, which serve the steps of a procedure.

use std::io::Cursor;
use std::sync::OnceLock;

use super::store::Book;
use crate::position::board::Size;
use crate::position::rules::Rule;

/// They stay in format 1, which is far smaller.
const FILES: [(Rule, usize, &[u8]); 4] = [
    (Rule::Freestyle, 15, include_bytes!("../../openings/freestyle15.book")),
    (Rule::Freestyle, 20, include_bytes!("../../openings/freestyle20.book")),
    (Rule::Standard, 15, include_bytes!("../../openings/standard15.book")),
    (Rule::Renju, 15, include_bytes!("../../openings/renju15.book")),
];

impl Book {
    pub fn built_in(rule: Rule, size: Size) -> Option<&'static Self> {
        static BOOKS: [OnceLock<Book>; FILES.len()] = [const { OnceLock::new() }; _];
        let fits = |file: &(_, usize, _)| (file.0, Size::new(file.1, file.1)) == (rule, Ok(size));
        let index = FILES.iter().position(fits)?;
        let read = || {
            Self::from_format1(Cursor::new(FILES[index].2)).expect("the built-in books are tested")
        };
        Some(BOOKS[index].get_or_init(read))
    }
}
