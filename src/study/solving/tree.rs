//! The part of a proof that is still open, and guesses at the work that is left.

use crate::eval::Score;
use crate::position::board::Point;
use crate::proof::refuter::Draft;

/// A guess at how many lemmas are still needed. The guesses were fitted to the proofs of two
/// openings, one in freestyle and one in renju.
pub type Cost = f32;

/// How much of the work that has gone into a move is added to the guess at the rest.
pub const SUNK_SHARE: f32 = 0.5;

/// From the engine's score for the attacker.
pub fn cost_of(score: Score) -> Cost {
    match score.plies_to_five() {
        Some(_) if score.is_loss() => Cost::INFINITY,
        Some(plies) => 1.0 + ((plies.min(45) as f32 - 29.0) / 4.0).exp(),
        None => 1.0 + ((Score::estimate(1380) - score) as f32 / 110.0).exp(),
    }
}

/// From the network's value, which tells much less.
pub fn cost_at_sight(value: Score) -> Cost {
    1.0 + ((Score::estimate(900) - value) as f32 / 250.0).exp()
}

/// A position in which the attacker is to move, and has no known win by threats.
pub struct Attack {
    /// The moves that have been suggested.
    pub choices: Vec<Choice>,
    /// That of the best move that is not among them.
    pub unsuggested_cost: Cost,
    pub state: State,
    /// The work that has gone into all its choices, in lemmas.
    pub spent: Cost,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Open,
    /// It is left to another shard, or waits for a position that is.
    Elsewhere,
    Won,
}

impl Attack {
    pub fn new(cost: Cost) -> Self {
        Self { choices: Vec::new(), unsuggested_cost: cost, state: State::Open, spent: 0.0 }
    }

    pub fn is_open(&self) -> bool {
        self.state == State::Open
    }

    pub fn cost(&self) -> Cost {
        let costs = self.choices.iter().map(|choice| choice.cost);
        if self.is_open() { costs.fold(self.unsuggested_cost, Cost::min) } else { 0.0 }
    }
}

/// A move of the attacker's.
pub struct Choice {
    pub point: Point,
    pub cost: Cost,
    /// `None` before it is begun, and when it has been forgotten.
    pub defences: Option<Box<Defences>>,
}

impl Choice {
    /// About the bytes that it holds.
    pub fn bytes(&self) -> usize {
        const STEP_BYTES: usize = 200;
        let Some(defences) = &self.defences else { return size_of::<Self>() };
        let below = defences.open.iter().flat_map(|open| &open.1.choices).map(Self::bytes);
        defences.draft.step_count() * STEP_BYTES + below.sum::<usize>()
    }
}

/// A position in which the defender is to move.
#[derive(Default)]
pub struct Defences {
    pub draft: Draft,
    pub is_drafted: bool,
    /// Those that threats do not refute.
    pub deferred: Vec<Option<Point>>,
    /// Those of them that are not yet proven, without mirror images.
    pub open: Vec<(Option<Point>, Attack)>,
    /// The work that went into the others.
    pub spent_on_proven: Cost,
}

impl Defences {
    /// Where much work has gone in already, the guesses at the rest have proved too low.
    pub fn cost(&self) -> Cost {
        let guess: Cost = self.open.iter().map(|open| open.1.cost()).sum();
        1.0 + guess + (self.spent_on_proven * SUNK_SHARE).min(2.0 * guess)
    }

    pub fn spent(&self) -> Cost {
        self.spent_on_proven + self.open.iter().map(|open| open.1.spent).sum::<Cost>()
    }

    /// Whether nothing is left for this shard to do.
    pub fn is_done(&self) -> bool {
        self.is_drafted && self.open.iter().all(|open| !open.1.is_open())
    }
}
