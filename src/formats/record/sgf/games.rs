//! From the parts of one SGF tree to its games.
//!
//! A record is a tree of moves from one set-up. So each further set-up, such as that of the next
//! problem in a collection, starts a further record. A node without a move gives its notes to the
//! move before it, or to the move after it if it opens a variation.

use std::collections::BTreeMap;

use super::parts::{Part, Property};
use super::rule;
use crate::formats::record::builder::Builder;
use crate::formats::record::findings::{Place, Reading};
use crate::formats::record::note::Note;
use crate::formats::record::tree::Record;
use crate::games::notation::excerpt;
use crate::position::board::{Colour, Point, Size};

/// The properties that describe a whole game, on whichever node of its main line they stand.
const FACTS: [&str; 14] =
    ["PB", "PW", "BR", "WR", "BT", "WT", "RE", "EV", "RO", "DT", "PC", "GN", "RU", "KU"];
/// A longer fact is not repeated in each game that starts further down, which would fill the memory.
const LONGEST_SHARED_FACT: usize = 256;

struct GameSoFar {
    builder: Builder,
    facts: BTreeMap<&'static str, String>,
    /// Where its first move or else its set-up stands in the file, which orders the games.
    position: usize,
    /// Whether another game starts from its set-up.
    is_shared: bool,
}

pub struct TreeReader<'a> {
    bytes: &'a [u8],
    reading: &'a mut Reading,
    games: Vec<GameSoFar>,
    current: usize,
    /// The game and the depth at each open bracket.
    forks: Vec<(usize, usize)>,
    /// The notes of a variation that has no move yet.
    waiting: Option<Note>,
    is_first_stated: bool,
}

impl<'a> TreeReader<'a> {
    pub fn new(bytes: &'a [u8], size: Size, reading: &'a mut Reading) -> Self {
        let root = GameSoFar {
            builder: Builder::new(size),
            facts: BTreeMap::new(),
            position: 0,
            is_shared: false,
        };
        Self {
            bytes,
            reading,
            games: vec![root],
            current: 0,
            forks: Vec::new(),
            waiting: None,
            is_first_stated: false,
        }
    }

    pub fn add(&mut self, part: Part) {
        match part {
            Part::Open => {
                if !self.forks.is_empty() {
                    self.waiting.get_or_insert_default();
                }
                let fork = (self.current, self.builder().depth());
                self.forks.push(fork);
            }
            Part::Close => {
                self.stop_waiting();
                let (game, depth) = self.forks.pop().unwrap_or_default();
                (self.current, self.waiting) = (game, Some(Note::default()));
                self.builder().back_to(depth);
            }
            Part::Node(properties) => self.node(properties),
        }
    }

    pub fn finish(mut self) -> Vec<Record> {
        self.stop_waiting();
        self.games.retain(|game| game.builder.has_moves() || !game.is_shared);
        self.games.sort_by_key(|game| game.position);
        let finish = |GameSoFar { mut builder, mut facts, .. }| {
            builder.record.rule = facts.get("RU").and_then(|text| rule::read(text));
            facts.retain(|&name, text| name != "RU" || rule::exactly(text).is_none());
            let facts =
                FACTS.iter().filter_map(|&name| Some((name.to_owned(), facts.remove(name)?)));
            builder.info().properties.splice(..0, facts);
            builder.finish()
        };
        self.games.into_iter().map(finish).collect()
    }

    fn builder(&mut self) -> &mut Builder {
        &mut self.games[self.current].builder
    }

    fn place(&self, property: &Property) -> Place<'a> {
        Place::After(&self.bytes[..property.end])
    }

    fn stop_waiting(&mut self) {
        if let Some(note) = self.waiting.take().filter(|note| *note != Note::default()) {
            self.builder().note().append(note);
        }
    }

    /// A node's properties come in any order, but its comment is about the position after its move.
    fn node(&mut self, properties: Vec<Property>) {
        let named = |names: &'static [&str]| {
            properties.iter().filter(move |property| names.contains(&&*property.name))
        };
        let set_up: Vec<_> =
            named(&["AB", "AW", "AE"]).filter(|stones| !stones.value.trim().is_empty()).collect();
        let first = named(&["PL"]).find_map(|side| side.value.trim().parse::<Colour>().ok());
        let (is_apart, builder) = (self.waiting.is_some(), &self.games[self.current].builder);
        let is_other_game = is_apart
            && builder.depth() == 0
            && (named(&["PB", "PW"]).next().is_some()
                || first.is_some_and(|first| first != builder.record.first));
        if !builder.is_lost() {
            if is_other_game || !set_up.is_empty() && (is_apart || builder.has_moves()) {
                self.start_game(&properties[0]);
            }
            self.set_up(&set_up, first);
        }
        named(&["B", "W"]).for_each(|property| self.play(property));
        properties.into_iter().for_each(|property| self.annotate(property));
    }

    /// Starts a game from the current position.
    fn start_game(&mut self, property: &Property) {
        let (place, parent) = (self.place(property), &mut self.games[self.current]);
        let mut builder = parent.builder.continued();
        if parent.builder.depth() > 0 {
            let cause = "stones are added or removed in the middle of the game, so what follows counts as another game";
            self.reading.warn(place, cause);
            self.is_first_stated = false;
        } else if !parent.is_shared && !parent.builder.has_moves() {
            *builder.info() = parent.builder.info().clone();
        }
        parent.is_shared = true;
        let facts = parent.facts.iter().filter(|fact| fact.1.len() <= LONGEST_SHARED_FACT);
        let facts = facts.map(|(&name, text)| (name, text.clone())).collect();
        self.current = self.games.len();
        self.games.push(GameSoFar { builder, facts, position: property.end, is_shared: false });
        self.stop_waiting();
    }

    fn set_up(&mut self, properties: &[&Property], first: Option<Colour>) {
        let size = self.builder().record.size;
        let areas =
            || properties.iter().map(|property| (property, area(size, property.value.trim())));
        if !properties.is_empty() {
            self.builder().clear(areas().filter_map(|(_, area)| area.ok()).flatten().collect());
        }
        for (property, area) in areas().filter(|(property, _)| property.name != "AE") {
            let (builder, colour) = (self.builder(), colour_of(property));
            let place = |point| builder.place(point, colour).map_err(|error| error.to_string());
            if let Err(cause) = area.and_then(|mut area| area.try_for_each(place)) {
                self.reading
                    .warn(self.place(property), format_args!("{cause}, so that stone is left out"));
            }
        }
        let builder = &mut self.games[self.current].builder;
        if let (Some(first), false) = (first, builder.has_moves()) {
            (builder.record.first, self.is_first_stated) = (first, true);
        } else if !properties.is_empty() && !self.is_first_stated {
            let stones = &builder.record.set_up;
            let black = stones.iter().filter(|stone| stone.1 == Colour::Black).count();
            builder.record.first =
                if 2 * black > stones.len() { Colour::White } else { Colour::Black };
        }
    }

    fn play(&mut self, property: &Property) {
        let (place, colour, value) =
            (self.place(property), colour_of(property), property.value.trim());
        let GameSoFar { builder, position, .. } = &mut self.games[self.current];
        let size = builder.record.size;
        let is_pass = value.is_empty()
            || value.eq_ignore_ascii_case("tt") && size.width().max(size.height()) < 20;
        if !builder.has_moves() && !builder.is_lost() {
            (builder.record.first, *position) = (colour, property.end);
        }
        if colour != builder.side_to_move() && !builder.is_lost() {
            self.reading
                .warn(place, format_args!("{colour} moves out of turn, so a pass was put in"));
            self.reading.play(builder, place, Ok(None));
        }
        self.reading.play(
            builder,
            place,
            if is_pass { Ok(None) } else { point(size, value).map(Some) },
        );
        self.stop_waiting();
    }

    fn annotate(&mut self, Property { name, value, .. }: Property) {
        if ["B", "W", "AB", "AW", "AE", "PL", "ST"].contains(&&*name) {
            return;
        }
        let GameSoFar { builder, facts, .. } = &mut self.games[self.current];
        let fact = FACTS.iter().find(|&&fact| fact == name).filter(|_| builder.is_on_main_line());
        let label = || {
            let (place, text) = value.split_once(':')?;
            Some((point(builder.record.size, place).ok()?, text.to_owned()))
        };
        match (fact, &*name) {
            (Some(_), _) if value.trim().is_empty() => {}
            (Some(fact), _) => drop(facts.insert(fact, value.trim().to_owned())),
            (_, "LB") => {
                let label = label();
                builder.note().labels.extend(label);
            }
            (_, "C") => self.waiting.as_mut().unwrap_or_else(|| builder.note()).quote(&value),
            _ => self
                .waiting
                .as_mut()
                .unwrap_or_else(|| builder.note())
                .properties
                .push((name, value)),
        }
    }
}

fn colour_of(property: &Property) -> Colour {
    if property.name.ends_with('B') { Colour::Black } else { Colour::White }
}

/// The points of a rectangle such as `aa:cc`, or one point.
fn area(size: Size, text: &str) -> Result<impl Iterator<Item = Point> + use<>, String> {
    let (from, to) = text.split_once(':').unwrap_or((text, text));
    let (from, to) = (point(size, from)?, point(size, to)?);
    let between =
        move |place: fn(Point) -> usize| place(from).min(place(to))..=place(from).max(place(to));
    Ok(between(Point::row).flat_map(move |row| {
        between(Point::column).filter_map(move |column| Point::new(column, row))
    }))
}

fn point(size: Size, text: &str) -> Result<Point, String> {
    let place = |letter: u8| i64::from(letter.to_ascii_lowercase()) - i64::from(b'a');
    let point = match *text.as_bytes() {
        [x, y] => size.point_from_top(place(x), place(y)),
        _ => None,
    };
    point.ok_or_else(|| format!("{:?} is not a point of the {size} board", excerpt(text)))
}
