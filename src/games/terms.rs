//! What players call a move.

use crate::position::board::{Direction, Point};
use crate::position::game::Game;
use crate::position::threats::{Tables, Threat};

/// The name of the move on `point`, in English and Chinese. `attacks` says whether it is one of a
/// winning attack, in which even a quiet move is a threat.
pub fn name(game: &Game, point: Point, attacks: bool) -> &'static str {
    let (tables, side) = (Tables::of(game.rule()), game.side_to_move());
    let is_four = tables.threat_at(game.board(), point, side) >= Threat::Four;
    match threat(game, point) {
        _ if !is_four && game.greatest_threat(!side) == Threat::Five => "block",
        Some(name) => name,
        None if attacks => "winning threat (做杀)",
        None => "defence",
    }
}

/// The name of what the move makes, if that is an open three or more.
pub fn threat(game: &Game, point: Point) -> Option<&'static str> {
    let (tables, side) = (Tables::of(game.rule()), game.side_to_move());
    let shapes = tables.shapes(game.board(), point, side);
    let fours = Direction::ALL
        .into_iter()
        .filter(|&direction| shapes.along(direction) >= crate::position::threats::Shape::Four)
        .count();
    Some(match tables.threat_at(game.board(), point, side) {
        Threat::Five => "five (连五)",
        Threat::OpenFour if fours > 1 => "double four (四四)",
        Threat::OpenFour => "open four (活四)",
        threat if threat >= Threat::Four && is_trap(game, point) => "foul trap (抓禁手)",
        Threat::FourThree => "four-three (四三)",
        Threat::Four | Threat::FourPlus => "four (冲四)",
        // With fouls, one of the two must be a false three.
        Threat::DoubleThree if !game.rule().has_fouls(side) => "double three (三三)",
        threat if threat >= Threat::OpenThree => "open three (活三)",
        _ => return None,
    })
}

/// A name without its Chinese.
pub fn english(name: &str) -> &str {
    name.split(" (").next().unwrap_or(name)
}

/// Whether the block of the four on `point` is forbidden.
fn is_trap(game: &Game, point: Point) -> bool {
    let (mut after, side) = (game.clone(), game.side_to_move());
    let is_forbidden_block = |after: &Game, block| {
        after.foul(block).is_some()
            && Tables::of(game.rule()).makes_five(after.board(), block, side)
    };
    after.play(point).is_ok() && game.size().points().any(|block| is_forbidden_block(&after, block))
}
