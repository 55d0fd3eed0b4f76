//! Adding a tree of moves to a book.

use super::label::{Letters, claim_of};
use crate::book::editor::Editor;
use crate::book::entry::{Branch, Entry, ImportId, LineHash, Tally};
use crate::book::error::Result;
use crate::book::key::Stones;
use crate::formats::record::{Note, Record};
use crate::position::board::{Colour, Point};

#[derive(Clone, Copy, Debug)]
pub struct ImportSettings {
    pub letters: Letters,
    /// Moves after this many stones are left out.
    pub plies: usize,
    /// Whether every variation counts as a game. Otherwise only a main line with a result does.
    pub counts_variations: bool,
    pub batch: ImportId,
}

impl Default for ImportSettings {
    fn default() -> Self {
        let (letters, batch) = (Letters::default(), ImportId(fastrand::u32(..)));
        Self { letters, plies: usize::MAX, counts_variations: false, batch }
    }
}

/// A position on the way to the current node. It is written once all its branches are known.
struct Ancestor {
    stones: Stones,
    line: LineHash,
    entry: Entry,
}

/// Returns the number of moves that it took.
pub fn import(editor: &mut Editor, record: &Record, settings: &ImportSettings) -> Result<u64> {
    import_watched(editor, record, settings, &mut || {})
}

/// As [`import`], and calls `progress` for each move.
pub fn import_watched(
    editor: &mut Editor,
    record: &Record,
    settings: &ImportSettings,
    progress: &mut dyn FnMut(),
) -> Result<u64> {
    let of =
        |colour| record.set_up.iter().filter(move |it| it.1 == colour).map(|it| it.0).collect();
    let (rule, size, side) = (record.rule_or_likely(), record.size, record.first);
    let stones = Stones { rule, size, points: Colour::BOTH.map(of), side };
    let mut root = entry_of(record.info());
    let ending = ending(record);
    if ending.is_some() {
        // It speaks of that game, and not of the empty board.
        root.comment.clear();
    }
    let (mut path, mut count) =
        (vec![Ancestor { stones, line: LineHash::default(), entry: root }], 0);
    for node in &record.nodes[1..] {
        progress();
        close(editor, &mut path, node.depth as usize)?;
        let is_wanted = |parent: &&mut Ancestor| parent.stones.count() < settings.plies;
        let Some(parent) = path.get_mut(node.depth as usize - 1).filter(is_wanted) else {
            continue;
        };
        let step = parent.branch(node.point, node.note(), settings.letters);
        path.push(step);
        count += 1;
    }
    close(editor, &mut path, 0)?;
    if ending.is_some() || settings.counts_variations {
        count_games(editor, record, ending.flatten(), settings)?;
    }
    Ok(count)
}

fn entry_of(note: &Note) -> Entry {
    let mut entry = Entry { comment: note.comment.clone(), ..Entry::default() };
    note.labels.iter().for_each(|(point, text)| entry.add_label(*point, text));
    entry
}

impl Ancestor {
    fn branch(&mut self, point: Option<Point>, note: &Note, letters: Letters) -> Self {
        let (stones, mut entry) = (self.stones.after(point), entry_of(note));
        let mut label = None;
        if let Some(place) = self.entry.labels.iter().position(|label| Some(label.0) == point) {
            // Where a move has a text and a claim, both are in its label.
            let whole = &self.entry.labels[place].1;
            let (text, last) = whole.rsplit_once('/').unwrap_or(("", whole));
            if let Some(claim) = claim_of(last, letters, self.stones.side, stones.count()) {
                (entry.claim, label) = (claim, Some((claim.mark, last.to_owned())));
                self.entry.labels[place].1 = text.to_owned();
                self.entry.labels.retain(|label| !label.1.is_empty());
            }
        }
        let properties = note.properties.clone();
        self.entry.add_branch(Branch { line: self.line, point, label, properties });
        Self { stones, line: self.line.after(point), entry }
    }
}

/// Writes the steps beyond the first `length`.
fn close(editor: &mut Editor, path: &mut Vec<Ancestor>, length: usize) -> Result<()> {
    while path.len() > length
        && let Some(Ancestor { stones, line, entry }) = path.pop()
    {
        let contradictions = editor.contradictions;
        editor.add(&stones, entry)?;
        // A claim that the book does not take stays as text.
        if editor.contradictions > contradictions
            && let Some(Ancestor { entry: parent, .. }) = path.last_mut()
            && let Some(Branch { point: Some(point), label: Some((_, text)), .. }) =
                parent.branches.iter().find(|it| it.line.after(it.point) == line).cloned()
        {
            parent.add_label(point, &text);
        }
    }
    Ok(())
}

/// If the main line is a finished game, its winner, or `None` for a draw.
fn ending(record: &Record) -> Option<Option<Colour>> {
    let result = record.info().get("RE").filter(|result| !["?", "Void"].contains(result));
    let stated = result.map(|result| result.split_once('+')?.0.parse().ok());
    let is_one_game = record.main_line().len() + 1 == record.nodes.len();
    let played_out = || {
        let mut end = record.start().ok()?;
        record.main_line().iter().try_for_each(|node| end.play(node.point?).ok());
        Some(end.outcome()?.winner())
    };
    stated.or_else(|| played_out().filter(|_| is_one_game))
}

/// Counts each move. The result counts for the main line. A line ends at a pass, a foul or a five.
fn count_games(
    editor: &mut Editor,
    record: &Record,
    winner: Option<Colour>,
    &ImportSettings { plies, counts_variations, batch, .. }: &ImportSettings,
) -> Result<()> {
    let Ok(mut game) = record.start() else { return Ok(()) };
    let main_line = record.main_line();
    let nodes = if counts_variations { &record.nodes[1..] } else { main_line };
    for (index, node) in nodes.iter().enumerate() {
        while game.moves().len() >= node.depth as usize && game.undo() {}
        let follows = game.moves().len() + 1 == node.depth as usize && game.outcome().is_none();
        let is_wanted =
            |&point: &Point| follows && game.stone_count() < plies && game.foul(point).is_none();
        let Some(point) = node.point.filter(is_wanted) else { continue };
        let (winner, mover) = (winner.filter(|_| index < main_line.len()), game.side_to_move());
        let [wins, losses] = [mover, !mover].map(|colour| u32::from(winner == Some(colour)));
        let tally = Tally { point, games: 1, wins, losses };
        editor.update(&game, |Entry { played, .. }| {
            match played.iter_mut().find(|old| (old.0, old.1.point) == (batch, point)) {
                Some((_, sum)) => sum.add(tally),
                None => played.push((batch, tally)),
            }
        })?;
        game.play(point).expect("a record's points are empty");
    }
    Ok(())
}
