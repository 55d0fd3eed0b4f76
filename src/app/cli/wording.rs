//! Positions and scores, as several commands put them.

use serde_json::{Value, json};

use crate::eval::Score;
use crate::games::opening::named::Named;
use crate::position::board::{Colour, Point};
use crate::position::game::Game;

pub fn percent(rate: f64) -> String {
    format!("{:.1}%", 100.0 * rate)
}

/// A win rate, or the plies to a proven five.
pub fn verdict(score: Score) -> String {
    match score.plies_to_five() {
        Some(plies) if score.is_win() => format!("wins in {plies}"),
        Some(plies) => format!("loses in {plies}"),
        None => percent(score.win_rate()),
    }
}

/// `score` is the protocol's text, such as `+84` or `-M6`.
pub fn score_json(score: Score) -> Value {
    let plies = |holds: bool| score.plies_to_five().filter(|_| holds);
    json!({ "score": score.to_string(), "win_rate": score.win_rate(), "wins_in": plies(score.is_win()), "loses_in": plies(score.is_loss()) })
}

pub fn move_number(game: &Game, point: Point) -> Option<usize> {
    game.moves().iter().position(|&played| played == Some(point)).map(|index| index + 1)
}

/// Each stone with its number, and `!` on each point that is forbidden to the side to move.
pub fn board(game: &Game) -> String {
    let label = |point| match (game.cell(point).colour(), move_number(game, point)) {
        (Some(colour), Some(number)) => Some(format!("{}{number}", ['X', 'O'][colour])),
        _ => game.foul(point).filter(|_| game.outcome().is_none()).map(|_| "!".to_owned()),
    };
    game.board().diagram(game.moves().len().to_string().len() + 2, label)
}

/// The rule, the opening's name, and the result or the side to move.
pub fn caption(game: &Game) -> String {
    let opening = Named::of(game).map_or(String::new(), |named| format!(", opening {named}"));
    let state = match game.outcome() {
        Some(outcome) => format!("Result: {outcome}."),
        None => format!("{} is to move.", game.side_to_move()),
    };
    format!("{}, {}{opening}. {state}", game.rule(), game.size())
}

pub fn position_json(game: &Game) -> Value {
    let [black, white] = Colour::BOTH.map(|colour| game.stones(colour).collect::<Vec<_>>());
    json!({
        "rule": game.rule(), "size": game.size(), "black": black, "white": white, "moves": game.moves(),
        "side": game.side_to_move(), "opening": Named::of(game),
        "result": game.outcome().map(|outcome| outcome.to_string()),
        "winner": game.outcome().and_then(|outcome| outcome.winner()),
    })
}

/// The fields of both objects.
pub fn joined(mut object: Value, more: Value) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut object, more) {
        fields.extend(more);
    }
    object
}
