//! Checks a proof that is made of lemmas. Each lemma is checked on its own, in any order. The
//! outline sees them in the proof's order, and checks that each rests only on earlier ones.

use ahash::AHashSet;
use serde::{Deserialize, Serialize};

use super::checker::{Checker, Thoroughness};
use super::flaw::{Defect, Flaw};
use super::start;
use crate::position::board::{Board, Cell, Colour, Point, Size, Symmetry};
use crate::position::rules::Rule;
use crate::position::rules::referee::{Ruling, judge};
use crate::proof::lemma::Lemma;
use crate::proof::tree::ProofStep;

/// What a proof shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Theorem {
    pub rule: Rule,
    pub size: Size,
    pub black: Vec<Point>,
    pub white: Vec<Point>,
    /// Who is to move.
    pub side: Colour,
    /// The move that wins, or `None` if the side to move loses.
    pub first: Option<Point>,
}

impl Theorem {
    pub fn winner(&self) -> Colour {
        if self.first.is_some() { self.side } else { !self.side }
    }

    /// Checks the lemma of the position after `line`. Returns how many defences were tried.
    pub fn check(
        &self,
        line: &[Option<Point>],
        (lemma, steps): (&Lemma, &[ProofStep]),
        thoroughness: Thoroughness,
    ) -> Result<u64, Flaw> {
        let place = (self.after(line)?, line);
        Checker::new((self.rule, self.winner()), place, steps, thoroughness).check_lemma(lemma)
    }

    fn start(&self) -> Result<Board, Flaw> {
        start::board(self.rule, self.size, [&self.black, &self.white, &[]])
    }

    /// The line only names a position, in which the loser must be to move.
    fn after(&self, line: &[Option<Point>]) -> Result<Board, Flaw> {
        let (mut board, mut side) = (self.start()?, self.side);
        let flaw = |defect| Flaw { line: line.to_vec(), defect };
        for &point in line {
            put(&mut board, point, side).map_err(flaw)?;
            side = !side;
        }
        if side == self.winner() { Err(flaw(Defect::WrongSide)) } else { Ok(board) }
    }
}

fn put(board: &mut Board, point: Option<Point>, colour: Colour) -> Result<(), Defect> {
    match point {
        Some(point) if board.cell(point) != Cell::Empty => return Err(Defect::Stone(point)),
        Some(point) => board.set(point, colour.into()),
        None => {}
    }
    Ok(())
}

/// The positions of the lemmas so far.
pub struct Outline<'a> {
    theorem: &'a Theorem,
    positions: AHashSet<Box<[(Point, bool)]>>,
}

impl<'a> Outline<'a> {
    pub fn new(theorem: &'a Theorem) -> Self {
        Self { theorem, positions: AHashSet::new() }
    }

    pub fn add(&mut self, line: &[Option<Point>], lemma: &Lemma) -> Result<(), Flaw> {
        let (board, winner) = (self.theorem.after(line)?, self.theorem.winner());
        for &(defence, answer) in &lemma.links {
            let mut next = board.clone();
            put(&mut next, defence, !winner)
                .and_then(|()| put(&mut next, Some(answer), winner))
                .and_then(|()| self.find(&next))
                .map_err(|defect| Flaw {
                    line: [line, &[defence, Some(answer)]].concat(),
                    defect,
                })?;
        }
        self.positions.insert(least_image(&board));
        Ok(())
    }

    /// Whether the theorem follows from the lemmas.
    pub fn conclude(&self) -> Result<(), Flaw> {
        let &Theorem { rule, side, first, .. } = self.theorem;
        let mut board = self.theorem.start()?;
        if let Some(point) = first {
            let ruling =
                (board.cell(point) == Cell::Empty).then(|| judge(rule, &board, point, side));
            match ruling {
                Some(Ruling::Five) => return Ok(()),
                Some(Ruling::Legal) => board.set(point, side.into()),
                _ => return Err(Flaw { line: Vec::new(), defect: Defect::Illegal(point) }),
            }
        }
        self.find(&board)
            .map_err(|defect| Flaw { line: first.map(Some).into_iter().collect(), defect })
    }

    fn find(&self, board: &Board) -> Result<(), Defect> {
        if self.positions.contains(&least_image(board)) { Ok(()) } else { Err(Defect::NoLemma) }
    }
}

/// The stones, each with whether it is black. Only mirror images give the same.
fn least_image(board: &Board) -> Box<[(Point, bool)]> {
    let stones: Vec<Point> =
        board.size().points().filter(|&it| board.cell(it) != Cell::Empty).collect();
    let image = |symmetry: Symmetry| {
        let stone = |&point: &Point| (symmetry.apply(point), board.cell(point) == Cell::Black);
        let mut image: Box<[_]> = stones.iter().map(stone).collect();
        image.sort_unstable();
        image
    };
    Symmetry::all(board.size()).map(image).min().expect("the identity is a symmetry")
}
