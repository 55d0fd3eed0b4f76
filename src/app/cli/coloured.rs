//! `show` and `analyze` for the three-colour games.

use std::time::Instant;

use anyhow::Result;
use serde_json::{Value, json};

use super::arguments::print;
use super::wording::{joined, score_json, verdict};
use crate::formats::diagram::Drawing;
use crate::games::Side;
use crate::games::procedure::Action;
use crate::games::tricolour::{ColouredGame, ColouredRule};
use crate::position::board::Point;
use crate::search::Limits;
use crate::study::player::{Choice, Player};

fn stones(game: &ColouredGame, side: Side) -> Vec<Point> {
    game.board().points_holding(side.cell()).into_iter().collect()
}

/// A red that a move carried has none.
fn number(game: &ColouredGame, point: Point) -> String {
    game.moves()
        .position(|played| played == point)
        .map_or(String::new(), |index| (index + 1).to_string())
}

fn captions(game: &ColouredGame) -> Vec<String> {
    let state = game
        .ending()
        .map_or(format!("{} is to move", game.mover()), |ending| format!("Result: {ending}"));
    let first = format!("{}, {}. {state}", game.rule(), game.board().size());
    [first].into_iter().chain(game.obligations()).map(|sentence| sentence + ".").collect()
}

pub fn as_text(game: &ColouredGame) -> String {
    let label = |point| {
        Some(format!("{}{}", Side::of(game.board().cell(point))?.letter(), number(game, point)))
    };
    let board = game.board().diagram(game.moves().count().to_string().len() + 2, label);
    format!("{board}\n\n{}", captions(game).join("\n"))
}

pub fn as_json(game: &ColouredGame) -> Value {
    let [black, white, red] = Side::ALL.map(|side| stones(game, side));
    json!({
        "rule": game.rule().to_string(), "size": game.board().size(), "black": black, "white": white, "red": red,
        "moves": game.moves().collect::<Vec<_>>(), "actions": game.actions(), "side": game.mover(),
        "next_red": game.due(), "obligations": game.obligations(),
        "result": game.ending().map(|ending| ending.to_string()),
        "winner": game.ending().and_then(|ending| ending.winner()),
    })
}

pub fn drawing(game: &ColouredGame) -> String {
    let moves: Vec<_> = game.moves().map(Some).collect();
    let drawing = Drawing::of(game.board(), &moves);
    drawing.finish(&captions(game))
}

pub fn analyze(
    game: &ColouredGame,
    mut player: Player,
    limits: &Limits,
    wants_json: bool,
) -> Result<()> {
    let started = Instant::now();
    let mut choices = player.coloured_choices(game, limits)?;
    choices.truncate(limits.lines);
    // The search for three has scores, but nothing that would make them win rates.
    let has_rates = game.rule() != ColouredRule::ThreePlayer;
    if wants_json {
        let line = |Choice { actions, worth, .. }: &Choice| {
            let mut line =
                joined(json!({ "move": actions.last(), "line": actions }), score_json(*worth));
            if !has_rates {
                line["win_rate"] = Value::Null;
            }
            line
        };
        let lines: Vec<Value> = choices.iter().map(line).collect();
        return print(joined(
            as_json(game),
            json!({ "lines": lines, "ms": started.elapsed().as_millis() }),
        ));
    }
    print(format_args!("{}\n", as_text(game)))?;
    choices.iter().zip(1..).try_for_each(|(Choice { actions, worth, .. }, rank)| {
        let worth = if has_rates || worth.is_win() { verdict(*worth) } else { worth.to_string() };
        print(format_args!("{rank:2}. {worth:>11}  {}", Action::names(actions)))
    })
}
