//! Changing a record's tree.

use super::note::Note;
use super::tree::{Node, Record};
use crate::games::procedure::Action;
use crate::position::board::{Point, Size};

/// SGF's marks on points.
const MARKS: [&str; 6] = ["CR", "MA", "SL", "SQ", "TR", "DD"];

impl Record {
    /// For each node, the index after the last one that descends from it.
    pub fn subtree_ends(&self) -> Vec<u32> {
        let (mut ends, mut path) = (vec![self.nodes.len() as u32; self.nodes.len()], Vec::new());
        for (index, node) in self.nodes.iter().enumerate() {
            path.drain(node.depth as usize..).for_each(|open: usize| ends[open] = index as u32);
            path.push(index);
        }
        ends
    }

    fn end_of(&self, index: usize) -> usize {
        let depth = self.nodes[index].depth;
        index + 1 + self.nodes[index + 1..].iter().take_while(|node| node.depth > depth).count()
    }

    /// Adds a last child, and returns its index. The point must be empty there.
    pub fn add_child(&mut self, parent: usize, point: Option<Point>) -> usize {
        let (index, depth) = (self.end_of(parent), self.nodes[parent].depth + 1);
        self.nodes.insert(index, Node { point, depth, note: None });
        self.touch();
        index
    }

    /// Removes a move, and all that follows it.
    pub fn remove(&mut self, index: usize) {
        if self.nodes[index].depth as usize == index {
            self.times.truncate(index - 1);
        }
        self.nodes.drain(index..self.end_of(index));
        self.touch();
    }

    /// Makes a move the first child of `parent`.
    pub fn bring_forward(&mut self, parent: usize, index: usize) {
        if index > parent + 1 && self.nodes[parent].depth as usize == parent {
            self.times.truncate(parent);
        }
        let end = self.end_of(index);
        self.nodes[parent + 1..end].rotate_right(end - index);
        self.touch();
    }

    pub fn note_mut(&mut self, index: usize) -> &mut Note {
        self.touch();
        self.nodes[index].note.get_or_insert_default()
    }

    /// Moves every point to its image, on a board of `size`.
    pub fn turn(&mut self, size: Size, turn: impl Fn(Point) -> Point) {
        let old = std::mem::replace(&mut self.size, size);
        let turn = |point| if old.contains(point) { turn(point) } else { point };
        self.set_up.iter_mut().for_each(|stone| stone.0 = turn(stone.0));
        for node in &mut self.nodes {
            node.point = node.point.map(turn);
            let Some(note) = &mut node.note else { continue };
            note.labels.iter_mut().for_each(|label| label.0 = turn(label.0));
            for (name, value) in &mut note.properties {
                let turned = match &**name {
                    "KS" => turned_actions(value, turn),
                    name if MARKS.contains(&name) => turned_marks(value, [old, size], turn),
                    _ => None,
                };
                turned.into_iter().for_each(|turned| *value = turned);
            }
        }
        self.touch();
    }

    /// After any change: the file that it was read from is no longer a copy of it, and the steps of
    /// a procedure stay only if the main line still begins with their stones.
    pub fn touch(&mut self) {
        self.original = None;
        let steps = self.info().get("KS").and_then(|steps| Action::list(steps).ok());
        let stones = steps.iter().flatten().filter_map(|action| action.stone());
        let line = self.main_line();
        let agrees = stones
            .enumerate()
            .all(|(at, it)| line.get(at).is_some_and(|node| node.point == Some(it)));
        if let Some(note) = self.nodes[0].note.as_mut().filter(|_| !agrees) {
            note.properties.retain(|property| property.0 != "KS");
        }
    }
}

fn turned_actions(text: &str, turn: impl Fn(Point) -> Point) -> Option<String> {
    let turned = |action: Action| action.try_map(|point| Ok::<_, ()>(turn(point))).ok();
    Some(Action::names(
        &Action::list(text).ok()?.into_iter().map(turned).collect::<Option<Vec<_>>>()?,
    ))
}

/// A point, or the two corners of a rectangle.
fn turned_marks(
    text: &str,
    [old, new]: [Size; 2],
    turn: impl Fn(Point) -> Point,
) -> Option<String> {
    let place = |corner: &str| {
        let [x, y] =
            <[u8; 2]>::try_from(corner.as_bytes()).ok()?.map(|it| i64::from(it) - i64::from(b'a'));
        Some(new.coordinates_from_top(turn(old.point_from_top(x, y)?)))
    };
    let name = |x: usize, y: usize| String::from_iter([x, y].map(|it| char::from(b'a' + it as u8)));
    match text.split_once(':') {
        None => place(text).map(|(x, y)| name(x, y)),
        Some((first, second)) => {
            let ((left, top), (right, bottom)) = (place(first)?, place(second)?);
            Some(
                name(left.min(right), top.min(bottom))
                    + ":"
                    + &name(left.max(right), top.max(bottom)),
            )
        }
    }
}
