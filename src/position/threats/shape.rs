//! What a stone would make on one line, derived from the rule by brute force.

use super::Code;
use crate::position::board::{Cell, Colour, Direction, Point, REACH};
use crate::position::rules::{Rule, Run};

/// What a stone on an empty point would make along one line. Only fives through it count.
/// Each open or closed shape is one stone from the next larger of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// No five fits.
    Dead,
    ClosedOne,
    OpenOne,
    ClosedTwo,
    OpenTwo,
    /// An open two with four ways to an open three, such as `...XX...`.
    WideTwo,
    ClosedThree,
    OpenThree,
    /// An open three with two ways to an open four: `..XXX..`.
    WideThree,
    /// Threatens five, and one stone can stop it.
    Four,
    /// Threatens five, and no stone can stop it.
    OpenFour,
    /// Two fours on one line, for a colour with fouls: `X.XXX.X`.
    DoubleFour,
    /// Six or more, for a colour with fouls.
    Overline,
    Five,
}

impl Shape {
    pub const COUNT: usize = 14;

    #[inline(always)]
    pub fn from_bits(bits: u16) -> Self {
        use Shape::*;
        #[rustfmt::skip]
        const BY_BITS: [Shape; 16] = [
            Dead, ClosedOne, OpenOne, ClosedTwo, OpenTwo, WideTwo, ClosedThree, OpenThree,
            WideThree, Four, OpenFour, DoubleFour, Overline, Five, Dead, Dead,
        ];
        BY_BITS[usize::from(bits & 15)]
    }

    pub fn is_open_three(self) -> bool {
        matches!(self, Self::OpenThree | Self::WideThree)
    }

    /// The shape without its width, and fouls counted for what they can lawfully become.
    fn kind(self) -> Self {
        match self {
            Self::WideTwo => Self::OpenTwo,
            Self::WideThree => Self::OpenThree,
            Self::DoubleFour => Self::Four,
            Self::Overline => Self::Dead,
            other => other,
        }
    }
}

/// Both colours' shapes on one line: Black's in the low four bits, and White's in the high four.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShapePair(u8);

impl ShapePair {
    pub fn set(&mut self, colour: Colour, shape: Shape) {
        self.0 |= (shape as u8) << (4 * colour as usize);
    }

    pub fn get(self, colour: Colour) -> Shape {
        Shape::from_bits((self.0 >> (4 * colour as usize)).into())
    }
}

/// One colour's shapes at a point, four bits for each direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shapes(pub u16);

impl Shapes {
    #[inline(always)]
    pub fn of(pairs: [ShapePair; 4], colour: Colour) -> Self {
        let word = u32::from_le_bytes([pairs[0].0, pairs[1].0, pairs[2].0, pairs[3].0]);
        let own = word >> (4 * colour as usize) & 0x0f0f_0f0f;
        Self((own | own >> 12) as u16)
    }

    #[inline(always)]
    pub fn along(self, direction: Direction) -> Shape {
        // Folding the word in two has put the diagonals between the straight lines.
        let direction = direction as usize;
        Shape::from_bits(self.0 >> (direction % 2 * 8 + direction / 2 * 4))
    }

    #[inline(always)]
    pub fn each(self) -> [Shape; 4] {
        Direction::ALL.map(|direction| self.along(direction))
    }

    /// The first line with a four that one stone can stop.
    #[inline(always)]
    pub fn line_of_four(self) -> Option<Direction> {
        Direction::ALL.into_iter().find(|&direction| self.along(direction) == Shape::Four)
    }

    pub fn open_threes(self) -> usize {
        self.each().into_iter().filter(|shape| shape.is_open_three()).count()
    }
}

/// A set of cells on a line, each given by its steps from the centre.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Steps(pub u16);

impl Steps {
    pub const ALL: Self = Self((1 << (2 * REACH + 1)) - 1);

    fn iter(self) -> impl Iterator<Item = i32> {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let steps = (bits != 0).then(|| bits.trailing_zeros() as i32 - REACH);
            bits &= bits.wrapping_sub(1);
            steps
        })
    }

    pub fn points(self, centre: Point, direction: Direction) -> impl Iterator<Item = Point> {
        self.iter().map(move |steps| centre.step(direction, steps))
    }

    fn filter(self, mut keep: impl FnMut(i32) -> bool) -> Self {
        Self(self.iter().fold(0, |bits, steps| bits | u16::from(keep(steps)) << (steps + REACH)))
    }
}

/// Works out one colour's shapes, remembering each.
pub struct Classifier {
    rule: Rule,
    colour: Colour,
    known: Vec<Option<Shape>>,
}

impl Classifier {
    pub fn new(rule: Rule, colour: Colour) -> Self {
        Self { rule, colour, known: vec![None; Code::SPACE] }
    }

    pub fn shape(&mut self, code: Code) -> Shape {
        self.known[code.index()].unwrap_or_else(|| {
            let shape = self.classify(code);
            self.known[code.index()] = Some(shape);
            shape
        })
    }

    /// The cells where one more stone makes the most of the shape.
    pub fn gains(&mut self, code: Code) -> Steps {
        let best = self.best_successor(code);
        gaps(code).filter(|steps| self.shape(code.with(steps, self.colour)).kind() == best)
    }

    /// The cells where an enemy stone makes it a lesser shape.
    pub fn spoilers(&mut self, code: Code) -> Steps {
        let kind = self.shape(code).kind();
        gaps(code).filter(|steps| self.shape(code.with(steps, !self.colour)).kind() < kind)
    }

    fn best_successor(&mut self, code: Code) -> Shape {
        let successors = gaps(code).iter().map(|steps| self.shape(code.with(steps, self.colour)));
        successors.map(Shape::kind).max().unwrap_or(Shape::Dead)
    }

    fn classify(&mut self, code: Code) -> Shape {
        let run = Run::through(self.colour, |steps| code.cell(steps));
        if self.rule.wins(self.colour, run) {
            return Shape::Five;
        }
        if run.length > 5 && self.rule.has_fouls(self.colour) {
            return Shape::Overline;
        }
        let best = self.best_successor(code);
        match best {
            Shape::Five => self.classify_four(code, run),
            Shape::OpenFour if self.gains(code).iter().count() > 1 => Shape::WideThree,
            Shape::OpenFour => Shape::OpenThree,
            Shape::Four => Shape::ClosedThree,
            Shape::OpenThree if self.gains(code).iter().count() > 3 => Shape::WideTwo,
            Shape::OpenThree => Shape::OpenTwo,
            Shape::ClosedThree => Shape::ClosedTwo,
            Shape::OpenTwo => Shape::OpenOne,
            Shape::ClosedTwo => Shape::ClosedOne,
            _ => Shape::Dead,
        }
    }

    fn classify_four(&mut self, code: Code, run: Run) -> Shape {
        let fives = self.gains(code);
        let mut stops = |block: i32| {
            let blocked = code.with(block, !self.colour);
            let mut others = fives.iter().filter(|&five| five != block);
            others.all(|five| self.shape(blocked.with(five, self.colour)) != Shape::Five)
        };
        if gaps(code).iter().any(&mut stops) {
            Shape::Four
        } else if run.length != 4 && self.rule.has_fouls(self.colour) {
            Shape::DoubleFour
        } else {
            Shape::OpenFour
        }
    }
}

fn gaps(code: Code) -> Steps {
    Steps::ALL.filter(|steps| code.cell(steps) == Cell::Empty)
}
