//! Play where there is no terminal: a command on each line, and a board after each turn.

use std::io;
use std::time::Duration;

use anyhow::Result;

use super::command::Command;
use super::opponent::Opponent;
use super::room::Room;
use super::screen::Marks;
use crate::cli::arguments::print;
use crate::protocol::read_line;
use crate::tricolour::Side;

pub fn run(mut room: Room, opponent: &Opponent) -> Result<()> {
    let (mut input, mut shown) = (io::stdin().lock(), String::new());
    loop {
        while room.is_thinking() {
            room.advance(opponent, Duration::from_secs(1))?;
            room.messages.drain(..).try_for_each(print)?;
        }
        room.messages.drain(..).try_for_each(print)?;
        let text = position(&room);
        if text != shown {
            print(&text)?;
            shown = text;
        }
        let has_people = room.terms.humans[..room.sitting().rule().players()].contains(&true);
        let Some(line) = has_people.then(|| read_line(&mut input)).flatten() else { return Ok(()) };
        let outcome = match line.map_err(anyhow::Error::from).and_then(|line| Ok(line.parse()?)) {
            Ok(Command::Quit) => return Ok(()),
            command => command.and_then(|command| room.obey(command, opponent)),
        };
        if let Err(error) = outcome {
            eprintln!("error: {error:#}");
        }
    }
}

fn position(room: &Room) -> String {
    let (board, marks) = (room.sitting().board(), Marks::of(room));
    let label = |point| match Side::of(board.cell(point)) {
        Some(side) if marks.last == Some(point) => Some(format!(">{}", side.letter())),
        Some(side) => Some(side.letter().into()),
        None => marks.symbol(point).map(String::from),
    };
    format!("{}\n{}", board.diagram(3, label), room.status().join("\n"))
}
