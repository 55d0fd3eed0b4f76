//! The board as text.

use std::fmt;

use super::{Board, Point};

impl Board {
    /// Draws each point `width` letters wide, as its label if it has one.
    pub fn diagram(&self, width: usize, label: impl Fn(Point) -> Option<String>) -> String {
        let (size, mut text) = (self.size(), String::new());
        for row in (0..size.height()).rev() {
            text += &format!("{:2}", row + 1);
            for point in (0..size.width()).filter_map(|column| Point::new(column, row)) {
                let stone = [".", "X", "O", "#"][self.cell(point) as usize];
                text += &format!("{:>width$}", label(point).as_deref().unwrap_or(stone));
            }
            text += "\n";
        }
        text += "  ";
        text.extend(('a'..='z').take(size.width()).map(|letter| format!("{letter:>width$}")));
        text
    }
}

impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.diagram(2, |_| None))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "\n{self}")
    }
}
