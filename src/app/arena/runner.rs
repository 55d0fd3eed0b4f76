//! Plays the outstanding games of a match, several at a time.

use parking_lot::Mutex;
use rayon::ThreadPool;

use super::competitor::Competitor;
use super::definition::Fixture;
use super::folder::FolderError;
use super::play::{Played, play};
use super::{Definition, Entrant, Folder, Standings};
use crate::position::board::Point;
use crate::support::random::item_random;
use crate::support::shard::Shard;

pub struct Runner<'a> {
    pub definition: &'a Definition,
    pub entrants: &'a [Entrant],
    /// Never empty. Under a procedure it holds the empty opening.
    pub openings: &'a [Vec<Point>],
    pub shard: Shard,
}

impl Runner<'_> {
    /// The games of this shard. The games of an opening belong to the same one.
    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> + Send + use<> {
        let (shard, seats) = (self.shard, self.definition.seat_count());
        self.definition.fixtures().filter(move |fixture| shard.owns(fixture.number / seats))
    }

    /// Plays on each thread of `pool` until all games are in `standings` or the test has a verdict.
    pub fn run(
        &self,
        pool: &ThreadPool,
        standings: &mut Standings,
        folder: Option<Folder>,
        on_game: impl Fn(&Played, &Standings) + Sync,
    ) -> Result<(), FolderError> {
        let state = Mutex::new((Some(self.fixtures()), standings, folder));
        let next = || {
            let (fixtures, standings, _) = &mut *state.lock();
            let fixtures = fixtures.as_mut().filter(|_| standings.verdict.is_none())?;
            fixtures.find(|fixture| !standings.has(fixture.number))
        };
        let outcomes = pool.broadcast(|_| {
            let mut players: Vec<_> = self.entrants.iter().map(Entrant::player).collect();
            while let Some(fixture) = next() {
                let game = self.play(&fixture, &mut players);
                let (fixtures, standings, folder) = &mut *state.lock();
                if let Some(folder) = folder {
                    folder.add(&game).inspect_err(|_| *fixtures = None)?;
                }
                standings.add(&game);
                on_game(&game, standings);
            }
            Ok(())
        });
        outcomes.into_iter().collect()
    }

    fn play(&self, fixture: &Fixture, players: &mut [Box<dyn Competitor>]) -> Played {
        let mut waiting: Vec<_> = players.iter_mut().map(Some).collect();
        let seated = fixture.seats.iter().filter_map(|&engine| waiting[engine].take());
        let seated = seated.map(|player| player.as_mut() as &mut dyn Competitor).collect();
        let opening = &self.openings[fixture.opening as usize % self.openings.len()];
        let seed = item_random(self.definition.seed, fixture.number).u64(..);
        play(&self.definition.conditions, fixture, opening, seated, seed)
    }
}
