//! Refuting every defence to a move by threats, and naming the defences that need more.

mod guide;
mod walk;

use ahash::AHashMap;

pub use guide::ThreatSearch;

use super::Win;
use super::lemma::{Lemma, Refutation, Steps};
use super::zone::Zone;
use crate::eval::Score;
use crate::position::board::{Bitboard, Board, Colour, Point, Size};
use crate::position::game::Game;
use crate::position::rules::Variant;
use crate::position::threats::{Position, Threat};
use guide::Guide;
use walk::{Walk, Won};

/// The moves that replaying hints may make after one defence.
const HINT_NODES: u64 = 5000;
/// Those of df-pn. A harder win is left to a lemma of its own, whose proof is mostly smaller.
const SEARCH_NODES: u64 = 8000;
/// The same where a win by threats is unlikely: below this value, or if a pass does not lose to one.
const DOUBTFUL_NODES: u64 = 500;
const DOUBTFUL_VALUE: i32 = 500;
/// The moves that finding a win and writing it down may make. This bounds the size of a lemma.
const WALK_NODES: u64 = 60_000;

/// A lemma in the making. It has no links yet.
#[derive(Default)]
pub struct Draft {
    steps: Steps,
    lemma: Lemma,
    /// That of a like position, with the numbers of `steps`.
    model: Lemma,
    /// The defences that are still to be tried, the likeliest last. `None` before the pass is.
    untried: Option<Vec<Point>>,
    is_pass_open: bool,
    plies: usize,
}

impl Draft {
    pub fn like(model: &Refutation) -> Self {
        let mut steps = Steps::default();
        Self { model: steps.adopt(&model.lemma, &model.steps), steps, ..Self::default() }
    }

    pub fn step_count(&self) -> usize {
        self.steps.all.len()
    }

    /// `links` answer the open defences.
    pub fn finish(mut self, links: &[(Option<Point>, Win)]) -> Refutation {
        self.lemma.defences.sort_unstable();
        self.lemma.links = links.iter().map(|link| (link.0, link.1.first)).collect();
        let mut steps = Steps::default();
        let lemma = steps.adopt(&self.lemma, &self.steps.all);
        let plies = links.iter().map(|link| link.1.plies + 1).fold(self.plies.max(2), usize::max);
        Refutation { lemma, steps: steps.all, plies }
    }

    fn record(&mut self, defence: Option<Point>, won: Won) {
        self.plies = self.plies.max(won.plies + 1);
        match (defence, won.step) {
            (None, step) => self.lemma.otherwise = step,
            (Some(point), Some(step)) if won.step != self.lemma.otherwise => {
                self.lemma.defences.push((point, step));
            }
            _ => {}
        }
    }
}

/// What trying one more defence came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trial {
    Refuted,
    /// No win by threats was found after it. The value is the network's, for the attacker.
    Open {
        defence: Option<Point>,
        value: Score,
    },
    /// None is left.
    Finished,
    /// The defender can make five.
    Failed,
}

pub trait Refuter: Send {
    /// Sets the position of the following trials. The defender is to move.
    fn set(&mut self, game: &Game);

    fn try_next(&mut self, draft: &mut Draft) -> Trial;
}

pub struct RuleRefuter<V> {
    position: Position<V>,
    guide: Box<dyn Guide<V>>,
    defenders: Bitboard,
}

impl<V: Variant> RuleRefuter<V> {
    pub fn new(guide: impl Guide<V> + 'static) -> Self {
        let position = Position::new(&Board::new(Size::default()), Colour::Black);
        Self { position, guide: Box::new(guide), defenders: Bitboard::EMPTY }
    }

    fn refute(&mut self, defence: Option<Point>, draft: &mut Draft, zone: &mut Zone) -> Trial {
        let (own, threat) = (draft.model.after(defence), draft.lemma.otherwise);
        let (hints, is_pass_open) = ([own.filter(|_| own != threat), threat], draft.is_pass_open);
        let mut walk = Walk {
            last_node: self.position.moves_made() + HINT_NODES,
            position: &mut self.position,
            guide: &mut *self.guide,
            steps: &mut draft.steps,
            defenders: self.defenders,
            search_nodes: 0,
            threats: AHashMap::new(),
            zones: zone.number,
        };
        let result = walk.after(defence, |walk| {
            if let Some(won) = walk.attack(&hints, None, zone) {
                return Ok(won);
            }
            // The hints that failed have no part in the zone.
            *zone = Zone::new(zone.number);
            walk.threats.clear();
            let value = value(walk);
            let is_doubtful = is_pass_open || value < Score::estimate(DOUBTFUL_VALUE);
            walk.search_nodes = if is_doubtful { DOUBTFUL_NODES } else { SEARCH_NODES };
            walk.last_node = walk.position.moves_made() + WALK_NODES;
            walk.attack(&[], None, zone).ok_or(value)
        });
        match result {
            Ok(won) => {
                draft.record(defence, won);
                Trial::Refuted
            }
            Err(value) => Trial::Open { defence, value },
        }
    }
}

/// For the side to move, once any forced block is made.
fn value<V: Variant>(walk: &mut Walk<V>) -> Score {
    if !walk.position.faces_five() {
        return walk.guide.value(walk.position);
    }
    let Some(block) = walk.position.blocks().into_iter().next() else {
        return Score::loss_in(2).unproven();
    };
    walk.position.make(block);
    let value = -walk.guide.value(walk.position);
    walk.position.undo();
    value
}

impl<V: Variant> Refuter for RuleRefuter<V> {
    fn set(&mut self, game: &Game) {
        self.position.reset(game.board(), game.side_to_move());
        self.guide.reset(&self.position);
        self.defenders = game.stones(game.side_to_move()).collect();
    }

    fn try_next(&mut self, draft: &mut Draft) -> Trial {
        if let Some(untried) = &mut draft.untried {
            let Some(point) = untried.pop() else { return Trial::Finished };
            return self.refute(Some(point), draft, &mut { Zone::UNREAD });
        }
        if self.position.has(self.position.side(), Threat::Five) {
            return Trial::Failed;
        }
        let (mut zone, empty) = (Zone::new(1), self.position.empty());
        let (trial, points) = match self.position.faces_five() {
            true => (Trial::Refuted, self.position.blocks()),
            false => match self.refute(None, draft, &mut zone) {
                Trial::Refuted => (Trial::Refuted, zone.near & empty),
                open => (open, empty),
            },
        };
        draft.is_pass_open = trial != Trial::Refuted;
        let legal = points.into_iter().filter(|&point| !self.position.is_foul(point)).collect();
        draft.untried = Some(self.guide.rank(&self.position, legal));
        trial
    }
}
