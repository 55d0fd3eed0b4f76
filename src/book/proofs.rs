//! The whole proofs that a book holds, position by position, and the moves that they give.

use serde::{Deserialize, Serialize};

use super::editor::Editor;
use super::entry::Assessment;
use super::error::{BookError, Result};
use super::key::{Key, Stones};
use super::snapshot::Snapshot;
use crate::eval::Score;
use crate::position::board::Point;
use crate::position::game::Game;
use crate::proof::Win;
use crate::proof::lemma::{Lemma, Refutation};
use crate::proof::tree::ProofStep;

/// What the full solver knows of a position, for the side to move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// The move that it is working on, and the cost in lemmas up to which it would keep to it.
    Trying(Point, u32),
    /// The move makes five, or the position after it has a [`Self::Loss`].
    Win(Win),
    /// The position after each of its links has one too.
    Loss(Refutation),
}

impl Finding {
    pub fn turned(self, turn: impl Fn(Point) -> Point) -> Self {
        match self {
            Self::Trying(point, limit) => Self::Trying(turn(point), limit),
            Self::Win(win) => Self::Win(Win { first: turn(win.first), ..win }),
            Self::Loss(refutation) => Self::Loss(refutation.turned(turn)),
        }
    }

    pub fn score(&self) -> Option<Score> {
        self.proof().map(|proof| proof.score)
    }

    fn proof(&self) -> Option<Assessment> {
        match self {
            Self::Trying(..) => None,
            Self::Win(win) => Some(Assessment::proof(Score::win_in(win.plies), Some(win.first))),
            Self::Loss(loss) => Some(Assessment::proof(Score::loss_in(loss.plies), None)),
        }
    }
}

/// A [`Finding`] as it is stored. A change to it makes a new format.
#[derive(Serialize, Deserialize)]
pub(super) enum StoredFinding {
    Trying(Point, u32),
    Win(Point, usize),
    Loss(Lemma, Vec<StoredStep>, usize),
}

type StoredStep = (Point, Vec<(Point, usize)>, Option<usize>);

impl From<Finding> for StoredFinding {
    fn from(finding: Finding) -> Self {
        match finding {
            Finding::Trying(point, limit) => Self::Trying(point, limit),
            Finding::Win(Win { first, plies }) => Self::Win(first, plies),
            Finding::Loss(Refutation { lemma, steps, plies }) => {
                let steps = steps.into_iter().map(|it| (it.play, it.defences, it.otherwise));
                Self::Loss(lemma, steps.collect(), plies)
            }
        }
    }
}

impl From<StoredFinding> for Finding {
    fn from(stored: StoredFinding) -> Self {
        match stored {
            StoredFinding::Trying(point, limit) => Self::Trying(point, limit),
            StoredFinding::Win(first, plies) => Self::Win(Win { first, plies }),
            StoredFinding::Loss(lemma, steps, plies) => {
                let step = |(play, defences, otherwise)| ProofStep { play, defences, otherwise };
                Self::Loss(Refutation {
                    lemma,
                    steps: steps.into_iter().map(step).collect(),
                    plies,
                })
            }
        }
    }
}

impl Editor<'_> {
    /// `finding` is in the orientation of the key. A proof that is there already stays, since
    /// others rest on it.
    pub fn add_proof(&mut self, key: &Key, finding: Finding) -> Result<()> {
        if !matches!(self.stored_proof(key)?, None | Some(StoredFinding::Trying(..))) {
            return Ok(());
        }
        if let Some(proof) = finding.proof() {
            self.change(&key.stones().ok_or(BookError::DAMAGED)?, |entry| {
                entry.add_finding(proof)
            })?;
        }
        self.set_proof(key, &finding.into())
    }

    /// Carries the result of a proven position back to those before it.
    pub fn conclude(&mut self, game: &Game, finding: &Finding) -> Result<()> {
        self.save_proof(game, finding.proof())
    }
}

impl Snapshot {
    /// In the orientation of the key.
    pub fn stored_finding(&self, key: &Key) -> Result<Option<Finding>> {
        Ok(self.stored_proof(key)?.map(Finding::from))
    }

    pub fn finding(&self, game: &Game) -> Result<Option<Finding>> {
        let Some((key, orientation)) = Stones::of(game).as_ref().map(Stones::key) else {
            return Ok(None);
        };
        Ok(self.stored_finding(&key)?.map(|it| it.turned(|point| orientation.turn_back(point))))
    }

    /// The move that a proof gives the side to move. The plies are at most those left.
    pub fn proven_move(&self, game: &Game) -> Result<Option<Win>> {
        if game.outcome().is_some() || !self.has_proofs()? {
            return Ok(None);
        }
        if let Some(Finding::Win(win)) = self.finding(game)? {
            return Ok(Some(win));
        }
        // The positions inside a lemma's steps have no entries, so they are found from the lemma.
        let mut earlier = game.clone();
        while earlier.undo() {
            if let Some(Finding::Loss(refutation)) = self.finding(&earlier)?
                && let Some(win) = follow(&refutation, game, earlier.moves().len())
            {
                return Ok(Some(win));
            }
            earlier.undo();
        }
        Ok(None)
    }
}

/// The next move, if the attacker has kept to `refutation` since the game had `start` moves.
fn follow(refutation: &Refutation, game: &Game, start: usize) -> Option<Win> {
    let (Refutation { lemma, steps, plies }, moves) = (refutation, &game.moves()[start..]);
    if let Some(first) = game.five_point() {
        return Some(Win { first, plies: 1 });
    }
    let mut step = steps.get(lemma.after(moves[0]).filter(|_| lemma.link(moves[0]).is_none())?)?;
    for pair in moves[1..].chunks(2) {
        step = steps.get(step.after(pair[1]).filter(|_| pair[0] == Some(step.play))?)?;
    }
    Some(Win { first: step.play, plies: plies.checked_sub(moves.len())? })
}
