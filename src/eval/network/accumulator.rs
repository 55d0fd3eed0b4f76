//! The channels of all points and their sums in tiles, brought up to date only when asked.

use super::features::{Features, tile_count, tile_of};
use super::simd::{Bytes, Kernels, Words};
use crate::position::board::{Board, Direction, Grid, Point, REACH, Window};
use crate::position::rules::Variant;
use crate::position::threats::{Code, Neighbours, Position};
use crate::support::prefetch::prefetch;

/// The deepest ply that is evaluated without allocating.
const PLIES: usize = 128;
const CHANGES_PER_MOVE: usize = 4 * 2 * REACH as usize + 1;

/// The rows of a point's four lines, in one word so that it is read and written whole.
#[derive(Clone, Copy)]
struct Rows(u64);

impl Rows {
    #[inline(always)]
    fn of(features: Features, windows: &[Window; 4]) -> Self {
        let mut rows = Self(0);
        for direction in Direction::ALL {
            rows = rows.with(direction, features.row(windows[direction as usize], direction));
        }
        rows
    }

    #[inline(always)]
    fn with(self, direction: Direction, row: u16) -> Self {
        let shift = 16 * direction as usize;
        Self(self.0 & !(0xffff << shift) | u64::from(row) << shift)
    }

    #[inline(always)]
    fn in_table(self, table: &[Bytes]) -> [&Bytes; 4] {
        let row = |direction: u32| &table[(self.0 >> (16 * direction) & 0xffff) as usize];
        [row(0), row(1), row(2), row(3)]
    }
}

/// A position on the current line whose tiles are kept.
#[derive(Clone, Copy)]
struct Snapshot {
    ply: usize,
    hash: u64,
}

/// The points that a move changed, and what they had before.
#[derive(Clone)]
struct Changes {
    count: usize,
    points: [Point; CHANGES_PER_MOVE],
    rows: [Rows; CHANGES_PER_MOVE],
    channels: [Bytes; CHANGES_PER_MOVE],
}

impl Changes {
    const NONE: Self = Self {
        count: 0,
        points: [Point::NOWHERE; _],
        rows: [Rows(0); _],
        channels: [Bytes::ZERO; _],
    };
}

pub struct Accumulator {
    features: Features,
    rows: Grid<Rows>,
    channels: Grid<Bytes>,
    tile_of: Grid<u8>,
    tile_count: usize,
    /// The sums of the tiles, for each snapshot in turn.
    tiles: Vec<Words>,
    snapshots: Vec<Snapshot>,
    /// For each ply before the last snapshot.
    changes: Vec<Changes>,
}

impl Accumulator {
    pub fn new(features: Features) -> Self {
        Self {
            features,
            rows: Grid::filled(Rows(0)),
            channels: Grid::filled(Bytes::ZERO),
            tile_of: Grid::filled(0),
            tile_count: 0,
            tiles: Vec::new(),
            snapshots: Vec::with_capacity(PLIES + 1),
            changes: Vec::with_capacity(PLIES),
        }
    }

    /// Works everything out afresh: the slow twin of [`Self::catch_up`].
    #[inline(always)]
    pub fn reset<V: Variant>(
        &mut self,
        kernels: impl Kernels,
        table: &[Bytes],
        position: &Position<V>,
    ) {
        let (board, size) = (position.board(), position.board().size());
        self.tile_count = tile_count(size);
        self.tiles.clear();
        self.tiles.reserve((PLIES + 1) * self.tile_count);
        self.tiles.resize(self.tile_count, Words::ZERO);
        self.channels.fill(Bytes::ZERO);
        for point in size.points() {
            let tile = tile_of(size, point);
            self.tile_of[point] = tile as u8;
            self.rows[point] = Rows::of(self.features, &board.windows(point));
            let rows = self.rows[point].in_table(table);
            kernels.refresh(rows, &mut self.channels[point], &mut self.tiles[tile]);
        }
        self.snapshots.clear();
        self.snapshots.push(Snapshot { ply: position.ply(), hash: position.hash() });
    }

    /// Rolls back to the last snapshot on the position's line, and adds one for the position.
    #[inline(always)]
    pub fn catch_up<V: Variant>(
        &mut self,
        kernels: impl Kernels,
        table: &[Bytes],
        position: &Position<V>,
    ) {
        let on_line = |snapshot: &Snapshot| position.hash_at(snapshot.ply) == Some(snapshot.hash);
        let kept =
            self.snapshots.iter().rposition(on_line).expect("the root is always on the line");
        let (start, end) = (self.snapshots[kept].ply, position.ply());
        for ply in (start..self.snapshots[self.snapshots.len() - 1].ply).rev() {
            self.take_back(ply);
        }
        self.snapshots.truncate(kept + 1);
        self.tiles.truncate((kept + 1) * self.tile_count);
        if start == end {
            return;
        }
        if self.changes.len() < end {
            self.changes.resize(end, Changes::NONE);
        }
        self.tiles.extend_from_within(kept * self.tile_count..);
        for ply in start..end {
            match position.move_at(ply) {
                Some(point) => self.refresh_around(kernels, table, position.board(), ply, point),
                None => self.changes[ply].count = 0,
            }
        }
        self.snapshots.push(Snapshot { ply: end, hash: position.hash() });
    }

    #[inline(always)]
    fn take_back(&mut self, ply: usize) {
        let Changes { count, points, rows, channels } = &self.changes[ply];
        for index in 0..(*count).min(CHANGES_PER_MOVE) {
            self.rows[points[index]] = rows[index];
            self.channels[points[index]] = channels[index];
        }
    }

    /// `board` may hold later moves too. What they hide from `point`, they refresh themselves.
    #[inline(always)]
    fn refresh_around(
        &mut self,
        kernels: impl Kernels,
        table: &[Bytes],
        board: &Board,
        ply: usize,
        point: Point,
    ) {
        let (features, changes) = (self.features, &mut self.changes[ply]);
        let first_tile = self.tiles.len() - self.tile_count;
        let tiles = &mut self.tiles[first_tile..];
        let windows = board.windows(point);
        (changes.points[0], changes.rows[0]) = (point, self.rows[point]);
        self.rows[point] = Rows::of(features, &windows);
        let mut count = 1;
        // All rows are found before any is summed, so that their cache misses overlap.
        for (point, direction, window) in Neighbours::of(point, &windows, Code::visible_cells) {
            let (row, old) = (features.row(window, direction), self.rows[point]);
            prefetch(table.as_ptr().wrapping_add(row.into()));
            (changes.points[count], changes.rows[count]) = (point, old);
            self.rows[point] = old.with(direction, row);
            count += 1;
        }
        changes.count = count;
        for (&point, old) in changes.points[..count].iter().zip(&mut changes.channels) {
            *old = self.channels[point];
            let tile = &mut tiles[usize::from(self.tile_of[point])];
            kernels.refresh(self.rows[point].in_table(table), &mut self.channels[point], tile);
        }
    }

    #[inline(always)]
    pub fn channels(&self) -> &Grid<Bytes> {
        &self.channels
    }

    #[inline(always)]
    pub fn tiles(&self) -> &[Words] {
        &self.tiles[self.tiles.len() - self.tile_count..]
    }
}
