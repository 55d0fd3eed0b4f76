//! A game: a position under a rule, and the moves that led to it.

use std::fmt;

use crate::position::board::{Board, Cell, Colour, Point, Size};
use crate::position::rules::referee::{self, Ruling};
use crate::position::rules::{Foul, Rule};
use crate::position::threats::Tables;
#[cfg(feature = "study")]
use crate::position::threats::Threat;

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// This player made five.
    Five(Colour),
    /// Black played a forbidden point, and lost.
    Foul(Foul),
    /// The board is full, or both players passed.
    Draw,
}

impl Outcome {
    /// `None` for a draw.
    pub fn winner(self) -> Option<Colour> {
        match self {
            Self::Five(colour) => Some(colour),
            Self::Foul(_) => Some(Colour::White),
            Self::Draw => None,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Five(colour) => write!(formatter, "{colour} wins with five"),
            Self::Foul(foul) => write!(formatter, "White wins by Black's {foul}"),
            Self::Draw => formatter.write_str("a draw"),
        }
    }
}

/// Why a move was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The point is not on the board.
    #[error("{0} is off the board")]
    OffBoard(Point),
    /// The point holds a stone.
    #[error("{0} is occupied")]
    Occupied(Point),
    /// The game has ended.
    #[error("the game is over: {0}")]
    GameOver(Outcome),
}

/// A game in progress or finished. It prints as a board.
///
/// ```
/// use kagetsu::{Foul, Game, Rule, Size};
///
/// let mut game = Game::new(Rule::Renju, Size::default());
/// for point in ["f8", "a1", "g8", "a3", "h6", "a5", "h7", "a7"] {
///     game.play(point.parse()?)?;
/// }
/// assert_eq!(game.foul("h8".parse()?), Some(Foul::DoubleThree));
/// assert_eq!(game.outcome(), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    rule: Rule,
    board: Board,
    side: Colour,
    moves: Vec<Option<Point>>,
    empty_count: usize,
    outcome: Option<Outcome>,
}

impl Game {
    /// An empty board, with Black to move.
    pub fn new(rule: Rule, size: Size) -> Self {
        let (board, empty_count) = (Board::new(size), size.area());
        Self { rule, board, side: Colour::Black, moves: Vec::new(), empty_count, outcome: None }
    }

    /// The game after `moves` from an empty board.
    pub fn from_moves(rule: Rule, size: Size, moves: &[Point]) -> Result<Self, MoveError> {
        let mut game = Self::new(rule, size);
        moves.iter().try_for_each(|&point| game.play(point))?;
        Ok(game)
    }

    /// A set-up, whose stone counts need not balance. It is over if it holds a five or is full.
    pub fn set_up(
        rule: Rule,
        size: Size,
        stones: impl IntoIterator<Item = (Point, Cell)>,
        side: Colour,
    ) -> Result<Self, MoveError> {
        let mut game = Self::new(rule, size);
        for (point, cell) in stones {
            game.check_vacant(point)?;
            game.board.set(point, cell);
        }
        Ok(Self::from_board(rule, game.board, side))
    }

    pub(crate) fn from_board(rule: Rule, board: Board, side: Colour) -> Self {
        let empty_count = board.points_holding(Cell::Empty).into_iter().count();
        let five = board.size().points().find_map(|point| {
            let colour = board.cell(point).colour()?;
            Tables::of(rule).makes_five(&board, point, colour).then_some(Outcome::Five(colour))
        });
        let outcome = five.or((empty_count == 0).then_some(Outcome::Draw));
        Self { rule, board, side, moves: Vec::new(), empty_count, outcome }
    }

    /// The same stones, with the other side to move.
    pub(crate) fn passed(&self) -> Self {
        self.with_turn(!self.side)
    }

    /// Plays a stone for the side to move. A foul is accepted, and loses the game.
    pub fn play(&mut self, point: Point) -> Result<(), MoveError> {
        self.check_in_progress()?;
        self.check_vacant(point)?;
        let ruling = Tables::judge(self.rule, &self.board, point, self.side);
        debug_assert_eq!(ruling, referee::judge(self.rule, &self.board, point, self.side));
        self.board.set(point, self.side.into());
        self.empty_count -= 1;
        self.outcome = match ruling {
            Ruling::Five => Some(Outcome::Five(self.side)),
            Ruling::Foul(foul) => Some(Outcome::Foul(foul)),
            Ruling::Legal => (self.empty_count == 0).then_some(Outcome::Draw),
        };
        self.moves.push(Some(point));
        self.side = !self.side;
        Ok(())
    }

    /// Gives up the turn. Two passes in a row draw.
    pub fn pass(&mut self) -> Result<(), MoveError> {
        self.check_in_progress()?;
        self.outcome = (self.moves.last() == Some(&None)).then_some(Outcome::Draw);
        self.moves.push(None);
        self.side = !self.side;
        Ok(())
    }

    /// Plays a stone, or passes.
    pub(crate) fn make(&mut self, point: Option<Point>) -> Result<(), MoveError> {
        if let Some(point) = point { self.play(point) } else { self.pass() }
    }

    /// The game one move or pass later.
    pub(crate) fn after(&self, point: Option<Point>) -> Result<Self, MoveError> {
        let mut next = self.clone();
        next.make(point).map(|()| next)
    }

    /// The position before the first move.
    #[cfg(feature = "study")]
    pub(crate) fn start(&self) -> Self {
        let mut start = self.clone();
        while start.undo() {}
        start
    }

    /// The same stones, with `side` to move.
    pub(crate) fn with_turn(&self, side: Colour) -> Self {
        Self::from_board(self.rule, self.board.clone(), side)
    }

    /// The points that are forbidden to Black, whoever is to move.
    #[cfg(feature = "study")]
    pub(crate) fn blacks_fouls(&self) -> Vec<(Point, Foul)> {
        let turn = self.with_turn(Colour::Black);
        let fouls = self.size().points().filter_map(|point| Some((point, turn.foul(point)?)));
        fouls.filter(|_| self.outcome.is_none()).collect()
    }

    /// The same position, as a set-up.
    #[cfg(feature = "study")]
    pub(crate) fn without_moves(&self) -> Self {
        self.with_turn(self.side)
    }

    /// Takes back the last move or pass, and tells whether there was one.
    pub fn undo(&mut self) -> bool {
        let Some(last) = self.moves.pop() else { return false };
        if let Some(point) = last {
            self.board.set(point, Cell::Empty);
            self.empty_count += 1;
        }
        (self.side, self.outcome) = (!self.side, None);
        true
    }

    /// Why `point` is forbidden to the side to move, if it is.
    pub fn foul(&self, point: Point) -> Option<Foul> {
        self.check_vacant(point).ok()?;
        match Tables::judge(self.rule, &self.board, point, self.side) {
            Ruling::Foul(foul) => Some(foul),
            Ruling::Legal | Ruling::Five => None,
        }
    }

    /// The rule that is played.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.board.size()
    }

    /// What `point` holds. Points off the board read as neutral.
    pub fn cell(&self, point: Point) -> Cell {
        self.board.cell(point)
    }

    /// Whose turn it is.
    pub fn side_to_move(&self) -> Colour {
        self.side
    }

    /// The moves since the empty board or the set-up, with `None` for a pass.
    pub fn moves(&self) -> &[Option<Point>] {
        &self.moves
    }

    /// `None` while the game goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    pub(crate) fn stone_count(&self) -> usize {
        self.size().area() - self.empty_count
    }

    pub(crate) fn stones(&self, colour: Colour) -> impl Iterator<Item = Point> + use<> {
        self.board.points_holding(colour.into()).into_iter()
    }

    /// The points that are forbidden to the side to move.
    pub(crate) fn fouls(&self) -> impl Iterator<Item = Point> {
        self.size().points().filter(|&point| self.foul(point).is_some())
    }

    /// The empty points that are not forbidden to the side to move.
    pub fn legal_moves(&self) -> impl Iterator<Item = Point> {
        let empty = self.board.points_holding(Cell::Empty).into_iter();
        empty.filter(|&point| self.foul(point).is_none())
    }

    /// A point where the side to move would make five.
    pub(crate) fn five_point(&self) -> Option<Point> {
        let (tables, empty) = (Tables::of(self.rule), self.board.points_holding(Cell::Empty));
        empty.into_iter().find(|&point| tables.makes_five(&self.board, point, self.side))
    }

    /// The most that `colour` could make with one stone.
    #[cfg(feature = "study")]
    pub(crate) fn greatest_threat(&self, colour: Colour) -> Threat {
        let tables = Tables::of(self.rule);
        let threat = |point| tables.threat_at(&self.board, point, colour);
        self.board.points_holding(Cell::Empty).into_iter().map(threat).max().unwrap_or(Threat::None)
    }

    pub(crate) fn check_in_progress(&self) -> Result<(), MoveError> {
        self.outcome.map_or(Ok(()), |outcome| Err(MoveError::GameOver(outcome)))
    }

    pub(crate) fn check_vacant(&self, point: Point) -> Result<(), MoveError> {
        check_vacant(&self.board, point)
    }
}

pub(crate) fn check_vacant(board: &Board, point: Point) -> Result<(), MoveError> {
    match board.cell(point) {
        Cell::Empty => Ok(()),
        _ if board.size().contains(point) => Err(MoveError::Occupied(point)),
        _ => Err(MoveError::OffBoard(point)),
    }
}

impl fmt::Display for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.board.fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::position::board::testing::text_board;

    fn outcome(rule: Rule, text: &str, side: Colour) -> Option<Outcome> {
        let (board, marked) = text_board(text);
        let mut game = Game::from_board(rule, board, side);
        game.play(marked[0]).unwrap();
        game.outcome()
    }

    #[test]
    fn each_rule_has_its_own_fives() {
        // Freestyle, standard, renju, Caro, Caro 8.
        for (line, wins) in [
            (". O O * O O X", [true, true, true, true, true]),
            ("O O * O O X .", [true, true, true, true, true]),
            ("# O O * O O X", [true, true, true, true, true]),
            ("X O O * O O X", [true, true, true, false, false]),
            ("X O O * O O O X", [true, false, true, false, true]),
            (". O O * O # O", [false; 5]),
        ] {
            let five = Some(Outcome::Five(Colour::White));
            assert_eq!(
                Rule::ALL.map(|rule| outcome(rule, line, Colour::White) == five),
                wins,
                "{line}"
            );
        }
        assert_eq!(
            outcome(Rule::Renju, "X X * X X X", Colour::Black),
            Some(Outcome::Foul(Foul::Overline))
        );
    }

    #[test]
    fn two_passes_draw_and_can_be_undone() {
        let mut game = Game::new(Rule::Renju, Size::default());
        let centre = "h8".parse().unwrap();
        game.play(centre).unwrap();
        assert_eq!(game.play(centre), Err(MoveError::Occupied(centre)));
        game.pass().unwrap();
        assert_eq!((game.side_to_move(), game.outcome()), (Colour::Black, None));
        game.pass().unwrap();
        assert_eq!(game.pass(), Err(MoveError::GameOver(Outcome::Draw)));
        assert_eq!([(); 4].map(|()| game.undo()), [true, true, true, false]);
        assert_eq!((game.cell(centre), game.side_to_move()), (Cell::Empty, Colour::Black));
    }
}
