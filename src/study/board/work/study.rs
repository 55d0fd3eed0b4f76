//! The games of a file, the user's changes to them, and the place that is looked at.
//!
//! A study is stored as the bytes that it was read from and a list of edits, so that saving it
//! takes no longer for a large library than for one game.

use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::edit::{Edit, Path};
use crate::formats::record::{self, Hints, Record, sgf};
use crate::position::board::{Point, Size};
use crate::position::game::Game;
use crate::position::rules::Rule;
use crate::study::board::refusal::Refusal;

/// With more edits than this, the games are written out anew, and the older edits cannot be undone.
const MOST_EDITS: usize = 1000;
const UNDOABLE_EDITS: usize = 100;

/// What the user says of a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    pub rule: Option<Rule>,
    pub size: Option<Size>,
    pub encoding: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StudyState {
    pub name: String,
    pub reading: Reading,
    /// The fingerprint of the file that it began as.
    pub origin: String,
    /// Each with the index of its game.
    edits: Vec<(usize, Edit)>,
    pub game: usize,
    /// To the end of a variation. The position is the one after `ply` moves of it.
    pub(super) line: Path,
    pub ply: usize,
    /// With the index of its game.
    review: Option<(usize, Value)>,
}

pub struct Study {
    pub state: StudyState,
    pub source: Vec<u8>,
    pub fingerprint: String,
    pub records: Vec<Record>,
    /// Those of the present record.
    ends: Vec<u32>,
}

/// Tells files apart, and is fit to be a file's name.
pub fn fingerprint(bytes: &[u8]) -> String {
    let (first, second) = bytes.split_at(bytes.len() / 2);
    format!("{:08x}{:08x}{:x}", crc32fast::hash(first), crc32fast::hash(second), bytes.len())
}

fn read(source: &[u8], reading: &Reading) -> Result<(Vec<Record>, Vec<String>), Refusal> {
    let encoding = reading.encoding.as_ref().and_then(|name| Encoding::for_label(name.as_bytes()));
    let mut found = record::read(source, Hints { size: reading.size, encoding })?;
    found.records.iter_mut().for_each(|record| record.rule = reading.rule.or(record.rule));
    Ok((found.records, found.warnings))
}

fn edited(mut records: Vec<Record>, edits: &[(usize, Edit)]) -> Result<Vec<Record>, Refusal> {
    let applied = edits.iter().try_for_each(|(game, edit)| edit.apply(records.get_mut(*game)?));
    applied
        .map(|()| records)
        .ok_or_else(|| Refusal::new("damaged", "an edit does not fit its game"))
}

impl Study {
    /// With the reader's warnings. A single game is shown at its end, and a library at its start.
    pub fn open(
        name: &str,
        source: Vec<u8>,
        reading: Reading,
    ) -> Result<(Self, Vec<String>), Refusal> {
        let (records, warnings) = read(&source, &reading)?;
        let fingerprint = fingerprint(&source);
        let origin = fingerprint.clone();
        let state = StudyState { name: name.to_owned(), reading, origin, ..StudyState::default() };
        let mut study = Self { state, source, fingerprint, records, ends: Vec::new() };
        study.choose(0);
        Ok((study, warnings))
    }

    pub fn of(record: &Record) -> Self {
        let opened = Self::open("", sgf::write(record).into_bytes(), Reading::default());
        opened.expect("our own SGF is read").0
    }

    pub fn restore(state: StudyState, source: Vec<u8>) -> Result<Self, Refusal> {
        let records = edited(read(&source, &state.reading)?.0, &state.edits)?;
        if state.game >= records.len() {
            return Err(Refusal::new("damaged", "its game is missing"));
        }
        let fingerprint = fingerprint(&source);
        let mut study = Self { state, source, fingerprint, records, ends: Vec::new() };
        study.reindex();
        Ok(study)
    }

    pub fn is_precious(&self) -> bool {
        self.can_undo() || self.state.review.is_some() || self.fingerprint != self.state.origin
    }

    pub fn can_undo(&self) -> bool {
        !self.state.edits.is_empty()
    }

    pub fn record(&self) -> &Record {
        &self.records[self.state.game]
    }

    /// That of the game which the user knows by `number`.
    pub fn index_of(&self, number: usize) -> Result<usize, Refusal> {
        let (index, count) = (number.checked_sub(1), self.records.len());
        let missing =
            || Refusal::new("gone", format!("there is no game {number}; it holds {count}"));
        index.filter(|&index| index < count).ok_or_else(missing)
    }

    pub fn choose(&mut self, game: usize) {
        (self.state.game, self.state.line) = (game, Path::new());
        let is_one_line = self.record().main_line().len() + 1 == self.record().nodes.len();
        self.state.ply = if is_one_line { usize::MAX } else { 0 };
        self.reindex();
    }

    pub(super) fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        let is_child = move |&next: &usize| next < self.ends[node] as usize;
        let sibling = move |&child: &usize| Some(self.ends[child] as usize).filter(is_child);
        std::iter::successors(Some(node + 1).filter(is_child), sibling)
    }

    /// Those of the line, from the root.
    pub(super) fn nodes(&self) -> Vec<usize> {
        let mut nodes = vec![0];
        for &rank in &self.state.line {
            nodes.extend(self.children(nodes[nodes.len() - 1]).nth(rank));
        }
        nodes
    }

    fn reindex(&mut self) {
        // So that no new move has to copy a large library, or wait for fresh memory.
        self.records[self.state.game].nodes.reserve(1);
        self.ends = Vec::new();
        self.ends = self.record().subtree_ends();
        self.follow(self.state.line.clone(), self.state.ply);
    }

    /// Takes as much of `path` as the tree and the rule allow, and then first children to the end.
    pub fn follow(&mut self, path: Path, ply: usize) {
        let (mut line, mut node, mut game) = (Path::new(), 0, self.start());
        let mut ranks = path.into_iter().fuse();
        loop {
            let rank = ranks.next().filter(|&rank| self.children(node).nth(rank).is_some());
            match self.children(node).nth(rank.unwrap_or(0)) {
                Some(child) if game.make(self.record().nodes[child].point).is_ok() => node = child,
                _ => break,
            }
            line.push(rank.unwrap_or(0));
        }
        (self.state.ply, self.state.line) = (ply.min(line.len()), line);
    }

    pub fn go(&mut self, ply: usize) {
        self.state.ply = ply.min(self.state.line.len());
    }

    /// The way to the position at `ply` of the line.
    pub fn path(&self, ply: usize) -> Path {
        self.state.line.iter().copied().take(ply).collect()
    }

    pub fn here(&self) -> Path {
        self.path(self.state.ply)
    }

    pub fn branch(&mut self, ply: usize, rank: usize) {
        match self.state.line.get(ply) {
            Some(&taken) if taken != rank => {
                self.follow([self.path(ply), vec![rank]].concat(), ply + 1)
            }
            _ => self.go(ply.saturating_add(1)),
        }
    }

    pub fn go_to_sibling(&mut self, by: i32) {
        let Some(ply) = self.state.ply.checked_sub(1) else { return };
        let count = self.children(self.nodes()[ply]).count() as i64;
        self.branch(ply, (self.state.line[ply] as i64 + i64::from(by)).rem_euclid(count) as usize);
    }

    fn start(&self) -> Game {
        self.record().start().expect("a record's stones are on empty points")
    }

    pub fn game_at(&self, ply: usize) -> Game {
        let mut game = self.start();
        for &node in self.nodes()[1..].iter().take(ply) {
            game.make(self.record().nodes[node].point).expect("the line was followed");
        }
        game
    }

    pub fn game(&self) -> Game {
        self.game_at(self.state.ply)
    }

    /// The whole line as a game of its own.
    pub fn line_record(&self) -> Record {
        let mut line = self.record().line_to(self.nodes()[self.state.line.len()]);
        line.touch();
        line.with_rule_stated()
    }

    /// Goes along `moves` from the position at `ply`, and adds those that the tree lacks.
    pub fn play(&mut self, ply: usize, moves: &[Option<Point>]) -> Result<(), Refusal> {
        let (mut game, mut path) = (self.game_at(ply), self.path(ply));
        moves.iter().try_for_each(|&point| game.make(point))?;
        let (mut node, start) = (self.nodes()[path.len()], path.len());
        for (index, &point) in moves.iter().enumerate() {
            let is_it = |child: &(usize, usize)| self.record().nodes[child.1].point == point;
            let Some((rank, child)) = self.children(node).enumerate().find(is_it) else {
                let rank = self.children(node).count();
                self.edit(Edit::Add(path.clone(), moves[index..].to_vec()))?;
                path.push(rank);
                break;
            };
            path.push(rank);
            node = child;
        }
        let line = if self.state.line.starts_with(&path) { self.state.line.clone() } else { path };
        self.follow(line, start + moves.len());
        Ok(())
    }

    pub fn edit(&mut self, edit: Edit) -> Result<(), Refusal> {
        let state = &mut self.state;
        edit.apply(&mut self.records[state.game])
            .ok_or_else(|| Refusal::new("no-move", "there is no move here"))?;
        match &edit {
            Edit::Delete(path) => {
                (state.line, state.ply) = (path[..path.len() - 1].to_vec(), path.len() - 1)
            }
            Edit::Promote(path) => state.line[..path.len()].fill(0),
            _ => {}
        }
        state.review.take_if(|review| review.0 == state.game && edit.changes_positions());
        // Typing in a comment is one edit.
        if let (Edit::Comment(path, _), Some((game, Edit::Comment(last, _)))) =
            (&edit, state.edits.last())
            && (*game, last) == (state.game, path)
        {
            state.edits.pop();
        }
        state.edits.push((state.game, edit));
        self.reindex();
        if self.state.edits.len() > MOST_EDITS { self.compact() } else { Ok(()) }
    }

    fn compact(&mut self) -> Result<(), Refusal> {
        let count = self.state.edits.len() - UNDOABLE_EDITS;
        let base = edited(read(&self.source, &self.state.reading)?.0, &self.state.edits[..count])?;
        let games = base.into_iter().map(|record| sgf::write(&record.with_rule_stated()));
        self.source = games.collect::<String>().into_bytes();
        (self.fingerprint, self.state.reading) = (fingerprint(&self.source), Reading::default());
        self.state.edits.drain(..count);
        Ok(())
    }

    /// Takes back the last edit, and shows where it was.
    pub fn undo(&mut self) -> Result<(), Refusal> {
        let nothing = || Refusal::new("no-undo", "there is nothing to undo");
        let ((game, edit), earlier) = self.state.edits.split_last().ok_or_else(nothing)?;
        self.records = edited(read(&self.source, &self.state.reading)?.0, earlier)?;
        let (game, edit) = (*game, edit.clone());
        self.state.edits.pop();
        self.state.review.take_if(|review| review.0 == game && edit.changes_positions());
        if let Edit::Add(path, _)
        | Edit::Delete(path)
        | Edit::Promote(path)
        | Edit::Comment(path, _)
        | Edit::Label(path, ..) = edit
        {
            (self.state.ply, self.state.line) = (path.len(), path);
        }
        self.state.game = game;
        self.reindex();
        Ok(())
    }

    pub fn review(&self) -> Option<&Value> {
        self.state.review.as_ref().filter(|review| review.0 == self.state.game).map(|it| &it.1)
    }

    /// Makes the reviewed game the line, and goes to its position at `ply`.
    pub fn go_into_review(&mut self, ply: usize) -> Result<(), Refusal> {
        let reviewed = self.review().and_then(|review| review["moves"].as_array());
        let moves =
            reviewed.into_iter().flatten().map(|it| Option::<Point>::deserialize(&it["move"]));
        self.play(0, &moves.collect::<Result<Vec<_>, _>>()?)?;
        self.go(ply);
        Ok(())
    }

    pub fn set_review(&mut self, review: Value) {
        self.state.review = Some((self.state.game, review));
    }
}
