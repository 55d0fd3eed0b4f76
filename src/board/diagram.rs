//! The board as text.

use std::fmt;

use super::{Board, Cell, Point};

impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.size();
        for row in (0..size.height()).rev() {
            write!(formatter, "{:2}", row + 1)?;
            for point in (0..size.width()).filter_map(|column| Point::new(column, row)) {
                formatter.write_str(match self.cell(point) {
                    Cell::Empty => " .",
                    Cell::Black => " X",
                    Cell::White => " O",
                    Cell::Neutral => " #",
                })?;
            }
            writeln!(formatter)?;
        }
        formatter.write_str("  ")?;
        ('a'..='z').take(size.width()).try_for_each(|letter| write!(formatter, " {letter}"))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "\n{self}")
    }
}
