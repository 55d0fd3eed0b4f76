//! `kagetsu show`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::arguments::{print, write_out};
use super::coloured;
use super::position::{Given, PositionArguments};
use super::wording::{board, caption, joined, move_number, position_json};
use crate::formats::diagram::{Drawing, PAINTS};
use crate::formats::record::notation::{names, one_line};
use crate::formats::record::{Note, Record};
use crate::games::terms;
use crate::position::board::{Colour, Point};
use crate::position::game::Game;
use crate::position::threats::{Tables, Threat};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    position: PositionArguments,
    /// Draw an SVG diagram, on standard output or in OUT.svg
    #[arg(long, value_name = "OUT.svg", num_args = 0..=1)]
    svg: Option<Option<PathBuf>>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(mut arguments: Arguments) -> Result<()> {
    // In `show --svg game.psq`, the game is not to be overwritten.
    let is_position =
        |path: &mut PathBuf| path.extension().is_none_or(|end| !end.eq_ignore_ascii_case("svg"));
    if let Some(word) = arguments.svg.as_mut().and_then(|out| out.take_if(is_position)) {
        arguments.position.moves.insert(0, word.into());
    }
    let Arguments { position, svg, json } = arguments;
    ensure!(!json || svg != Some(None), "--json and --svg cannot both use standard output");
    let (diagram, object, text) = match position.given()? {
        Given::Plain(record) => {
            let game = position.replay(&record)?;
            (drawing(&game, &record), as_json(&game, &record), as_text(&game, &record))
        }
        Given::Coloured(game) => {
            (coloured::drawing(&game), coloured::as_json(&game), coloured::as_text(&game))
        }
    };
    if let Some(out) = &svg {
        write_out(out.as_deref(), diagram.as_bytes())?;
    }
    match svg {
        Some(None) => Ok(()),
        _ if json => print(object),
        _ => print(text),
    }
}

/// The position as it would be with `colour` to move.
fn with_turn(game: &Game, colour: Colour) -> Game {
    Game::from_board(game.rule(), game.board().clone(), colour)
}

/// Black's, whoever is to move.
fn fouls(game: &Game) -> Vec<(Point, String)> {
    let turn = with_turn(game, Colour::Black);
    let fouls =
        game.size().points().filter_map(|point| Some((point, turn.foul(point)?.to_string())));
    fouls.filter(|_| game.outcome().is_none()).collect()
}

/// What `colour` could make with one stone, the greatest first, and where.
fn threats(game: &Game, colour: Colour) -> Vec<(&'static str, Vec<Point>)> {
    let turn = with_turn(game, colour);
    let threat = |point| Tables::of(game.rule()).threat_at(game.board(), point, colour);
    let mut points: Vec<Point> = turn
        .legal_moves()
        .filter(|&point| game.outcome().is_none() && threat(point) >= Threat::OpenThree)
        .collect();
    points.sort_by_key(|&point| std::cmp::Reverse(threat(point)));
    let mut kinds: Vec<(&str, Vec<Point>)> = Vec::new();
    for point in points {
        let name = terms::threat(&turn, point).expect("it is a three or more");
        match kinds.iter_mut().find(|kind| kind.0 == name) {
            Some(kind) => kind.1.push(point),
            None => kinds.push((name, vec![point])),
        }
    }
    kinds
}

pub fn players(info: &Note) -> Option<String> {
    let [black, white] = ["PB", "PW"].map(|name| info.get(name));
    let result = info.get("RE").map_or(String::new(), |result| format!(", recorded as {result}"));
    black.or(white).map(|_| {
        one_line(&format!(
            "{} (Black) v {} (White){result}",
            black.unwrap_or("?"),
            white.unwrap_or("?")
        ))
    })
}

/// That of the position.
fn comment<'a>(game: &Game, record: &'a Record) -> &'a str {
    &record.nodes[game.moves().len()].note().comment
}

fn as_text(game: &Game, record: &Record) -> String {
    let mut lines = vec![board(game), String::new()];
    lines.extend(players(record.info()));
    lines.push(caption(game));
    let fouls: Vec<String> =
        fouls(game).iter().map(|(point, kind)| format!("{point} ({kind})")).collect();
    if !fouls.is_empty() {
        lines.push(format!("Forbidden to Black: {}", fouls.join(", ")));
    }
    for colour in [game.side_to_move(), !game.side_to_move()] {
        lines.extend(
            threats(game, colour)
                .iter()
                .map(|(name, points)| format!("{colour}'s {name}: {}", names(points))),
        );
    }
    lines.extend(comment(game, record).lines().map(|line| format!("> {}", one_line(line))));
    lines.join("\n")
}

fn as_json(game: &Game, record: &Record) -> serde_json::Value {
    let fouls: Vec<_> =
        fouls(game).iter().map(|(point, kind)| json!({ "point": point, "kind": kind })).collect();
    let threats = Colour::BOTH.into_iter().flat_map(|side| {
        threats(game, side).into_iter().map(move |(name, points)| json!({ "side": side, "kind": terms::english(name), "points": points }))
    });
    let [black, white] = ["PB", "PW"].map(|name| record.info().get(name));
    let more = json!({
        "fouls": fouls, "threats": threats.collect::<Vec<_>>(), "comment": comment(game, record),
        "black_player": black, "white_player": white,
    });
    joined(position_json(game), more)
}

fn drawing(game: &Game, record: &Record) -> String {
    let mut drawing = Drawing::new(game.size());
    for (colour, point) in Colour::BOTH
        .into_iter()
        .flat_map(|colour| game.stones(colour).map(move |point| (colour, point)))
    {
        let number = move_number(game, point).map_or(String::new(), |number| number.to_string());
        drawing.stone(point, PAINTS[colour as usize], &number);
    }
    fouls(game).into_iter().for_each(|(point, _)| drawing.cross(point));
    drawing.finish(&players(record.info()).into_iter().chain([caption(game)]).collect::<Vec<_>>())
}
