//! What the database says of a position, in the lines that Yixin-Board reads.

use std::collections::BTreeMap;

use crate::app::protocol::command::Query;
use crate::app::protocol::host::Host;
use crate::app::protocol::host_board::HostBoard;
use crate::book::{BookError, Claim, Entry, Lookup};
use crate::games::notation::one_line;
use crate::position::game::Game;
use crate::search::Bound;

pub fn answer(
    query: Query,
    book: &impl Lookup,
    game: &Game,
    board: &HostBoard,
    host: Host,
) -> Result<Vec<String>, BookError> {
    let mut lines = match query {
        Query::Children { .. } => point_lines(book, game, board, host)?,
        Query::Claim => vec![claim_line(book.get(game)?)],
        Query::Comment => Vec::new(),
    };
    let wants_comment = matches!(query, Query::Comment | Query::Children { with_comment: true });
    if wants_comment && host.reads_database_text() {
        lines.push(comment_line(&book.get(game)?.unwrap_or_default().comment));
    }
    Ok(lines.iter().map(|line| format!("MESSAGE DATABASE {line}")).collect())
}

/// A line for each legal move that leads to a record or has a label.
fn point_lines(
    book: &impl Lookup,
    game: &Game,
    board: &HostBoard,
    host: Host,
) -> Result<Vec<String>, BookError> {
    let mut points = BTreeMap::<_, (Option<Entry>, String)>::new();
    for (point, child) in book.children(game)? {
        points.entry(board.coordinates(point)).or_default().0 = Some(child);
    }
    for (point, label) in book.labels(game)? {
        if game.check_vacant(point).is_ok() && game.foul(point).is_none() {
            points.entry(board.coordinates(point)).or_default().1 = one_line(&label);
        }
    }
    let lines = points.into_iter().map(|((first, second), (child, label))| {
        let claim = child.as_ref().map_or(Claim::NULL, Entry::shown);
        let tag = match host {
            Host::YixinOriginal => tag(short_text(&claim_text(claim), &label)),
            _ => tag(&claim_text(claim)),
        };
        let has_comment = u8::from(child.is_some_and(|child| !child.comment.is_empty()));
        format!("{first} {second} {tag} {} {has_comment} {label}", numbers(claim))
    });
    Ok(["REFRESH".to_owned()].into_iter().chain(lines).chain(["DONE".to_owned()]).collect())
}

fn claim_line(entry: Option<Entry>) -> String {
    match entry.as_ref().map(Entry::shown) {
        Some(claim) => {
            format!("ONE {} {} {}", claim.mark.0.cast_signed(), numbers(claim), claim_text(claim))
        }
        None => "ONE 0 0 0 0".to_owned(),
    }
}

/// Line breaks are sent as they are. At a NUL the fork would wait for another line.
fn comment_line(comment: &str) -> String {
    format!("TEXT \"{}\"", comment.replace('\\', "\\\\").replace('"', "\\\"").replace('\0', ""))
}

fn numbers(Claim { value, depth, bound, .. }: Claim) -> String {
    let bound = match bound {
        Bound::None => 0,
        Bound::Upper => 1,
        Bound::Lower => 2,
        Bound::Exact => 3,
    };
    format!("{value} {depth} {bound}")
}

/// A mark may be any byte, and only some can be shown.
fn claim_text(claim: Claim) -> String {
    Some(claim.label()).filter(|text| is_drawable(text)).unwrap_or_default()
}

fn is_drawable(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_graphic())
}

/// The original Yixin-Board draws only the last two bytes of a tag, so `53%` would appear as `3%`
/// and `w12` as `12`. It does not read labels, so a short one stands in for a missing tag.
fn short_text<'a>(text: &'a str, label: &'a str) -> &'a str {
    match text.len() {
        0 if label.len() <= 2 && is_drawable(label) => label,
        0..=2 => text,
        _ if text.ends_with('%') => &text[..2],
        _ => &text[..1],
    }
}

/// The first four bytes as a big-endian number, or -1 if there are none.
fn tag(text: &str) -> i32 {
    text.bytes().take(4).map(i32::from).reduce(|tag, byte| tag << 8 | byte).unwrap_or(-1)
}
