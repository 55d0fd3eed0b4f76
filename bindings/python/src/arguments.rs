//! Between Python's values and Kagetsu's.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use kagetsu::{Limits, Point, Size};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

pub fn refusal(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn parse<T: FromStr<Err: Display>>(text: &str) -> PyResult<T> {
    text.parse().map_err(refusal)
}

/// Python's name for a colour, a foul or the like.
pub fn word(value: impl Display) -> String {
    value.to_string().to_lowercase()
}

pub fn names(items: &[impl Display]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

pub fn within(name: &str, value: i64, most: u64) -> PyResult<u64> {
    let value = u64::try_from(value).ok().filter(|value| (1..=most).contains(value));
    value.ok_or_else(|| refusal(format!("{name} must be from 1 to {most}")))
}

/// Nothing, a side, a width and a height, or a text such as `15x20`.
pub fn size(value: Option<&Bound<PyAny>>) -> PyResult<Size> {
    let Some(value) = value else { return Ok(Size::default()) };
    match value.extract::<(i64, i64)>() {
        Ok((width, height)) => parse(&format!("{width}x{height}")),
        Err(_) => parse(&value.str()?.to_cow()?),
    }
}

/// A move's text, from itself or from a row and a column of the arrays.
pub fn move_text(value: &Bound<PyAny>) -> PyResult<String> {
    if let Ok(text) = value.extract() {
        return Ok(text);
    }
    let wrong = |_| {
        PyTypeError::new_err(format!(
            "a move is a text such as 'h8', or (row, column), and not {value:?}"
        ))
    };
    let (row, column): (i64, i64) = value.extract().map_err(wrong)?;
    let point = Option::zip(column.try_into().ok(), row.try_into().ok())
        .and_then(|it| Point::new(it.0, it.1));
    point.map(word).ok_or_else(|| refusal(format!("({row}, {column}) is off the board")))
}

/// With no limit at all, a search takes `usual` seconds.
pub fn limits(
    time: Option<f64>,
    nodes: Option<i64>,
    depth: Option<i64>,
    usual: f64,
) -> PyResult<Limits> {
    let mut limits = Limits::default();
    match time.or((nodes.is_none() && depth.is_none()).then_some(usual)) {
        Some(seconds) if seconds > 0.0 => limits.turn = Duration::try_from_secs_f64(seconds).ok(),
        Some(_) => return Err(refusal("time must be more than 0 seconds")),
        None => {}
    }
    limits.nodes = nodes.map(|nodes| within("nodes", nodes, 1 << 50)).transpose()?;
    limits.depth =
        depth.map(|depth| within("depth", depth, 200).map(|it| it as u32)).transpose()?;
    Ok(limits)
}

/// A NumPy array with a row for each of the board's, from row 1 up.
pub fn array<'py, const BYTES: usize>(
    py: Python<'py>,
    (size, kind): (Size, &str),
    value: impl Fn(Point) -> [u8; BYTES],
) -> PyResult<Bound<'py, PyAny>> {
    let row = |row| (0..size.width()).filter_map(move |column| Point::new(column, row));
    let bytes: Vec<u8> = (0..size.height()).flat_map(row).flat_map(value).collect();
    let flat =
        py.import("numpy")?.call_method1("frombuffer", (PyByteArray::new(py, &bytes), kind))?;
    flat.call_method1("reshape", (size.height(), size.width()))
}
