//! Checks a proof with the slow referee. It uses nothing of `threats`, and nothing of the solver.

use ahash::AHashSet;
use arrayvec::ArrayVec;

use super::tree::Proof;
use crate::position::board::{Bitboard, Board, Cell, Colour, Direction, Point, REACH};
use crate::position::rules::referee::{Ruling, judge, makes_five};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{problem}", if line.is_empty() { String::new() } else { format!("after {}: ", line.join(" ")) })]
pub struct Flaw {
    /// The moves that lead to it.
    line: Vec<String>,
    problem: Defect,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Defect {
    #[error("the stone on {0} is off the board, or on another")]
    Stone(Point),
    #[error("the position already holds a five, through {0}")]
    Finished(Point),
    #[error("there is no step {0}")]
    NoStep(usize),
    #[error("the attacker's {0} is not a legal move")]
    Illegal(Point),
    #[error("the defence {0} makes five")]
    Five(Point),
    #[error("the defence {0} is not met")]
    Unmet(String),
}

/// Each colour's empty points that would make five.
type Fives = [Vec<Point>; 2];

/// Returns how many defences were tried.
pub fn verify(proof: &Proof) -> Result<u64, Flaw> {
    let flaw = |problem| Flaw { line: Vec::new(), problem };
    let mut board = Board::new(proof.size);
    for (points, cell) in
        [(&proof.black, Cell::Black), (&proof.white, Cell::White), (&proof.neutral, Cell::Neutral)]
    {
        for &point in points {
            if board.cell(point) != Cell::Empty {
                return Err(flaw(Defect::Stone(point)));
            }
            board.set(point, cell);
        }
    }
    let is_five = |point, colour| makes_five(proof.rule, &board, point, colour);
    let is_in_five =
        |&point: &Point| board.cell(point).colour().is_some_and(|colour| is_five(point, colour));
    if let Some(point) = proof.size.points().find(is_in_five) {
        return Err(flaw(Defect::Finished(point)));
    }
    let empty = board.points_holding(Cell::Empty);
    let fives = Colour::BOTH
        .map(|colour| empty.into_iter().filter(|&point| is_five(point, colour)).collect());
    let mut checker = Checker {
        proof,
        board,
        stones: [Bitboard::EMPTY; 2],
        line: Vec::new(),
        checked: AHashSet::new(),
        defences: 0,
    };
    checker.attack(0, &fives)?;
    Ok(checker.defences)
}

struct Checker<'a> {
    proof: &'a Proof,
    board: Board,
    /// The stones added by the line.
    stones: [Bitboard; 2],
    line: Vec<Option<Point>>,
    /// Steps that have held, each with the stones that it was checked on.
    checked: AHashSet<(usize, [Bitboard; 2])>,
    defences: u64,
}

impl Checker<'_> {
    fn flaw(&self, problem: Defect) -> Flaw {
        Flaw { line: self.line.iter().copied().map(name).collect(), problem }
    }

    fn is_foul(&self, point: Point, colour: Colour) -> bool {
        self.proof.rule.has_fouls(colour)
            && matches!(judge(self.proof.rule, &self.board, point, colour), Ruling::Foul(_))
    }

    /// Runs `check` with a stone or a pass added to the line.
    fn after(
        &mut self,
        point: Option<Point>,
        colour: Colour,
        fives: &Fives,
        check: impl FnOnce(&mut Self, &Fives) -> Result<(), Flaw>,
    ) -> Result<(), Flaw> {
        let toggle = |this: &mut Self| {
            if let Some(point) = point {
                this.board.toggle(point, colour.into());
                this.stones[colour].toggle(point);
            }
        };
        toggle(self);
        self.line.push(point);
        let fives = Colour::BOTH.map(|owner| {
            // A new five point lies at an end of a run through the new stone.
            let ends = point.filter(|_| owner == colour).map(|point| self.run_ends(point, colour));
            let points = fives[owner].iter().copied().chain(ends.into_iter().flatten());
            points.filter(|&point| self.is_five(point, owner)).collect()
        });
        let result = check(self, &fives);
        self.line.pop();
        toggle(self);
        result
    }

    fn is_five(&self, point: Point, colour: Colour) -> bool {
        self.board.cell(point) == Cell::Empty
            && makes_five(self.proof.rule, &self.board, point, colour)
    }

    fn run_ends(&self, point: Point, colour: Colour) -> ArrayVec<Point, 8> {
        let end = |(direction, sign): (Direction, i32)| {
            (1..=REACH)
                .map(|steps| point.step(direction, sign * steps))
                .find(|&point| self.board.cell(point) != colour.into())
        };
        Direction::ALL
            .into_iter()
            .flat_map(|direction| [(direction, -1), (direction, 1)])
            .filter_map(end)
            .collect()
    }

    fn attack(&mut self, index: usize, fives: &Fives) -> Result<(), Flaw> {
        let attacker = self.proof.side;
        if !fives[attacker].is_empty() {
            return Ok(());
        }
        let step = self.proof.steps.get(index).ok_or_else(|| self.flaw(Defect::NoStep(index)))?;
        // Only a quiet step costs enough to be worth remembering.
        let key = step.otherwise.map(|_| (index, self.stones));
        if key.as_ref().is_some_and(|key| self.checked.contains(key)) {
            return Ok(());
        }
        if self.board.cell(step.play) != Cell::Empty || self.is_foul(step.play, attacker) {
            return Err(self.flaw(Defect::Illegal(step.play)));
        }
        self.after(Some(step.play), attacker, fives, |this, fives| this.defend(index, fives))?;
        self.checked.extend(key);
        Ok(())
    }

    /// Tries every legal defence to step `index`, and a pass.
    fn defend(&mut self, index: usize, fives: &Fives) -> Result<(), Flaw> {
        let (attacker, step) = (self.proof.side, &self.proof.steps[index]);
        if let Some(&point) = fives[!attacker].first() {
            return Err(self.flaw(Defect::Five(point)));
        }
        let defences: Vec<Option<Point>> = match fives[attacker].first() {
            Some(&five) => self.stoppers(five).map(Some).collect(),
            None => {
                self.board.points_holding(Cell::Empty).into_iter().map(Some).chain([None]).collect()
            }
        };
        for defence in defences {
            self.defences += 1;
            let listed = step
                .defences
                .iter()
                .find(|listed| Some(listed.0) == defence)
                .map(|listed| listed.1);
            let mut is_met = true;
            let result = self.after(defence, !attacker, fives, |this, fives| match listed {
                Some(next) => this.attack(next, fives),
                None => {
                    is_met = !fives[attacker].is_empty()
                        || step.otherwise.is_some_and(|next| this.attack(next, fives).is_ok());
                    Ok(())
                }
            });
            // Whether it was a foul is asked last, since that is slow and seldom matters.
            if (result.is_err() || !is_met)
                && !defence.is_some_and(|point| self.is_foul(point, !attacker))
            {
                return result.and(Err(self.flaw(Defect::Unmet(name(defence)))));
            }
        }
        Ok(())
    }

    /// The defences after which the attacker's `five` is one no more. Each that could be one is
    /// tried: the referee reads nothing for a five but its runs and the cells that end them.
    fn stoppers(&mut self, five: Point) -> impl Iterator<Item = Point> + use<> {
        let (attacker, mut stoppers) = (self.proof.side, self.run_ends(five, self.proof.side));
        stoppers.retain(|&mut point| {
            self.board.cell(point) == Cell::Empty && {
                self.board.toggle(point, (!attacker).into());
                let stops = !self.is_five(five, attacker);
                self.board.toggle(point, (!attacker).into());
                stops
            }
        });
        stoppers.into_iter().chain([five])
    }
}

fn name(point: Option<Point>) -> String {
    point.map_or("pass".to_owned(), |point| point.to_string())
}
