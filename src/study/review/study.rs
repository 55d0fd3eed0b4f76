//! What the engine and the solver find in each position of a game.

use rayon::prelude::*;

use crate::engine::solver::{self, Problem, Verdict};
use crate::engine::{Engine, Options};
use crate::position::board::Point;
use crate::position::game::Game;
use crate::proof::Mode;
use crate::proof::tree::Proof;
use crate::proof::verify::verify;
use crate::search::{Exclusions, Limits, Line};

/// The solver gets one part of a position's time for so many of the search's.
const SEARCH_PARTS: u32 = 3;

pub struct Settings {
    pub options: Options,
    /// For each position.
    pub limits: Limits,
}

/// A win whose proof the checker has accepted.
#[derive(Clone, Debug)]
pub struct Win {
    pub mode: Mode,
    pub line: Vec<Point>,
    pub proof: Proof,
}

pub struct Finding {
    pub game: Game,
    pub played: Option<Point>,
    /// The best move but for the one played, which the later positions judge. `None` once the game
    /// is over.
    pub other: Option<Line>,
    pub win: Option<Win>,
}

/// One for the position before each move, and one for the last. Runs on the current rayon pool.
pub fn study(game: &Game, settings: &Settings, progress: impl Fn() + Sync) -> Vec<Finding> {
    let (mut positions, mut earlier) = (vec![(game.clone(), None)], game.clone());
    while let Some(&played) = earlier.moves().last() {
        earlier.undo();
        positions.push((earlier.clone(), played));
    }
    positions.reverse();
    let find = |(game, played): (Game, Option<Point>)| {
        let (other, win) = match game.outcome() {
            None => (best_other(&game, played, settings), forced_win(&game, settings)),
            Some(_) => (None, None),
        };
        progress();
        Finding { game, played, other, win }
    };
    positions.into_par_iter().with_max_len(1).map(find).collect()
}

fn best_other(
    game: &Game,
    played: Option<Point>,
    Settings { options, limits }: &Settings,
) -> Option<Line> {
    let turn = limits.turn.map(|time| time / (SEARCH_PARTS + 1) * SEARCH_PARTS);
    let limits = Limits { turn, exclusions: Exclusions::first_moves(played), ..limits.clone() };
    Some(Engine::new(options.clone()).search(game, &limits).ok()?.lines.swap_remove(0))
}

fn forced_win(game: &Game, Settings { options, limits }: &Settings) -> Option<Win> {
    let settings = solver::Settings {
        options: options.clone(),
        time: limits.turn.map(|time| time / (SEARCH_PARTS + 1)),
        nodes: limits.nodes.map(|nodes| nodes / u64::from(SEARCH_PARTS)),
        stop: limits.stop.clone(),
        shortest: false,
        wants_proof: true,
    };
    [Mode::Vcf, Mode::Vct].into_iter().find_map(|mode| {
        let problem = Problem { game: game.clone(), attacker: game.side_to_move(), mode };
        let solution =
            Some(problem.solve(&settings)).filter(|solution| solution.verdict == Verdict::Win)?;
        let proof = solution.proof.filter(|proof| verify(proof).is_ok())?;
        Some(Win { mode, line: solution.line, proof })
    })
}
