//! `kagetsu.Engine`, and what it finds.

use std::collections::HashMap;
use std::sync::mpsc::Sender;
use std::sync::{Mutex, MutexGuard, TryLockError};

use kagetsu::{Evaluation, Network, Options, Player};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::arguments::{array, limits, names, parse, refusal, within, word};
use crate::game::Game;
use crate::waiting::{wait, wait_for};

const USUAL_SECONDS: f64 = 1.0;

/// A move and its expected continuation. Its numbers are for the side to move.
#[pyclass(module = "kagetsu", frozen, get_all)]
#[derive(Clone)]
pub struct Line {
    moves: Vec<String>,
    win_rate: f64,
    /// Such as "+120", or "+M7" for a proven five in at most 7 plies.
    score: String,
    /// For a proven win or loss, the most plies that the five can take.
    plies_to_five: Option<usize>,
}

#[pymethods]
impl Line {
    fn __repr__(&self) -> String {
        format!("<Line {} ({:.0}%): {}>", self.score, 100.0 * self.win_rate, self.moves.join(" "))
    }
}

/// The findings of a search, so far or in the end.
#[pyclass(module = "kagetsu", frozen, get_all)]
pub struct Analysis {
    best_move: String,
    /// That of the best move, for the side to move.
    win_rate: f64,
    /// The best first.
    lines: Vec<Line>,
    depth: u32,
    nodes: u64,
    /// In seconds.
    time: f64,
}

#[pymethods]
impl Analysis {
    fn __repr__(&self) -> String {
        format!(
            "<Analysis to depth {}: {} ({:.0}%)>",
            self.depth,
            self.best_move,
            100.0 * self.win_rate
        )
    }
}

impl From<&kagetsu::Analysis> for Analysis {
    fn from(analysis: &kagetsu::Analysis) -> Self {
        let line = |kagetsu::Line { score, moves, .. }: &kagetsu::Line| Line {
            moves: names(moves),
            win_rate: score.win_rate(),
            score: score.to_string(),
            plies_to_five: score.plies_to_five(),
        };
        Self {
            best_move: word(analysis.best_move()),
            win_rate: analysis.score().win_rate(),
            lines: analysis.lines.iter().map(line).collect(),
            depth: analysis.depth,
            nodes: analysis.nodes,
            time: analysis.time.as_secs_f64(),
        }
    }
}

/// Searches games of any rule and size. Engines share nothing, so each may have its own thread.
#[pyclass(module = "kagetsu", frozen)]
pub struct Engine(Mutex<Player>);

impl Engine {
    fn player(&self) -> PyResult<MutexGuard<'_, Player>> {
        match self.0.try_lock() {
            Ok(player) => Ok(player),
            Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => {
                Err(PyRuntimeError::new_err("this engine is already searching"))
            }
        }
    }
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (level=10, *, threads=1, hash_mib=32, network=None, seed=None))]
    fn new(
        level: i64,
        threads: i64,
        hash_mib: i64,
        network: Option<&[u8]>,
        seed: Option<i64>,
    ) -> PyResult<Self> {
        let mut options = Options::default();
        options.level = parse(&level.to_string())?;
        options.threads = within("threads", threads, 256)? as usize;
        options.hash_bytes = (within("hash_mib", hash_mib, 4096)? as usize).saturating_mul(1 << 20);
        options.seed = seed.map_or_else(|| fastrand::u64(..), i64::cast_unsigned);
        if let Some(bytes) = network {
            options.evaluation = Evaluation::Network(Network::from_bytes(bytes).map_err(refusal)?);
        }
        Ok(Self(Mutex::new(Player::new(options))))
    }

    /// Finds the best moves, in one second unless a limit is given.
    #[pyo3(signature = (game, *, time=None, nodes=None, depth=None, lines=1, progress=None))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn search(
        &self,
        py: Python,
        game: Game,
        time: Option<f64>,
        nodes: Option<i64>,
        depth: Option<i64>,
        lines: i64,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Analysis> {
        let (mut limits, player) =
            (limits(time, nodes, depth, USUAL_SECONDS)?, &mut *self.player()?);
        (limits.lines, limits.is_analysis) =
            (within("lines", lines, 26 * 26)? as usize, time.is_some());
        let is_watched = progress.is_some();
        let search = |news: Sender<Analysis>| {
            player.engine().search_with_progress(game.0.game(), &limits, |so_far| {
                is_watched.then(|| news.send(so_far.into()));
            })
        };
        let hear = |py: Python, so_far| {
            progress.as_ref().map(|it| it.call1(py, (so_far,))).transpose().map(drop)
        };
        Ok((&wait_for(py, &limits.stop, search, hear)?.map_err(refusal)?).into())
    }

    /// Makes the next move or the next steps of the procedure in the game, and returns them.
    #[pyo3(signature = (game, *, time=None, nodes=None))]
    fn play(
        &self,
        game: &Bound<Game>,
        time: Option<f64>,
        nodes: Option<i64>,
    ) -> PyResult<Vec<String>> {
        let (limits, player) = (limits(time, nodes, None, USUAL_SECONDS)?, &mut *self.player()?);
        let mut state = game.try_borrow()?.0.clone();
        let actions =
            wait(game.py(), &limits.stop, || player.choose(&state, &limits))?.map_err(refusal)?;
        actions.iter().try_for_each(|&action| state.play(action)).map_err(refusal)?;
        game.try_borrow_mut()?.0 = state;
        Ok(names(&actions))
    }

    /// The chance that each point is the best, by the network alone, laid out as in Game.to_array.
    fn policy<'py>(&self, py: Python<'py>, game: Game) -> PyResult<Bound<'py, PyAny>> {
        let (game, player) = (game.0.game(), &mut *self.player()?);
        let chances: HashMap<_, _> =
            py.detach(|| player.engine().policy(game)).map_err(refusal)?.into_iter().collect();
        array(py, (game.size(), "float32"), |point| {
            chances.get(&point).unwrap_or(&0.0).to_ne_bytes()
        })
    }

    /// Forgets earlier searches.
    fn clear(&self) -> PyResult<()> {
        self.player().map(|mut player| player.engine().clear())
    }
}
