//! What the user's book says of a position, and the user's changes to that.

use std::time::Duration;

use serde_json::{Value, json};

use super::position_view::score_json;
use crate::book::{Book, BookError, Claim, Editor, Entry, Family, Lookup, Mark};
use crate::position::board::Point;
use crate::position::game::Game;

/// How long an edit waits for another program's.
const PATIENCE: Duration = Duration::from_secs(3);

pub fn book_json(book: &Book, game: &Game) -> Result<Value, BookError> {
    let snapshot = book.snapshot()?;
    let (family, labels) = (Family::of(&snapshot, game)?, snapshot.labels(game)?);
    let known = |point: Point| {
        let child = family.children.iter().find(|child| child.0 == point).map(|child| &child.1);
        let mark = child.map(|child| child.claim.mark).filter(|mark| mark.is_set());
        let label = labels.iter().find(|label| label.0 == point).map(|label| &label.1);
        let score = family.score(point).map(score_json);
        (mark.is_some() || label.is_some() || score.is_some()).then(|| {
            let mark = mark.map(|mark| char::from(mark.0).to_ascii_lowercase());
            json!({ "point": point, "mark": mark, "label": label, "score": score })
        })
    };
    let moves: Vec<Value> = game.size().points().filter_map(known).collect();
    Ok(json!({ "moves": moves, "comment": family.entry.comment, "readOnly": book.is_read_only() }))
}

/// A null record cannot hold text in a .db file, so it becomes an ordinary one.
fn write(
    editor: &mut Editor,
    game: &Game,
    change: impl FnOnce(&mut Entry),
) -> Result<(), BookError> {
    editor.update(game, |entry| {
        if entry.claim.mark == Mark::NULL {
            entry.claim.mark = Mark::NONE;
        }
        change(entry);
    })
}

pub fn set_comment(book: &Book, game: &Game, text: String) -> Result<(), BookError> {
    book.edit_within(Some(PATIENCE), |editor| write(editor, game, |entry| entry.comment = text))
}

/// `after` is the position after the move on `point`.
pub fn set_move(
    book: &Book,
    (game, point, after): (&Game, Point, &Game),
    label: &str,
    mark: Mark,
) -> Result<(), BookError> {
    book.edit_within(Some(PATIENCE), |editor| {
        write(editor, game, |_| ())?;
        editor.set_label(game, point, label)?;
        write(editor, after, |entry| {
            // The length of a claimed win belongs to that claim.
            if !entry.claim.mark.is(mark) {
                let rest =
                    if entry.claim.mark.is_decided() { Claim::default() } else { entry.claim };
                entry.claim = Claim { mark, ..rest };
            }
        })
    })
}
