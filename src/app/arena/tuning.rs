//! Tuning the search's parameters by SPSA: nudge them all at random, play the nudge against its
//! opposite, and move towards the winner.

use parking_lot::Mutex;
use rayon::prelude::*;

use super::definition::Fixture;
use super::play::play;
use super::{Conditions, Entrant};
use crate::engine::Options;
use crate::games::TimeControl;
use crate::position::board::Point;
use crate::search::Parameters;
use crate::support::random::item_random;

/// A nudge, as a part of the parameter's range.
const NUDGE: f64 = 1.0 / 7.0;

pub struct Tuning<'a> {
    pub options: Options,
    pub conditions: Conditions,
    pub control: TimeControl,
    pub openings: &'a [Vec<Point>],
    /// The names of the parameters that stay as they are.
    pub frozen: &'a [String],
    pub pairs: u32,
    /// The part of a nudge that a won game moves the parameters by, at first.
    pub rate: f64,
    pub seed: u64,
}

impl Tuning<'_> {
    /// Runs on the current rayon pool, and calls `on_pair` with the parameters so far.
    pub fn run(&self, on_pair: impl Fn(&Parameters) + Sync) -> Parameters {
        // Each parameter's distance from where it began, as a part of its range.
        let shifts = Mutex::new(vec![0.0; Parameters::default().entries().len()]);
        (0..self.pairs).par_bridge().for_each(|pair| {
            let random = &mut item_random(self.seed, pair);
            let centre = shifts.lock().clone();
            let nudges: Vec<f64> =
                centre.iter().map(|_| if random.bool() { NUDGE } else { -NUDGE }).collect();
            let nudged = |sign: f64| {
                self.shifted(centre.iter().zip(&nudges).map(|(shift, nudge)| shift + sign * nudge))
            };
            let lead = self.play_pair(
                [nudged(1.0), nudged(-1.0)],
                &self.openings[random.usize(..self.openings.len())],
            );
            let rate = self.rate * (1.0 - 0.8 * f64::from(pair) / f64::from(self.pairs));
            let mut shifts = shifts.lock();
            shifts.iter_mut().zip(&nudges).for_each(|(shift, nudge)| *shift += rate * lead * nudge);
            on_pair(&self.shifted(shifts.iter().copied()));
        });
        self.shifted(shifts.into_inner().into_iter())
    }

    fn shifted(&self, shifts: impl Iterator<Item = f64>) -> Parameters {
        let mut parameters = self.options.parameters.clone();
        for ((name, value, range), shift) in parameters.entries().into_iter().zip(shifts) {
            if !self.frozen.iter().any(|frozen| frozen == name) {
                let change = (shift * f64::from(range.end() - range.start())).round() as i32;
                *value = (*value + change).clamp(*range.start(), *range.end());
            }
        }
        parameters
    }

    /// The first side's wins less its losses.
    fn play_pair(&self, sides: [Parameters; 2], opening: &[Point]) -> f64 {
        let entrant = |parameters| {
            Entrant::internal(Options { parameters, ..self.options.clone() }, self.control)
        };
        let mut players = sides.map(|parameters| entrant(parameters).player());
        let mut game = |seats| {
            let [first, second] = players.get_disjoint_mut(seats).expect("two sides meet");
            let fixture = &Fixture { number: 0, opening: 0, seats: seats.into_iter().collect() };
            let winner =
                play(&self.conditions, fixture, opening, vec![first.as_mut(), second.as_mut()], 0)
                    .winner;
            winner.map_or(0.0, |winner| [1.0, -1.0][winner])
        };
        game([0, 1]) + game([1, 0])
    }
}
