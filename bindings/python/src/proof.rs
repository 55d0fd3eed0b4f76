//! `kagetsu.solve` and `kagetsu.verify`

use kagetsu::{Options, Stop};
use pyo3::prelude::*;

use crate::arguments::{limits, names, parse, refusal, within, word};
use crate::game::Game;
use crate::waiting::{pool, wait};

const USUAL_SECONDS: f64 = 10.0;

/// What the solver found. It is true if it is a win.
#[pyclass(module = "kagetsu", frozen, get_all)]
pub struct Solution {
    /// "win", "no-win", or "unknown" if a limit was reached.
    verdict: String,
    /// For a win: both sides' moves, up to the five or the four that cannot be answered.
    line: Vec<String>,
    /// For a win, if it was asked for: a file for `verify`.
    proof: Option<Vec<u8>>,
    nodes: u64,
    /// In seconds.
    time: f64,
}

#[pymethods]
impl Solution {
    fn __bool__(&self) -> bool {
        self.verdict == "win"
    }

    fn __repr__(&self) -> String {
        format!("<Solution {}>", [vec![self.verdict.clone()], self.line.clone()].concat().join(" "))
    }
}

/// Looks for a forced win of the side to move, for ten seconds unless a limit is given.
#[pyfunction]
#[pyo3(signature = (game, mode="vct", *, time=None, nodes=None, hash_mib=64, proof=false))]
pub fn solve(
    py: Python,
    game: Game,
    mode: &str,
    time: Option<f64>,
    nodes: Option<i64>,
    hash_mib: i64,
    proof: bool,
) -> PyResult<Solution> {
    let (game, mode, mut options) = (game.0.game(), parse(mode)?, Options::default());
    options.hash_bytes = (within("hash_mib", hash_mib, 4096)? as usize).saturating_mul(1 << 20);
    let limits = limits(time, nodes, None, USUAL_SECONDS)?;
    let work = || match proof {
        true => kagetsu::prove(game, mode, &options, &limits),
        false => kagetsu::solve(game, mode, &options, &limits).map(|solution| (solution, None)),
    };
    let (kagetsu::Solution { verdict, line, nodes, time, .. }, proof) =
        wait(py, &limits.stop, work)?.map_err(refusal)?;
    Ok(Solution {
        verdict: word(verdict),
        line: names(&line),
        proof,
        nodes,
        time: time.as_secs_f64(),
    })
}

/// What a proof shows.
#[pyclass(module = "kagetsu", frozen, get_all)]
pub struct Proven {
    game: Game,
    winner: String,
}

/// Checks the file of a proof against every legal defence. If it fails, a ValueError names the line.
#[pyfunction]
#[pyo3(signature = (proof, *, threads=None))]
pub fn verify(py: Python, proof: &[u8], threads: Option<i64>) -> PyResult<Proven> {
    let (stop, pool) = (Stop::default(), pool(threads)?);
    let proven =
        wait(py, &stop, || pool.install(|| kagetsu::verify(proof, &stop)))?.map_err(refusal)?;
    Ok(Proven { game: Game(proven.game.into()), winner: word(proven.winner) })
}
