//! `kagetsu.review`

use kagetsu::Options;
use pyo3::prelude::*;

use crate::arguments::{limits, refusal};
use crate::game::Game;
use crate::record::Record;
use crate::waiting::{pool, wait};

const USUAL_SECONDS: f64 = 0.4;

#[derive(FromPyObject)]
pub enum Subject<'py> {
    Game(PyRef<'py, Game>),
    Record(Record),
}

/// Where a game was won and lost.
#[pyclass(module = "kagetsu", frozen)]
pub struct Review(kagetsu::Review);

#[pymethods]
impl Review {
    /// Where the game was lost, in a sentence.
    #[getter]
    fn conclusion(&self) -> String {
        self.0.conclusion()
    }

    /// Black's, before the first move and after each.
    #[getter]
    fn win_rates(&self) -> &[f64] {
        self.0.win_rates()
    }

    /// All of it, as `kagetsu review --json` gives it.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("json")?.call_method1("loads", (self.0.to_json(),))
    }

    /// A page that needs no other file.
    fn to_html(&self) -> String {
        self.0.to_html()
    }

    /// The game with remarks, and the better lines as variations.
    fn to_record(&self) -> Record {
        Record(self.0.to_record())
    }

    fn __repr__(&self) -> String {
        format!("<Review: {}>", self.0.conclusion())
    }
}

/// Finds the mistakes of a game. A limit holds for each position, and is 0.4 seconds by default.
#[pyfunction]
#[pyo3(signature = (game, *, time=None, nodes=None, threads=None))]
pub fn review(
    py: Python,
    game: Subject,
    time: Option<f64>,
    nodes: Option<i64>,
    threads: Option<i64>,
) -> PyResult<Review> {
    let record = match game {
        Subject::Game(game) => (&game.0).into(),
        Subject::Record(record) => record.0,
    };
    let (limits, pool) = (limits(time, nodes, None, USUAL_SECONDS)?, pool(threads)?);
    let work = || pool.install(|| kagetsu::Review::of(&record, &Options::default(), &limits));
    wait(py, &limits.stop, work)?.map(Review).map_err(refusal)
}
