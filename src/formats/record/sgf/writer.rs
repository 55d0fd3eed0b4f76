//! From a record to SGF, in UTF-8.

use crate::formats::record::{Note, Record};
use crate::position::board::{Colour, Point, Size};

pub fn write(record: &Record) -> String {
    let (size, mut text) = (record.size, root(record));
    let siblings = record.next_siblings();
    // The depths of the variations that are open.
    let mut open: Vec<u32> = Vec::new();
    for (index, node) in record.nodes.iter().enumerate().skip(1) {
        while open.pop_if(|depth| *depth >= node.depth).is_some() {
            text.push(')');
        }
        text.push('\n');
        if siblings[index].is_some() || !record.has_children(index - 1) {
            open.push(node.depth);
            text.push('(');
        }
        let place = node.point.map_or(String::new(), |point| place(size, point));
        text += &format!(";{}[{place}]", letter(record.mover(node.depth)));
        write_note(node.note(), size, &mut text);
    }
    text + &")".repeat(open.len() + 1) + "\n"
}

/// `RU` holds the protocol's rule number.
fn root(record: &Record) -> String {
    let mut text = format!("(;FF[4]GM[4]CA[UTF-8]AP[Kagetsu:{}]", env!("CARGO_PKG_VERSION"));
    if let (Some(rule), None) = (record.rule, record.info().get("RU")) {
        text += &format!("RU[{}]", rule.code());
    }
    text += &match (record.size.width(), record.size.height()) {
        (width, height) if width == height => format!("SZ[{width}]"),
        (width, height) => format!("SZ[{width}:{height}]"),
    };
    for colour in Colour::BOTH {
        let stones = record.set_up.iter().filter(|stone| stone.1 == colour);
        write_property(
            &format!("A{}", letter(colour)),
            stones.map(|stone| place(record.size, stone.0)),
            &mut text,
        );
    }
    if !record.set_up.is_empty() || record.first == Colour::White {
        text += &format!("PL[{}]", letter(record.first));
    }
    write_note(record.info(), record.size, &mut text);
    text
}

fn write_note(note: &Note, size: Size, text: &mut String) {
    for values in note.properties.chunk_by(|first, second| first.0 == second.0) {
        write_property(&values[0].0, values.iter().map(|property| property.1.clone()), text);
    }
    let labels =
        note.labels.iter().map(|(point, label)| format!("{}:{label}", place(size, *point)));
    write_property("LB", labels, text);
    write_property("C", Some(note.comment.clone()).filter(|comment| !comment.is_empty()), text);
}

fn write_property(name: &str, values: impl IntoIterator<Item = String>, text: &mut String) {
    for (index, value) in values.into_iter().enumerate() {
        let name = if index == 0 { name } else { "" };
        *text += &format!("{name}[{}]", value.replace('\\', "\\\\").replace(']', "\\]"));
    }
}

fn place(size: Size, point: Point) -> String {
    let (x, y) = size.coordinates_from_top(point);
    [x, y].map(|place| char::from(b'a' + place as u8)).iter().collect()
}

fn letter(colour: Colour) -> char {
    ['B', 'W'][colour]
}
