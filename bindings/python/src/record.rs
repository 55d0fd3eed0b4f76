//! `kagetsu.Record`, and files as bytes. kagetsu/__init__.py does the rest.

use kagetsu::Colour;
use pyo3::prelude::*;

use crate::arguments::{self, parse, refusal, word};
use crate::game::Game;

/// A game or a library, with its players, comments and variations.
#[pyclass(module = "kagetsu", from_py_object)]
#[derive(Clone)]
pub struct Record(pub kagetsu::Record);

#[pymethods]
impl Record {
    #[new]
    #[pyo3(signature = (game, *, black="", white=""))]
    fn new(game: Game, black: &str, white: &str) -> Self {
        let mut record = Self((&game.0).into());
        record.set_black(Some(black));
        record.set_white(Some(white));
        record
    }

    /// The game at the end of the main line.
    fn game(&self) -> PyResult<Game> {
        self.0.game().map(Game).map_err(refusal)
    }

    /// The one that the file states, or else the one that such files usually hold.
    #[getter]
    fn rule(&self) -> String {
        word(self.0.rule())
    }

    #[setter]
    fn set_rule(&mut self, rule: &str) -> PyResult<()> {
        parse(rule).map(|rule| self.0.set_rule(rule))
    }

    #[getter]
    fn black(&self) -> Option<&str> {
        self.0.player(Colour::Black)
    }

    #[setter]
    fn set_black(&mut self, name: Option<&str>) {
        self.0.set_player(Colour::Black, name.unwrap_or_default());
    }

    #[getter]
    fn white(&self) -> Option<&str> {
        self.0.player(Colour::White)
    }

    #[setter]
    fn set_white(&mut self, name: Option<&str>) {
        self.0.set_player(Colour::White, name.unwrap_or_default());
    }

    #[getter]
    fn event(&self) -> Option<&str> {
        self.0.event()
    }

    #[getter]
    fn date(&self) -> Option<&str> {
        self.0.date()
    }

    /// "Black wins", "White wins" or "draw".
    #[getter]
    fn result(&self) -> Option<&str> {
        self.0.result()
    }

    /// The comment on the start, and that on each move of the main line.
    #[getter]
    fn comments(&self) -> Vec<&str> {
        self.0.comments().collect()
    }

    fn __repr__(&self) -> String {
        format!("<Record {} v {}>", self.black().unwrap_or("?"), self.white().unwrap_or("?"))
    }
}

/// With the warnings.
#[pyfunction]
pub fn read(
    py: Python,
    data: &[u8],
    size: Option<&Bound<PyAny>>,
    encoding: Option<&str>,
) -> PyResult<(Vec<Record>, Vec<String>)> {
    let size = size.map(|size| arguments::size(Some(size))).transpose()?;
    let found = py.detach(|| kagetsu::Record::read(data, size, encoding)).map_err(refusal)?;
    Ok((found.records.into_iter().map(Record).collect(), found.warnings))
}

/// With the warnings.
#[pyfunction]
pub fn write(records: Vec<Record>, format: &str) -> PyResult<(Vec<u8>, Vec<String>)> {
    let records: Vec<_> = records.into_iter().map(|record| record.0).collect();
    let written = kagetsu::Record::write(&records, parse(format)?).map_err(refusal)?;
    Ok((written.bytes, written.warnings))
}
