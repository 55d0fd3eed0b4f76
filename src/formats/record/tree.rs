//! A game or a library of games, with its variations and comments.

use crate::position::board::{Cell, Colour, Point, Size};
use crate::position::game::{Game, MoveError};
use crate::position::rules::Rule;

/// All that a position carries besides its stones.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Note {
    pub comment: String,
    /// Text that is shown on the board.
    pub labels: Vec<(Point, String)>,
    /// Other SGF properties, one pair for each value. The root's name the players and the result.
    pub properties: Vec<(String, String)>,
}

impl Note {
    /// Adds a paragraph to the comment.
    pub fn say(&mut self, text: &str) {
        let text = text.trim();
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
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    /// `None` for the root and for a pass.
    pub point: Option<Point>,
    /// The moves from the root to here.
    pub depth: u32,
    pub(super) note: Option<Box<Note>>,
}

impl Node {
    pub fn note(&self) -> &Note {
        static EMPTY: Note =
            Note { comment: String::new(), labels: Vec::new(), properties: Vec::new() };
        self.note.as_deref().unwrap_or(&EMPTY)
    }
}

/// No line of it plays on an occupied point, but it is not checked against any rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// If the file states it.
    pub rule: Option<Rule>,
    /// What such a file usually holds.
    pub likely_rule: Rule,
    pub size: Size,
    /// The stones that stand before the first move, and who makes it.
    pub set_up: Vec<(Point, Colour)>,
    pub first: Colour,
    /// The root, then each node followed by all that descends from it. The list is flat, so that
    /// nothing recurses, however deep the tree.
    pub nodes: Vec<Node>,
    /// The milliseconds that the moves of the main line took, if the file says.
    pub times: Vec<u64>,
}

impl Record {
    pub fn rule_or_likely(&self) -> Rule {
        self.rule.unwrap_or(self.likely_rule)
    }

    pub fn info(&self) -> &Note {
        self.nodes[0].note()
    }

    /// The first child, its first child, and so on.
    pub fn main_line(&self) -> &[Node] {
        let on_line = self.nodes.iter().zip(0..).take_while(|(node, index)| node.depth == *index);
        &self.nodes[1..on_line.count()]
    }

    /// Who makes the move of a node at `depth`.
    pub fn mover(&self, depth: u32) -> Colour {
        if depth % 2 == 1 { self.first } else { !self.first }
    }

    /// The position before the first move.
    pub fn start(&self) -> Result<Game, MoveError> {
        let stones = self.set_up.iter().map(|&(point, colour)| (point, Cell::from(colour)));
        Game::set_up(self.rule_or_likely(), self.size, stones, self.first)
    }

    /// For each node, its next sibling.
    pub(super) fn next_siblings(&self) -> Vec<Option<std::num::NonZeroU32>> {
        let (mut siblings, mut path) = (vec![None; self.nodes.len()], Vec::new());
        for (index, node) in self.nodes.iter().enumerate() {
            if let Some(&previous) = path.get(node.depth as usize) {
                siblings[previous] = (index as u32).try_into().ok();
            }
            path.truncate(node.depth as usize);
            path.push(index);
        }
        siblings
    }

    pub(super) fn has_children(&self, index: usize) -> bool {
        self.nodes.get(index + 1).is_some_and(|next| next.depth > self.nodes[index].depth)
    }
}
