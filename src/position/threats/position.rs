//! A board with the shapes and threats of all its points, kept current through make and undo.

use std::marker::PhantomData;

use super::hash::{WHITE_TO_MOVE, hash_of, stone_key};
use super::index::ThreatIndex;
use super::shape::ShapePair;
use super::{Code, Neighbours, Shapes, Tables, Threat};
use crate::position::board::{Bitboard, Board, Cell, Colour, Direction, Grid, Point, Size};
use crate::position::rules::Variant;
use crate::position::rules::referee::Ruling;
use crate::support::list::List;

/// Room to fill the largest board, with passes to spare.
const MAX_PLIES: usize = Size::MAX_AREA + 256;

/// What is needed to undo one move.
#[derive(Clone)]
struct Frame {
    point: Option<Point>,
    hash: u64,
    /// The shapes and threats that changed, with their earlier values.
    shapes: List<(Point, Direction, ShapePair), 64>,
    threats: List<(Point, Colour, Threat), 128>,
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
    /// Current for the empty points only.
    shapes: Grid<[ShapePair; 4]>,
    threats: ThreatIndex,
    frames: Box<[Frame]>,
    ply: usize,
    /// How many of the last moves the shapes and threats do not show yet.
    lag: usize,
    moves_made: u64,
    variant: PhantomData<V>,
}

impl<V: Variant> Position<V> {
    pub fn new(board: &Board, side: Colour) -> Self {
        let frame = Frame {
            point: None,
            hash: 0,
            shapes: List::new((Point::NOWHERE, Direction::Row, ShapePair::default())),
            threats: List::new((Point::NOWHERE, Colour::Black, Threat::None)),
        };
        let mut position = Self {
            tables: Tables::of(V::RULE),
            board: board.clone(),
            side,
            hash: 0,
            empty: Bitboard::EMPTY,
            stones: Bitboard::EMPTY,
            empty_count: 0,
            shapes: Grid::filled([ShapePair::default(); 4]),
            threats: ThreatIndex::new(),
            frames: vec![frame; MAX_PLIES].into(),
            ply: 0,
            lag: 0,
            moves_made: 0,
            variant: PhantomData,
        };
        position.reset(board, side);
        position
    }

    /// Works everything out afresh: the slow twin of [`Self::make`] and [`Self::undo`].
    pub fn reset(&mut self, board: &Board, side: Colour) {
        self.board.clone_from(board);
        (self.side, self.ply, self.lag, self.moves_made, self.empty_count) = (side, 0, 0, 0, 0);
        (self.empty, self.stones) = (Bitboard::EMPTY, Bitboard::EMPTY);
        self.hash = hash_of(board, side);
        self.threats = ThreatIndex::new();
        for point in board.size().points() {
            let cell = board.cell(point);
            if cell == Cell::Empty {
                self.empty.insert(point);
                self.empty_count += 1;
                self.shapes[point] = self.tables.shape_pairs(board, point);
                for colour in Colour::BOTH {
                    let threat =
                        self.tables.threat(self.shapes(point, colour), V::has_fouls(colour));
                    self.threats.replace(point, colour, threat);
                }
            }
            if cell.colour().is_some() {
                self.stones.insert(point);
            }
        }
    }

    /// Plays on an empty point for the side to move, fouls included.
    #[inline(never)]
    pub fn make(&mut self, point: Point) {
        let ply = self.place(point);
        self.refresh(ply, point, |_| true);
    }

    /// As [`Self::make`], but quicker, for a line of fours and blocks. Until it is undone, the
    /// threats below a double three are out of date, fouls apart.
    #[inline(never)]
    pub fn make_forcing(&mut self, point: Point) {
        let ply = self.place(point);
        self.refresh(ply, point, is_forcing);
    }

    /// As [`Self::make_forcing`] for each, but quicker: the position between them is never worked
    /// out, so they must be undone together.
    #[inline(never)]
    pub fn make_exchange(&mut self, four: Point, block: Point) {
        for (ply, point) in [(self.place(four), four), (self.place(block), block)] {
            self.refresh(ply, point, is_forcing);
        }
    }

    /// As [`Self::make`], but the shapes and threats stay as they were until [`Self::catch_up`].
    /// Until then, any further move must be lazy too.
    #[inline(always)]
    pub fn make_lazily(&mut self, point: Point) {
        self.place(point);
        self.lag += 1;
    }

    /// Whether the shapes and threats show all moves.
    pub fn is_current(&self) -> bool {
        self.lag == 0
    }

    /// Works out the lazy moves. The positions between them never are, so they must be undone together.
    #[inline(never)]
    pub fn catch_up(&mut self) {
        for ply in self.ply - std::mem::take(&mut self.lag)..self.ply {
            self.refresh(ply, self.move_at(ply).expect("a pass is never lazy"), |_| true);
        }
    }

    /// Does all of a move but its shapes and threats, and returns its ply.
    #[inline(always)]
    fn place(&mut self, point: Point) -> usize {
        debug_assert!(self.empty.contains(point));
        let (ply, hash) = (self.ply, self.hash_after(point));
        self.toggle_stone(point);
        let frame = &mut self.frames[ply];
        (frame.point, frame.hash) = (Some(point), self.hash);
        (self.hash, self.side, self.ply) = (hash, !self.side, ply + 1);
        self.empty_count -= 1;
        self.moves_made += 1;
        ply
    }

    /// Works out the shapes and threats around the stone that was placed on `point` at `ply`.
    #[inline(always)]
    fn refresh(&mut self, ply: usize, point: Point, is_tracked: impl Fn(Threat) -> bool) {
        debug_assert!(self.is_current());
        let frame = &mut self.frames[ply];
        let (tables, shapes, threats) = (self.tables, &mut self.shapes, &mut self.threats);

        let windows = self.board.windows(point);
        let cells = |code: Code| code.open_cells() & Self::CELLS_THAT_MATTER;
        let table = tables.shape_table();
        frame.shapes.clear();
        for (neighbour, direction, window) in Neighbours::of(point, &windows, cells) {
            let new = table[Code::of(window).index()];
            let old = std::mem::replace(&mut shapes[neighbour][direction as usize], new);
            frame.shapes.push_if((neighbour, direction, old), old != new);
        }

        frame.threats.clear();
        let mut note = |point, colour, threat| {
            let old = threats.by_point[point][colour];
            frame.threats.push_if(
                (point, colour, threat),
                (old != threat) & (is_tracked(old) | is_tracked(threat)),
            );
        };
        for colour in Colour::BOTH {
            note(point, colour, Threat::None);
        }
        for &(point, ..) in frame.shapes.iter() {
            for colour in Colour::BOTH {
                note(
                    point,
                    colour,
                    tables.threat(Shapes::of(shapes[point], colour), V::has_fouls(colour)),
                );
            }
        }
        for (point, colour, threat) in frame.threats.iter_mut() {
            *threat = threats.replace(*point, *colour, *threat);
        }
    }

    pub fn pass(&mut self) {
        debug_assert!(self.is_current());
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
        if self.is_current() {
            for &(point, direction, pair) in frame.shapes.iter() {
                self.shapes[point][direction as usize] = pair;
            }
            for &(point, colour, threat) in frame.threats.iter() {
                self.threats.replace(point, colour, threat);
            }
        } else {
            self.lag -= 1;
        }
        self.toggle_stone(point);
        self.empty_count += 1;
    }

    /// The cells of a line whose shapes a stone can change: the fifth only if ends matter.
    const CELLS_THAT_MATTER: u16 = if V::ENDS_MATTER { 0b11111_11111 } else { 0b01111_01111 };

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

    /// Adds moves that were tried on a copy of the board.
    pub fn count_moves(&mut self, moves: u64) {
        self.moves_made += moves;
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

    pub fn hash_after_exchange(&self, four: Point, block: Point) -> u64 {
        self.hash ^ stone_key(four, self.side.into()) ^ stone_key(block, (!self.side).into())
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
        Shapes::of(self.shapes[point], colour)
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

    /// The points where either colour would make some threat, other than a lone closed three.
    pub fn lively_points(&self) -> Bitboard {
        let [black, white] = (self.threats.by_class.each_ref())
            .map(|sets| sets[Threat::None as usize] - sets[Threat::ClosedThree as usize]);
        black | white
    }

    /// The number of [`Self::points`].
    #[inline(always)]
    pub fn count(&self, colour: Colour, threat: Threat) -> usize {
        self.threats.counts[colour][threat as usize] as usize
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
                || self.is_suspect(point, self.side) && matches!(judge(), Ruling::Foul(_)))
    }

    pub fn tables(&self) -> &'static Tables {
        self.tables
    }

    pub fn code(&self, point: Point, direction: Direction) -> Code {
        Code::at(&self.board, point, direction)
    }
}

#[inline(always)]
fn is_forcing(threat: Threat) -> bool {
    (threat >= Threat::DoubleThree) | (threat == Threat::Foul)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::position::board::testing::{for_seeds, random_board};
    use crate::position::rules::{Rule, with_variant};

    fn assert_fresh<V: Variant>(position: &Position<V>) {
        let fresh = Position::<V>::new(&position.board, position.side);
        assert_eq!(position.hash, fresh.hash);
        assert_eq!(position.threats, fresh.threats);
        assert_eq!((position.empty, position.stones), (fresh.empty, fresh.stones));
        assert_eq!(position.empty_count, fresh.empty_count);
        for point in position.empty {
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

    fn compare_forcing<V: Variant>(random: &mut fastrand::Rng) {
        let start = random_board(random);
        let [mut full, mut forcing] = [(); 2].map(|()| Position::<V>::new(&start, Colour::Black));
        for pair in random.choose_multiple(full.neighbourhood(), 12).chunks(2) {
            pair.iter().for_each(|&point| full.make(point));
            match *pair {
                [first, second] if random.bool() => forcing.make_exchange(first, second),
                _ => pair.iter().for_each(|&point| forcing.make_forcing(point)),
            }
            for (colour, class) in Colour::BOTH.into_iter().flat_map(|colour| {
                (Threat::DoubleThree as usize..Threat::COUNT)
                    .chain([Threat::Foul as usize])
                    .map(move |class| (colour, class))
            }) {
                assert_eq!(
                    forcing.threats.by_class[colour][class],
                    full.threats.by_class[colour][class]
                );
                assert_eq!(
                    forcing.threats.counts[colour][class],
                    full.threats.counts[colour][class]
                );
            }
        }
        (0..forcing.ply).for_each(|_| forcing.undo());
        assert_fresh(&forcing);
    }

    fn dawdle<V: Variant>(random: &mut fastrand::Rng) {
        let mut position = Position::<V>::new(&random_board(random), Colour::Black);
        for _ in 0..20 {
            let moves = random.choose_multiple(position.neighbourhood(), 2);
            let moves = &moves[random.usize(..2).min(moves.len())..];
            moves.iter().for_each(|&point| position.make_lazily(point));
            if random.bool() {
                position.catch_up();
                assert_fresh(&position);
            }
            if !position.is_current() || random.bool() {
                moves.iter().for_each(|_| position.undo());
                assert_fresh(&position);
            }
        }
    }

    #[test]
    fn lazy_moves_match_a_fresh_position_once_caught_up_or_undone() {
        for rule in Rule::ALL {
            for_seeds(20, |random| with_variant!(rule, V => dawdle::<V>(random)));
        }
    }

    #[test]
    fn forcing_moves_keep_the_greater_threats() {
        for rule in Rule::ALL {
            for_seeds(30, |random| with_variant!(rule, V => compare_forcing::<V>(random)));
        }
    }

    #[test]
    fn make_and_undo_match_a_fresh_position() {
        for rule in Rule::ALL {
            for_seeds(20, |random| with_variant!(rule, V => wander::<V>(random)));
        }
    }
}
