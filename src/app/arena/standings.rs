//! The running totals of a match.

use ahash::AHashMap;

use super::play::Played;
use super::repeats::Repeats;
use super::statistics::{Accepted, Pairs};
use super::{Definition, Sprt};

/// One engine's results against one other, or against all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Results {
    pub wins: u32,
    pub losses: u32,
    pub draws: u32,
    /// The losses that were forfeits.
    pub forfeits: u32,
    pub pairs: Pairs,
}

impl Results {
    pub fn games(&self) -> u32 {
        self.wins + self.losses + self.draws
    }
}

pub struct Standings {
    /// By engine and opponent. Games of three have no one opponent, and stand on the diagonal.
    pub table: Vec<Vec<Results>>,
    /// Those that count: a game that repeats an earlier one is in no total but `repeats`.
    pub games: u32,
    pub repeats: Repeats,
    /// The games won by Black, White and Red.
    pub colour_wins: [u32; 3],
    /// The games won by whoever began with each colour.
    pub seat_wins: [u32; 3],
    /// The first that the test reached. Games that were under way then do not undo it.
    pub verdict: Option<Accepted>,
    sprt: Option<Sprt>,
    is_played: Vec<bool>,
    /// The winner of the first game of each unfinished pair. A pair that holds a repeat stays so.
    half_pairs: AHashMap<u32, Option<usize>>,
}

impl Standings {
    pub fn new(definition: &Definition) -> Self {
        let engines = definition.engines.len();
        Self {
            table: vec![vec![Results::default(); engines]; engines],
            games: 0,
            repeats: Repeats::new(definition.conditions.size),
            colour_wins: [0; 3],
            seat_wins: [0; 3],
            verdict: None,
            sprt: definition.sprt,
            is_played: Vec::new(),
            half_pairs: AHashMap::new(),
        }
    }

    pub fn has(&self, number: u32) -> bool {
        self.is_played.get(number as usize) == Some(&true)
    }

    /// Counts a game, unless it has been counted already.
    pub fn add(&mut self, game: &Played) {
        if self.has(game.number) {
            return;
        }
        self.is_played.resize(self.is_played.len().max(game.number as usize + 1), false);
        self.is_played[game.number as usize] = true;
        if !self.repeats.is_new(game) {
            return;
        }
        self.games += 1;
        for (wins, engines) in
            [(&mut self.colour_wins, game.engines()), (&mut self.seat_wins, game.seats())]
        {
            if let Some(place) = engines.iter().position(|&engine| Some(engine) == game.winner) {
                wins[place] += 1;
            }
        }
        if game.red.is_some() { self.add_trio(game) } else { self.add_duel(game) }
    }

    fn add_trio(&mut self, game: &Played) {
        for engine in game.engines() {
            let (results, has_forfeited) =
                (&mut self.table[engine][engine], game.forfeit == Some(engine));
            results.forfeits += u32::from(has_forfeited);
            *match game.winner {
                Some(winner) if winner == engine => &mut results.wins,
                None if !has_forfeited => &mut results.draws,
                _ => &mut results.losses,
            } += 1;
        }
    }

    fn add_duel(&mut self, game: &Played) {
        let other_game = self.half_pairs.remove(&(game.number / 2));
        if other_game.is_none() {
            self.half_pairs.insert(game.number / 2, game.winner);
        }
        for (engine, opponent) in [(game.black, game.white), (game.white, game.black)] {
            let half_points = |winner: Option<usize>| {
                winner.map_or(1, |winner| 2 * usize::from(winner == engine))
            };
            let (results, points) = (&mut self.table[engine][opponent], half_points(game.winner));
            *[&mut results.losses, &mut results.draws, &mut results.wins][points] += 1;
            results.forfeits += u32::from(game.forfeit == Some(engine));
            if let Some(winner) = other_game {
                results.pairs.0[points + half_points(winner)] += 1;
            }
        }
        self.verdict = self.verdict.or_else(|| self.sprt?.verdict(&self.table[0][1].pairs));
    }

    /// The one engine that has won the most games.
    pub fn leader(&self) -> Option<usize> {
        let wins: Vec<u32> = (0..self.table.len()).map(|engine| self.total(engine).wins).collect();
        let mut leaders =
            (0..wins.len()).filter(|&engine| wins.iter().max() == Some(&wins[engine]));
        leaders.next().filter(|_| leaders.next().is_none())
    }

    /// The results of `engine` against all others.
    pub fn total(&self, engine: usize) -> Results {
        self.table[engine].iter().fold(Results::default(), |sum, results| Results {
            wins: sum.wins + results.wins,
            losses: sum.losses + results.losses,
            draws: sum.draws + results.draws,
            forfeits: sum.forfeits + results.forfeits,
            pairs: Pairs(std::array::from_fn(|points| {
                sum.pairs.0[points] + results.pairs.0[points]
            })),
        })
    }
}
