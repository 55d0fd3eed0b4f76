//! Writing a book's positions as a tree of moves.
//!
//! The lines that were imported or analysed come back as they were. Every other position is written
//! once, below the first one that leads to it, so that transpositions do not multiply the tree.

use ahash::AHashSet;

use super::label::label_of;
use crate::book::entry::{Branch, Entry, LineHash};
use crate::book::error::{BookError, Result};
use crate::book::key::{Key, Stones};
use crate::book::lookup::Lookup;
use crate::book::snapshot::Snapshot;
use crate::formats::record::{Builder, Record};
use crate::position::board::{Bitboard, Colour, Point, Size, Symmetry};
use crate::position::game::Game;
use crate::position::rules::Rule;
use crate::position::threats::{WHITE_TO_MOVE, stone_key};

/// The game's moves and all that lies below them, and the number of positions in that.
pub fn export(book: &Snapshot, game: &Game) -> Result<(Record, u64)> {
    let mut start = game.clone();
    while start.undo() {}
    let start = Stones::of(&start).ok_or(BookError::NeutralStones)?;
    Walk::new(book, game.rule(), game.size())?.record(start, game.moves())
}

/// Every position of a rule and size. Those that no line from the empty board reaches are set up,
/// in records of their own.
pub fn export_all(book: &Snapshot, rule: Rule, size: Size) -> Result<Vec<(Record, u64)>> {
    let mut walk = Walk::new(book, rule, size)?;
    let empty = Stones { rule, size, points: Default::default(), side: Colour::Black };
    let mut records = vec![walk.record(empty, &[])?];
    if !walk.unplaced.is_empty() {
        book.scan(&Key::section(rule, size), |stones, _| {
            if walk.unplaced.contains(&Images::of(&stones).least()) {
                records.push(walk.record(stones, &[])?);
            }
            Ok(())
        })?;
    }
    Ok(records)
}

/// A position's hash in each orientation. Trying a move on these is far quicker than a look-up.
#[derive(Clone, Copy)]
struct Images([u64; 8]);

impl Images {
    fn of(stones: &Stones) -> Self {
        let mut images = Self([[0, WHITE_TO_MOVE][stones.side]; 8]);
        for colour in Colour::BOTH {
            stones.points[colour].iter().for_each(|&it| images.add(stones.size, it, colour));
        }
        images
    }

    fn add(&mut self, size: Size, point: Point, colour: Colour) {
        let symmetries = Symmetry::all(size).chain(Symmetry::all(size));
        for (hash, symmetry) in self.0.iter_mut().zip(symmetries) {
            *hash ^= stone_key(symmetry.apply(point), colour.into());
        }
    }

    fn after(self, stones: &Stones, point: Point) -> Self {
        let mut next = Self(self.0.map(|hash| hash ^ WHITE_TO_MOVE));
        next.add(stones.size, point, stones.side);
        next
    }

    fn least(self) -> u64 {
        self.0.into_iter().fold(u64::MAX, u64::min)
    }
}

/// A node that is still to be written.
struct Visit {
    stones: Stones,
    entry: Entry,
    depth: usize,
    /// The move to it.
    branch: Branch,
    line: LineHash,
}

struct Walk<'a> {
    book: &'a Snapshot,
    /// The positions that have no place in a tree yet.
    unplaced: AHashSet<u64>,
}

impl<'a> Walk<'a> {
    fn new(book: &'a Snapshot, rule: Rule, size: Size) -> Result<Self> {
        let mut unplaced = AHashSet::new();
        book.scan_bytes(&Key::section(rule, size), |key, _| {
            let stones = Key(key.to_vec()).stones().ok_or(BookError::DAMAGED)?;
            unplaced.insert(Images::of(&stones).least());
            Ok(())
        })?;
        Ok(Self { book, unplaced })
    }

    /// The tree from `start`, which follows `stem` alone as far as that goes.
    fn record(&mut self, start: Stones, stem: &[Option<Point>]) -> Result<(Record, u64)> {
        let (mut builder, before) = (Builder::new(start.size), self.unplaced.len());
        (builder.record.rule, builder.record.first) = (Some(start.rule), start.side);
        for colour in Colour::BOTH {
            let place = |&point| builder.place(point, colour);
            start.points[colour].iter().try_for_each(place).map_err(|_| BookError::DAMAGED)?;
        }
        let (entry, line) = (self.book.find(&start)?.unwrap_or_default(), LineHash::default());
        let branch = Branch::bare(line, None);
        let mut waiting = vec![Visit { stones: start, entry, depth: 0, branch, line }];
        while let Some(visit) = waiting.pop() {
            if visit.depth > 0 {
                builder.back_to(visit.depth - 1);
                builder.play(visit.branch.point).map_err(|_| BookError::DAMAGED)?;
            }
            if visit.depth == stem.len() {
                self.place(&visit.stones, visit.line)?;
            }
            let children = match stem.get(visit.depth) {
                Some(&point) => {
                    let known = visit.branches().find(|branch| branch.point == point).cloned();
                    vec![self.child(&visit, known.unwrap_or(Branch::bare(visit.line, point)))?.0]
                }
                None => self.children(&visit)?,
            };
            let Visit { mut entry, branch, .. } = visit;
            for child in &children {
                child.label().into_iter().for_each(|(point, text)| entry.add_label(point, &text));
            }
            if !(entry.comment.is_empty()
                && entry.labels.is_empty()
                && branch.properties.is_empty())
            {
                let note = builder.note();
                (note.comment, note.labels) = (entry.comment, entry.labels);
                note.properties = branch.properties;
            }
            waiting.extend(children.into_iter().rev());
        }
        Ok((builder.finish(), (before - self.unplaced.len()) as u64))
    }

    /// Notes that a position has its place, and so has all that its own branches lead to.
    fn place(&mut self, stones: &Stones, line: LineHash) -> Result<()> {
        let mut waiting = vec![(stones.clone(), line)];
        while let Some((stones, line)) = waiting.pop() {
            self.unplaced.remove(&Images::of(&stones).least());
            let branches = self.book.find(&stones)?.unwrap_or_default().branches;
            let own = branches.iter().filter(|branch| branch.line == line);
            waiting.extend(own.map(|it| (stones.after(it.point), line.after(it.point))));
        }
        Ok(())
    }

    /// Also tells whether the position has an entry.
    fn child(&self, parent: &Visit, branch: Branch) -> Result<(Visit, bool)> {
        let (stones, line) = (parent.stones.after(branch.point), parent.line.after(branch.point));
        let (entry, depth) = (self.book.find(&stones)?, parent.depth + 1);
        let is_known = entry.is_some();
        Ok((Visit { stones, entry: entry.unwrap_or_default(), depth, branch, line }, is_known))
    }

    fn children(&mut self, parent: &Visit) -> Result<Vec<Visit>> {
        let (mut children, Visit { stones, entry, line, .. }) = (Vec::new(), parent);
        for branch in parent.branches() {
            children
                .extend(Some(self.child(parent, branch.clone())?).filter(|it| it.1).map(|it| it.0));
        }
        let (images, taken): (_, Bitboard) =
            (Images::of(stones), stones.points.iter().flatten().copied().collect());
        // Of mirror images, the one with a label is written.
        let points = entry.labels.iter().map(|label| label.0).chain(stones.size.points());
        for point in points.filter(|&point| !taken.contains(point)) {
            if !self.unplaced.is_empty()
                && self.unplaced.contains(&images.after(stones, point).least())
            {
                let child = self.child(parent, Branch::bare(*line, Some(point)))?.0;
                self.place(&child.stones, child.line)?;
                children.push(child);
            }
        }
        // Format 1 had no entry for the end of a line.
        let searched = entry.searches.iter().flat_map(|it| &it.lines).map(|line| line.moves[0]);
        let mut listed = AHashSet::new();
        for point in entry.played.iter().map(|played| played.1.point).chain(searched) {
            let (child, is_known) = self.child(parent, Branch::bare(*line, Some(point)))?;
            if !is_known && entry.branches.is_empty() && listed.insert(child.stones.key().0) {
                children.push(child);
            }
        }
        Ok(children)
    }
}

impl Visit {
    fn branches(&self) -> impl Iterator<Item = &Branch> {
        self.entry.branches.iter().filter(|branch| branch.line == self.line)
    }

    /// What is claimed of the move to it, in the library's own spelling if that still holds.
    fn label(&self) -> Option<(Point, String)> {
        let claim = self.entry.shown();
        let spelled = self.branch.label.clone().filter(|label| label.0.is(claim.mark));
        let text = spelled.map(|label| label.1).or_else(|| label_of(&claim, self.stones.count()));
        self.branch.point.zip(text)
    }
}
