//! SGF in UTF-8, from a record or from the tree that it was read from.

use super::parts::{Part, Property, parts};
use super::rule;
use crate::formats::record::note::Note;
use crate::formats::record::original::Original;
use crate::formats::record::tree::Record;
use crate::position::board::{Colour, Point, Size};
use crate::position::rules::Rule;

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

/// Node by node, with a new header. Only `rule`, if there is one, changes what the tree says.
pub fn copy(original: &Original, size: Size, rule: Option<Rule>) -> String {
    let (mut text, mut depth, mut is_root) = (header(size), 1, true);
    for part in parts(&original.bytes, original.start, original.encoding).skip(1) {
        match part {
            Part::Open => {
                text += "\n(";
                depth += 1;
            }
            Part::Close => {
                text += ")";
                depth -= 1;
            }
            Part::Node(properties) => {
                if !is_root {
                    text += if text.ends_with('(') { ";" } else { "\n;" };
                }
                let stated = properties.iter().rfind(|property| property.name == "RU");
                if is_root || stated.is_some() {
                    write_rule(rule, stated.map(|property| &*property.value), &mut text);
                }
                copy_node(&properties, &mut text);
            }
        }
        is_root = false;
    }
    text + &")".repeat(depth) + "\n"
}

fn copy_node(properties: &[Property], text: &mut String) {
    for values in properties.chunk_by(|first, second| first.name == second.name) {
        let (name, values) = (&*values[0].name, values.iter().map(|property| &property.value));
        match name {
            "RU" => {}
            // To other programs, capitals are the points of larger boards.
            "B" | "W" | "AB" | "AW" | "AE" => {
                write_property(name, values.map(|points| points.trim().to_ascii_lowercase()), text);
            }
            _ => write_property(name, values.cloned(), text),
        }
    }
}

fn header(size: Size) -> String {
    let sides = match (size.width(), size.height()) {
        (width, height) if width == height => width.to_string(),
        (width, height) => format!("{width}:{height}"),
    };
    format!("(;FF[4]GM[4]CA[UTF-8]AP[Kagetsu:{}]SZ[{sides}]", env!("CARGO_PKG_VERSION"))
}

fn write_rule(rule: Option<Rule>, stated: Option<&str>, text: &mut String) {
    for (name, value) in rule::properties(rule, stated) {
        write_property(name, [value], text);
    }
}

fn root(record: &Record) -> String {
    let (mut text, mut info) = (header(record.size), record.info().clone());
    write_rule(record.rule, info.get("RU"), &mut text);
    info.properties.retain(|property| property.0 != "RU");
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
    write_note(&info, record.size, &mut text);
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
