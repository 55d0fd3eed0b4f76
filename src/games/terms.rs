//! What players call a move.

use crate::position::board::{Direction, Point};
use crate::position::game::Game;
use crate::position::rules::with_variant;
use crate::position::threats::{Position, Shape, Tables, Threat};
use crate::proof::find_vcf;

/// The most fours that are tried to see whether a move threatens a VCF.
const VCF_BUDGET: i32 = 200;
const DOUBLE_THREAT: &str = "double threat (一子双杀)";
const WINNING_THREAT: &str = "winning threat (做杀)";
/// The names of the moves that make less than an open three, the greatest first.
pub const QUIET: [&str; 5] =
    [DOUBLE_THREAT, WINNING_THREAT, "closed three (眠三)", "open two (活二)", "closed two (眠二)"];

/// The name of the move on `point`, in English and Chinese. `attacks` says whether it is one of a
/// winning attack, in which even a quiet move is a threat.
pub fn name(game: &Game, point: Point, attacks: bool) -> &'static str {
    let (tables, side) = (Tables::of(game.rule()), game.side_to_move());
    let is_four = tables.threat_at(game.board(), point, side) >= Threat::Four;
    match threat(game, point) {
        _ if !is_four && game.greatest_threat(!side) == Threat::Five => "block",
        Some(name) => name,
        None if attacks => winning_threat(game, point).unwrap_or(WINNING_THREAT),
        None => "defence",
    }
}

/// The name of what the move makes, if that is an open three or more.
pub fn threat(game: &Game, point: Point) -> Option<&'static str> {
    let (tables, side) = (Tables::of(game.rule()), game.side_to_move());
    let shapes = tables.shapes(game.board(), point, side);
    let fours = Direction::ALL
        .into_iter()
        .filter(|&direction| shapes.along(direction) >= Shape::Four)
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

/// One of [`QUIET`], for a move that [`threat`] has no name for.
pub fn quiet(game: &Game, point: Point) -> Option<&'static str> {
    let shapes = Tables::of(game.rule()).shapes(game.board(), point, game.side_to_move());
    let shape = match shapes.each().into_iter().max() {
        Some(Shape::ClosedThree) => Some(QUIET[2]),
        Some(Shape::OpenTwo | Shape::WideTwo) => Some(QUIET[3]),
        Some(Shape::ClosedTwo) => Some(QUIET[4]),
        _ => None,
    };
    winning_threat(game, point).or(shape)
}

/// Whether a new VCF would follow the move, and whether any one stone can stop that. A four only
/// puts the answer off, so it does not count as one.
fn winning_threat(game: &Game, point: Point) -> Option<&'static str> {
    with_variant!(game.rule(), V => {
        let position = &mut Position::<V>::new(game.board(), game.side_to_move());
        if position.faces_five() || find_vcf(position, VCF_BUDGET).is_some() {
            return None;
        }
        position.make(point);
        let is_quiet = |&reply: &Point| {
            !position.is_foul(reply) && position.threat(reply, position.side()) < Threat::Four
        };
        let replies: Vec<Point> = position.empty().into_iter().filter(is_quiet).collect();
        let mut wins_after = |reply: Option<Point>| {
            match reply {
                Some(reply) => position.make(reply),
                None => position.pass(),
            }
            let wins = find_vcf(position, VCF_BUDGET).is_some();
            position.undo();
            wins
        };
        wins_after(None).then(|| match replies.into_iter().map(Some).all(wins_after) {
            true => DOUBLE_THREAT,
            false => WINNING_THREAT,
        })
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::notation::move_list;
    use crate::position::board::{Cell, Colour, Size};
    use crate::position::rules::Rule;

    #[test]
    fn quiet_moves_are_named_as_players_name_them() {
        let name = |black: &str, white: &str, point: &str| {
            let stones = [(black, Cell::Black), (white, Cell::White)].into_iter().flat_map(
                |(text, cell)| move_list(text).unwrap().into_iter().map(move |point| (point, cell)),
            );
            let game = Game::set_up(Rule::Freestyle, Size::default(), stones, Colour::Black);
            quiet(&game.unwrap(), point.parse().unwrap()).map(english)
        };
        assert_eq!(name("h8", "", "a1"), None);
        assert_eq!(name("h8", "", "i8"), Some("open two"));
        assert_eq!(name("h8", "g8", "i8"), Some("closed two"));
        assert_eq!(name("h8 i8", "g8", "j8"), Some("closed three"));
        // Then k8 would be a four-three.
        assert_eq!(name("h8 i8 k9 k10", "g8", "j8"), Some("winning threat"));
        // And so would j5, on other lines.
        let black = "h8 i8 k9 k10 j7 j6 i4 h3";
        assert_eq!(name(black, "g8 j9", "j8"), Some("double threat"));
    }
}
