//! A place in a file's tree, and the moves that go on from there.

use anyhow::{Result, bail, ensure};
use serde::Serialize;

use crate::formats::record::{Flag, Record};
use crate::games::notation::name;
use crate::games::notation::one_line;
use crate::position::board::Point;

pub struct TreePlace {
    tree: Record,
    /// The index of a node, or `None` for the whole tree.
    node: Option<usize>,
}

impl TreePlace {
    /// After `moves`, and then along the main line until `count` moves are made in all.
    pub fn new(tree: Record, moves: &[Option<Point>], count: Option<usize>) -> Result<Self> {
        if moves.is_empty() && count.is_none() {
            return Ok(Self { tree, node: None });
        }
        let mut node = match tree.find(&moves[..moves.len().min(count.unwrap_or(usize::MAX))]) {
            Ok(node) => node,
            Err(last) => {
                let depth = tree.nodes[last].depth as usize;
                let known: Vec<_> =
                    tree.children(last).map(|it| name(tree.nodes[it].point)).collect();
                let known = if known.is_empty() { "nothing".to_owned() } else { known.join(" ") };
                bail!(
                    "the file has no {} as move {}; it has {known} there",
                    name(moves[depth]),
                    depth + 1
                )
            }
        };
        while let Some(count) = count.filter(|&count| count > tree.nodes[node].depth as usize) {
            let length = tree.nodes[node].depth;
            ensure!(
                tree.children(node).next().is_some(),
                "there is no move {count}; the game has {length}"
            );
            node += 1;
        }
        Ok(Self { tree, node: Some(node) })
    }

    /// The moves to the place as a game, or else the whole tree.
    pub fn line(&self) -> Record {
        self.node.map_or_else(|| self.tree.clone(), |node| self.tree.line_to(node))
    }

    pub fn into_line(self) -> Record {
        if self.node.is_some() { self.line() } else { self.tree }
    }
}

/// A move of the file, with what is written on it.
#[derive(Serialize)]
pub struct Continuation {
    #[serde(rename = "move")]
    point: Option<Point>,
    label: Option<String>,
    marked: bool,
    comment: String,
}

impl Continuation {
    pub fn all_at(TreePlace { tree, node }: &TreePlace) -> Vec<Self> {
        let Some(node) = *node else { return Vec::new() };
        let branch = |child: usize| {
            let (point, note) = (tree.nodes[child].point, tree.nodes[child].note());
            let label = point.and_then(|point| tree.nodes[node].note().label(point));
            let (label, comment) = (label.map(str::to_owned), note.comment.clone());
            Self { point, label, marked: note.has(Flag::Marked), comment }
        };
        tree.children(node).map(branch).collect()
    }

    pub fn text(&self) -> String {
        let label = self.label.as_ref().map(|label| format!("[{label}]"));
        let facts = [label, self.marked.then(|| "marked".to_owned()), Some(self.comment.clone())];
        let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(" ");
        format!("  {:<4} {}", name(self.point), one_line(&facts)).trim_end().to_owned()
    }
}
