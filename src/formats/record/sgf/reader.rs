//! From SGF's tokens to records.

use encoding_rs::Encoding;

use super::tokens::{Token, Tokens, start};
use crate::formats::record::findings::{Place, Reading};
use crate::formats::record::notation::excerpt;
use crate::formats::record::{Builder, encoding};
use crate::position::board::{Colour, Point, Size};
use crate::position::rules::Rule;

/// They describe the file and not the game, and `GM` cannot be trusted.
const IGNORED: [&str; 6] = ["FF", "GM", "CA", "AP", "ST", "SZ"];

pub fn read(bytes: &[u8], reading: &mut Reading) {
    let mut offset = 0;
    while let Some(found) = start(&bytes[offset..]) {
        warn_of_moves(bytes, offset, offset + found, reading);
        offset = read_game(bytes, offset + found, reading);
    }
    warn_of_moves(bytes, offset, bytes.len(), reading);
}

/// A bracket too many ends a game early.
fn warn_of_moves(bytes: &[u8], from: usize, to: usize, reading: &mut Reading) {
    let is_move =
        |window: &[u8]| window.eq_ignore_ascii_case(b";B[") || window.eq_ignore_ascii_case(b";W[");
    if let Some(found) = bytes[from..to].windows(3).position(is_move) {
        reading.warn(
            Place::After(&bytes[..from + found]),
            "moves outside the brackets of any game are left out",
        );
    }
}

/// Old files write `PlayerBlack` for `PB`.
fn property_name(name: &[u8]) -> String {
    let has_capitals = name.iter().any(u8::is_ascii_uppercase) && name.len() > 2;
    let letters = name.iter().filter(|letter| !(has_capitals && letter.is_ascii_lowercase()));
    letters.map(|letter| char::from(letter.to_ascii_uppercase())).collect()
}

/// The tokens of the game at `offset`, each with where it ends. A game that lacks a closing bracket
/// ends where the next begins.
fn game_tokens(bytes: &[u8], offset: usize) -> impl Iterator<Item = (Token<'_>, usize)> + Clone {
    let (mut tokens, mut depth, mut is_over) = (Tokens::new(bytes, offset), 0_usize, false);
    let is_root = |token: Token| matches!(token, Token::Value { name, .. } if ["FF", "GM", "SZ"].contains(&&*property_name(name)));
    std::iter::from_fn(move || {
        let token = tokens.next().filter(|_| !is_over)?;
        match token {
            Token::Open if depth > 0 && tokens.clone().take(2).any(is_root) => {
                is_over = true;
                return None;
            }
            Token::Open => depth += 1,
            Token::Close => depth -= 1,
            _ => {}
        }
        is_over = depth == 0;
        Some((token, tokens.offset))
    })
}

/// Returns where the game ends.
fn read_game(bytes: &[u8], offset: usize, reading: &mut Reading) -> usize {
    let tokens = game_tokens(bytes, offset);
    let values = tokens.clone().filter_map(|(token, _)| match token {
        Token::Value { name, value } => Some((name, value)),
        _ => None,
    });
    let stated = |wanted: &str| {
        values
            .clone()
            .take(200)
            .find(|(name, _)| property_name(name) == wanted)
            .map(|(_, value)| value)
    };
    let encoding = encoding::choose(
        reading.hints.encoding,
        stated("CA"),
        values.clone().map(|(_, value)| value),
    );
    let size = stated("SZ").map(|sides| String::from_utf8_lossy(sides).replace(':', "x").parse());
    let size = match size.transpose() {
        Ok(size) => size.unwrap_or(reading.size()),
        Err(error) => {
            reading.warn(
                Place::After(&bytes[..offset]),
                format_args!("{error}, so this game is left out"),
            );
            return tokens.last().map_or(bytes.len(), |(_, end)| end);
        }
    };
    let mut reader = Reader {
        reading,
        builder: Builder::new(size),
        encoding,
        is_first_stated: false,
        place: Place::Line(0),
    };
    let (mut forks, mut node, mut end, mut was_stray) = (Vec::new(), Vec::new(), offset + 1, false);
    for (token, token_end) in tokens {
        end = token_end;
        let place = Place::After(&bytes[..end]);
        if matches!(token, Token::Open | Token::Close | Token::Node) {
            reader.node(&std::mem::take(&mut node));
        }
        match token {
            Token::Open => forks.push(reader.builder.depth()),
            Token::Close => reader.builder.back_to(forks.pop().unwrap_or_default()),
            Token::Value { name, value } => node.push((property_name(name), value, place)),
            Token::Stray(byte) if !was_stray => {
                reader.reading.warn(
                    place,
                    format_args!("text from {:?} on is not SGF, and was skipped", char::from(byte)),
                );
            }
            Token::Node | Token::Stray(_) => {}
        }
        was_stray = matches!(token, Token::Stray(_));
    }
    reader.node(&node);
    if !forks.is_empty() {
        reader
            .reading
            .warn(Place::After(&bytes[..end]), "the game is not closed, so moves may be missing");
    }
    let record = reader.builder.finish();
    reading.records.push(record);
    end
}

struct Reader<'a> {
    reading: &'a mut Reading,
    builder: Builder,
    encoding: &'static Encoding,
    is_first_stated: bool,
    place: Place<'a>,
}

impl<'a> Reader<'a> {
    /// A node's properties come in any order, but its comment is about the position after its move.
    fn node(&mut self, properties: &[(String, &[u8], Place<'a>)]) {
        let order = |name: &str| match name {
            "AB" | "AW" | "AE" | "PL" => 0,
            "B" | "W" => 1,
            _ => 2,
        };
        for stage in 0..3 {
            for (name, value, place) in
                properties.iter().filter(|property| order(&property.0) == stage)
            {
                self.place = *place;
                self.property(name, &unescape(&encoding::decode(self.encoding, value)));
            }
        }
    }

    fn property(&mut self, name: &str, value: &str) {
        let colour = if name.ends_with('B') { Colour::Black } else { Colour::White };
        match name {
            "B" | "W" => self.play(colour, value.trim()),
            "AB" | "AW" | "AE" if self.builder.has_moves() || name == "AE" => {
                let cause = "stones are added or removed in the middle of the game";
                self.reading.play(&mut self.builder, self.place, Err(cause.to_owned()));
            }
            "AB" | "AW" => {
                if let Err(cause) = self.set_up(colour, value.trim()) {
                    self.reading
                        .warn(self.place, format_args!("{cause}, so that stone is left out"));
                }
            }
            "PL" => {
                if let (Ok(first), false) = (value.trim().parse(), self.builder.has_moves()) {
                    (self.builder.record.first, self.is_first_stated) = (first, true);
                }
            }
            "RU" if rule(value).is_some() => self.builder.record.rule = rule(value),
            "C" => self.builder.note().say(value),
            "LB" => {
                let label = value
                    .split_once(':')
                    .and_then(|(point, text)| Some((self.point(point).ok()?, text.to_owned())));
                self.builder.note().labels.extend(label);
            }
            "" => self.reading.warn(
                self.place,
                format_args!("{:?} belongs to no property, and was skipped", excerpt(value)),
            ),
            _ if IGNORED.contains(&name) => {}
            _ => self.builder.note().set(name, value),
        }
    }

    fn play(&mut self, colour: Colour, value: &str) {
        let size = self.builder.record.size;
        let is_pass = value.is_empty()
            || value.eq_ignore_ascii_case("tt") && size.width().max(size.height()) < 20;
        let point = if is_pass { Ok(None) } else { self.point(value).map(Some) };
        if !self.builder.has_moves() && !self.builder.is_lost() {
            self.builder.record.first = colour;
        }
        if colour != self.builder.side_to_move() && !self.builder.is_lost() {
            self.reading
                .warn(self.place, format_args!("{colour} moves out of turn, so a pass was put in"));
            self.reading.play(&mut self.builder, self.place, Ok(None));
        }
        self.reading.play(&mut self.builder, self.place, point);
    }

    /// A point, or a rectangle such as `aa:cc`.
    fn set_up(&mut self, colour: Colour, value: &str) -> Result<(), String> {
        let (from, to) = value.split_once(':').unwrap_or((value, value));
        let (from, to) = (self.point(from)?, self.point(to)?);
        let between =
            |place: fn(Point) -> usize| place(from).min(place(to))..=place(from).max(place(to));
        let points = between(Point::row).flat_map(|row| {
            between(Point::column).filter_map(move |column| Point::new(column, row))
        });
        for point in points {
            self.builder.place(point, colour).map_err(|error| error.to_string())?;
        }
        if !self.is_first_stated {
            let count = |wanted| {
                self.builder.record.set_up.iter().filter(|stone| stone.1 == wanted).count()
            };
            self.builder.record.first = if count(Colour::Black) > count(Colour::White) {
                Colour::White
            } else {
                Colour::Black
            };
        }
        Ok(())
    }

    fn point(&self, text: &str) -> Result<Point, String> {
        let size: Size = self.builder.record.size;
        let place = |letter: u8| i64::from(letter.to_ascii_lowercase()) - i64::from(b'a');
        let point = match *text.as_bytes() {
            [x, y] => size.point_from_top(place(x), place(y)),
            _ => None,
        };
        point.ok_or_else(|| format!("{:?} is not a point of the {size} board", excerpt(text)))
    }
}

/// The protocol's number, our name, or an opening rule that only renju has.
fn rule(text: &str) -> Option<Rule> {
    let text = text.trim().to_lowercase();
    let is_renju = ["renju", "rif", "yamaguchi", "soos", "taraguchi", "tarannikov"]
        .iter()
        .any(|name| text.starts_with(name));
    text.parse()
        .ok()
        .and_then(Rule::from_code)
        .or(text.parse().ok())
        .or(is_renju.then_some(Rule::Renju))
}

fn unescape(text: &str) -> String {
    let (mut letters, mut plain) = (text.chars(), String::new());
    while let Some(letter) = letters.next() {
        // An escaped line break is only there to keep the file's lines short.
        plain.extend(if letter == '\\' {
            letters.next().filter(|&next| next != '\n')
        } else {
            Some(letter)
        });
    }
    plain
}
