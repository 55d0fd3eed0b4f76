//! The lookup tables of a rule.

use std::sync::OnceLock;

use super::shape::{Classifier, ShapePair, Steps};
use super::{Code, Half, Shape, Shapes, Threat};
use crate::position::board::{Board, Colour, Direction, Point};
use crate::position::rules::Rule;

type ByCode<T> = Box<[T; Code::SPACE]>;

/// Constants of a rule, worked out when it is first played.
pub struct Tables {
    has_fouls: [bool; 2],
    shapes: ByCode<ShapePair>,
    gains: [ByCode<Steps>; 2],
    spoilers: [ByCode<Steps>; 2],
    /// For a colour without fouls, and for one with them.
    threats: [ByCode<Threat>; 2],
}

fn table<T: Copy>(value: T) -> ByCode<T> {
    vec![value; Code::SPACE].try_into().ok().expect("the length is right")
}

impl Tables {
    pub fn of(rule: Rule) -> &'static Self {
        static TABLES: [OnceLock<Tables>; Rule::ALL.len()] = [const { OnceLock::new() }; _];
        TABLES[rule as usize].get_or_init(|| Self::generate(rule))
    }

    fn generate(rule: Rule) -> Self {
        let mut tables = Self {
            has_fouls: Colour::BOTH.map(|colour| rule.has_fouls(colour)),
            shapes: table(ShapePair::default()),
            gains: [table(Steps::default()), table(Steps::default())],
            spoilers: [table(Steps::default()), table(Steps::default())],
            threats: [table(Threat::None), table(Threat::None)],
        };
        for colour in Colour::BOTH {
            let mut classifier = Classifier::new(rule, colour);
            let seen: Vec<Half> = Half::all().map(|half| half.seen_by(colour)).collect();
            for code in Code::all() {
                let own =
                    Code { behind: seen[code.behind.index()], ahead: seen[code.ahead.index()] };
                let shape = classifier.shape(own);
                tables.shapes[code.index()].set(colour, shape);
                if shape >= Shape::ClosedThree {
                    tables.gains[colour][code.index()] = classifier.gains(own);
                    tables.spoilers[colour][code.index()] = classifier.spoilers(own);
                }
            }
        }
        for has_fouls in [false, true] {
            for (bits, threat) in tables.threats[usize::from(has_fouls)].iter_mut().enumerate() {
                *threat = Threat::of(Shapes(bits as u16), has_fouls);
            }
        }
        tables
    }

    #[inline(always)]
    pub(super) fn shape_table(&self) -> &[ShapePair; Code::SPACE] {
        &self.shapes
    }

    pub fn shape(&self, code: Code, colour: Colour) -> Shape {
        self.shapes[code.index()].get(colour)
    }

    #[inline(always)]
    pub(super) fn shape_pairs(&self, board: &Board, point: Point) -> [ShapePair; 4] {
        let mut pairs = [ShapePair::default(); 4];
        for direction in Direction::ALL {
            pairs[direction as usize] = self.shapes[Code::at(board, point, direction).index()];
        }
        pairs
    }

    #[inline(always)]
    pub fn shapes(&self, board: &Board, point: Point, colour: Colour) -> Shapes {
        Shapes::of(self.shape_pairs(board, point), colour)
    }

    #[inline(always)]
    pub fn threat(&self, shapes: Shapes, has_fouls: bool) -> Threat {
        self.threats[usize::from(has_fouls)][usize::from(shapes.0)]
    }

    /// What a stone of `colour` on `point` makes, or would make.
    pub fn threat_at(&self, board: &Board, point: Point, colour: Colour) -> Threat {
        self.threat(self.shapes(board, point, colour), self.has_fouls[colour])
    }

    /// Whether a stone of `colour` on `point` is, or would be, part of a winning line.
    pub fn makes_five(&self, board: &Board, point: Point, colour: Colour) -> bool {
        self.threat_at(board, point, colour) == Threat::Five
    }

    /// Where one more stone makes the most of a three or four.
    pub fn gains(&self, code: Code, colour: Colour) -> Steps {
        self.gains[colour][code.index()]
    }

    /// Where an enemy stone lessens a three, four or five.
    pub fn spoilers(&self, code: Code, colour: Colour) -> Steps {
        self.spoilers[colour][code.index()]
    }
}
