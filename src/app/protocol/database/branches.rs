//! Deleting and copying all that lies below a position.

use ahash::{AHashSet, RandomState};

use crate::book::{BookError, Editor, Entry, Lookup};
use crate::position::board::Point;
use crate::position::game::Game;
use crate::position::symmetry::canonical;

/// Unlike [`Game::play`], this goes on after a five or a foul, as Yixin-Board does.
pub fn after(game: &Game, point: Point) -> Game {
    let mut board = game.board().clone();
    board.set(point, game.side_to_move().into());
    Game::from_board(game.rule(), board, !game.side_to_move())
}

/// The positions that a walk has met, in any orientation. There may be millions, so only their
/// hashes are kept.
#[derive(Default)]
struct Visited(AHashSet<u64>, RandomState);

impl Visited {
    fn is_new(&mut self, game: &Game) -> bool {
        self.0.insert(self.1.hash_one((canonical(game).0, game.side_to_move())))
    }
}

/// Deletes each child that `fits` and that no other record leads to, and then all that is left
/// without a parent. Returns how many records went.
pub fn delete_children(
    editor: &mut Editor,
    game: &Game,
    fits: impl Fn(&Entry) -> bool,
    is_recursive: bool,
) -> Result<u64, BookError> {
    let (mut pending, mut visited, mut count) = (vec![game.clone()], Visited::default(), 0);
    while let Some(game) = pending.pop() {
        let stones = canonical(&game).0;
        for (point, entry) in editor.successors(&game)? {
            let child = after(&game, point);
            if !fits(&entry) {
                pending.extend((is_recursive && visited.is_new(&child)).then_some(child));
            } else if editor.parents(&child)?.iter().all(|parent| canonical(&parent.1).0 == stones)
            {
                count += delete_branch(editor, child)?;
            }
        }
    }
    Ok(count)
}

fn delete_branch(editor: &mut Editor, root: Game) -> Result<u64, BookError> {
    let (mut orphans, mut count) = (vec![root], 0);
    while let Some(game) = orphans.pop() {
        // Its mirror image may have gone already.
        if !editor.remove(&game)? {
            continue;
        }
        count += 1;
        for (point, _) in editor.successors(&game)? {
            let child = after(&game, point);
            orphans.extend(editor.parents(&child)?.is_empty().then_some(child));
        }
    }
    Ok(count)
}

/// Copies the records of the positions in `line`, and all below the last of them, where `target`
/// has none. Returns how many it added.
pub fn copy(source: &impl Lookup, target: &mut Editor, line: &[Game]) -> Result<u64, BookError> {
    let mut count = 0;
    let mut add = |game: &Game| {
        if let (Some(entry), None) = (source.get(game)?, target.get(game)?) {
            target.put(game, entry)?;
            count += 1;
        }
        Ok::<_, BookError>(())
    };
    line.iter().try_for_each(&mut add)?;
    let (mut pending, mut visited) = (Vec::from_iter(line.last().cloned()), Visited::default());
    while let Some(game) = pending.pop() {
        add(&game)?;
        let children = source.successors(&game)?.into_iter().map(|child| after(&game, child.0));
        pending.extend(children.filter(|child| visited.is_new(child)));
    }
    Ok(count)
}
