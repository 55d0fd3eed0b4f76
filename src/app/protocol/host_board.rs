//! The position as the host has laid it out.

use super::command::{Coordinates, Owner, PASS, Refusal};
use crate::games::procedure::Action;
use crate::position::board::{Board, Cell, Colour, Point, Size};
use crate::position::game::Game;
use crate::position::rules::Rule;
use crate::position::threats::hash_of;

/// Stones and a side to move. It has no rule, which a host may set later, and so no illegal moves.
#[derive(Clone)]
pub struct HostBoard {
    board: Board,
    side: Colour,
    /// Yixin-Board writes the row first.
    row_first: bool,
}

impl HostBoard {
    pub fn new(size: Size, row_first: bool) -> Self {
        Self { board: Board::new(size), side: Colour::Black, row_first }
    }

    pub fn size(&self) -> Size {
        self.board.size()
    }

    pub fn emptied(&self) -> Self {
        Self::new(self.size(), self.row_first)
    }

    pub fn game(&self, rule: Rule) -> Game {
        Game::from_board(rule, self.board.clone(), self.side)
    }

    pub fn hash(&self) -> u64 {
        hash_of(&self.board, self.side)
    }

    pub fn showing(&self, game: &Game) -> Self {
        Self { board: game.board().clone(), side: game.side_to_move(), ..*self }
    }

    /// A board with just these moves, Black's first.
    pub fn with_moves(&self, moves: &[Coordinates]) -> Result<Self, Refusal> {
        let mut laid = self.emptied();
        for &coordinates in moves {
            laid.play_at(coordinates)?;
        }
        Ok(laid)
    }

    /// A board with just these stones.
    pub fn with_stones(&self, stones: &[(Coordinates, Owner)]) -> Result<Self, Refusal> {
        let mut laid = Self { side: mover(stones), ..self.emptied() };
        for &(coordinates, owner) in stones.iter().filter(|stone| stone.0 != PASS) {
            let cell = match owner {
                Owner::Mover => laid.side.into(),
                Owner::Opponent => (!laid.side).into(),
                Owner::Nobody => Cell::Neutral,
            };
            laid.board.set(laid.vacant(coordinates)?, cell);
        }
        Ok(laid)
    }

    pub fn play(&mut self, point: Point) {
        self.board.set(point, self.side.into());
        self.side = !self.side;
    }

    /// Plays a stone or a pass.
    pub fn play_at(&mut self, coordinates: Coordinates) -> Result<(), Refusal> {
        match coordinates {
            PASS => self.side = !self.side,
            _ => self.play(self.vacant(coordinates)?),
        }
        Ok(())
    }

    pub fn take_back(&mut self, coordinates: Coordinates) -> Result<(), Refusal> {
        if coordinates == PASS {
            return self.play_at(PASS);
        }
        let point = self.point(coordinates)?;
        self.side = match self.board.cell(point) {
            Cell::Empty => return Err(Refusal::Point(coordinates, "empty")),
            cell => cell.colour().unwrap_or(!self.side),
        };
        self.board.set(point, Cell::Empty);
        Ok(())
    }

    pub fn vacant(&self, coordinates: Coordinates) -> Result<Point, Refusal> {
        let point = self.point(coordinates)?;
        match self.board.cell(point) {
            Cell::Empty => Ok(point),
            _ => Err(Refusal::Point(coordinates, "occupied")),
        }
    }

    pub fn point(&self, (first, second): Coordinates) -> Result<Point, Refusal> {
        let (x, y) = if self.row_first { (second, first) } else { (first, second) };
        self.size().point_from_top(x, y).ok_or(Refusal::Point((first, second), "off the board"))
    }

    pub fn coordinates(&self, point: Point) -> (usize, usize) {
        let (x, y) = self.size().coordinates_from_top(point);
        if self.row_first { (y, x) } else { (x, y) }
    }

    pub fn words(&self, actions: &[Action]) -> String {
        let words = actions.iter().map(|action| action.write(|point| self.name(&[point])));
        words.collect::<Vec<_>>().join(" ")
    }

    /// Moves as the protocol writes them: `7,7 8,8`.
    pub fn name(&self, points: &[Point]) -> String {
        let names = points.iter().map(|&point| self.coordinates(point));
        names.map(|(first, second)| format!("{first},{second}")).collect::<Vec<_>>().join(" ")
    }
}

/// The colour of the side to move. Counts decide where they can, since order is not promised.
/// A pass counts as a stone.
fn mover(stones: &[(Coordinates, Owner)]) -> Colour {
    let count = |wanted| stones.iter().filter(|&&(_, owner)| owner == wanted).count();
    let alternates =
        count(Owner::Opponent).checked_sub(count(Owner::Mover)).is_some_and(|lead| lead <= 1);
    match stones.first() {
        _ if alternates || count(Owner::Nobody) > 0 => Colour::after(stones.len()),
        Some((_, Owner::Opponent)) => Colour::White,
        _ => Colour::Black,
    }
}
