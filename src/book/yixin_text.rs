//! The text of a Yixin record, which holds a position's labels and its comment.

use super::entry::Entry;
use super::key::Stones;
use crate::position::board::{Point, Size};

const LABELS: &str = "@BTXT@";
/// Ends the labels. In a comment it is a line break.
const BREAK: char = '\x08';

/// The labels and the comment.
pub fn split(text: &[u8]) -> [&[u8]; 2] {
    let Some(rest) = text.strip_prefix(LABELS.as_bytes()) else { return [&[], text] };
    let mut parts = rest.splitn(2, |&byte| byte == BREAK as u8);
    [(); 2].map(|()| parts.next().unwrap_or_default())
}

pub fn join([labels, comment]: [&[u8]; 2]) -> Vec<u8> {
    match comment {
        _ if labels.is_empty() && !comment.starts_with(LABELS.as_bytes()) => comment.to_vec(),
        [] => [LABELS.as_bytes(), labels].concat(),
        _ => [LABELS.as_bytes(), labels, &[BREAK as u8], comment].concat(),
    }
}

/// An entry with the labels and the comment. A label that is off the board is left out.
pub fn parse(text: &str, size: Size) -> Entry {
    let text = text.replace('\0', "");
    let [labels, comment] = split(text.as_bytes()).map(String::from_utf8_lossy);
    let mut entry = Entry { comment: comment.replace(BREAK, "\n"), ..Entry::default() };
    for item in labels.split('\n') {
        let mut letters = item.chars();
        let mut number = || Some(letters.next()?.to_digit(36)? as usize);
        let point = number().zip(number()).and_then(|(x, y)| Point::new(x, y));
        let is_usable = |&point: &Point| size.contains(point) && entry.label(point).is_none();
        if let Some(point) = point.filter(is_usable).filter(|_| !letters.as_str().is_empty()) {
            entry.labels.push((point, letters.as_str().to_owned()));
        }
    }
    entry
}

/// `stones` are in the orientation of their key. Mirror images share one label there.
pub fn compose(stones: &Stones, entry: &Entry) -> String {
    if entry.labels.is_empty() && !entry.comment.starts_with(LABELS) {
        return entry.comment.clone();
    }
    let (orientation, mut shared) = (stones.key().1, Entry::default());
    for (point, label) in &entry.labels {
        let least = orientation.twins(*point).min().expect("a point is its own twin");
        shared.add_label(least, &label.replace(['\n', BREAK], " "));
    }
    let digit = |number| char::from_digit(number as u32, 36).unwrap_or('?').to_ascii_uppercase();
    let item = |(point, label): &(Point, String)| {
        format!("{}{}{label}", digit(point.column()), digit(point.row()))
    };
    let labels = shared.labels.iter().map(item).collect::<Vec<_>>().join("\n");
    String::from_utf8_lossy(&join([labels.as_bytes(), entry.comment.as_bytes()])).into_owned()
}
