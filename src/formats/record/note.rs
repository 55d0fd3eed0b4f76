//! What people write about a position.

use crate::position::board::Point;

/// All that a position carries besides its stones.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Note {
    pub comment: String,
    /// Text that is shown on the board. A move's label is in the note of the position before it.
    pub labels: Vec<(Point, String)>,
    /// Other SGF properties, one pair for each value. The root's name the players and the result.
    pub properties: Vec<(String, String)>,
}

/// What RenLib can say of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    Marked,
    /// The library opens at this position.
    Start,
    /// The node is no variation, and only leads to text further on.
    NoMove,
}

impl Flag {
    pub const ALL: [Self; 3] = [Self::Marked, Self::Start, Self::NoMove];

    /// The SGF property that holds it. `HO` is SGF's hotspot, and the others are ours.
    pub(super) fn property(self) -> &'static str {
        ["HO", "KB", "KN"][self as usize]
    }
}

impl Note {
    /// Adds a paragraph to the comment.
    pub fn say(&mut self, text: &str) {
        self.quote(text.trim());
    }

    /// As [`Self::say`], with the white space that a file has about the text.
    pub(super) fn quote(&mut self, text: &str) {
        if !self.comment.is_empty() && !text.is_empty() {
            self.comment.push('\n');
        }
        self.comment += text;
    }

    pub fn set(&mut self, name: &str, value: &str) {
        if !value.trim().is_empty() {
            self.properties.push((name.to_owned(), value.trim().to_owned()));
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.properties.iter().find(|property| property.0 == name).map(|property| &*property.1)
    }

    pub fn label(&self, point: Point) -> Option<&str> {
        self.labels.iter().find(|label| label.0 == point).map(|label| &*label.1)
    }

    pub fn has(&self, flag: Flag) -> bool {
        self.get(flag.property()).is_some()
    }

    pub fn raise(&mut self, flag: Flag) {
        if !self.has(flag) {
            self.set(flag.property(), "1");
        }
    }

    /// Adds all that `other` holds.
    pub(super) fn append(&mut self, other: Self) {
        self.quote(&other.comment);
        self.labels.extend(other.labels);
        self.properties.extend(other.properties);
    }
}
