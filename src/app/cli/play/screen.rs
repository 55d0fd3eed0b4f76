//! Draws the board and the panel beside it, and tells what lies under the mouse.

use std::time::Duration;

use ratatui::Frame;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};

use super::command::may_add;
use super::session::PlaySession;
use crate::games::Side;
use crate::games::any_game::AnyGame;
use crate::games::opening::named::Named;
use crate::games::procedure::{Action, Step};
use crate::position::board::Point;

/// The least width of the panel, and the room for the row numbers.
const PANEL: u16 = 24;
const MARGIN: u16 = 3;
/// A duty is marked on the board if it leaves so few moves.
const MOST_DUTIFUL: usize = 12;
const BUTTONS: [&str; 11] =
    ["undo", "redo", "hint", "draw", "resign", "level", "new", "save", "load", "help", "quit"];
const WOOD: Color = Color::Indexed(179);
const INKS: [Color; 3] = [Color::Indexed(16), Color::Indexed(231), Color::Indexed(160)];

/// The points that stand out.
pub struct BoardMarks {
    pub last: Option<Point>,
    symbols: Vec<(Point, char)>,
}

impl BoardMarks {
    pub fn of(session: &PlaySession) -> Self {
        let mut symbols = Vec::new();
        for &action in &session.hint {
            match action {
                Action::Place(point) | Action::Offer(point) | Action::Keep(point) => {
                    symbols.push((point, '*'))
                }
                Action::Red(point) => symbols.push((point, 'r')),
                _ => {}
            }
        }
        match session.any_game() {
            _ if session.ending().is_some() => {}
            AnyGame::Plain(procedure_game) => {
                symbols.extend(
                    procedure_game
                        .offers()
                        .filter(|_| procedure_game.is_opening())
                        .map(|point| (point, '5')),
                );
                symbols.extend(procedure_game.game().fouls().map(|point| (point, '!')));
            }
            AnyGame::Coloured(game) => {
                let moves: Vec<Point> =
                    game.duties().last().into_iter().flat_map(|duty| duty.1).collect();
                symbols.extend(
                    moves.iter().filter(|_| moves.len() <= MOST_DUTIFUL).map(|&point| (point, '+')),
                );
            }
        }
        Self { last: session.any_game().moves().pop(), symbols }
    }

    pub fn symbol(&self, point: Point) -> Option<char> {
        self.symbols.iter().find(|mark| mark.0 == point).map(|mark| mark.1)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clickable {
    Point(Point),
    /// With the command that it stands for.
    Button(String),
}

pub struct Screen {
    pub cursor: Point,
    pub input: String,
    pub messages: Vec<String>,
    has_colour: bool,
    targets: Vec<(Rect, Clickable)>,
}

impl Screen {
    pub fn new(cursor: Point) -> Self {
        let has_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let greeting = "Click a point, or use the arrows and Enter, or type a move such as h8.";
        Self {
            cursor,
            input: String::new(),
            messages: vec![greeting.to_owned()],
            has_colour,
            targets: Vec::new(),
        }
    }

    pub fn target_at(&self, column: u16, row: u16) -> Option<Clickable> {
        let is_hit = |target: &&(Rect, Clickable)| target.0.contains(Position::new(column, row));
        self.targets.iter().find(is_hit).map(|target| target.1.clone())
    }

    pub fn draw(&mut self, frame: &mut Frame, session: &PlaySession) {
        let (area, size) = (frame.area(), session.any_game().board().size());
        if !size.contains(self.cursor) {
            self.cursor = size.centre();
        }
        self.targets.clear();
        let width = size.width() as u16;
        let cell = if MARGIN + 3 * width + PANEL < area.width { 3 } else { 2 };
        let mut rows = vec![step_buttons(session), BUTTONS.map(String::from).into()];
        rows.retain(|row| !row.is_empty());
        let body = Rect { height: area.height.saturating_sub(rows.len() as u16 + 1), ..area };
        let board = Rect { width: MARGIN + cell * width, ..body }.intersection(body);
        self.draw_board(frame, board, cell, session);
        let panel = Rect { x: board.right() + 2, ..body }.intersection(body);
        frame.render_widget(Paragraph::new(self.panel(session)).wrap(Wrap { trim: true }), panel);
        let mut place = Position::new(0, body.bottom());
        for row in rows {
            for name in row {
                let rect = put(frame, place, format!(" {name} ").reversed());
                self.targets.push((rect, Clickable::Button(name)));
                place.x += rect.width + 1;
            }
            place = Position::new(0, place.y + 1);
        }
        let prompt = put(frame, place, format!("> {}", self.input).into());
        frame.set_cursor_position((prompt.right(), prompt.y));
    }

    /// A board that is larger than `area` scrolls with the cursor.
    fn draw_board(&mut self, frame: &mut Frame, area: Rect, cell: u16, session: &PlaySession) {
        let (board, marks) = (session.any_game().board(), BoardMarks::of(session));
        let window = |room: u16, length: usize, cursor: usize| {
            let count = usize::from(room).min(length);
            let first = cursor.saturating_sub(count / 2).min(length - count);
            first..first + count
        };
        let columns = window(
            area.width.saturating_sub(MARGIN) / cell,
            board.size().width(),
            self.cursor.column(),
        );
        let rows = window(area.height.saturating_sub(1), board.size().height(), self.cursor.row());
        for (column, x) in columns.clone().zip((MARGIN..).step_by(cell.into())) {
            let letter = char::from(b'a' + column as u8).to_string();
            put(frame, Position::new(x + 1, rows.len() as u16), letter.into());
        }
        for (row, y) in rows.rev().zip(0..) {
            put(frame, Position::new(0, y), format!("{:2}", row + 1).into());
            for (column, x) in columns.clone().zip((MARGIN..).step_by(cell.into())) {
                let Some(point) = Point::new(column, row) else { continue };
                let (symbol, mut style) =
                    self.look(Side::of(board.cell(point)), marks.symbol(point));
                let mut edges = [' ', ' '];
                if marks.last == Some(point) {
                    (edges, style) = (['(', ')'], self.paint(style, Color::Indexed(173)));
                }
                if self.cursor == point {
                    (edges, style) = (['[', ']'], self.paint(style, Color::Indexed(108)));
                }
                let text: String =
                    [edges[0], symbol, edges[1]].into_iter().take(cell.into()).collect();
                let rect = put(frame, Position::new(x, y), Span::styled(text, style));
                self.targets.push((rect, Clickable::Point(point)));
            }
        }
    }

    fn look(&self, stone: Option<Side>, mark: Option<char>) -> (char, Style) {
        let (symbol, ink) = match (stone, mark) {
            (Some(side), _) => {
                (if self.has_colour { '●' } else { side.letter() }, INKS[side as usize])
            }
            (None, Some(mark @ ('!' | 'r'))) => (mark, INKS[Side::Red as usize]),
            (None, Some(mark)) => (mark, Color::Indexed(20)),
            (None, None) => ('·', Color::Indexed(94)),
        };
        (symbol, if self.has_colour { Style::new().fg(ink).bg(WOOD) } else { Style::new() })
    }

    fn paint(&self, style: Style, background: Color) -> Style {
        if self.has_colour { style.bg(background) } else { style }
    }

    fn panel(&self, session: &PlaySession) -> Vec<Line<'static>> {
        let any_game = session.any_game();
        let procedure =
            any_game.procedure().map_or(String::new(), |procedure| format!(", {procedure}"));
        let mut lines = vec![
            Line::from(format!("{}, {}{procedure}", any_game.rule(), any_game.board().size()))
                .bold(),
        ];
        if let AnyGame::Plain(procedure_game) = any_game {
            lines.extend(
                Named::of(procedure_game.game()).map(|named| Line::from(named.to_string())),
            );
        }
        lines.push(Line::default());
        for &side in &Side::ALL[..any_game.rule().players()] {
            let (seat, (symbol, style)) = (any_game.holder(side), self.look(Some(side), None));
            let text =
                Span::from(format!(" {} {}", minutes(session.clock(seat)), session.name(seat)));
            let text = if seat == any_game.actor() { text.bold() } else { text };
            lines.push(Line::from(vec![Span::styled(symbol.to_string(), style), text]));
        }
        lines.push(Line::default());
        lines.extend(session.status().into_iter().map(|sentence| Line::from(sentence).bold()));
        lines.push(Line::from(if session.is_thinking() { "Thinking…" } else { "" }));
        lines.extend(self.messages.iter().cloned().map(Line::from));
        lines
    }
}

/// The buttons for the present step of a procedure, or for a red stone.
fn step_buttons(session: &PlaySession) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    match session.any_game() {
        _ if session.is_engines_turn() || session.ending().is_some() => {}
        AnyGame::Plain(procedure_game) => {
            for (step, _) in procedure_game.ways() {
                match step {
                    Step::Swap(_) => names.extend(["swap".into(), "stay".into()]),
                    Step::Place(..) if may_add(session.any_game()) => names.push("add".into()),
                    Step::Stop => names.push("stay".into()),
                    Step::Declare => names
                        .extend((1..=procedure_game.offer_count()).map(|count| count.to_string())),
                    _ => {}
                }
            }
        }
        AnyGame::Coloured(game) => names.extend(game.may_place_red().then(|| "red".into())),
    }
    names
}

/// Draws what fits on the screen, and returns where.
fn put(frame: &mut Frame, place: Position, text: Span) -> Rect {
    let rect = Rect::new(place.x, place.y, text.width() as u16, 1).intersection(frame.area());
    frame.render_widget(text, rect);
    rect
}

fn minutes(time: Duration) -> String {
    format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60)
}
