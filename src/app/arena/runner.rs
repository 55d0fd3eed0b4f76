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

    /// Plays on each thread of `pool` until all games are in `standings`, the test has a verdict,
    /// or the games only repeat.
    pub fn run(
        &self,
        pool: &ThreadPool,
        standings: &mut Standings,
        mut folder: Option<Folder>,
        on_game: impl Fn(&Played, &Standings) + Sync,
    ) -> Result<(), FolderError> {
        self.play_all(self.fixtures(), pool, standings, &mut folder, &on_game)?;
        for decider in self.definition.deciders() {
            if self.shard.is_whole() && standings.leader().is_none() {
                self.play_all([decider].into_iter(), pool, standings, &mut folder, &on_game)?;
            }
        }
        Ok(())
    }

    /// An opening that has not been played yet always gets its games.
    fn would_repeat(&self, fixture: &Fixture, standings: &Standings) -> bool {
        let (definition, openings) = (self.definition, self.openings.len() as u32);
        let (pass, pairings) = (openings * definition.seat_count(), definition.pairings().len());
        fixture.opening >= openings && standings.repeats.is_exhausted(pass, pairings as u32)
    }

    fn play_all(
        &self,
        fixtures: impl Iterator<Item = Fixture> + Send,
        pool: &ThreadPool,
        standings: &mut Standings,
        folder: &mut Option<Folder>,
        on_game: &(impl Fn(&Played, &Standings) + Sync),
    ) -> Result<(), FolderError> {
        let state = Mutex::new((Some(fixtures), standings, folder));
        let next = || {
            let (fixtures, standings, _) = &mut *state.lock();
            let left = fixtures.as_mut().filter(|_| standings.verdict.is_none())?;
            let fixture = left.find(|fixture| !standings.has(fixture.number))?;
            if self.would_repeat(&fixture, standings) {
                *fixtures = None;
                return None;
            }
            Some(fixture)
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
