//! Several games as one tree, in which they share the moves that they begin with.

use ahash::AHashMap;

use super::builder::Builder;
use super::note::{Flag, Note};
use super::tree::Record;
use crate::position::board::{Point, Size};

#[derive(Default)]
struct MergedNode {
    point: Option<Point>,
    note: Note,
    children: Vec<usize>,
}

/// `openings` are the moves that lead to each record's set-up. Of the notes, all that a library can
/// hold is kept.
pub fn merge(records: &[Record], openings: &[Vec<Point>]) -> Record {
    let (mut tree, mut places) = (vec![MergedNode::default()], AHashMap::new());
    let mut child = |tree: &mut Vec<MergedNode>, parent: usize, point| {
        *places.entry((parent, point)).or_insert_with(|| {
            let place = tree.len();
            tree.push(MergedNode { point, ..MergedNode::default() });
            tree[parent].children.push(place);
            place
        })
    };
    for (record, opening) in records.iter().zip(openings) {
        let root = opening.iter().fold(0, |parent, &point| child(&mut tree, parent, Some(point)));
        let mut path = Vec::new();
        for node in &record.nodes {
            path.truncate(node.depth as usize);
            let place = path.last().map_or(root, |&parent| child(&mut tree, parent, node.point));
            add_note(&mut tree[place].note, node.note());
            path.push(place);
        }
    }
    let (mut builder, mut waiting) = (Builder::new(Size::default()), vec![(0, 0)]);
    while let Some((place, depth)) = waiting.pop() {
        let MergedNode { point, note, children } = std::mem::take(&mut tree[place]);
        if depth > 0 {
            builder.back_to(depth - 1);
            builder.play(point).expect("each line is that of a record");
        }
        if note != Note::default() {
            *builder.note() = note;
        }
        waiting.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
    }
    builder.finish()
}

fn add_note(sum: &mut Note, note: &Note) {
    let before = sum.comment.strip_suffix(&note.comment);
    if !before.is_some_and(|before| before.is_empty() || before.ends_with('\n')) {
        sum.quote(&note.comment);
    }
    // A point has room for one label.
    for (point, text) in &note.labels {
        match sum.labels.iter_mut().find(|known| known.0 == *point) {
            Some((_, known)) if known == text || known.split('/').any(|part| part == text) => {}
            Some((_, known)) => *known += &format!("/{text}"),
            None => sum.labels.push((*point, text.clone())),
        }
    }
    [Flag::Marked, Flag::Start]
        .into_iter()
        .filter(|&flag| note.has(flag))
        .for_each(|flag| sum.raise(flag));
}
