//! A study as the page shows it. Its size depends on the line, and not on the tree.

use serde_json::{Value, json};

use super::study::Study;
use crate::formats::record::{Flag, GameFilter, Listed};
use crate::games::opening::named;

/// Of the alternatives to a move, so many are shown beside it.
const MOST_ALTERNATIVES: usize = 8;
const GAMES_PER_PAGE: usize = 50;

impl Study {
    pub fn json(&self) -> Value {
        let (record, nodes, state) = (self.record(), self.nodes(), &self.state);
        let child = |parent: usize, (rank, node): (usize, usize)| {
            let (point, note) = (record.nodes[node].point, record.nodes[node].note());
            json!({
                "rank": rank, "move": point, "marked": note.has(Flag::Marked),
                "label": point.and_then(|point| record.nodes[parent].note().label(point)),
                "commented": !note.comment.is_empty(),
            })
        };
        let line = nodes.windows(2).zip(&state.line).map(|(pair, &rank)| {
            let others = || self.children(pair[0]).enumerate().filter(|other| other.0 != rank);
            let shown = others().take(MOST_ALTERNATIVES).map(|other| child(pair[0], other));
            json!({
                "taken": child(pair[0], (rank, pair[1])), "others": shown.collect::<Vec<_>>(),
                "more": others().count().saturating_sub(MOST_ALTERNATIVES),
                "side": record.mover(record.nodes[pair[1]].depth),
            })
        });
        let (here, note) = (nodes[state.ply], record.nodes[nodes[state.ply]].note());
        let children = self.children(here).enumerate().map(|other| child(here, other));
        let labels =
            note.labels.iter().map(|(point, text)| json!({ "point": point, "text": text }));
        json!({
            "name": state.name, "ply": state.ply, "line": line.collect::<Vec<_>>(),
            "children": children.collect::<Vec<_>>(), "labels": labels.collect::<Vec<_>>(),
            "comment": note.comment, "isMain": state.line[..state.ply].iter().all(|&rank| rank == 0),
            "hasSetUp": !record.set_up.is_empty(), "canUndo": self.can_undo(),
            "game": Listed::new(record, state.game + 1), "games": self.records.len(),
            "review": self.review(),
        })
    }

    /// One page of the games that pass `filter`, from the `first` of them.
    pub fn games_json(&self, filter: &GameFilter, first: usize) -> Value {
        let found = self.records.iter().zip(1..).filter(|(record, _)| filter.admits(record));
        let found: Vec<_> = found.collect();
        let page = found.iter().skip(first).take(GAMES_PER_PAGE);
        let page: Vec<_> = page.map(|&(record, number)| Listed::new(record, number)).collect();
        json!({ "type": "games", "found": found.len(), "first": first, "perPage": GAMES_PER_PAGE, "games": page, "openings": named::ALL })
    }
}
