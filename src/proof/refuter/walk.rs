//! Writing down a win by threats as steps, with steps that won elsewhere as hints.
//!
//! A hint is replayed against the defences in its zone, and mended where a plain VCF or a block
//! can do so. That costs far less than a search, and what needs no mending is shared.

use ahash::AHashMap;

use super::guide::Guide;
use crate::position::board::{Bitboard, Point};
use crate::position::rules::Variant;
use crate::position::threats::{Forced, Position, Threat};
use crate::proof::find_vcf;
use crate::proof::lemma::Steps;
use crate::proof::tree::ProofStep;
use crate::proof::zone::Zone;

/// The fours that each quick look for a VCF may try.
const VCF_BUDGET: i32 = 80;

/// How the attacker, who is to move, wins.
#[derive(Clone, Copy)]
pub struct Won {
    /// `None` if it makes five at once.
    pub step: Option<usize>,
    pub plies: usize,
}

pub struct Walk<'a, V> {
    pub position: &'a mut Position<V>,
    pub guide: &'a mut dyn Guide<V>,
    pub steps: &'a mut Steps,
    pub defenders: Bitboard,
    /// What df-pn may spend where hints fail. With 0 it is not asked.
    pub search_nodes: u64,
    /// The walk fails once the position has made so many moves.
    pub last_node: u64,
    /// For the position after a threat, and the zone that it was added to: its step and its plies.
    pub threats: AHashMap<(u64, u64), (usize, usize)>,
    pub zones: u64,
}

impl<V: Variant> Walk<'_, V> {
    pub fn new_zone(&mut self) -> Zone {
        self.zones += 1;
        Zone::new(self.zones)
    }

    /// Runs `work` after a move or a pass of the defender's.
    pub fn after<T>(&mut self, defence: Option<Point>, work: impl FnOnce(&mut Self) -> T) -> T {
        match defence {
            Some(point) => self.position.make(point),
            None => self.position.pass(),
        }
        defence.into_iter().for_each(|point| self.defenders.toggle(point));
        let result = work(self);
        defence.into_iter().for_each(|point| self.defenders.toggle(point));
        self.position.undo();
        result
    }

    /// Tries `hints` in turn, and then looks for a win. `interrupted` is the threat that the last
    /// defence answered. If that defence was a four, the threat may still hold after the block.
    pub fn attack(
        &mut self,
        hints: &[Option<usize>],
        interrupted: Option<usize>,
        zone: &mut Zone,
    ) -> Option<Won> {
        let side = self.position.side();
        if self.position.has(side, Threat::Five) {
            zone.add_five(self.position.points(side, Threat::Five).into_iter().next()?, V::RULE);
            return Some(Won { step: None, plies: 1 });
        }
        let search_nodes = std::mem::take(&mut self.search_nodes);
        let won = self.attack_at_sight(hints, interrupted, zone);
        self.search_nodes = search_nodes;
        if won.is_some() || search_nodes == 0 || self.position.moves_made() > self.last_node {
            return won;
        }
        let play = self.guide.winning_move(self.position, search_nodes)?;
        self.step(play, None, zone)
    }

    fn attack_at_sight(
        &mut self,
        hints: &[Option<usize>],
        interrupted: Option<usize>,
        zone: &mut Zone,
    ) -> Option<Won> {
        for &hint in hints.iter().flatten() {
            if let Some(won) = self.step(self.steps.all[hint].play, Some(hint), zone) {
                return Some(won);
            }
        }
        let quick = match self.position.forced_result() {
            Some(Forced::Loss) => return None,
            Some(Forced::Win { first, .. }) => Some(first),
            None => find_vcf(self.position, VCF_BUDGET).map(|win| win.first),
        };
        quick.and_then(|play| self.step(play, None, zone)).or_else(|| {
            let threat = interrupted.filter(|_| self.position.faces_five())?;
            self.step(self.position.blocks().into_iter().next()?, Some(threat), zone)
        })
    }

    /// Plays `play`, and answers the defences as `hint` does, as far as that holds.
    fn step(&mut self, play: Point, hint: Option<usize>, zone: &mut Zone) -> Option<Won> {
        let position = &*self.position;
        if !position.empty().contains(play)
            || position.moves_made() > self.last_node
            || position.faces_five() && !position.blocks().contains(play)
            || position.is_foul(play)
        {
            return None;
        }
        zone.add(play);
        if position.is_suspect(play, position.side()) {
            zone.add_board();
        }
        let is_quiet = position.threat(play, position.side()) < Threat::Four;
        let key = is_quiet.then(|| (position.hash_after(play), zone.number));
        let (mut step, plies) = match key.and_then(|key| self.threats.get(&key)) {
            Some(&known) => known,
            None => {
                self.position.make(play);
                let met = self.meet_defences(play, hint, zone);
                self.position.undo();
                self.threats.extend(key.zip(met));
                met?
            }
        };
        if self.steps.all[step].play != play {
            step = self.steps.add(ProofStep { play, ..self.steps.all[step].clone() });
        }
        Some(Won { step: Some(step), plies: plies + 1 })
    }

    /// A step whose answers hold here, and the plies to the five. It is `hint` if that will do.
    fn meet_defences(
        &mut self,
        play: Point,
        hint: Option<usize>,
        zone: &mut Zone,
    ) -> Option<(usize, usize)> {
        let defender = self.position.side();
        if self.position.has(defender, Threat::Five) {
            return None;
        }
        zone.add_turn(self.defenders, self.position.empty());
        let hinted = hint.map(|hint| &self.steps.all[hint]);
        let listed: Bitboard = hinted.iter().flat_map(|it| &it.defences).map(|it| it.0).collect();
        let old_otherwise = hinted.and_then(|step| step.otherwise);
        let (points, otherwise, mut plies) = if self.position.faces_five() {
            let fives = self.position.points(!defender, Threat::Five);
            fives.into_iter().for_each(|five| zone.add_five(five, V::RULE));
            (self.position.blocks(), None, 2)
        } else {
            let mut after_pass = self.new_zone();
            let threat =
                self.after(None, |it| it.attack(&[old_otherwise], None, &mut after_pass))?;
            zone.add_pass(&after_pass);
            ((after_pass.near | listed) & self.position.empty(), threat.step, threat.plies + 1)
        };
        let mut is_as_hinted = otherwise.is_none() || otherwise == old_otherwise;
        let mut defences = Vec::new();
        // The listed ones are the likeliest to refute a hint.
        for point in (points & listed).into_iter().chain(points - listed) {
            if self.position.is_foul(point) {
                zone.add_board();
                continue;
            }
            let own = hint.and_then(|hint| self.steps.all[hint].listed(Some(point)));
            let interrupted = hint.filter(|_| otherwise.is_some());
            let won =
                self.after(Some(point), |it| it.attack(&[own, otherwise], interrupted, zone))?;
            plies = plies.max(won.plies + 1);
            let Some(step) = won.step else { continue };
            is_as_hinted &= Some(step) == own.or(old_otherwise);
            defences.extend((Some(step) != otherwise).then_some((point, step)));
        }
        let step = hint.filter(|_| is_as_hinted).unwrap_or_else(|| {
            defences.sort_unstable();
            self.steps.add(ProofStep { play, defences, otherwise })
        });
        Some((step, plies))
    }
}
