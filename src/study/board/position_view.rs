//! A position as the page draws it.

use serde_json::{Value, json};

use crate::eval::Score;
use crate::games::opening::named::Named;
use crate::games::{Ending, Side, terms};
use crate::position::board::{Board, Colour, Point};
use crate::position::game::Game;

pub fn score_json(score: Score) -> Value {
    json!({ "winRate": score.win_rate(), "plies": score.plies_to_five() })
}

/// `game` is the same position, if it has two colours and a plain rule.
pub fn position_json(board: &Board, moves: &[Option<Point>], game: Option<&Game>) -> Value {
    let stone = |point| {
        let index = moves.iter().position(|&played| played == Some(point));
        let side = Side::of(board.cell(point))?;
        Some(json!({ "point": point, "side": side, "number": index.map(|index| index + 1) }))
    };
    let fouls = game.into_iter().flat_map(Game::blacks_fouls);
    let fouls = fouls.map(|(point, kind)| json!({ "point": point, "kind": kind.to_string() }));
    json!({
        "size": board.size(), "last": moves.last(), "opening": game.and_then(Named::of),
        "stones": board.size().points().filter_map(stone).collect::<Vec<_>>(),
        "fouls": fouls.collect::<Vec<_>>(), "threats": game.map(threats).unwrap_or_default(),
    })
}

/// Where either colour would make an open three or more.
fn threats(game: &Game) -> Vec<Value> {
    let mut threats = Vec::new();
    for side in Colour::BOTH.into_iter().filter(|_| game.outcome().is_none()) {
        let turn = game.with_turn(side);
        threats.extend(turn.legal_moves().filter_map(|point| {
            let kind = terms::english(terms::threat(&turn, point)?);
            Some(json!({ "point": point, "side": side, "kind": kind }))
        }));
    }
    threats
}

pub fn ending_json(ending: Ending) -> Value {
    let (kind, loser) = match ending {
        Ending::Five(_) => ("five", None),
        Ending::Foul(_) => ("foul", Some(Side::Black)),
        Ending::Missed(loser, _) => ("missed-red", Some(loser.into())),
        Ending::OnTime { loser, .. } => ("time", Some(loser)),
        Ending::Resignation { loser, .. } | Ending::Forfeit { loser, .. } => {
            ("resigned", Some(loser))
        }
        _ => ("draw", None),
    };
    json!({ "kind": kind, "winner": ending.winner(), "loser": loser })
}
