//! Play in a terminal: keys and the mouse.

use std::io;
use std::time::{Duration, Instant};

use anyhow::Result;
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyEvent, KeyEventKind,
    KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::crossterm::{cursor, execute};

use super::command::PlayCommand;
use super::opponent::Opponent;
use super::screen::{Clickable, Screen};
use super::session::PlaySession;
use crate::app::cli::arguments::print;
use crate::games::procedure::Action;
use crate::position::board::Point;

const TICK: Duration = Duration::from_millis(50);
/// Between two turns of the engine, so that a person can follow them.
const PAUSE: Duration = Duration::from_millis(300);
const MOST_INPUT: usize = 1000;
const MOST_MESSAGES: usize = 3;

pub fn run(mut session: PlaySession, opponent: &Opponent) -> Result<()> {
    let earlier_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        release_mouse();
        earlier_hook(panic);
    }));
    // This adds a hook of its own, which restores the rest.
    let mut terminal = ratatui::try_init()?;
    let outcome = converse(&mut terminal, &mut session, opponent);
    release_mouse();
    ratatui::restore();
    // So that quitting loses no game.
    let actions = session.any_game().actions();
    if !actions.is_empty() {
        print(format_args!("{}\n{}", Action::names(&actions), session.status()[0]))?;
    }
    outcome
}

fn release_mouse() {
    execute!(io::stdout(), DisableMouseCapture, cursor::Show).ok();
}

fn converse(
    terminal: &mut DefaultTerminal,
    session: &mut PlaySession,
    opponent: &Opponent,
) -> Result<()> {
    execute!(io::stdout(), EnableMouseCapture)?;
    let (mut screen, mut resumes) =
        (Screen::new(session.any_game().board().size().centre()), Instant::now());
    loop {
        if Instant::now() >= resumes {
            session.advance(opponent, Duration::ZERO)?;
        }
        if !session.messages.is_empty() {
            if session.is_engines_turn() && session.setup.control.game.is_none() {
                resumes = Instant::now() + PAUSE;
            }
            screen.messages.drain(..screen.messages.len().saturating_sub(MOST_MESSAGES - 1));
            screen.messages.append(&mut session.messages);
        }
        terminal.draw(|frame| screen.draw(frame, session))?;
        let text = match event::poll(TICK)?.then(event::read).transpose()? {
            Some(Event::Key(key)) if key.kind != KeyEventKind::Release => {
                on_key(&mut screen, key, session)
            }
            Some(Event::Mouse(mouse)) => on_mouse(&mut screen, mouse),
            _ => None,
        };
        let Some(text) = text else { continue };
        screen.messages.clear();
        let outcome = match text.parse() {
            Ok(PlayCommand::Quit) => return Ok(()),
            Ok(command) => session.obey(command, opponent),
            Err(error) => Err(anyhow::Error::from(error)),
        };
        screen.messages.extend(outcome.err().map(|error| format!("Refused: {error:#}")));
    }
}

/// The command that the key completes, if any.
fn on_key(screen: &mut Screen, key: KeyEvent, session: &PlaySession) -> Option<String> {
    let mut shift = |across: isize, up: isize| {
        let (column, row) = (screen.cursor.column(), screen.cursor.row());
        let point = Point::new(column.checked_add_signed(across)?, row.checked_add_signed(up)?)?;
        session.any_game().board().size().contains(point).then(|| screen.cursor = point)
    };
    match key.code {
        KeyCode::Char('c' | 'd') if key.modifiers == KeyModifiers::CONTROL => {
            return Some("quit".to_owned());
        }
        KeyCode::Left => _ = shift(-1, 0),
        KeyCode::Right => _ = shift(1, 0),
        KeyCode::Up => _ = shift(0, 1),
        KeyCode::Down => _ = shift(0, -1),
        KeyCode::Enter => return Some(at_cursor(screen)),
        KeyCode::Char(letter) if screen.input.len() < MOST_INPUT => screen.input.push(letter),
        KeyCode::Backspace => _ = screen.input.pop(),
        KeyCode::Esc => screen.input.clear(),
        _ => {}
    }
    None
}

fn on_mouse(screen: &mut Screen, mouse: MouseEvent) -> Option<String> {
    let MouseEventKind::Down(button) = mouse.kind else { return None };
    match screen.target_at(mouse.column, mouse.row)? {
        Clickable::Point(point) => {
            let is_red = button == MouseButton::Right || screen.input.trim() == "red";
            (screen.cursor, screen.input) = (point, if is_red { "red" } else { "" }.to_owned());
            Some(at_cursor(screen))
        }
        Clickable::Button(name) => {
            let wanted = match name.as_str() {
                "red" => "Choose its point.",
                "save" | "load" => "Type the file's name, and Enter.",
                "level" => "Type a number from 1 to 10, and Enter.",
                _ => return Some(name),
            };
            (screen.input, screen.messages) = (name + " ", vec![wanted.to_owned()]);
            None
        }
    }
}

/// What has been typed, with the cursor's point if it lacks one.
fn at_cursor(screen: &mut Screen) -> String {
    let text = std::mem::take(&mut screen.input);
    if ["", "red"].contains(&text.trim()) { format!("{text} {}", screen.cursor) } else { text }
}
