//! The changes that Yixin-Board's user makes to a position.

use crate::app::protocol::command::{Deletion, PositionEdit};
use crate::book::{BookError, Claim, Editor, Entry, Lookup, Mark};
use crate::position::board::Point;
use crate::position::game::Game;
use crate::search::Bound;

use super::branches;

/// Returns how many records it deleted.
pub fn apply(edit: &PositionEdit, editor: &mut Editor, game: &Game) -> Result<u64, BookError> {
    match *edit {
        PositionEdit::Claim { mask, mark, value, depth } => {
            let old = editor.get(game)?.as_ref().map(Entry::shown);
            let typed =
                Claim { mark: Mark(mark), value, depth, bound: Bound::Exact, is_typed: true };
            editor.update(game, |entry| entry.claim = edited(old, typed, mask))?;
        }
        PositionEdit::Comment(ref text) => {
            write(editor, game, |entry| entry.comment.clone_from(text))?
        }
        PositionEdit::BestMove(true) => {
            editor.update(game, |entry| entry.claim.mark = Mark::PLAY)?
        }
        PositionEdit::BestMove(false) => {
            if editor.get(game)?.is_some_and(|entry| entry.claim.mark == Mark::PLAY) {
                editor.update(game, |entry| entry.claim.mark = Mark::NONE)?;
            }
        }
        PositionEdit::Delete => {
            for (point, parent) in editor.parents(game)? {
                editor.set_label(&parent, point, "")?;
            }
            return Ok(editor.remove(game)?.into());
        }
        PositionEdit::DeleteChildren { filter, is_recursive } => {
            if editor.get(game)?.is_some() {
                editor.update(game, |entry| entry.labels.clear())?;
            }
            let fits = |entry: &Entry| fits(filter, entry.shown());
            return branches::delete_children(editor, game, fits, is_recursive);
        }
    }
    Ok(0)
}

/// The position after a labelled move gets a record too, as in Rapfi.
pub fn label(editor: &mut Editor, game: &Game, point: Point, text: &str) -> Result<(), BookError> {
    if !text.is_empty() {
        editor.update(&branches::after(game, point), |_| ())?;
    }
    write(editor, game, |_| ())?;
    editor.set_label(game, point, text)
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

/// A position that had no record gets all the fields, whatever the mask says.
fn edited(old: Option<Claim>, typed: Claim, mask: u8) -> Claim {
    let mut claim = old.unwrap_or(Claim { is_typed: false, ..typed });
    if mask & 1 != 0 {
        claim.mark = typed.mark;
    }
    if mask & 2 != 0 {
        (claim.value, claim.is_typed) = (typed.value, true);
    }
    if mask & 4 != 0 {
        (claim.depth, claim.bound, claim.is_typed) = (typed.depth, typed.bound, true);
    }
    claim
}

fn fits(filter: Deletion, claim: Claim) -> bool {
    let [is_won, is_lost] = [Mark::WIN, Mark::LOSS].map(|mark| claim.mark.is(mark));
    match filter {
        Deletion::All => true,
        Deletion::Won => is_won,
        Deletion::Lost => is_lost,
        Deletion::WonOrLost => is_won || is_lost,
        Deletion::Decided => claim.mark.is_decided(),
        Deletion::NotWonOrLost => !is_won && !is_lost,
        Deletion::Undecided => !claim.mark.is_decided(),
        Deletion::WithoutDistance => (is_won || is_lost) && claim.plies().is_none(),
        // The distance that the board shows counts the move itself.
        Deletion::Within(most) => claim.plies().is_some_and(|plies| (plies as i64) < most),
    }
}
