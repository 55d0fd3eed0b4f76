//! The pieces that SGF files are written from.

use crate::board::{Colour, Point, Size};
use crate::rules::Rule;

/// The properties of a root node that name the game. `RU` holds the protocol's rule number.
pub fn header(rule: Rule, size: Size) -> String {
    let sides = match (size.width(), size.height()) {
        (width, height) if width == height => width.to_string(),
        (width, height) => format!("{width}:{height}"),
    };
    format!(
        "FF[4]GM[4]CA[UTF-8]AP[Kagetsu:{}]RU[{}]SZ[{sides}]",
        env!("CARGO_PKG_VERSION"),
        rule.code()
    )
}

pub fn point(size: Size, point: Point) -> String {
    let (x, y) = size.coordinates_from_top(point);
    [x, y].map(|place| char::from(b'a' + place as u8)).iter().collect()
}

pub fn colour(colour: Colour) -> char {
    ['B', 'W'][colour]
}

/// Keeps any text inside its value.
pub fn text(text: &str) -> String {
    text.replace('\\', "\\\\").replace(']', "\\]")
}
