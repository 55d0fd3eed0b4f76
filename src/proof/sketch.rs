//! Playing fours and their blocks on a bare board, to see whether they lead anywhere.
//!
//! Few lines of fours do, and a [`Position`] would work out the threats of many points after each
//! stone. A sketch looks up only the points that it may play next. It proves nothing: it stops at
//! the first double threat, which a real search then has to try.

use std::marker::PhantomData;

use crate::position::board::{Bitboard, Board, Cell, Colour, Direction, Point};
use crate::position::rules::Variant;
use crate::position::threats::{Code, Position, Shape, Shapes, Tables, Threat};

pub struct Sketch<V> {
    tables: &'static Tables,
    board: Board,
    attacker: Colour,
    /// The fours that may still be played.
    budget: i32,
    variant: PhantomData<V>,
}

/// What the attacker has to go on with.
#[derive(Clone, Copy)]
struct Prospects {
    /// All points that make a four, and some that are taken, spoilt or forbidden.
    fours: Bitboard,
    /// Whether a double three would win, as it does while the defender has no four.
    threes_win: bool,
}

impl<V: Variant> Sketch<V> {
    /// The first of `fours` that leads to a double threat, if one does within `budget` fours. The
    /// side to move must not face a five.
    pub fn hopeful_four(
        position: &mut Position<V>,
        fours: &mut impl Iterator<Item = Point>,
        budget: i32,
    ) -> Option<Point> {
        let (attacker, board) = (position.side(), position.board().clone());
        let prospects = Prospects {
            // A block may turn a double four into a lawful one.
            fours: position.fours(attacker) | position.points(attacker, Threat::Foul),
            threes_win: !V::has_fouls(attacker) && !position.has_fours(!attacker),
        };
        let mut sketch =
            Self { tables: position.tables(), board, attacker, budget, variant: PhantomData };
        let found = fours.find(|&four| sketch.is_hopeful(four, &prospects));
        position.count_moves(2 * u64::from(budget.abs_diff(sketch.budget)));
        found
    }

    fn is_hopeful(&mut self, point: Point, prospects: &Prospects) -> bool {
        if self.board.cell(point) != Cell::Empty {
            return false;
        }
        let (shapes, threat) = self.look_up(point, self.attacker);
        if threat >= Threat::FourThree {
            return true;
        }
        if self.budget <= 0 || !builds::<V>(shapes, threat, self.attacker) {
            return false;
        }
        self.budget -= 1;
        // Caro may have several blocks. All must lose, so any one will do.
        let block = self.blocks(point, shapes, self.attacker).min().expect("a four has a block");
        self.toggle(point, block);
        let is_hopeful = self.goes_on(point, shapes, block, *prospects);
        self.toggle(point, block);
        is_hopeful
    }

    /// Whether there is hope after `four`, which has `shapes`, and its `block`.
    #[inline(always)]
    fn goes_on(
        &mut self,
        four: Point,
        shapes: Shapes,
        block: Point,
        mut prospects: Prospects,
    ) -> bool {
        for direction in Direction::ALL {
            if shapes.along(direction) >= Shape::ClosedThree {
                let gains =
                    self.tables.gains(Code::at(&self.board, four, direction), self.attacker);
                gains.points(four, direction).for_each(|point| prospects.fours.insert(point));
            }
        }
        let defender = !self.attacker;
        let (counter, threat) = self.look_up(block, defender);
        if V::has_fouls(defender) && (threat == Threat::Foul || counter.open_threes() > 1) {
            return true;
        }
        prospects.threes_win &= threat < Threat::ClosedThree;
        match threat {
            Threat::OpenFour | Threat::Five => false,
            Threat::Four | Threat::FourPlus | Threat::FourThree => self
                .blocks(block, counter, defender)
                .any(|point| self.is_hopeful(point, &prospects)),
            _ => {
                let mut next = prospects.fours.into_iter();
                next.any(|point| four.shares_line_with(point) && self.is_hopeful(point, &prospects))
                    || prospects.threes_win && self.opens_double_three(four, shapes)
            }
        }
    }

    fn opens_double_three(&self, stone: Point, shapes: Shapes) -> bool {
        let is_double_three = |point| {
            self.board.cell(point) == Cell::Empty
                && self.look_up(point, self.attacker).1 == Threat::DoubleThree
        };
        Direction::ALL.into_iter().any(|direction| {
            matches!(shapes.along(direction), Shape::OpenTwo | Shape::WideTwo)
                && (-3..=3).any(|steps| is_double_three(stone.step(direction, steps)))
        })
    }

    #[inline(always)]
    fn look_up(&self, point: Point, colour: Colour) -> (Shapes, Threat) {
        let shapes = self.tables.shapes(&self.board, point, colour);
        (shapes, self.tables.threat(shapes, V::has_fouls(colour)))
    }

    /// The points that stop the four on `point`, which has `shapes`.
    #[inline(always)]
    fn blocks(
        &self,
        point: Point,
        shapes: Shapes,
        colour: Colour,
    ) -> impl Iterator<Item = Point> + use<V> {
        let line = shapes.line_of_four().expect("there is a four");
        self.tables.spoilers(Code::at(&self.board, point, line), colour).points(point, line)
    }

    #[inline(always)]
    fn toggle(&mut self, four: Point, block: Point) {
        self.board.toggle(four, self.attacker.into());
        self.board.toggle(block, (!self.attacker).into());
    }
}

/// Whether a move is a four that gains more than time: a two at least, or the chance of a foul.
#[inline(always)]
fn builds<V: Variant>(shapes: Shapes, threat: Threat, attacker: Colour) -> bool {
    threat == Threat::FourPlus
        || threat == Threat::Four
            && (V::has_fouls(!attacker) || shapes.each().contains(&Shape::ClosedTwo))
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::position::board::Size;
    use crate::position::board::testing::for_seeds;
    use crate::position::rules::{Rule, with_variant};

    /// The slow twin, which reads all from a position that is kept current.
    fn is_hopeful<V: Variant>(position: &mut Position<V>, four: Point, threes_win: bool) -> bool {
        let attacker = position.side();
        let (shapes, threat) = (position.shapes(four, attacker), position.threat(four, attacker));
        if !builds::<V>(shapes, threat, attacker) {
            return threat >= Threat::FourThree;
        }
        position.make(four);
        let block = position.blocks().into_iter().min().unwrap();
        let (is_trap, counter) =
            (position.is_suspect(block, !attacker), position.threat(block, !attacker));
        position.make(block);
        let threes_win = threes_win && counter < Threat::ClosedThree;
        let next = match position.faces_five() {
            true => position.blocks(),
            false => position.empty().into_iter().filter(|&it| four.shares_line_with(it)).collect(),
        };
        let doubles = position.points(attacker, Threat::DoubleThree);
        let has_new_double = Direction::ALL.into_iter().any(|direction| {
            matches!(shapes.along(direction), Shape::OpenTwo | Shape::WideTwo)
                && (-3..=3).any(|steps| doubles.contains(four.step(direction, steps)))
        });
        let is_hopeful = is_trap
            || counter == Threat::Foul
            || threes_win && has_new_double
            || next.into_iter().any(|point| is_hopeful(position, point, threes_win));
        position.undo();
        position.undo();
        is_hopeful
    }

    /// Counts the hopeless fours of a crowded position, and the hopeful ones.
    fn compare<V: Variant>(random: &mut fastrand::Rng, counts: &[Cell<u32>; 2]) {
        let size = Size::new(11, 11).unwrap();
        let mut position = Position::<V>::new(&Board::new(size), Colour::Black);
        for point in random.choose_multiple(size.points(), 40) {
            let threat = position.threat(point, position.side());
            if threat < Threat::Four && threat != Threat::Foul {
                position.make(point);
            }
        }
        let side = position.side();
        let threes_win = !V::has_fouls(side) && !position.has_fours(!side);
        for four in position.points(side, Threat::Four) | position.points(side, Threat::FourPlus) {
            let found = Sketch::hopeful_four(&mut position, &mut [four].into_iter(), i32::MAX);
            let expected = is_hopeful(&mut position, four, threes_win);
            assert_eq!(found.is_some(), expected, "{four} in {:?}", V::RULE);
            counts[usize::from(expected)].update(|count| count + 1);
        }
    }

    #[test]
    fn a_sketch_sees_what_a_position_does() {
        for rule in Rule::ALL {
            let counts = Default::default();
            for_seeds(300, |random| with_variant!(rule, V => compare::<V>(random, &counts)));
            assert!(counts.iter().all(|count| count.get() > 30), "{rule}: {counts:?}");
        }
    }
}
