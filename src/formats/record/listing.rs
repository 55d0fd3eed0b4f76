//! A game in a list of games.

use serde::Serialize;

use super::tree::Record;
use crate::games::Side;
use crate::games::opening::named::Named;
use crate::games::tricolour::ColouredRule;

/// What is listed of a game.
#[derive(Serialize)]
pub struct Listed<'a> {
    /// As `--game` takes it.
    pub number: usize,
    pub black_player: Option<&'a str>,
    pub white_player: Option<&'a str>,
    pub red_player: Option<&'a str>,
    pub event: Option<&'a str>,
    pub date: Option<&'a str>,
    pub round: Option<&'a str>,
    pub procedure: Option<String>,
    pub opening: Option<&'static Named>,
    /// In words.
    pub result: Option<&'static str>,
    pub winner: Option<Side>,
    /// The moves of the main line.
    pub length: usize,
}

impl<'a> Listed<'a> {
    pub fn new(record: &'a Record, number: usize) -> Self {
        let (info, is_plain) = (record.info(), ColouredRule::stated_in(record).is_none());
        let ending = match info.get("RE") {
            Some(result) => stated_winner(result),
            None => winner_on_board(record).filter(|_| is_plain),
        };
        let in_words = |winner: Option<Side>| {
            winner.map_or("draw", |side| ["Black wins", "White wins", "Red wins"][side as usize])
        };
        Self {
            number,
            black_player: info.get("PB"),
            white_player: info.get("PW"),
            red_player: info.get("KR"),
            event: record.event(),
            date: info.get("DT"),
            round: info.get("RO"),
            procedure: record.procedure().map(|procedure| procedure.to_string()),
            opening: record.opening().filter(|_| is_plain),
            result: ending.map(in_words),
            winner: ending.flatten(),
            length: record.main_line().len(),
        }
    }
}

/// From SGF's `RE`. A draw is `Some(None)`.
fn stated_winner(result: &str) -> Option<Option<Side>> {
    match result.to_ascii_lowercase().as_str() {
        "0" | "draw" | "jigo" | "b+draw" | "w+draw" => Some(None),
        other => {
            let side = ["b+", "w+", "r+"].iter().position(|start| other.starts_with(start))?;
            Some(Some(Side::ALL[side]))
        }
    }
}

/// If the main line ends the game. A draw is `Some(None)`.
fn winner_on_board(record: &Record) -> Option<Option<Side>> {
    Some(record.game().ok()?.outcome()?.winner().map(Side::from))
}
