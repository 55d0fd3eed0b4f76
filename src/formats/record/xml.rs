//! RenjuNet's .rif database, whole or a piece of it, and RenjuOffline's XML. The first has a game's
//! facts in attributes that point into tables, and the second in elements.

use std::borrow::Cow;

use ahash::AHashMap;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::builder::Builder;
use super::findings::{Place, Reading};
use super::list::typed_moves;
use super::swaps;
use super::tree::Record;
use crate::games::notation::{narrow, words};
use crate::position::board::Size;
use crate::position::rules::Rule;

/// The elements in which RenjuOffline says what we keep, besides the moves.
const FACTS: [&str; 6] = ["black", "white", "rule", "alt5", "winner", "winby"];

/// Whether `bytes` start at an element that only these formats have.
pub fn starts(bytes: &[u8]) -> bool {
    let Some(rest) = bytes.strip_prefix(b"<") else { return false };
    ["database", "games", "game", "move"].into_iter().any(|name| {
        rest.split_at_checked(name.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(name.as_bytes())
                && rest.first().is_none_or(|&byte| byte == b'>' || byte.is_ascii_whitespace())
        })
    })
}

pub fn declared_encoding(bytes: &[u8]) -> Option<&[u8]> {
    let declaration =
        bytes.trim_ascii_start().strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let mut parts = declaration.split(|byte| b"\"'".contains(byte));
    parts.find(|part| part.trim_ascii().starts_with(b"encoding"))?;
    parts.next()
}

/// The values of these attributes, each empty if it is missing.
fn attributes<'a, const N: usize>(element: &'a BytesStart, names: [&str; N]) -> [Cow<'a, str>; N] {
    let mut values = [const { Cow::Borrowed("") }; N];
    for found in element.html_attributes().with_checks(false).flatten() {
        let is_it = |name: &&str| found.key.as_ref().eq_ignore_ascii_case(name);
        if let Some(index) = names.iter().position(is_it) {
            values[index] = found.normalized_value(XmlVersion::Implicit1_0).unwrap_or(found.value);
        }
    }
    values
}

/// A game that waits for the tables, which may come after it.
struct UnresolvedGame<'a> {
    builder: Builder,
    element: BytesStart<'a>,
    facts: Vec<(&'static str, String)>,
}

/// By their ids.
#[derive(Default)]
struct Directory {
    players: AHashMap<String, String>,
    rules: AHashMap<String, String>,
    /// The name, the date and the id of the rule.
    tournaments: AHashMap<String, [String; 3]>,
}

#[derive(Default)]
struct Document<'a> {
    tables: Directory,
    games: Vec<UnresolvedGame<'a>>,
    /// The element whose text is being gathered, and that text.
    open: String,
    content: String,
    is_in_game: bool,
    is_in_database: bool,
    is_in_games: bool,
}

pub fn read(text: &str, reading: &mut Reading) {
    let mut reader = Reader::from_str(text);
    let config = reader.config_mut();
    (config.check_end_names, config.allow_unmatched_ends) = (false, true);
    (config.allow_dangling_amp, config.expand_empty_elements) = (true, true);
    let mut document = Document::default();
    loop {
        let place = Place::After(
            text.as_bytes().get(..reader.buffer_position() as usize).unwrap_or_default(),
        );
        let event = reader.read_event();
        // Whatever ends it, and even if the file is cut short, a list of moves is read.
        if let Ok(Event::Start(_) | Event::End(_) | Event::Eof) | Err(_) = event {
            document.take_content(place, reading);
        }
        match (event, document.unclosed()) {
            (Ok(Event::Start(element)), _) => document.start(element),
            (Ok(Event::End(element)), _) => {
                document.set_inside(&element.name().as_ref().to_ascii_lowercase(), false);
            }
            (Ok(Event::Text(text)), _) => document.content += &text.into_inner(),
            (Ok(Event::CData(text)), _) => document.content += &text.into_inner(),
            (Ok(Event::GeneralRef(name)), _) => {
                let reference = format!("&{};", name.into_inner());
                document.content += unescape(&reference).as_deref().unwrap_or(&reference);
            }
            (Ok(Event::Eof), None) => break,
            (Ok(Event::Eof), Some(name)) => {
                let cause = format_args!("the file ends before </{name}>, so games may be missing");
                break reading.warn(place, cause);
            }
            (Err(error), _) => {
                break reading.warn(place, format_args!("{error}, so the rest is left out"));
            }
            (Ok(_), _) => {}
        }
    }
    let Document { tables, games, .. } = document;
    reading.records.extend(games.into_iter().map(|game| game.finish(&tables)));
}

impl<'a> Document<'a> {
    fn unclosed(&self) -> Option<&'static str> {
        let open = [
            (self.is_in_database, "database"),
            (self.is_in_games, "games"),
            (self.is_in_game, "game"),
        ];
        open.into_iter().find_map(|(is_open, name)| is_open.then_some(name))
    }

    fn set_inside(&mut self, name: &str, is_inside: bool) {
        match name {
            "database" => (self.is_in_database, self.is_in_games) = (is_inside, false),
            "games" => self.is_in_games = is_inside,
            "game" => {}
            _ => return,
        }
        self.is_in_game = is_inside && name == "game";
    }

    fn start(&mut self, element: BytesStart<'a>) {
        let name = element.name().as_ref().to_ascii_lowercase();
        let tables = &mut self.tables;
        match name.as_str() {
            "player" => {
                let [id, name, surname] = attributes(&element, ["id", "name", "surname"]);
                tables.players.insert(id.into(), format!("{} {}", name.trim(), surname.trim()));
            }
            "rule" if !self.is_in_game => {
                let [id, name] = attributes(&element, ["id", "name"]);
                tables.rules.insert(id.into(), name.into());
            }
            "tournament" => {
                let [id, name, start, year, rule] =
                    attributes(&element, ["id", "name", "start", "year", "rule"]);
                let date = if start.is_empty() { year } else { start };
                tables.tournaments.insert(id.into(), [name, date, rule].map(String::from));
            }
            // A piece may begin after the start of its first game.
            "game" | "move" if name == "game" || !self.is_in_game => {
                let builder = Builder::new(Size::default());
                self.games.push(UnresolvedGame { builder, element, facts: Vec::new() });
            }
            _ => {}
        }
        self.set_inside(&name, true);
        self.open = name;
    }

    fn take_content(&mut self, place: Place, reading: &mut Reading) {
        let (name, content) = (std::mem::take(&mut self.open), &self.content);
        if let Some(game) = self.games.last_mut().filter(|_| self.is_in_game || name == "move") {
            match name.as_str() {
                "move" | "board" => play(&mut game.builder, content, place, reading),
                "info" => game.builder.info().say(content),
                _ => {
                    let fact = FACTS.into_iter().find(|&fact| fact == name);
                    game.facts.extend(fact.map(|fact| (fact, content.trim().to_owned())));
                }
            }
        }
        self.content.clear();
    }
}

fn play(builder: &mut Builder, moves: &str, place: Place, reading: &mut Reading) {
    for word in words(&narrow(moves)) {
        match word.parse() {
            Ok(point) => reading.play(builder, place, Ok(Some(point))),
            // It may be a pass, or moves that run together.
            Err(error) => match typed_moves(word) {
                Ok(moves) if !moves.is_empty() => {
                    moves.into_iter().for_each(|point| reading.play(builder, place, Ok(point)));
                }
                _ => reading.play(builder, place, Err(format!("{error}"))),
            },
        }
    }
}

impl UnresolvedGame<'_> {
    fn finish(self, tables: &Directory) -> Record {
        let Self { mut builder, element, facts } = self;
        let [black, white, tournament, rule, score, round, swaps, offers] = attributes(
            &element,
            ["black", "white", "tournament", "rule", "bresult", "round", "swap", "alt"],
        );
        let fact = |name| facts.iter().find(|fact| fact.0 == name).map_or("", |fact| &*fact.1);
        let player = |id: &str, colour| tables.players.get(id).map_or(fact(colour), String::as_str);
        let [event, date, usual_rule] = tables
            .tournaments
            .get(&*tournament)
            .map_or([""; 3], |fields| fields.each_ref().map(String::as_str));
        let winner = match (score.trim().parse::<f32>(), &*fact("winner").to_ascii_lowercase()) {
            (Ok(1.0), _) | (_, "black") => "B+",
            (Ok(0.0), _) | (_, "white") => "W+",
            (Ok(0.5), _) | (_, "draw") => "0",
            _ => "",
        };
        let has_resigned = winner.ends_with('+') && fact("winby").eq_ignore_ascii_case("resign");
        for (property, value) in [
            ("PB", player(&black, "black")),
            ("PW", player(&white, "white")),
            ("EV", event),
            ("DT", date),
            ("RO", &round),
            ("RE", &[winner, if has_resigned { "R" } else { "" }].concat()),
        ] {
            builder.info().set(property, value);
        }
        let rule = tables.rules.get(if rule.is_empty() { usual_rule } else { &rule });
        let rule = rule.map_or(fact("rule"), String::as_str).trim();
        let is_gomoku = rule.to_lowercase().contains("gomoku");
        builder.record.rule =
            (!rule.is_empty()).then_some(if is_gomoku { Rule::Standard } else { Rule::Renju });
        builder.record.likely_rule = Rule::Renju;
        let offers = if offers.is_empty() { fact("alt5") } else { &offers };
        swaps::tell_written(&mut builder, rule, &swaps, offers);
        builder.finish()
    }
}

#[cfg(test)]
mod tests {
    use crate::formats::record::testing::{assert_read, assert_warned, facts};

    #[test]
    fn a_piece_of_a_database_is_read() {
        let game = "<game id=\"1\" bresult=\"0\"><move>h8 -- i9</move></game>";
        assert_read(&format!("{game}\n{game}</games></database>"), "h8 pass i9|h8 pass i9");
        assert_read("<move>h8i9</move></game>", "h8 i9");
        assert_eq!(facts(game, "RE"), "W+");
        assert_warned("<game><move>h8 i9", "h8 i9", "line 1: the file ends before </game>");
    }

    #[test]
    fn renju_offline_says_its_facts_in_elements() {
        let text = "<?xml version=\"1.0\"?><games><game><black>ann</black><white>b&amp;o</white>
            <board>h8 h9 h6 i10 i6 --</board><moves>h8 h9</moves><alt5>g9</alt5>
            <rule>classic</rule><winner>white</winner><winby>resign</winby></game></games>";
        assert_read(text, "h8 h9 h6 i10 i6 pass");
        assert_eq!(facts(text, "PB PW RE KP KS"), "ann|b&o|W+R|rif|");
    }
}
