//! Checking the wins that a player's library claims.
//!
//! A claim holds if the library answers every defence that threats alone do not refute. Lines are
//! found in any orientation, and by any order of moves.

use ahash::{AHashMap, AHashSet};
use parking_lot::Mutex;
use rayon::prelude::*;
use serde::Serialize;

use super::tools::Toolbox;
use crate::book::library::{Letters, claim_of};
use crate::book::{Key, Mark, Stones};
use crate::engine::Options;
use crate::engine::solver::{Problem, SolverSettings, Verdict};
use crate::formats::record::Record;
use crate::position::board::{Colour, Point};
use crate::position::game::{Game, MoveError};
use crate::position::rules::Rule;
use crate::position::symmetry::are_twins;
use crate::proof::Mode;
use crate::proof::refuter::{Draft, Trial};
use crate::search::Limits;

type Moves = Vec<Option<Point>>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Claim {
    /// The last of them bears the label.
    pub moves: Moves,
    pub winner: Colour,
    #[serde(flatten)]
    pub status: ClaimStatus,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum ClaimStatus {
    Holds,
    /// It rests on a gap.
    Unproven,
    /// With the line by which the other side wins. It is empty if the game is over already.
    False {
        refutation: Vec<Point>,
    },
}

/// A position in which a claimed win needs more than the library has.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Gap {
    pub moves: Moves,
    /// The defences that it lacks, without mirror images. None, if it lacks the winner's move.
    pub defences: Moves,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub claims: Vec<Claim>,
    pub gaps: Vec<Gap>,
}

/// A library's positions and claims.
pub struct Library {
    start: Game,
    positions: AHashSet<Key>,
    claims: Vec<Claim>,
}

impl Library {
    /// Moves after the end of a game are passed over.
    pub fn new(record: &Record, letters: Letters) -> Result<Self, MoveError> {
        let start = record.start()?;
        let (mut game, mut path) = (start.clone(), vec![&record.nodes[0]]);
        let (mut positions, mut claims) = (AHashSet::new(), Vec::new());
        for node in &record.nodes[1..] {
            while path.len() > node.depth as usize {
                path.pop();
                game.undo();
            }
            if path.len() < node.depth as usize || game.make(node.point).is_err() {
                continue;
            }
            positions.insert(key(&game));
            let label = node.point.and_then(|point| path[path.len() - 1].note().label(point));
            let (mover, count) = (!game.side_to_move(), game.stone_count());
            let winner = match label.and_then(|label| claim_of(label, letters, mover, count)) {
                Some(claim) if claim.mark.is(Mark::WIN) => Some(mover),
                Some(claim) if claim.mark.is(Mark::LOSS) => Some(!mover),
                _ => None,
            };
            let (moves, status) = (game.moves(), ClaimStatus::Unproven);
            claims.extend(winner.map(|winner| Claim { moves: moves.to_vec(), winner, status }));
            path.push(node);
        }
        Ok(Self { start, positions, claims })
    }

    pub fn claim_count(&self) -> usize {
        self.claims.len()
    }

    /// Runs on the current rayon pool. `nodes` are for each search, and `progress` is called after
    /// each claim.
    pub fn audit(self, options: &Options, nodes: u64, progress: &(dyn Fn() + Sync)) -> Report {
        let Self { start, positions, mut claims } = self;
        let options = Options { hash_bytes: Options::hash_for_nodes(nodes), ..options.clone() };
        let shared = Options {
            hash_bytes: options.hash_bytes * 2 * rayon::current_num_threads(),
            ..options.clone()
        };
        let auditor = Auditor {
            positions,
            tools: Toolbox::new(start.rule(), &shared),
            solver: SolverSettings { options, nodes: Some(nodes), ..SolverSettings::default() },
            nodes,
            known: Mutex::default(),
            gaps: Mutex::default(),
        };
        // The deepest go first, so that each finds those below it settled.
        let mut order: Vec<&mut Claim> = claims.iter_mut().collect();
        order.sort_by_key(|claim| std::cmp::Reverse(claim.moves.len()));
        for level in order.chunk_by_mut(|first, second| first.moves.len() == second.moves.len()) {
            level.par_iter_mut().for_each(|claim| {
                let mut game = start.clone();
                claim.moves.iter().for_each(|&point| game.make(point).expect("it was made before"));
                claim.status = auditor.judge(&game, claim.winner);
                progress();
            });
        }
        let mut gaps: Vec<Gap> = auditor.gaps.into_inner().into_values().collect();
        gaps.sort();
        Report { claims, gaps }
    }
}

fn key(game: &Game) -> Key {
    Stones::of(game).expect("a record has no neutral stones").key().0
}

struct Auditor {
    positions: AHashSet<Key>,
    tools: Toolbox,
    solver: SolverSettings,
    nodes: u64,
    /// Whether a colour is shown to win a position.
    known: Mutex<AHashMap<(Key, Colour), bool>>,
    gaps: Mutex<AHashMap<(Key, Colour), Gap>>,
}

impl Auditor {
    fn judge(&self, game: &Game, winner: Colour) -> ClaimStatus {
        if self.wins(game, winner) {
            return ClaimStatus::Holds;
        }
        let limits = Limits { is_analysis: true, ..Limits::nodes(4 * self.nodes) };
        let refutation = match self.tools.with(|tools| tools.engine.search(game, &limits)) {
            Ok(found) if !found.score().between(game.side_to_move(), winner).is_loss() => {
                return ClaimStatus::Unproven;
            }
            Ok(mut found) => found.lines.swap_remove(0).moves,
            Err(_) => Vec::new(),
        };
        // Nothing could be added that would mend it.
        self.gaps.lock().remove(&(key(game), winner));
        ClaimStatus::False { refutation }
    }

    fn wins(&self, game: &Game, winner: Colour) -> bool {
        if let Some(outcome) = game.outcome() {
            return outcome.winner() == Some(winner);
        }
        let key = (key(game), winner);
        if let Some(&wins) = self.known.lock().get(&key) {
            return wins;
        }
        let (wins, gap) =
            if game.side_to_move() == winner { self.attack(game) } else { self.defend(game) };
        if let Some(defences) = gap {
            self.gaps.lock().insert(key.clone(), Gap { moves: game.moves().to_vec(), defences });
        }
        self.known.lock().insert(key, wins);
        wins
    }

    /// Whether the side to move wins, and the gap if the library ends here too soon.
    fn attack(&self, game: &Game) -> (bool, Option<Moves>) {
        if self.has_vct(game) {
            return (true, None);
        }
        let after = game.legal_moves().filter_map(|point| game.after(Some(point)).ok());
        let listed: Vec<Game> = after.filter(|next| self.positions.contains(&key(next))).collect();
        let wins = listed.iter().any(|next| self.wins(next, game.side_to_move()));
        (wins, listed.is_empty().then(Vec::new))
    }

    fn has_vct(&self, game: &Game) -> bool {
        let problem =
            Problem { game: game.clone(), attacker: game.side_to_move(), mode: Mode::Vct };
        game.outcome().is_none() && problem.solve(&self.solver).verdict == Verdict::Win
    }

    /// Whether the side to move loses, and the defences that the library lacks.
    fn defend(&self, game: &Game) -> (bool, Option<Moves>) {
        let Some(open) = self.open_defences(game) else { return (false, None) };
        let (mut loses, mut missing) = (true, Vec::new());
        for defence in open {
            let next = game.after(defence).expect("the defence is legal");
            if self.positions.contains(&key(&next)) {
                loses &= self.wins(&next, !game.side_to_move());
            } else if !self.has_vct(&next) {
                missing.push(defence);
            }
        }
        (loses && missing.is_empty(), Some(missing).filter(|missing| !missing.is_empty()))
    }

    /// Those that a quick search for threats does not refute, the likeliest first. `None` if the
    /// side to move can make five.
    fn open_defences(&self, game: &Game) -> Option<Moves> {
        let (mut draft, mut open) = (Draft::default(), Moves::new());
        self.tools.with(|tools| {
            tools.refuter.set(game);
            loop {
                match tools.refuter.try_next(&mut draft) {
                    Trial::Failed => return None,
                    Trial::Finished => break,
                    Trial::Open { defence: Some(point), .. }
                        if open.iter().flatten().any(|&other| are_twins(game, point, other)) => {}
                    // Only renju lets a player pass.
                    Trial::Open { defence: None, .. } if game.rule() != Rule::Renju => {}
                    Trial::Open { defence, .. } => open.push(defence),
                    Trial::Refuted => {}
                }
            }
            open.sort_by_key(Option::is_none);
            Some(open)
        })
    }
}
