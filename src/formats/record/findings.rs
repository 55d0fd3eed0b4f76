//! What a reader is told of a file, and what it finds there.

use std::fmt::Display;

use encoding_rs::Encoding;

use super::builder::Builder;
use super::tree::Record;
use crate::position::board::{Point, Size};

const MOST_WARNINGS: usize = 20;

/// What the user says of a file, for where it does not say itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hints {
    pub size: Option<Size>,
    pub encoding: Option<&'static Encoding>,
}

#[derive(Debug, Default)]
pub struct Reading {
    /// Never empty.
    pub records: Vec<Record>,
    /// Each names a place and a cause.
    pub warnings: Vec<String>,
    pub(super) hints: Hints,
    untold: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Place<'a> {
    /// Counted from 0.
    Line(usize),
    Byte(usize),
    /// Where this text ends.
    After(&'a [u8]),
}

impl Reading {
    pub(super) fn new(hints: Hints) -> Self {
        Self { hints, ..Self::default() }
    }

    /// Counts the warnings that were too many to tell.
    pub(super) fn finish(&mut self) {
        if self.untold > 0 {
            self.warnings.push(format!("and {} more warnings", self.untold));
        }
    }

    pub(super) fn warn(&mut self, place: Place, cause: impl Display) {
        if self.warnings.len() == MOST_WARNINGS {
            self.untold += 1;
            return;
        }
        self.warnings.push(match place {
            Place::Line(index) => format!("line {}: {cause}", index + 1),
            Place::Byte(offset) => format!("byte {offset}: {cause}"),
            Place::After(text) => {
                let count = |end| text.iter().filter(|&&byte| byte == end).count();
                format!("line {}: {cause}", count(b'\n').max(count(b'\r')) + 1)
            }
        });
    }

    /// Adds a move or a pass, or else warns of why it cannot be.
    pub(super) fn play(
        &mut self,
        builder: &mut Builder,
        place: Place,
        point: Result<Option<Point>, String>,
    ) {
        let (number, was_lost) = (builder.depth() + 1, builder.is_lost());
        let played = point
            .inspect_err(|_| builder.lose())
            .and_then(|point| builder.play(point).map_err(|error| error.to_string()));
        if let (Err(cause), false) = (played, was_lost) {
            self.warn(
                place,
                format_args!("{cause}, so move {number} and what follows it are left out"),
            );
        }
    }

    /// The board of a file that does not state one.
    pub(super) fn size(&self) -> Size {
        self.hints.size.unwrap_or_default()
    }
}
