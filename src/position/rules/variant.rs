//! The rules as types, so that the search is compiled for each.

use super::Rule;
use crate::position::board::{Cell, Colour};

/// An unbroken line of one colour that cannot be extended.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub length: usize,
    /// Whether an enemy stone stands directly at each end. Walls and neutral stones do not count.
    pub enclosed: bool,
}

impl Run {
    /// The run that a stone of `colour` makes at step 0 of a line.
    pub fn through(colour: Colour, cell_at: impl Fn(i32) -> Cell) -> Self {
        let end = |sign: i32| {
            let mut distance = 1;
            while cell_at(sign * distance) == colour.into() {
                distance += 1;
            }
            (distance as usize - 1, cell_at(sign * distance) == (!colour).into())
        };
        let (ahead, behind) = (end(1), end(-1));
        Self { length: ahead.0 + 1 + behind.0, enclosed: ahead.1 && behind.1 }
    }
}

/// Legality and winning under one rule. Shapes, threats and defences are all derived from this.
pub trait Variant: Send + 'static {
    const RULE: Rule;
    /// Whether the cells beside a five can decide if it wins.
    const ENDS_MATTER: bool = true;
    /// Whether a stone beside a five can stop it, so that a four may have two defences.
    const ENDS_BLOCK: bool = false;

    fn wins(colour: Colour, run: Run) -> bool;

    /// Whether overlines, double fours and double threes are forbidden to `colour`.
    #[inline(always)]
    fn has_fouls(_colour: Colour) -> bool {
        false
    }
}

pub struct Freestyle;

impl Variant for Freestyle {
    const RULE: Rule = Rule::Freestyle;
    const ENDS_MATTER: bool = false;

    fn wins(_: Colour, run: Run) -> bool {
        run.length >= 5
    }
}

pub struct Standard;

impl Variant for Standard {
    const RULE: Rule = Rule::Standard;

    fn wins(_: Colour, run: Run) -> bool {
        run.length == 5
    }
}

pub struct Renju;

impl Variant for Renju {
    const RULE: Rule = Rule::Renju;

    fn wins(colour: Colour, run: Run) -> bool {
        run.length == 5 || run.length > 5 && colour == Colour::White
    }

    #[inline(always)]
    fn has_fouls(colour: Colour) -> bool {
        colour == Colour::Black
    }
}

pub struct Caro;

impl Variant for Caro {
    const RULE: Rule = Rule::Caro;
    const ENDS_BLOCK: bool = true;

    fn wins(_: Colour, run: Run) -> bool {
        run.length == 5 && !run.enclosed
    }
}

pub struct Caro8;

impl Variant for Caro8 {
    const RULE: Rule = Rule::Caro8;
    const ENDS_BLOCK: bool = true;

    fn wins(colour: Colour, run: Run) -> bool {
        run.length > 5 || Caro::wins(colour, run)
    }
}

/// Evaluates an expression with a name bound to the type of a rule chosen at run time.
macro_rules! with_variant {
    ($rule:expr, $variant:ident => $body:expr) => {
        $crate::position::rules::with_variant!($rule, $variant, $body, Freestyle Standard Renju Caro Caro8)
    };
    ($rule:expr, $variant:ident, $body:expr, $($name:ident)+) => {
        match $rule {
            $($crate::position::rules::Rule::$name => {
                type $variant = $crate::position::rules::$name;
                $body
            })+
        }
    };
}
pub(crate) use with_variant;
