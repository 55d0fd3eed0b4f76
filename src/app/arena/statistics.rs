//! Elo, its interval, and the sequential test, all from pairs of games.
//!
//! The two games of an opening are not independent, so a pair is one observation, with five
//! possible scores. Both the interval and the test ask how much less likely the observed counts
//! become if the true mean score is forced to a given value. That assumes no normal distribution,
//! and stays sound when all pairs have ended alike.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Half the 95th percentile of χ² with one degree of freedom.
const INTERVAL_DROP: f64 = 3.841_459 / 2.0;
/// How often the test may err, in either direction.
const ERROR_RATE: f64 = 0.05;

/// How many pairs scored 0, ½, 1, 1½ and 2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pairs(pub [u32; 5]);

/// A difference in strength. The ends are infinite for a score of 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Elo {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

fn elo_of(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

/// The point between `from` and `to` where `holds` stops holding.
fn bisect(mut from: f64, mut to: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..40 {
        let middle = from.midpoint(to);
        *(if holds(middle) { &mut from } else { &mut to }) = middle;
    }
    from
}

impl Pairs {
    /// Each score that has occurred, from 0 to 1, with its count.
    fn observed(&self) -> impl Iterator<Item = (f64, f64)> {
        (0..)
            .zip(self.0)
            .filter(|&(_, count)| count > 0)
            .map(|(points, count)| (f64::from(points) / 4.0, f64::from(count)))
    }

    /// How far the log-likelihood falls if the mean is `mean`, found through the Lagrange dual.
    fn drop_at(&self, mean: f64) -> f64 {
        let slope = |tilt: f64| {
            self.observed()
                .map(|(score, count)| count * (score - mean) / (1.0 + tilt * (score - mean)))
                .sum::<f64>()
        };
        let tilt = bisect(-1.0 / (1.0 - mean), 1.0 / mean, |tilt| slope(tilt) > 0.0);
        self.observed().map(|(score, count)| count * (tilt * (score - mean)).ln_1p()).sum()
    }

    /// With its 95% interval; `None` before the first pair.
    pub fn elo(&self) -> Option<Elo> {
        let total = self.observed().map(|(_, count)| count).reduce(|sum, count| sum + count)?;
        let mean = self.observed().map(|(score, count)| score * count).sum::<f64>() / total;
        let end =
            |extreme| elo_of(bisect(mean, extreme, |score| self.drop_at(score) < INTERVAL_DROP));
        Some(Elo { estimate: elo_of(mean), low: end(0.0), high: end(1.0) })
    }
}

/// A sequential probability ratio test between two differences in Elo.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
}

/// The hypothesis that a test has accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Accepted {
    H0,
    H1,
}

impl Sprt {
    /// The log-likelihood ratio at which H1 is accepted. H0 is, at minus this.
    pub fn bound() -> f64 {
        ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
    }

    pub fn log_likelihood_ratio(&self, pairs: &Pairs) -> f64 {
        pairs.drop_at(score_of(self.elo0)) - pairs.drop_at(score_of(self.elo1))
    }

    pub fn verdict(&self, pairs: &Pairs) -> Option<Accepted> {
        let ratio = self.log_likelihood_ratio(pairs);
        (ratio.abs() >= Self::bound()).then_some(if ratio > 0.0 {
            Accepted::H1
        } else {
            Accepted::H0
        })
    }
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("expected ELO0,ELO1, in rising order and within 1000 of zero")]
pub struct SprtError;

impl FromStr for Sprt {
    type Err = SprtError;

    fn from_str(text: &str) -> Result<Self, SprtError> {
        let elo = |text: &str| text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 1000.0);
        match text.split_once(',').map(|(first, second)| (elo(first), elo(second))) {
            Some((Some(elo0), Some(elo1))) if elo0 < elo1 => Ok(Self { elo0, elo1 }),
            _ => Err(SprtError),
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    /// Adds a pair whose opening favours one colour by up to `bias`, so that its games correlate.
    fn simulate(pairs: &mut Pairs, elo: f64, bias: f64, random: &mut Rng) {
        let edge = bias * random.f64();
        let mut game = |score: f64| match random.f64() {
            roll if roll < score - 0.05 => 2,
            roll if roll < score + 0.05 => 1,
            _ => 0,
        };
        pairs.0[game(score_of(elo) + edge) + game(score_of(elo) - edge)] += 1;
    }

    #[test]
    fn the_interval_covers_the_truth_95_times_in_100() {
        let random = &mut Rng::with_seed(1);
        for (elo, bias, length) in
            [(0.0, 0.0, 100), (0.0, 0.45, 100), (60.0, 0.3, 50), (-250.0, 0.1, 150)]
        {
            let covers = |_: &i32| {
                let mut pairs = Pairs::default();
                (0..length).for_each(|_| simulate(&mut pairs, elo, bias, random));
                let interval = pairs.elo().unwrap();
                (interval.low..=interval.high).contains(&elo)
            };
            let covered = (0..2000).filter(covers).count();
            assert!((1865..=1935).contains(&covered), "{covered} of 2000 at {elo} Elo");
        }
    }

    #[test]
    fn the_test_errs_5_times_in_100() {
        let random = &mut Rng::with_seed(2);
        let sprt = Sprt { elo0: 0.0, elo1: 30.0 };
        for (elo, bias, wrong) in
            [(0.0, 0.0, Accepted::H1), (0.0, 0.4, Accepted::H1), (30.0, 0.3, Accepted::H0)]
        {
            let errs = |_: &i32| {
                let mut pairs = Pairs::default();
                loop {
                    simulate(&mut pairs, elo, bias, random);
                    if let Some(verdict) = sprt.verdict(&pairs) {
                        return verdict == wrong;
                    }
                }
            };
            let errors = (0..1000).filter(errs).count();
            assert!((28..=68).contains(&errors), "{errors} of 1000 at {elo} Elo");
        }
    }

    #[test]
    fn uniform_results_leave_doubt() {
        assert_eq!(Pairs::default().elo(), None);
        let even = Pairs([0, 0, 10, 0, 0]).elo().unwrap();
        assert!(even.estimate == 0.0 && even.low < -50.0 && even.high > 50.0);
        let sweep = Pairs([0, 0, 0, 0, 10]).elo().unwrap();
        assert!(sweep.high.is_infinite() && (200.0..400.0).contains(&sweep.low));
        assert!((Pairs([0, 0, 10, 0, 10]).elo().unwrap().estimate - 190.85).abs() < 0.01);
    }
}
