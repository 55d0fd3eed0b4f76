//! The moves of the proof-number search, and the first guess at how hard each is to prove.

use super::allowance::Spent;
use super::numbers::{Child, Numbers, Prover};
use crate::board::{Bitboard, Point};
use crate::eval::{BIT, Candidate, Evaluator, Score};
use crate::rules::Variant;
use crate::threats::{Forced, Shape, Threat, find_vcf, vcf_threat};

/// The fours that each quick look for a VCF may try.
const VCF_BUDGET: i32 = 40;
/// The numbers of a position of which nothing is known.
const UNIT: f32 = 16.0;
/// Until the search is thorough, the attacker tries only so many moves.
const LIKELY_ATTACKS: usize = 24;
/// How strongly each thread follows the policy, and how strongly the value.
const TEMPERAMENTS: [(f32, f32); 4] = [(0.7, 0.7), (0.4, 0.2), (1.0, 1.0), (0.7, 0.0)];

/// What a first look at a position finds, for the side to move.
pub enum Expansion {
    /// With the winning move, if that side is the attacker.
    Success(Option<Point>),
    Failure,
    Open(Vec<Child>),
}

impl<V: Variant, E: Evaluator> Prover<V, E> {
    pub(super) fn expand(&mut self) -> Result<Expansion, Spent> {
        let is_attacker = self.position.side() == self.attacker;
        match self.position.forced_result() {
            Some(Forced::Win { first, .. }) => return Ok(Expansion::Success(Some(first))),
            Some(Forced::Loss) => return Ok(Expansion::Failure),
            None => {}
        }
        let points = match self.position.faces_five() {
            true => self.position.blocks(),
            false if is_attacker => match find_vcf(&mut self.position, VCF_BUDGET) {
                Some(win) => return Ok(Expansion::Success(Some(win.first))),
                None => self.attacks(),
            },
            false => match self.defences()? {
                Some(points) => points,
                None => return Ok(Expansion::Success(None)),
            },
        };
        Ok(Expansion::Open(self.children(points, is_attacker)))
    }

    /// The moves that may be threats. Which of them are is found when they are tried.
    fn attacks(&mut self) -> Bitboard {
        let (position, side) = (&self.position, self.attacker);
        if let Some(replies) = position.replies() {
            return replies.points;
        }
        if self.is_thorough {
            return position.empty();
        }
        let builds = |&point: &Point| {
            position.shapes(point, side).each().iter().any(|&shape| shape >= Shape::OpenTwo)
        };
        position.neighbourhood().into_iter().filter(builds).collect::<Bitboard>()
            | position.fours(!side)
    }

    /// The moves that may stop the attacker's VCF; `None` if the defender has nothing to fear.
    pub(super) fn threat_zone(&mut self) -> Result<Option<Bitboard>, Spent> {
        if let Some(replies) =
            self.position.replies().or_else(|| vcf_threat(&mut self.position, VCF_BUDGET))
        {
            return Ok(Some(replies.points));
        }
        self.position.pass();
        let threat = match self.is_thorough {
            true => self.fours.find(&mut self.position, &mut self.allowance),
            // The quick search finds no zone for a VCF that hangs on a foul.
            false if V::has_fouls(crate::board::Colour::Black) => {
                self.fours.glance(&mut self.position, &mut self.allowance)
            }
            false => Ok(None),
        };
        self.position.undo();
        Ok(threat?.map(|_| self.position.empty()))
    }

    /// The defences that do not lose to a plain VCF; `None` if the attack has come to an end.
    fn defences(&mut self) -> Result<Option<Bitboard>, Spent> {
        let Some(mut points) = self.threat_zone()? else { return Ok(None) };
        if find_vcf(&mut self.position, VCF_BUDGET).is_some() {
            return Ok(None);
        }
        let side = self.position.side();
        for point in points {
            if self.position.threat(point, side) < Threat::Four {
                self.position.make(point);
                if find_vcf(&mut self.position, VCF_BUDGET).is_some() {
                    points.toggle(point);
                }
                self.position.undo();
            }
        }
        Ok(Some(points))
    }

    fn children(&mut self, points: Bitboard, is_attacker: bool) -> Vec<Child> {
        let legal = points.into_iter().filter(|&point| !self.position.is_foul(point));
        let mut candidates: Vec<_> = legal.map(|point| Candidate { point, logit: 0 }).collect();
        let (policy_power, value_power) = TEMPERAMENTS[self.temperament % TEMPERAMENTS.len()];
        // The odds against the attacker.
        let mut odds = 1.0;
        if !self.position.faces_five() && !candidates.is_empty() {
            self.evaluator.policy(&self.position, &mut candidates);
            let value =
                (self.evaluator.value(&self.position) - Score::DRAW) as f32 / Score::SCALE as f32;
            odds = (value_power
                * (1.0 - if is_attacker { value } else { -value }).clamp(-4.0, 4.0))
            .exp();
        }
        candidates.sort_unstable_by_key(|candidate| (-candidate.logit, candidate.point));
        if is_attacker && !self.is_thorough {
            candidates.truncate(LIKELY_ATTACKS);
        }
        let best = candidates.first().map_or(0, |candidate| candidate.logit);
        let (to_prove, to_refute) = (UNIT * (1.0 + odds), UNIT * (1.0 + 1.0 / odds));
        let child = |&Candidate { point, logit }: &Candidate| {
            let rarity = (policy_power * f32::from(best - logit) / BIT as f32).min(10.0).exp2();
            let (toll, success, failure) = match is_attacker {
                true => (UNIT * (rarity - 0.75), to_prove, to_refute / rarity),
                false => (0.0, to_refute * rarity, to_prove / rarity.sqrt()),
            };
            Child {
                point,
                toll: toll as u16,
                numbers: Numbers { success: success as u32 + 1, failure: failure as u32 + 1 },
            }
        };
        candidates.iter().map(child).collect()
    }
}
