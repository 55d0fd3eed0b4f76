//! Growing a record move by move.

use super::note::Note;
use super::tree::{Node, Record};
use crate::position::board::{Bitboard, Colour, Point, Size};
use crate::position::game::MoveError;
use crate::position::rules::Rule;

pub struct Builder {
    pub record: Record,
    /// The nodes from the root to the current one.
    path: Vec<usize>,
    occupied: Bitboard,
    /// Of the points that are occupied, those that hold a black stone.
    black: Bitboard,
    /// How many moves deep the current position lies in a variation that is being left out.
    lost_depth: usize,
    lost_note: Note,
}

impl Builder {
    pub fn new(size: Size) -> Self {
        let record = Record {
            rule: None,
            likely_rule: Rule::default(),
            size,
            set_up: Vec::new(),
            first: Colour::Black,
            nodes: vec![Node { point: None, depth: 0, note: None }],
            times: Vec::new(),
            original: None,
        };
        Self {
            record,
            path: vec![0],
            occupied: Bitboard::EMPTY,
            black: Bitboard::EMPTY,
            lost_depth: 0,
            lost_note: Note::default(),
        }
    }

    /// A record of the same rule, board and set-up as `other`, with no moves.
    pub fn like(other: &Record) -> Self {
        let mut builder = Self::new(other.size);
        for &(point, colour) in &other.set_up {
            builder.place(point, colour).expect("the stones are a record's");
        }
        let record = &mut builder.record;
        (record.rule, record.likely_rule) = (other.rule, other.likely_rule);
        record.first = other.first;
        builder
    }

    /// A record whose set-up is the current position.
    pub(super) fn continued(&self) -> Self {
        let mut builder = Self::new(self.record.size);
        for point in self.occupied {
            let colour = if self.black.contains(point) { Colour::Black } else { Colour::White };
            builder.place(point, colour).expect("the stones are a record's");
        }
        builder.record.first = self.side_to_move();
        builder
    }

    /// Whether the moves so far are one line, and this is its end.
    pub(super) fn is_on_main_line(&self) -> bool {
        !self.is_lost() && self.record.nodes.len() == self.path.len()
    }

    pub fn depth(&self) -> usize {
        self.path.len() - 1 + self.lost_depth
    }

    pub fn side_to_move(&self) -> Colour {
        self.record.mover(self.depth() as u32 + 1)
    }

    pub fn has_moves(&self) -> bool {
        self.record.nodes.len() > 1
    }

    /// Whether the current position lies after a bad move.
    pub fn is_lost(&self) -> bool {
        self.lost_depth > 0
    }

    /// Adds a stone to the set-up. No move may have been made.
    pub fn place(&mut self, point: Point, colour: Colour) -> Result<(), MoveError> {
        self.occupy(point, colour)?;
        self.record.set_up.push((point, colour));
        Ok(())
    }

    /// Takes any stones on `points` out of the set-up. No move may have been made.
    pub(super) fn clear(&mut self, points: Bitboard) {
        self.record.set_up.retain(|stone| !points.contains(stone.0));
        self.occupied = self.record.set_up.iter().map(|stone| stone.0).collect();
    }

    /// Adds a move, or a pass, as the last child of the current node. A bad move is left out, and so,
    /// with no more errors, is all that follows it.
    pub fn play(&mut self, point: Option<Point>) -> Result<(), MoveError> {
        if self.is_lost() {
            self.lose();
            return Ok(());
        }
        let colour = self.side_to_move();
        point.map_or(Ok(()), |point| self.occupy(point, colour)).inspect_err(|_| self.lose())?;
        let depth = self.path.len() as u32;
        self.path.push(self.record.nodes.len());
        self.record.nodes.push(Node { point, depth, note: None });
        Ok(())
    }

    /// Stands for a move that could not be read.
    pub fn lose(&mut self) {
        self.lost_depth += 1;
    }

    pub fn back_to(&mut self, depth: usize) {
        self.lost_depth = self.lost_depth.saturating_sub(self.depth().saturating_sub(depth));
        while self.path.len() > depth + 1 {
            let node = &self.record.nodes[self.path.pop().expect("the path is longer")];
            node.point.into_iter().for_each(|point| self.occupied.toggle(point));
        }
    }

    /// That of the current position.
    pub fn note(&mut self) -> &mut Note {
        if self.is_lost() {
            self.lost_note = Note::default();
            return &mut self.lost_note;
        }
        self.record.nodes[self.path[self.path.len() - 1]].note.get_or_insert_default()
    }

    /// That of the root.
    pub fn info(&mut self) -> &mut Note {
        self.record.nodes[0].note.get_or_insert_default()
    }

    /// `colour` counts Black, White and Red. SGF has no name for a third player, so `KR` is ours.
    pub fn set_player(&mut self, colour: usize, name: &str) {
        self.info().set(["PB", "PW", "KR"][colour], name);
    }

    /// `winner` counts as in [`Self::set_player`]. `cause` is SGF's letter, such as `F` for a forfeit.
    pub fn set_result(&mut self, winner: Option<usize>, cause: &str, reason: &str) {
        let result = winner.map(|colour| format!("{}+{cause}", ['B', 'W', 'R'][colour]));
        self.info().set("RE", result.as_deref().unwrap_or("0"));
        self.info().set("GC", reason);
    }

    pub fn finish(mut self) -> Record {
        for node in &mut self.record.nodes {
            node.note.take_if(|note| **note == Note::default());
        }
        self.record.nodes.shrink_to_fit();
        self.record
    }

    fn occupy(&mut self, point: Point, colour: Colour) -> Result<(), MoveError> {
        if !self.record.size.contains(point) {
            return Err(MoveError::OffBoard(point));
        }
        if self.occupied.contains(point) {
            return Err(MoveError::Occupied(point));
        }
        self.occupied.insert(point);
        if self.black.contains(point) != (colour == Colour::Black) {
            self.black.toggle(point);
        }
        Ok(())
    }
}
