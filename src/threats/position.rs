//! A board with the shapes and threats of all its points, kept current through make and undo.

use std::marker::PhantomData;

use super::hash::{WHITE_TO_MOVE, stone_key};
use super::tables::ShapeTable;
use super::{Code, Shape, Shapes, Tables, Threat};
use crate::board::{Bitboard, Board, Cell, Colour, Direction, Grid, Point, REACH, Size, Window};
use crate::rules::Variant;
use crate::rules::referee::Verdict;

/// Room to fill the largest board, with passes to spare.
const MAX_PLIES: usize = Size::MAX_AREA + 128;
const LINE: usize = 2 * REACH as usize;
/// Room for all the cells of four lines; a power of two, so that indexing needs no check.
const LIST: usize = 64;
const NO_THREATS: [Threat; 2] = [Threat::None; 2];

/// What is needed to undo one move.
#[derive(Clone)]
struct Frame {
    point: Option<Point>,
    hash: u64,
    shapes: [[u32; LINE]; 4],
    /// The points whose threats changed, with the threats that they had.
    threats: [(Point, [Threat; 2]); LIST],
    changed: usize,
}

/// The empty points whose threats a move may have changed.
struct Affected {
    points: [Point; LIST],
    count: usize,
}

const _: () = assert!(Shape::OpenTwo as u8 == 4);

/// Each colour's threats, by point and by class.
#[derive(Clone, Debug, PartialEq)]
struct Threats {
    by_point: Grid<[Threat; 2]>,
    by_class: [[Bitboard; Threat::COUNT]; 2],
    counts: [[u16; Threat::COUNT]; 2],
}

impl Threats {
    #[inline(always)]
    fn replace(&mut self, point: Point, new: [Threat; 2]) -> [Threat; 2] {
        let old = std::mem::replace(&mut self.by_point[point], new);
        for colour in Colour::BOTH {
            let (old, new) = (old[colour] as usize, new[colour] as usize);
            self.by_class[colour][old].toggle(point);
            self.by_class[colour][new].toggle(point);
            // The class `None` is not counted from anything, so it may wrap.
            self.counts[colour][old] = self.counts[colour][old].wrapping_sub(1);
            self.counts[colour][new] = self.counts[colour][new].wrapping_add(1);
        }
        old
    }
}

/// The position that a search works on. Nothing allocates after it is made.
pub struct Position<V> {
    tables: &'static Tables,
    board: Board,
    side: Colour,
    hash: u64,
    empty: Bitboard,
    stones: Bitboard,
    empty_count: usize,
    /// Black's shapes in the low half and White's in the high half, as if the point were empty.
    shapes: Grid<u32>,
    threats: Threats,
    frames: Box<[Frame]>,
    ply: usize,
    moves_made: u64,
    variant: PhantomData<V>,
}

impl<V: Variant> Position<V> {
    pub fn new(board: &Board, side: Colour) -> Self {
        let frame = Frame {
            point: None,
            hash: 0,
            shapes: [[0; LINE]; 4],
            threats: [(Point::NOWHERE, NO_THREATS); LIST],
            changed: 0,
        };
        let mut position = Self {
            tables: Tables::of(V::RULE),
            board: board.clone(),
            side,
            hash: 0,
            empty: Bitboard::EMPTY,
            stones: Bitboard::EMPTY,
            empty_count: 0,
            shapes: Grid::filled(0),
            threats: Threats {
                by_point: Grid::filled(NO_THREATS),
                by_class: [[Bitboard::EMPTY; Threat::COUNT]; 2],
                counts: [[0; Threat::COUNT]; 2],
            },
            frames: vec![frame; MAX_PLIES].into(),
            ply: 0,
            moves_made: 0,
            variant: PhantomData,
        };
        position.reset(board, side);
        position
    }

    /// Works everything out afresh: the slow twin of [`Self::make`] and [`Self::undo`].
    pub fn reset(&mut self, board: &Board, side: Colour) {
        self.board.clone_from(board);
        (self.side, self.ply, self.moves_made, self.empty_count) = (side, 0, 0, 0);
        (self.empty, self.stones) = (Bitboard::EMPTY, Bitboard::EMPTY);
        self.hash = [0, WHITE_TO_MOVE][side];
        self.threats.by_point.fill(NO_THREATS);
        self.threats.by_class = [[Bitboard::EMPTY; Threat::COUNT]; 2];
        self.threats.counts = [[0; Threat::COUNT]; 2];
        for point in board.size().points() {
            let [black, white] =
                Colour::BOTH.map(|colour| self.tables.shapes(board, point, colour));
            self.shapes[point] = u32::from(black.0) | u32::from(white.0) << 16;
            let cell = board.cell(point);
            if cell == Cell::Empty {
                self.empty.insert(point);
                self.empty_count += 1;
                self.threats.replace(point, Self::threats_of(self.tables, self.shapes[point]));
            } else {
                self.hash ^= stone_key(point, cell);
            }
            if cell.colour().is_some() {
                self.stones.insert(point);
            }
        }
    }

    /// Plays on an empty point for the side to move, fouls included.
    #[inline(never)]
    pub fn make(&mut self, point: Point) {
        debug_assert!(self.empty.contains(point));
        let hash = self.hash_after(point);
        self.toggle_stone(point);
        let frame = &mut self.frames[self.ply];
        (frame.point, frame.hash) = (Some(point), self.hash);
        let mut affected = Affected { points: [Point::NOWHERE; _], count: 0 };
        let (table, shapes) = (self.tables.shape_table(), &mut self.shapes);
        for direction in Direction::ALL {
            let (window, saved) =
                (self.board.window(point, direction), &mut frame.shapes[direction as usize]);
            Self::update_line(table, shapes, saved, &mut affected, (point, direction, window));
        }
        frame.threats[0] = (point, NO_THREATS);
        let mut changed = 1;
        for &neighbour in &affected.points[..affected.count] {
            let (threats, had) = (
                Self::threats_of(self.tables, self.shapes[neighbour]),
                self.threats.by_point[neighbour],
            );
            frame.threats[changed % LIST] = (neighbour, threats);
            changed += usize::from((threats[0] != had[0]) | (threats[1] != had[1]));
        }
        frame.changed = changed;
        for (point, threats) in &mut frame.threats[..changed] {
            *threats = self.threats.replace(*point, *threats);
        }
        (self.hash, self.side) = (hash, !self.side);
        self.ply += 1;
        self.empty_count -= 1;
        self.moves_made += 1;
    }

    pub fn pass(&mut self) {
        let frame = &mut self.frames[self.ply];
        (frame.point, frame.hash) = (None, self.hash);
        (self.hash, self.side) = (self.hash ^ WHITE_TO_MOVE, !self.side);
        self.ply += 1;
    }

    /// Takes back the last move or pass.
    #[inline(never)]
    pub fn undo(&mut self) {
        self.ply -= 1;
        let frame = &self.frames[self.ply];
        (self.hash, self.side) = (frame.hash, !self.side);
        let Some(point) = frame.point else { return };
        for direction in Direction::ALL {
            for (&steps, &old) in Self::STEPS.iter().zip(&frame.shapes[direction as usize]) {
                self.shapes[point.step(direction, steps)] = old;
            }
        }
        for &(point, threats) in &frame.threats[..frame.changed] {
            self.threats.replace(point, threats);
        }
        self.toggle_stone(point);
        self.empty_count += 1;
    }

    /// The cells of a line whose shapes a stone can change.
    const STEPS: &[i32] = match V::ENDS_MATTER {
        true => &[-5, -4, -3, -2, -1, 1, 2, 3, 4, 5],
        false => &[-4, -3, -2, -1, 1, 2, 3, 4],
    };

    /// Every cell in reach is visited and none is branched on: no branch could be predicted.
    #[inline(always)]
    fn update_line(
        table: ShapeTable,
        shapes: &mut Grid<u32>,
        saved: &mut [u32; LINE],
        affected: &mut Affected,
        (point, direction, window): (Point, Direction, Window),
    ) {
        let shift = 4 * direction as usize;
        for (&steps, saved) in Self::STEPS.iter().zip(saved) {
            let (neighbour, window) = (point.step(direction, steps), window.step(steps));
            let (old, line) = (shapes[neighbour], table.both_shapes(Code::of(window)) << shift);
            let new = old & !(0x000f_000f << shift) | line;
            (*saved, shapes[neighbour]) = (old, new);
            // Shapes below an open two have only their two low bits set, and add up to no threat.
            let matters = (old != new) & ((old | new) & 0x000c_000c << shift != 0);
            affected.points[affected.count % LIST] = neighbour;
            affected.count += usize::from(matters & (window.centre() == Cell::Empty));
        }
    }

    #[inline(always)]
    fn threats_of(tables: &Tables, shapes: u32) -> [Threat; 2] {
        [
            tables.threat(Shapes(shapes as u16), V::has_fouls(Colour::Black)),
            tables.threat(Shapes((shapes >> 16) as u16), V::has_fouls(Colour::White)),
        ]
    }

    #[inline(always)]
    fn toggle_stone(&mut self, point: Point) {
        self.board.toggle(point, self.side.into());
        self.empty.toggle(point);
        self.stones.toggle(point);
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn side(&self) -> Colour {
        self.side
    }

    /// Moves and passes since the position was set.
    pub fn ply(&self) -> usize {
        self.ply
    }

    /// All moves made since the position was set, undone ones too: the search's node count.
    pub fn moves_made(&self) -> u64 {
        self.moves_made
    }

    /// The move that was played at an earlier `ply`, unless it was a pass.
    pub fn move_at(&self, ply: usize) -> Option<Point> {
        self.frames[ply].point
    }

    pub fn last_move(&self) -> Option<Point> {
        self.move_at(self.ply.checked_sub(1)?)
    }

    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// The hash that the position had at `ply`, if it has come that far.
    pub fn hash_at(&self, ply: usize) -> Option<u64> {
        (ply < self.ply).then(|| self.frames[ply].hash).or((ply == self.ply).then_some(self.hash))
    }

    pub fn hash_after(&self, point: Point) -> u64 {
        self.hash ^ stone_key(point, self.side.into()) ^ WHITE_TO_MOVE
    }

    pub fn empty(&self) -> Bitboard {
        self.empty
    }

    pub fn stone_count(&self) -> usize {
        self.board.size().area() - self.empty_count
    }

    pub fn is_full(&self) -> bool {
        self.empty_count == 0
    }

    /// The empty points near a stone.
    pub fn neighbourhood(&self) -> Bitboard {
        self.stones.neighbourhood() & self.empty
    }

    #[inline(always)]
    pub fn shapes(&self, point: Point, colour: Colour) -> Shapes {
        Shapes((self.shapes[point] >> (16 * colour as usize)) as u16)
    }

    #[inline(always)]
    pub fn threat(&self, point: Point, colour: Colour) -> Threat {
        self.threats.by_point[point][colour]
    }

    /// The points where `colour` would make `threat`, which may not be [`Threat::None`].
    #[inline(always)]
    pub fn points(&self, colour: Colour, threat: Threat) -> Bitboard {
        self.threats.by_class[colour][threat as usize]
    }

    /// The points where either colour would make some threat.
    pub fn lively_points(&self) -> Bitboard {
        // The class `None` starts empty, so it is toggled into the set of all points outside it.
        self.threats.by_class[0][Threat::None as usize]
            | self.threats.by_class[1][Threat::None as usize]
    }

    /// The number of [`Self::points`].
    #[inline(always)]
    pub fn count(&self, colour: Colour, threat: Threat) -> usize {
        self.threats.counts[colour][threat as usize].into()
    }

    #[inline(always)]
    pub fn has(&self, colour: Colour, threat: Threat) -> bool {
        self.count(colour, threat) > 0
    }

    /// Whether `point` has the shapes of a double three. If so, a stone anywhere can decide
    /// whether it is a foul.
    #[inline(always)]
    pub fn is_suspect(&self, point: Point, colour: Colour) -> bool {
        V::has_fouls(colour)
            && self.threat(point, colour) >= Threat::DoubleThree
            && self.shapes(point, colour).open_threes() > 1
    }

    /// Whether the side to move may not play on the empty `point`.
    #[inline(always)]
    pub fn is_foul(&self, point: Point) -> bool {
        let judge = || Tables::judge(V::RULE, &self.board, point, self.side);
        V::has_fouls(self.side)
            && (self.threat(point, self.side) == Threat::Foul
                || self.is_suspect(point, self.side) && matches!(judge(), Verdict::Foul(_)))
    }

    pub(super) fn tables(&self) -> &'static Tables {
        self.tables
    }

    pub(super) fn code(&self, point: Point, direction: Direction) -> Code {
        Code::of(self.board.window(point, direction))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::{for_seeds, random_board};
    use crate::rules::{Rule, with_variant};

    fn assert_fresh<V: Variant>(position: &Position<V>) {
        let fresh = Position::<V>::new(&position.board, position.side);
        assert_eq!(position.hash, fresh.hash);
        assert_eq!(position.threats, fresh.threats);
        assert_eq!((position.empty, position.stones), (fresh.empty, fresh.stones));
        assert_eq!(position.empty_count, fresh.empty_count);
        for point in position.board.size().points() {
            assert_eq!(position.shapes[point], fresh.shapes[point]);
        }
    }

    fn wander<V: Variant>(random: &mut fastrand::Rng) {
        let start = random_board(random);
        let mut position = Position::<V>::new(&start, Colour::Black);
        for _ in 0..40 {
            let before = position.hash;
            let near: Vec<_> = position.neighbourhood().into_iter().collect();
            match (random.u8(..10), random.choice(near)) {
                (0..3, _) if position.ply > 0 => position.undo(),
                (3, _) | (_, None) => position.pass(),
                (_, Some(point)) => position.make(point),
            }
            assert_ne!(position.hash, before);
            assert_fresh(&position);
        }
        (0..position.ply).for_each(|_| position.undo());
        assert_eq!((&position.board, position.side), (&start, Colour::Black));
    }

    #[test]
    fn make_and_undo_match_a_fresh_position() {
        for rule in Rule::ALL {
            for_seeds(20, |random| with_variant!(rule, V => wander::<V>(random)));
        }
    }
}
