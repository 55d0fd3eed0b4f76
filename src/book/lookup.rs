//! Finding positions, and those next to them, in any orientation.

use redb::ReadableTable;
use serde::de::DeserializeOwned;

use super::entry::{Entry, Tally};
use super::error::{Result, guarded};
use super::key::{Key, Stones};
use super::tables::{Blob, unseal};
use crate::position::board::{Cell, Point};
use crate::position::game::Game;

pub(super) fn read<T: DeserializeOwned>(
    table: &impl ReadableTable<Blob, Blob>,
    key: &Key,
) -> Result<Option<T>> {
    guarded(|| table.get(&*key.0)?.map(|value| unseal(&key.0, value.value())).transpose())
}

/// Reading a book. All points are in the orientation of the game that is asked about.
pub trait Lookup {
    /// In the orientation of the key.
    fn stored(&self, key: &Key) -> Result<Option<Entry>>;

    fn find(&self, stones: &Stones) -> Result<Option<Entry>> {
        let (key, orientation) = stones.key();
        Ok(self.stored(&key)?.map(|entry| entry.turned(|point| orientation.turn_back(point))))
    }

    fn get(&self, game: &Game) -> Result<Option<Entry>> {
        Stones::of(game).map_or(Ok(None), |stones| self.find(&stones))
    }

    /// Each move to a position that has an entry, with that entry. A library may hold fouls too.
    fn successors(&self, game: &Game) -> Result<Vec<(Point, Entry)>> {
        let Some(stones) = Stones::of(game) else { return Ok(Vec::new()) };
        let mut found = Vec::new();
        for point in game.board().points_holding(Cell::Empty) {
            found.extend(self.find(&stones.after(Some(point)))?.map(|entry| (point, entry)));
        }
        Ok(found)
    }

    /// Those of them that are legal.
    fn children(&self, game: &Game) -> Result<Vec<(Point, Entry)>> {
        let is_legal = |point| game.check_vacant(point).is_ok() && game.foul(point).is_none();
        Ok(self.successors(game)?.into_iter().filter(|child| is_legal(child.0)).collect())
    }

    /// Each position with an entry from which a legal move leads here, with that move.
    fn parents(&self, game: &Game) -> Result<Vec<(Point, Game)>> {
        let mut parents = Vec::new();
        for (point, stones) in Stones::of(game).iter().flat_map(Stones::before) {
            let parent = self.stored(&stones.key().0)?.map(|_| stones.game());
            let leads_here = |game: &Game| game.outcome().is_none() && game.foul(point).is_none();
            parents.extend(parent.filter(leads_here).map(|parent| (point, parent)));
        }
        Ok(parents)
    }

    /// The position's labels. A point with none of its own shows that of a mirror image.
    fn labels(&self, game: &Game) -> Result<Vec<(Point, String)>> {
        let (Some(stones), Some(entry)) = (Stones::of(game), self.get(game)?) else {
            return Ok(Vec::new());
        };
        let orientation = stones.key().1;
        let label = |point| orientation.twins(point).find_map(|twin| entry.label(twin));
        let labelled = |point| Some((point, label(point)?.to_owned()));
        Ok(game.size().points().filter_map(labelled).collect())
    }

    /// The moves that were played here. Mirror images count as one.
    fn tallies(&self, game: &Game) -> Result<Vec<Tally>> {
        let (Some(stones), Some(entry)) = (Stones::of(game), self.get(game)?) else {
            return Ok(Vec::new());
        };
        let orientation = stones.key().1;
        Ok(entry.tallies(|first, second| orientation.are_twins(first, second)))
    }
}
