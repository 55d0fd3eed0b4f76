//! The moves of the proof-number search, and the first guess at how hard each is to prove.

use super::limits::LimitReached;
use super::numbers::{Child, Numbers};
use super::prover::Prover;
use crate::eval::{BIT, Candidate, Evaluator};
use crate::position::board::{Bitboard, Colour, Point};
use crate::position::rules::Variant;
use crate::position::threats::{Forced, Replies, Shape, Threat};
use crate::proof::{Win, find_vcf, vcf_threat};

/// The fours that each quick look for a VCF may try.
const VCF_BUDGET: i32 = 80;
/// The numbers of a position of which nothing is known.
const UNIT: f32 = 16.0;
/// Until the search is thorough, the attacker tries only so many moves.
const LIKELY_ATTACKS: usize = 18;
/// The value, as a logit, at which an attack is as likely to be proven as refuted.
const WINNING_VALUE: f32 = 4.0;

/// What a first look at a position finds, for the side to move.
pub enum Expansion {
    Win(Win),
    /// The defender has nothing to fear.
    Escape,
    /// The opponent's five cannot be stopped.
    Loss,
    Open {
        children: Vec<Child>,
        others_lose_in: usize,
    },
}

impl<V: Variant, E: Evaluator> Prover<'_, V, E> {
    pub(super) fn expand(&mut self) -> Result<Expansion, LimitReached> {
        let is_attacker = self.position.side() == self.attacker;
        match self.position.forced_result() {
            Some(Forced::Win { first, plies }) => return Ok(Expansion::Win(Win { first, plies })),
            Some(Forced::Loss) => return Ok(Expansion::Loss),
            None => {}
        }
        let Replies { points, others_lose_in } = match self.position.faces_five() {
            true => Replies { points: self.position.blocks(), others_lose_in: 2 },
            false if is_attacker => match find_vcf(self.position, VCF_BUDGET) {
                Some(win) => return Ok(Expansion::Win(win)),
                None => Replies { points: self.attacks(), others_lose_in: 0 },
            },
            false => match self.defences()? {
                Some(replies) => replies,
                None => return Ok(Expansion::Escape),
            },
        };
        Ok(Expansion::Open { children: self.children(points, is_attacker), others_lose_in })
    }

    fn tries_all(&self) -> bool {
        self.is_thorough || self.position.ply() < self.wide_plies
    }

    /// The moves that may be threats. Which of them are is found when they are tried.
    fn attacks(&mut self) -> Bitboard {
        let (position, side) = (&*self.position, self.attacker);
        if let Some(replies) = position.replies() {
            return replies.points;
        }
        if self.tries_all() {
            return position.empty();
        }
        let builds = |&point: &Point| {
            position.shapes(point, side).each().iter().any(|&shape| shape >= Shape::OpenTwo)
        };
        position.neighbourhood().into_iter().filter(builds).collect::<Bitboard>()
            | position.fours(!side)
    }

    /// The moves that may stop the attacker's VCF; `None` if the defender has nothing to fear.
    pub fn threat_zone(&mut self) -> Result<Option<Replies>, LimitReached> {
        if let Some(replies) =
            self.position.replies().or_else(|| vcf_threat(self.position, VCF_BUDGET))
        {
            return Ok(Some(replies));
        }
        self.position.pass();
        let threat = match self.is_thorough {
            true => self.proof_tables.fours.find(self.position, &mut self.proof_limits),
            // The quick search finds no zone for a VCF that hangs on a foul.
            false if V::has_fouls(Colour::Black) => {
                self.proof_tables.fours.glance(self.position, &mut self.proof_limits)
            }
            false => Ok(None),
        };
        self.position.undo();
        Ok(threat?
            .map(|win| Replies { points: self.position.empty(), others_lose_in: win.plies + 1 }))
    }

    /// The defences that do not lose to a plain VCF; `None` if the attack has come to an end.
    fn defences(&mut self) -> Result<Option<Replies>, LimitReached> {
        let Some(mut replies) = self.threat_zone()? else { return Ok(None) };
        if find_vcf(self.position, VCF_BUDGET).is_some() {
            return Ok(None);
        }
        let side = self.position.side();
        for point in replies.points {
            if self.position.threat(point, side) < Threat::Four {
                self.position.make(point);
                if let Some(win) = find_vcf(self.position, VCF_BUDGET) {
                    replies.points.toggle(point);
                    replies.others_lose_in = replies.others_lose_in.max(win.plies + 1);
                }
                self.position.undo();
            }
        }
        Ok(Some(replies))
    }

    fn children(&mut self, points: Bitboard, is_attacker: bool) -> Vec<Child> {
        let legal = points.into_iter().filter(|&point| !self.position.is_foul(point));
        let mut candidates: Vec<_> = legal.map(|point| Candidate { point, logit: 0 }).collect();
        let (policy_power, value_power) = self.priors.weights();
        // The odds against the attacker.
        let mut odds = 1.0;
        if !self.position.faces_five() && !candidates.is_empty() {
            self.evaluator.policy(self.position, &mut candidates);
            let value = self.evaluator.evaluate(self.position).value.logit();
            odds = (value_power
                * (WINNING_VALUE - if is_attacker { value } else { -value }).clamp(-7.0, 7.0))
            .exp();
        }
        candidates.sort_unstable_by_key(|candidate| (-candidate.logit, candidate.point));
        if is_attacker && !self.tries_all() {
            candidates.truncate(LIKELY_ATTACKS);
        }
        let best = candidates.first().map_or(0, |candidate| candidate.logit);
        let (to_prove, to_refute) = (UNIT * (1.0 + odds), UNIT * (1.0 + 1.0 / odds));
        let child = |&Candidate { point, logit }: &Candidate| {
            let rarity = (policy_power * f32::from(best - logit) / BIT as f32).min(10.0).exp2();
            let (toll, success, failure) = match is_attacker {
                true => {
                    (3.0 * UNIT * (rarity - 0.75), to_prove * rarity.sqrt(), to_refute / rarity)
                }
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
