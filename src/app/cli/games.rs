//! `kagetsu games`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use ratatui::text::Span;
use serde::Serialize;

use super::source::SourceArguments;
use crate::formats::record::{Builder, GameFilter, Listed, Phrase, typed_moves};
use crate::games::notation::one_line;
use crate::games::opening::named::Named;
use crate::position::board::{Point, Size};

/// A longer text sticks out of its column, and does not widen every row.
const WIDEST_COLUMN: usize = 40;

#[derive(clap::Args)]
pub struct Arguments {
    /// A game file
    file: PathBuf,
    /// Only this player's games: any part of the name. Give it twice for the games between two
    #[arg(long, value_name = "NAME")]
    player: Vec<Phrase>,
    /// Only the games of this event: any part of its name
    #[arg(long, value_name = "NAME")]
    event: Option<Phrase>,
    /// Only the games with this opening, such as D4, Kagetsu or 花月
    #[arg(long, value_name = "NAME", value_parser = opening)]
    opening: Option<&'static Named>,
    /// Only the games that reach the position after these moves, in any order and orientation
    #[arg(long, value_name = "MOVES", num_args = 1..)]
    position: Vec<String>,
    #[command(flatten)]
    source: SourceArguments,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn opening(name: &str) -> Result<&'static Named> {
    Named::coded(name)
        .or(Named::called(name))
        .context("`kagetsu openings list` names the 26 openings")
}

#[derive(Serialize)]
struct Listing<'a> {
    /// How many games were looked at.
    total: usize,
    games: Vec<Listed<'a>>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { file, player, event, opening, position, source, json } = arguments;
    let records = source.all_of_any_rule(file)?;
    let size = records.iter().map(|record| record.size).max_by_key(|size| size.area());
    let position = (!position.is_empty()).then(|| moves(position, size.unwrap_or_default()));
    let position = position.transpose().context("--position")?;
    let filter =
        GameFilter { players: player.clone(), event: event.clone(), opening: *opening, position };
    let numbered = records.iter().zip(source.number.map_or(1, usize::from)..);
    let found = numbered.filter(|(record, _)| filter.admits(record));
    let games = found.map(|(record, number)| Listed::new(record, number)).collect();
    let listing = Listing { total: records.len(), games };
    let mut out = BufWriter::new(io::stdout().lock());
    if *json {
        serde_json::to_writer(&mut out, &listing).map_err(io::Error::from)?;
        writeln!(out)?;
    } else {
        write_table(&mut out, &listing)?;
    }
    Ok(out.flush()?)
}

fn moves(words: &[String], size: Size) -> Result<Vec<Option<Point>>> {
    let moves = typed_moves(&Named::spell_out(&words.join(" "), size)).map_err(|word| {
        anyhow!("{:?} is neither a move such as h8 nor an opening", one_line(&word))
    })?;
    let mut builder = Builder::new(size);
    moves.iter().try_for_each(|&point| builder.play(point))?;
    Ok(moves)
}

fn cells(game: &Listed) -> [String; 8] {
    let text = |text: Option<&str>| one_line(text.unwrap_or("-"));
    let opening = game.opening.map(|named| format!("{} {}", named.code, named.japanese));
    [
        game.number.to_string(),
        text(game.black_player),
        text(game.white_player),
        text(game.red_player),
        text(game.event),
        text(opening.as_deref()),
        text(game.result),
        game.length.to_string(),
    ]
}

fn write_table(out: &mut impl Write, Listing { total, games }: &Listing) -> io::Result<()> {
    const RED: usize = 3;
    let heading = ["Game", "Black", "White", "Red", "Event", "Opening", "Result", "Moves"];
    let rows = || std::iter::once(heading.map(String::from)).chain(games.iter().map(cells));
    let width = |cell: &str| if cell.is_ascii() { cell.len() } else { Span::raw(cell).width() };
    let mut widths = [0; 8];
    for row in rows() {
        for (widest, cell) in widths.iter_mut().zip(&row) {
            *widest = width(cell).min(WIDEST_COLUMN).max(*widest);
        }
    }
    let has_red = games.iter().any(|game| game.red_player.is_some());
    for row in rows().filter(|_| !games.is_empty()) {
        let [number, texts @ .., length] = &row;
        write!(out, "{number:>0$}", widths[0])?;
        for (column, cell) in (1..).zip(texts).filter(|(column, _)| has_red || *column != RED) {
            write!(out, "  {cell}{:1$}", "", widths[column].saturating_sub(width(cell)))?;
        }
        writeln!(out, "  {length:>0$}", widths[7])?;
    }
    match games.len() == *total {
        true => Ok(()),
        false => writeln!(out, "Found {} of {total}.", games.len()),
    }
}
