//! A game or a library of games, with its variations and comments.

use std::sync::Arc;

use super::format::Format;
use super::note::Note;
use super::original::Original;
use crate::position::board::{Cell, Colour, Point, Size};
use crate::position::game::{Game, MoveError};
use crate::position::rules::Rule;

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
    pub(super) original: Option<Arc<Original>>,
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

    /// The position after the main line.
    pub fn game(&self) -> Result<Game, MoveError> {
        let mut game = self.start()?;
        self.main_line().iter().try_for_each(|node| game.make(node.point))?;
        Ok(game)
    }

    /// So that a file of it tells the rule that was assumed. A three-colour game states its own.
    pub fn with_rule_stated(mut self) -> Self {
        if self.info().get("RU").is_none() {
            self.rule = Some(self.rule_or_likely());
        }
        self
    }

    /// The indices of the nodes that follow node `index` by one move. The root's index is 0.
    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        let depth = self.nodes[index].depth;
        let below =
            (index + 1..self.nodes.len()).take_while(move |&next| self.nodes[next].depth > depth);
        below.filter(move |&next| self.nodes[next].depth == depth + 1)
    }

    /// The index of the node that `moves` lead to, or else that of the last one on their way. If a
    /// move is there twice, the first branch that holds all the moves counts.
    pub fn find(&self, moves: &[Option<Point>]) -> Result<usize, usize> {
        let (mut deepest, mut matched) = (0, 0);
        for (index, node) in self.nodes.iter().enumerate().skip(1) {
            let before = node.depth as usize - 1;
            matched = matched.min(before);
            if matched == before && moves.get(before) == Some(&node.point) {
                matched += 1;
                if node.depth > self.nodes[deepest].depth {
                    deepest = index;
                }
            }
        }
        if self.nodes[deepest].depth as usize == moves.len() { Ok(deepest) } else { Err(deepest) }
    }

    /// The moves from the root to node `index`, with their notes, as a game of its own.
    pub fn line_to(&self, index: usize) -> Self {
        let mut line: Vec<&Node> = Vec::new();
        for node in &self.nodes[..=index] {
            line.truncate(node.depth as usize);
            line.push(node);
        }
        let on_main_line =
            line.iter().zip(&self.nodes).take_while(|pair| std::ptr::eq(*pair.0, pair.1));
        Self {
            times: self.times.iter().copied().take(on_main_line.count() - 1).collect(),
            nodes: line.into_iter().cloned().collect(),
            set_up: self.set_up.clone(),
            original: None,
            ..*self
        }
    }

    /// So that a copy of an SGF tree does not state a rule that was only assumed of it.
    pub fn forget_assumed_rule(&mut self) {
        let original = self.original.as_deref();
        if original.is_some_and(|original| original.format == Format::Sgf && !original.states_rule)
        {
            self.rule = None;
        }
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

/// What `records` were read from, if that is in `format` and they are all of it, uncut.
pub(super) fn whole_original(records: &[Record], format: Format) -> Option<&Original> {
    let original = records.first()?.original.as_deref()?;
    let nodes: usize = records.iter().map(|record| record.nodes.len()).sum();
    (original.format == format && original.nodes == nodes).then_some(original)
}
