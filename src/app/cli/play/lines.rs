//! Play where there is no terminal: a command on each line, and a board after each turn.

use std::io;
use std::time::Duration;

use anyhow::Result;

use super::command::PlayCommand;
use super::opponent::Opponent;
use super::screen::BoardMarks;
use super::session::PlaySession;
use crate::app::cli::arguments::print;
use crate::app::protocol::read_line;
use crate::games::Side;

pub fn run(mut session: PlaySession, opponent: &Opponent) -> Result<()> {
    let (mut input, mut shown) = (io::stdin().lock(), String::new());
    loop {
        while session.is_thinking() {
            session.advance(opponent, Duration::from_secs(1))?;
            session.messages.drain(..).try_for_each(print)?;
        }
        session.messages.drain(..).try_for_each(print)?;
        let text = position(&session);
        if text != shown {
            print(&text)?;
            shown = text;
        }
        let has_people = !session.seats(true).is_empty();
        let Some(line) = has_people.then(|| read_line(&mut input)).flatten() else { return Ok(()) };
        let outcome = match line.map_err(anyhow::Error::from).and_then(|line| Ok(line.parse()?)) {
            Ok(PlayCommand::Quit) => return Ok(()),
            command => command.and_then(|command| session.obey(command, opponent)),
        };
        if let Err(error) = outcome {
            eprintln!("error: {error:#}");
        }
    }
}

fn position(session: &PlaySession) -> String {
    let (board, marks) = (session.any_game().board(), BoardMarks::of(session));
    let label = |point| match Side::of(board.cell(point)) {
        Some(side) if marks.last == Some(point) => Some(format!(">{}", side.letter())),
        Some(side) => Some(side.letter().into()),
        None => marks.symbol(point).map(String::from),
    };
    format!("{}\n{}", board.diagram(3, label), session.status().join("\n"))
}
