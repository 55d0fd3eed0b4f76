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
    /// The stones and passes in the order that they came in, which need not be that of a game.
    moves: Vec<Option<Point>>,
    /// Yixin-Board writes the row first.
    row_first: bool,
}

impl HostBoard {
    pub fn new(size: Size, row_first: bool) -> Self {
        Self { board: Board::new(size), side: Colour::Black, moves: Vec::new(), row_first }
    }

    pub fn size(&self) -> Size {
        self.board.size()
    }

    pub fn emptied(&self) -> Self {
        Self::new(self.size(), self.row_first)
    }

    /// It has the moves too, if they make this position under the rule. A book then links the
    /// position to the earlier ones.
    pub fn game(&self, rule: Rule) -> Game {
        let set_up = Game::from_board(rule, self.board.clone(), self.side);
        let mut played = Game::new(rule, self.size());
        let is_game = self.moves.iter().all(|point| match *point {
            Some(point) => played.play(point).is_ok(),
            None => played.pass().is_ok(),
        });
        let position = |game: &Game| (hash_of(game.board(), game.side_to_move()), game.outcome());
        if is_game && position(&played) == position(&set_up) { played } else { set_up }
    }

    pub fn hash(&self) -> u64 {
        hash_of(&self.board, self.side)
    }

    pub fn showing(&self, game: &Game) -> Self {
        let moves = game.moves().to_vec();
        Self { board: game.board().clone(), side: game.side_to_move(), moves, ..*self }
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
        laid.moves = stones.iter().map(|stone| self.point(stone.0).ok()).collect();
        Ok(laid)
    }

    pub fn play(&mut self, point: Point) {
        self.board.set(point, self.side.into());
        self.moves.push(Some(point));
        self.side = !self.side;
    }

    /// Plays a stone or a pass.
    pub fn play_at(&mut self, coordinates: Coordinates) -> Result<(), Refusal> {
        match coordinates {
            PASS => {
                self.moves.push(None);
                self.side = !self.side;
            }
            _ => self.play(self.vacant(coordinates)?),
        }
        Ok(())
    }

    pub fn take_back(&mut self, coordinates: Coordinates) -> Result<(), Refusal> {
        if coordinates == PASS {
            self.moves.pop_if(|last| last.is_none());
            self.side = !self.side;
            return Ok(());
        }
        let point = self.point(coordinates)?;
        self.side = match self.board.cell(point) {
            Cell::Empty => return Err(Refusal::Point(coordinates, "empty")),
            cell => cell.colour().unwrap_or(!self.side),
        };
        self.board.set(point, Cell::Empty);
        self.moves.retain(|played| *played != Some(point));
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
