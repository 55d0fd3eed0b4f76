//! `kagetsu.Game`

use kagetsu::{Cell, Format, Point, Procedure, ProcedureGame, Record};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::arguments::{self, move_text, names, parse, refusal, word};

/// A game in progress or finished, which may begin with an opening procedure.
#[pyclass(module = "kagetsu", from_py_object)]
#[derive(Clone)]
pub struct Game(pub ProcedureGame);

/// The words of one text, or of each of some moves.
fn words(moves: Option<&Bound<PyAny>>) -> PyResult<Vec<String>> {
    let texts: Vec<String> = match moves {
        None => Vec::new(),
        Some(text) if text.is_instance_of::<PyString>() => vec![text.extract()?],
        Some(moves) => moves.try_iter()?.map(|it| move_text(&it?)).collect::<PyResult<_>>()?,
    };
    Ok(texts.iter().flat_map(|text| text.split_whitespace()).map(str::to_owned).collect())
}

impl Game {
    fn point(&self, point: &Bound<PyAny>) -> PyResult<Point> {
        let point = parse(&move_text(point)?)?;
        let is_on_board = self.0.game().size().contains(point);
        is_on_board.then_some(point).ok_or_else(|| refusal(kagetsu::MoveError::OffBoard(point)))
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (moves=None, *, rule=None, size=None, procedure=None))]
    fn new(
        moves: Option<&Bound<PyAny>>,
        rule: Option<&str>,
        size: Option<&Bound<PyAny>>,
        procedure: Option<&str>,
    ) -> PyResult<Self> {
        let (procedure, size) =
            (procedure.map(parse::<Procedure>).transpose()?, arguments::size(size)?);
        let rule =
            rule.map(parse).transpose()?.or(procedure.map(|it| it.usual_rule)).unwrap_or_default();
        let mut game = Self(match procedure {
            Some(procedure) => ProcedureGame::new(procedure, rule, size).map_err(refusal)?,
            None => kagetsu::Game::new(rule, size).into(),
        });
        game.0.play_all(&words(moves)?.join(" ")).map_err(refusal)?;
        Ok(game)
    }

    /// A position from its stones, whose counts need not balance.
    #[staticmethod]
    #[pyo3(signature = (black, white, *, side="black", rule="freestyle", size=None))]
    fn set_up(
        black: &Bound<PyAny>,
        white: &Bound<PyAny>,
        side: &str,
        rule: &str,
        size: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        let mut stones = Vec::new();
        for (points, cell) in [(black, Cell::Black), (white, Cell::White)] {
            for word in words(Some(points))? {
                stones.push((parse(&word)?, cell));
            }
        }
        let game =
            kagetsu::Game::set_up(parse(rule)?, arguments::size(size)?, stones, parse(side)?);
        Ok(Self(game.map_err(refusal)?.into()))
    }

    /// Plays a point, "pass", a step such as "swap", or several. A foul is accepted, and loses the game.
    fn play(&mut self, action: &Bound<PyAny>) -> PyResult<()> {
        let text = Some(move_text(action)?).filter(|text| !text.trim().is_empty());
        self.0
            .play_all(&text.ok_or_else(|| refusal("there is no move in the text"))?)
            .map_err(refusal)
    }

    /// Takes back the last move or step.
    fn undo(&mut self) -> PyResult<()> {
        self.0.undo().then_some(()).ok_or_else(|| PyIndexError::new_err("there is nothing to undo"))
    }

    /// The empty points that are not forbidden to the side to move. There are none once it is over.
    fn legal_moves(&self) -> Vec<String> {
        self.0.game().legal_moves().filter(|_| !self.is_over()).map(word).collect()
    }

    /// Why a point is forbidden to the side to move, if it is.
    fn foul(&self, point: &Bound<PyAny>) -> PyResult<Option<String>> {
        Ok(self.0.game().foul(self.point(point)?).map(word))
    }

    /// The seat, 0 or 1, that has a colour now.
    fn seat_of(&self, colour: &str) -> PyResult<usize> {
        Ok(self.0.seat_of(parse(colour)?))
    }

    /// The stones by [row, column], from a1 at [0, 0]: 1 for black, -1 for white and 0 for none.
    fn to_array<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let game = self.0.game();
        let value =
            |point| game.cell(point).colour().map_or(0, |it| 1 - 2 * it as i8).to_ne_bytes();
        arguments::array(py, (game.size(), "int8"), value)
    }

    /// A diagram.
    fn to_svg(&self) -> String {
        self.0.game().to_svg()
    }

    /// An equal game, which can be played on without changing this one.
    fn copy(&self) -> Self {
        self.clone()
    }

    #[getter]
    fn rule(&self) -> String {
        word(self.0.game().rule())
    }

    /// The width and the height.
    #[getter]
    fn size(&self) -> (usize, usize) {
        (self.0.game().size().width(), self.0.game().size().height())
    }

    #[getter]
    fn procedure(&self) -> Option<String> {
        self.0.procedure().map(word)
    }

    /// The points that were played, and "pass" for each pass.
    #[getter]
    fn moves(&self) -> Vec<String> {
        self.0.game().moves().iter().map(|point| point.map_or("pass".to_owned(), word)).collect()
    }

    /// The steps of the procedure so far.
    #[getter]
    fn steps(&self) -> Vec<String> {
        names(self.0.steps())
    }

    /// The colour of the next stone.
    #[getter]
    fn side(&self) -> String {
        word(self.0.game().side_to_move())
    }

    /// The seat, 0 or 1, that is to act. Seat 0 starts with Black.
    #[getter]
    fn actor(&self) -> usize {
        self.0.actor()
    }

    /// What is to be done now, or how the game ended.
    #[getter]
    fn task(&self) -> String {
        self.0.task()
    }

    /// Whether the procedure is still going on.
    #[getter]
    fn is_opening(&self) -> bool {
        self.0.is_opening()
    }

    #[getter]
    fn is_over(&self) -> bool {
        self.0.game().outcome().is_some()
    }

    /// None while the game goes on, and after a draw.
    #[getter]
    fn winner(&self) -> Option<String> {
        self.0.game().outcome()?.winner().map(word)
    }

    fn __getitem__(&self, point: &Bound<PyAny>) -> PyResult<Option<String>> {
        Ok(self.0.game().cell(self.point(point)?).colour().map(word))
    }

    fn __str__(&self) -> String {
        self.0.game().to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Game of {} after '{}': {}>", self.rule(), self.moves().join(" "), self.task())
    }

    fn _repr_svg_(&self) -> String {
        self.to_svg()
    }

    fn __getstate__(&self) -> PyResult<Vec<u8>> {
        Ok(Record::write(&[Record::from(&self.0)], Format::Sgf).map_err(refusal)?.bytes)
    }

    fn __setstate__(&mut self, sgf: &[u8]) -> PyResult<()> {
        self.0 =
            Record::read(sgf, None, None).and_then(|it| it.records[0].game()).map_err(refusal)?;
        Ok(())
    }
}
