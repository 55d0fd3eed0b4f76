//! The key of a position, which is the same in every orientation.
//!
//! Keys have the canonical form and the order of a Yixin database, so that such a file is read into
//! a book, and written from one, from front to back.

use arrayvec::ArrayVec;

use crate::position::board::{Bitboard, Cell, Colour, Point, Size, Symmetry};
use crate::position::game::Game;
use crate::position::rules::Rule;

/// All that tells one position from another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stones {
    pub rule: Rule,
    pub size: Size,
    /// Black's and White's.
    pub points: [Vec<Point>; 2],
    pub side: Colour,
}

/// The rule, the width and the height, and then numbers: how many stones there are, the place of
/// each, how many of them are Black's, and the side to move. A number takes one byte on a board of
/// up to 255 points, and otherwise two.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub Vec<u8>);

/// The symmetries that turn a position into the form of its key. There is at least one.
#[derive(Clone)]
pub struct Orientation(ArrayVec<Symmetry, 8>);

impl Stones {
    /// `None` if the board has neutral stones.
    pub fn of(game: &Game) -> Option<Self> {
        let points = Colour::BOTH.map(|colour| game.stones(colour).collect::<Vec<_>>());
        let (rule, size, side) = (game.rule(), game.size(), game.side_to_move());
        let stones = Self { rule, size, points, side };
        (stones.count() == game.stone_count()).then_some(stones)
    }

    pub fn count(&self) -> usize {
        self.points[0].len() + self.points[1].len()
    }

    /// The first stone that is off the board, or stands on another.
    pub fn misplaced(&self) -> Option<Point> {
        let mut taken = Bitboard::EMPTY;
        self.points.iter().flatten().copied().find(|&point| {
            let is_misplaced = !self.size.contains(point) || taken.contains(point);
            taken.insert(point);
            is_misplaced
        })
    }

    /// No stone may be misplaced.
    pub fn game(&self) -> Game {
        let of = |colour: Colour| {
            self.points[colour].iter().map(move |&point| (point, Cell::from(colour)))
        };
        let stones = Colour::BOTH.into_iter().flat_map(of);
        Game::set_up(self.rule, self.size, stones, self.side).expect("the stones were checked")
    }

    /// After a move, or a pass.
    pub fn after(&self, point: Option<Point>) -> Self {
        let mut next = Self { side: !self.side, ..self.clone() };
        next.points[self.side].extend(point);
        next
    }

    /// Each position that one move leads here from, with that move.
    pub fn before(&self) -> impl Iterator<Item = (Point, Self)> {
        let mover = !self.side;
        (0..self.points[mover].len()).map(move |index| {
            let mut previous = Self { side: mover, ..self.clone() };
            (previous.points[mover].swap_remove(index), previous)
        })
    }

    pub fn key(&self) -> (Key, Orientation) {
        let (size, black) = (self.size, self.points[0].len());
        let place = |point: Point| (point.column() * size.height() + point.row()) as u16;
        let mut least = Vec::with_capacity(self.count());
        let (mut image, mut symmetries) = (Vec::with_capacity(self.count()), ArrayVec::new());
        for symmetry in Symmetry::all(size) {
            image.clear();
            image.extend(self.points.iter().flatten().map(|&point| place(symmetry.apply(point))));
            image[..black].sort_unstable();
            image[black..].sort_unstable();
            if symmetries.is_empty() || image < least {
                std::mem::swap(&mut image, &mut least);
                symmetries.clear();
            } else if image != least {
                continue;
            }
            symmetries.push(symmetry);
        }
        let mut key = Key::first(self.rule, size, least.len());
        least.into_iter().chain([black as u16, self.side as u16]).for_each(|n| key.push(size, n));
        (key, Orientation(symmetries))
    }
}

impl Key {
    /// What every key of this rule and size begins with.
    pub fn section(rule: Rule, size: Size) -> [u8; 3] {
        [rule.code(), size.width() as u8, size.height() as u8]
    }

    pub fn rule_and_size(section: [u8; 3]) -> Option<(Rule, Size)> {
        let [rule, width, height] = section;
        Some((Rule::from_code(rule)?, Size::new(width.into(), height.into()).ok()?))
    }

    /// What every key of this rule, size and number of stones begins with.
    pub fn first(rule: Rule, size: Size, count: usize) -> Self {
        let mut key = Self(Vec::with_capacity(3 + (count + 3) * number_bytes(size)));
        key.0.extend(Self::section(rule, size));
        key.push(size, count as u16);
        key
    }

    fn push(&mut self, size: Size, number: u16) {
        self.0.extend(&number.to_be_bytes()[2 - number_bytes(size)..]);
    }

    /// `None` if the bytes are no key.
    pub fn stones(&self) -> Option<Stones> {
        let (&section, rest) = self.0.split_first_chunk()?;
        let (rule, size) = Self::rule_and_size(section)?;
        let number = |bytes: &[u8]| bytes.iter().fold(0, |sum, &byte| sum << 8 | usize::from(byte));
        let numbers: Vec<usize> = rest.chunks(number_bytes(size)).map(number).collect();
        let &[_, ref places @ .., black, side] = &numbers[..] else { return None };
        let points = |places: &[usize]| {
            let point = |place| Point::new(place / size.height(), place % size.height());
            places.iter().map(point).collect::<Option<Vec<_>>>()
        };
        let (black, white) = places.split_at_checked(black)?;
        let (points, side) = ([points(black)?, points(white)?], *Colour::BOTH.get(side)?);
        Some(Stones { rule, size, points, side }).filter(|stones| stones.misplaced().is_none())
    }
}

fn number_bytes(size: Size) -> usize {
    if size.area() <= 255 { 1 } else { 2 }
}

impl Orientation {
    /// From the position as it was given to the form of its key.
    pub fn turn(&self, point: Point) -> Point {
        self.0[0].apply(point)
    }

    pub fn turn_back(&self, point: Point) -> Point {
        self.0[0].inverse().apply(point)
    }

    /// The points that are the same move as `point`, itself first. One may come more than once.
    pub fn twins(&self, point: Point) -> impl Iterator<Item = Point> {
        self.0.iter().map(move |symmetry| self.turn_back(symmetry.apply(point)))
    }

    pub fn are_twins(&self, first: Point, second: Point) -> bool {
        self.twins(first).any(|twin| twin == second)
    }
}
