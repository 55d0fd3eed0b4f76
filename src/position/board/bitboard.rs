//! Sets of points.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub};

use super::Point;
use super::point::GRID_SIDE;

/// A set of points: one word for each row of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bitboard([u32; GRID_SIDE]);

impl Bitboard {
    pub const EMPTY: Self = Self([0; GRID_SIDE]);
    /// Walls included.
    #[cfg(feature = "study")]
    pub const FULL: Self = Self([u32::MAX; GRID_SIDE]);

    #[inline(always)]
    pub fn contains(&self, point: Point) -> bool {
        self.0[point.grid_y()] >> point.grid_x() & 1 != 0
    }

    #[inline(always)]
    pub fn insert(&mut self, point: Point) {
        self.0[point.grid_y()] |= 1 << point.grid_x();
    }

    #[inline(always)]
    pub fn toggle(&mut self, point: Point) {
        self.0[point.grid_y()] ^= 1 << point.grid_x();
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::EMPTY
    }

    /// Adds all points within two steps of a member, and those three steps away along a line.
    pub fn neighbourhood(&self) -> Self {
        let narrow = self.0.map(|row| row | row << 1 | row >> 1 | row << 2 | row >> 2);
        let spokes = self.0.map(|row| row | row << 3 | row >> 3);
        let mut rows = [0; GRID_SIDE];
        for y in 3..GRID_SIDE - 3 {
            let near = narrow[y - 2] | narrow[y - 1] | narrow[y] | narrow[y + 1] | narrow[y + 2];
            rows[y] = near | spokes[y - 3] | spokes[y] | spokes[y + 3];
        }
        Self(rows)
    }

    /// The points of each five in a row that lies within `room` and holds at least two members, and
    /// of each that holds at least three.
    #[cfg(feature = "study")]
    pub fn crowded_rows(&self, room: &Self) -> [Self; 2] {
        let mut found = [Self::EMPTY; 2];
        for (across, up) in [(1, 0), (0, 1), (1, 1), (u32::BITS - 1, 1)] {
            // For each first point of a row: whether it fits, and holds one, two and three members.
            let mut firsts = [[0; GRID_SIDE - 4]; 4];
            firsts[0].fill(u32::MAX);
            let [fits, one, two, three] = &mut firsts;
            for step in 0..5 {
                let (shift, rise) = (across * step as u32, up * step);
                for y in 0..GRID_SIDE - 4 {
                    let member = self.0[y + rise].rotate_right(shift);
                    fits[y] &= room.0[y + rise].rotate_right(shift);
                    three[y] |= two[y] & member;
                    two[y] |= one[y] & member;
                    one[y] |= member;
                }
            }
            for step in 0..5 {
                let (shift, rise) = (across * step as u32, up * step);
                for y in 0..GRID_SIDE - 4 {
                    found[0].0[y + rise] |= (fits[y] & two[y]).rotate_left(shift);
                    found[1].0[y + rise] |= (fits[y] & three[y]).rotate_left(shift);
                }
            }
        }
        found
    }

    #[inline(always)]
    fn combine(mut self, other: Self, operation: impl Fn(u32, u32) -> u32) -> Self {
        for (row, other) in self.0.iter_mut().zip(other.0) {
            *row = operation(*row, other);
        }
        self
    }
}

impl BitOr for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.combine(other, |left, right| left | right)
    }
}

impl BitAnd for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.combine(other, |left, right| left & right)
    }
}

impl Sub for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.combine(other, |left, right| left & !right)
    }
}

impl BitOrAssign for Bitboard {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAndAssign for Bitboard {
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl FromIterator<Point> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        let mut set = Self::EMPTY;
        points.into_iter().for_each(|point| set.insert(point));
        set
    }
}

impl IntoIterator for Bitboard {
    type Item = Point;
    type IntoIter = Points;

    #[inline(always)]
    fn into_iter(self) -> Points {
        // With a table of the bits this vectorises; with a shift it does not.
        const BITS: [u32; GRID_SIDE] = {
            let mut bits = [1; _];
            let mut y = 0;
            while y < GRID_SIDE {
                bits[y] <<= y;
                y += 1;
            }
            bits
        };
        let bit = |(&row, bit): (&u32, u32)| if row == 0 { 0 } else { bit };
        let rows_left = self.0.iter().zip(BITS).map(bit).fold(0, |rows, bit| rows | bit);
        Points { rows: self.0, rows_left }
    }
}

/// The members of a [`Bitboard`], in ascending order.
pub struct Points {
    rows: [u32; GRID_SIDE],
    rows_left: u32,
}

impl Iterator for Points {
    type Item = Point;

    #[inline(always)]
    fn next(&mut self) -> Option<Point> {
        if self.rows_left == 0 {
            return None;
        }
        let y = self.rows_left.trailing_zeros() as usize;
        let row = &mut self.rows[y];
        let x = row.trailing_zeros() as usize;
        *row &= *row - 1;
        // No branch at the end of a row: it could not be predicted.
        self.rows_left &= self.rows_left - u32::from(*row == 0);
        Some(Point::from_index(y * GRID_SIDE + x))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::position::board::testing::for_seeds;
    use crate::position::board::{Direction, Size};

    #[test]
    fn crowded_rows_match_a_count_of_each_row() {
        for_seeds(32, |random| {
            let size = Size::new(random.usize(5..=26), random.usize(5..=26)).unwrap();
            let room: Bitboard = size.points().filter(|_| random.u8(..10) > 0).collect();
            let members: Bitboard = room.into_iter().filter(|_| random.u8(..8) == 0).collect();
            let expected = [2, 3].map(|least| {
                let rows = size.points().flat_map(|first| {
                    Direction::ALL.map(|way| [0, 1, 2, 3, 4].map(|steps| first.step(way, steps)))
                });
                rows.filter(|row| row.iter().all(|&point| room.contains(point)))
                    .filter(|row| row.iter().filter(|&&it| members.contains(it)).count() >= least)
                    .flatten()
                    .collect::<Bitboard>()
            });
            assert_eq!(members.crowded_rows(&room), expected);
        });
    }

    #[test]
    fn neighbourhood_matches_distances() {
        let size = Size::new(26, 26).unwrap();
        for_seeds(32, |random| {
            let members: Vec<_> = size.points().filter(|_| random.u8(..50) == 0).collect();
            let set: Bitboard = members.iter().copied().collect();
            assert_eq!(set.into_iter().collect::<Vec<_>>(), members);
            for point in size.points() {
                let near = members.iter().any(|member| {
                    let across = member.column().abs_diff(point.column());
                    let distance = across.max(member.row().abs_diff(point.row()));
                    distance <= 2 || distance == 3 && member.shares_line_with(point)
                });
                assert_eq!(set.neighbourhood().contains(point), near);
            }
        });
    }
}
