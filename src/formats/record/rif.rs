//! RenjuNet's XML database.

use ahash::AHashMap;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::findings::{Place, Reading};
use super::notation::words;
use super::{Builder, Record};
use crate::position::board::Size;
use crate::position::rules::Rule;

/// A game's attribute, the element that it points to, and the property that gets its name.
const REFERENCES: [(&str, &str, &str); 3] =
    [("black", "player", "PB"), ("white", "player", "PW"), ("tournament", "tournament", "EV")];

pub fn declared_encoding(bytes: &[u8]) -> Option<&[u8]> {
    let declaration =
        bytes.trim_ascii_start().strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let mut parts = declaration.split(|byte| b"\"'".contains(byte));
    parts.find(|part| part.trim_ascii().starts_with(b"encoding"))?;
    parts.next()
}

fn attribute(element: &BytesStart, name: &str) -> String {
    let mut attributes = element.html_attributes();
    let found = attributes
        .with_checks(false)
        .flatten()
        .find(|found| found.key.as_ref().eq_ignore_ascii_case(name));
    found.map_or(String::new(), |found| {
        found.normalized_value(XmlVersion::Implicit1_0).unwrap_or(found.value.clone()).into_owned()
    })
}

pub fn read(text: &str, reading: &mut Reading) {
    let mut reader = Reader::from_str(text);
    let config = reader.config_mut();
    (config.check_end_names, config.allow_unmatched_ends) = (false, true);
    (config.allow_dangling_amp, config.expand_empty_elements) = (true, true);
    // The names of players, tournaments and rules, which may come after the games.
    let mut names = AHashMap::new();
    let mut games: Vec<(Builder, BytesStart)> = Vec::new();
    let (mut content, mut open, mut is_whole) = (String::new(), String::new(), false);
    loop {
        let place = Place::After(
            text.as_bytes().get(..reader.buffer_position() as usize).unwrap_or_default(),
        );
        let event = reader.read_event();
        // Whatever ends it, and even if the file is cut short, a list of moves is read.
        if let (Ok(Event::Start(_) | Event::End(_) | Event::Eof) | Err(_), Some((game, _))) =
            (&event, games.last_mut())
        {
            match open.as_str() {
                "move" => play(game, &content, place, reading),
                "info" => game.info().say(&content),
                _ => {}
            }
            open.clear();
        }
        match event {
            Ok(Event::Start(element)) => {
                (open, content) = (element.name().as_ref().to_ascii_lowercase(), String::new());
                match open.as_str() {
                    "game" => games.push((Builder::new(Size::default()), element)),
                    "player" | "tournament" | "rule" => {
                        let name =
                            attribute(&element, "name") + " " + &attribute(&element, "surname");
                        names.insert((std::mem::take(&mut open), attribute(&element, "id")), name);
                    }
                    _ => {}
                }
            }
            Ok(Event::End(element)) => {
                is_whole = element.name().as_ref().eq_ignore_ascii_case("database")
            }
            Ok(Event::Text(text)) => content += &text.into_inner(),
            Ok(Event::CData(text)) => content += &text.into_inner(),
            Ok(Event::GeneralRef(name)) => {
                let reference = format!("&{};", name.into_inner());
                content += unescape(&reference).as_deref().unwrap_or(&reference);
            }
            Ok(Event::Eof) if is_whole => break,
            Ok(Event::Eof) => {
                break reading
                    .warn(place, "the file ends before </database>, so games may be missing");
            }
            Err(_) if is_whole => break,
            Err(error) => {
                break reading.warn(place, format_args!("{error}, so the rest is left out"));
            }
            Ok(_) => {}
        }
    }
    reading
        .records
        .extend(games.into_iter().map(|(game, element)| describe(game, &element, &names)));
}

fn play(game: &mut Builder, moves: &str, place: Place, reading: &mut Reading) {
    for word in words(moves) {
        let point = match word.eq_ignore_ascii_case("pass") {
            true => Ok(None),
            false => word.parse().map(Some).map_err(|error| format!("{error}")),
        };
        reading.play(game, place, point);
    }
}

fn describe(
    mut game: Builder,
    element: &BytesStart,
    names: &AHashMap<(String, String), String>,
) -> Record {
    let name = |field: &str, kind: &str| names.get(&(kind.to_owned(), attribute(element, field)));
    for (field, kind, property) in REFERENCES {
        game.info().set(property, name(field, kind).map_or("", String::as_str));
    }
    let result = match attribute(element, "bresult").trim().parse::<f32>() {
        Ok(1.0) => "B+",
        Ok(0.0) => "W+",
        Ok(0.5) => "0",
        _ => "",
    };
    game.info().set("RE", result);
    game.info().set("RO", &attribute(element, "round"));
    let others = attribute(element, "alt");
    if !others.trim().is_empty() {
        game.info().say(&format!("Other fifth moves: {others}"));
    }
    let is_gomoku = |name: &String| name.to_lowercase().contains("gomoku");
    game.record.rule =
        name("rule", "rule").map(|name| if is_gomoku(name) { Rule::Standard } else { Rule::Renju });
    game.record.likely_rule = Rule::Renju;
    game.finish()
}
