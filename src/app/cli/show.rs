//! `kagetsu show`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::arguments::{print, write_out};
use super::branches::Continuation;
use super::position::{Given, PositionArguments};
use super::wording::{board, caption, joined, position_json};
use super::{coloured, outputs};
use crate::formats::diagram::Drawing;
use crate::formats::record::{Note, Record};
use crate::games::notation::{names, one_line};
use crate::games::terms;
use crate::position::board::{Colour, Point};
use crate::position::game::Game;
use crate::position::threats::{Tables, Threat};

/// Quiet moves are listed only while a colour has fewer kinds of move than this.
const MOST_KINDS: usize = 3;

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
    arguments.svg.iter().flatten().try_for_each(|path| outputs::check_folder(path))?;
    // In `show --svg game.psq`, the game is not to be overwritten.
    let is_position =
        |path: &mut PathBuf| path.extension().is_none_or(|end| !end.eq_ignore_ascii_case("svg"));
    if let Some(word) = arguments.svg.as_mut().and_then(|out| out.take_if(is_position)) {
        arguments.position.moves.insert(0, word.into());
    }
    let Arguments { position, svg, json } = arguments;
    ensure!(!json || svg != Some(None), "--json and --svg cannot both use standard output");
    let (diagram, object, text) = match position.given()? {
        Given::Plain(place) => {
            let (record, branches) = (place.line(), Continuation::all_at(&place));
            let game = position.replay(&record)?;
            let (object, text) =
                (as_json(&game, &record, &branches), as_text(&game, &record, &branches));
            (drawing(&game, &record), object, text)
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

type Kinds = Vec<(&'static str, Vec<Point>)>;

/// What `colour` could make with one stone, the greatest first, and where: its threats, and its
/// quiet moves.
fn prospects(game: &Game, colour: Colour) -> [Kinds; 2] {
    let turn = game.with_turn(colour);
    let threat = |point| Tables::of(game.rule()).threat_at(game.board(), point, colour);
    let (mut threats, quiet): (Vec<Point>, Vec<Point>) = (turn.legal_moves())
        .filter(|_| game.outcome().is_none())
        .partition(|&point| threat(point) >= Threat::OpenThree);
    threats.sort_by_key(|&point| std::cmp::Reverse(threat(point)));
    let grouped = |points: Vec<Point>, name: fn(&Game, Point) -> Option<&'static str>| {
        let mut kinds = Kinds::new();
        for (name, point) in points.into_iter().filter_map(|it| Some((name(&turn, it)?, it))) {
            match kinds.iter_mut().find(|kind| kind.0 == name) {
                Some(kind) => kind.1.push(point),
                None => kinds.push((name, vec![point])),
            }
        }
        kinds
    };
    let mut quiet = grouped(quiet, terms::quiet);
    quiet.sort_by_key(|kind| terms::QUIET.iter().position(|&name| name == kind.0));
    [grouped(threats, terms::threat), quiet]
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

fn as_text(game: &Game, record: &Record, branches: &[Continuation]) -> String {
    let mut lines = vec![board(game), String::new()];
    lines.extend(players(record.info()));
    lines.push(caption(game));
    let fouls: Vec<String> =
        game.blacks_fouls().iter().map(|(point, kind)| format!("{point} ({kind})")).collect();
    if !fouls.is_empty() {
        lines.push(format!("Forbidden to Black: {}", fouls.join(", ")));
    }
    for colour in [game.side_to_move(), !game.side_to_move()] {
        let [threats, quiet] = prospects(game, colour);
        let room = MOST_KINDS.saturating_sub(threats.len());
        lines.extend(threats.iter().chain(quiet.iter().take(room)).map(|(name, points)| {
            let article = if name.starts_with('o') { "an" } else { "a" };
            format!("{colour} can make {article} {name} at {}", names(points))
        }));
    }
    lines.extend(comment(game, record).lines().map(|line| format!("> {}", one_line(line))));
    if !branches.is_empty() {
        lines.push("The file goes on with:".to_owned());
        lines.extend(branches.iter().map(Continuation::text));
    }
    lines.join("\n")
}

fn as_json(game: &Game, record: &Record, branches: &[Continuation]) -> serde_json::Value {
    let fouls: Vec<_> = game
        .blacks_fouls()
        .iter()
        .map(|(point, kind)| json!({ "point": point, "kind": kind.to_string() }))
        .collect();
    let (mut threats, mut quiet) = (Vec::new(), Vec::new());
    for side in Colour::BOTH {
        for (list, kinds) in [&mut threats, &mut quiet].into_iter().zip(prospects(game, side)) {
            list.extend(kinds.into_iter().map(|(name, points)| {
                json!({ "side": side, "kind": terms::english(name), "points": points })
            }));
        }
    }
    let [black, white] = ["PB", "PW"].map(|name| record.info().get(name));
    let more = json!({
        "fouls": fouls, "threats": threats, "quiet_moves": quiet, "comment": comment(game, record),
        "black_player": black, "white_player": white, "branches": branches,
    });
    joined(position_json(game), more)
}

fn drawing(game: &Game, record: &Record) -> String {
    Drawing::of_game(game)
        .finish(&players(record.info()).into_iter().chain([caption(game)]).collect::<Vec<_>>())
}
