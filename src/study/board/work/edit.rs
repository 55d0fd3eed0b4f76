//! The changes to a study. They are stored, so a change to these types makes a new format.

use serde::{Deserialize, Serialize};

use crate::formats::record::Record;
use crate::position::board::{Colour, Point, Size};
use crate::position::rules::Rule;

/// The way from the root to a node: for each move, its place among its alternatives.
pub type Path = Vec<usize>;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Edit {
    /// A line of moves, the first of which is new there.
    Add(Path, Vec<Option<Point>>),
    Delete(Path),
    /// Makes the path the beginning of the main line.
    Promote(Path),
    Comment(Path, String),
    Label(Path, Point, String),
    SetUp(Point, Option<Colour>),
    Side(Colour),
    Rule(Rule),
    Turn(Turning),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Turning {
    /// A quarter turn, clockwise.
    Rotate,
    /// Left and right change places.
    Mirror,
}

impl Edit {
    /// Whether the positions of the tree become others.
    pub fn changes_positions(&self) -> bool {
        matches!(self, Self::SetUp(..) | Self::Side(_) | Self::Rule(_) | Self::Turn(_))
    }

    /// `None` if the record has no such path.
    pub fn apply(&self, record: &mut Record) -> Option<()> {
        let node = |record: &Record, path: &[usize]| {
            path.iter().try_fold(0, |parent, &rank| record.children(parent).nth(rank))
        };
        match *self {
            Self::Add(ref path, ref moves) => {
                moves.iter().fold(node(record, path)?, |parent, &it| record.add_child(parent, it));
            }
            Self::Delete(ref path) => record.remove(node(record, path).filter(|&it| it > 0)?),
            Self::Promote(ref path) => {
                for (parent, &rank) in path.iter().enumerate() {
                    let child = record.children(parent).nth(rank)?;
                    record.bring_forward(parent, child);
                }
            }
            Self::Comment(ref path, ref text) => {
                text.clone_into(&mut record.note_mut(node(record, path)?).comment);
            }
            Self::Label(ref path, point, ref text) => {
                let labels = &mut record.note_mut(node(record, path)?).labels;
                labels.retain(|label| label.0 != point);
                labels.extend((!text.is_empty()).then(|| (point, text.clone())));
            }
            Self::SetUp(point, colour) => {
                record.set_up.retain(|stone| stone.0 != point);
                record.set_up.extend(colour.map(|colour| (point, colour)));
            }
            Self::Side(colour) => record.first = colour,
            Self::Rule(rule) => record.rule = Some(rule),
            Self::Turn(turning) => turning.apply(record),
        }
        record.touch();
        Some(())
    }
}

impl Turning {
    fn apply(self, record: &mut Record) {
        let (old, last) = (record.size, record.size.width() - 1);
        let image = |point: Point| match self {
            Self::Rotate => Point::new(point.row(), last - point.column()),
            Self::Mirror => Point::new(last - point.column(), point.row()),
        };
        let size = match self {
            Self::Rotate => Size::new(old.height(), old.width()).expect("the sides are a board's"),
            Self::Mirror => old,
        };
        record.turn(size, |point| image(point).expect("the point is on the board"));
    }
}
