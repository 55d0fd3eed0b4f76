//! The records of the Chinese Computer Games Championship:
//! `{[C5][first team][second team][result][date place][event];B(H,8);W(H,9)MARK[1]}`.

use super::builder::Builder;
use super::findings::{Place, Reading};
use crate::games::notation::{excerpt, narrow};
use crate::position::board::{Colour, Point};
use crate::position::rules::Rule;

const RESULTS: [(&str, &str); 9] = [
    ("先手胜", "B+"),
    ("先手勝", "B+"),
    ("黑胜", "B+"),
    ("后手胜", "W+"),
    ("後手勝", "W+"),
    ("白胜", "W+"),
    ("平局", "0"),
    ("和棋", "0"),
    ("和局", "0"),
];

/// Whether `bytes` start at a header or, for a record that has none, at a move.
pub fn starts(bytes: &[u8]) -> bool {
    match bytes {
        [b'{', b'[', b'C' | b'c', b'5' | b'6', b']', ..] => true,
        [b'B' | b'b', b'(', letter, b',', digit, ..] => {
            letter.is_ascii_alphabetic() && digit.is_ascii_digit()
        }
        _ => false,
    }
}

pub fn read(text: &str, reading: &mut Reading) {
    let starts_at = |at: &usize| text.as_bytes()[*at] == b'{' || starts(&text.as_bytes()[*at..]);
    let mut at = 0;
    while let Some(start) = (at..text.len()).find(starts_at) {
        let mut reader =
            ChampionshipReader { text, rest: text[start..].trim_start_matches('{'), reading };
        reader.game();
        at = (text.len() - reader.rest.len()).max(start + 1);
    }
}

struct ChampionshipReader<'a, 'b> {
    text: &'a str,
    rest: &'a str,
    reading: &'b mut Reading,
}

impl<'a> ChampionshipReader<'a, '_> {
    fn place(&self) -> Place<'a> {
        Place::After(&self.text.as_bytes()[..self.text.len() - self.rest.len()])
    }

    fn game(&mut self) {
        let (place, is_braced) =
            (self.place(), self.text[..self.text.len() - self.rest.len()].ends_with('{'));
        let header = self.header();
        let end = self.rest.find(['{', '}']).unwrap_or(self.rest.len());
        let (moves, after) = self.rest.split_at(end);
        if header.first().is_some_and(|kind| kind.eq_ignore_ascii_case("C6")) {
            self.rest = after;
            return self.reading.warn(place, "this game is Connect6, and is left out");
        }
        let mut builder = Builder::new(self.reading.size());
        builder.record.likely_rule = Rule::Renju;
        let is_game = !header.is_empty() || moves.contains(['(', '（']);
        for item in moves.split_inclusive([')', '）', ']']).filter(|_| is_game) {
            self.rest = &self.rest[item.len()..];
            self.item(&narrow(item), is_braced, &mut builder);
        }
        self.rest = after;
        if is_game && is_braced && !after.starts_with('}') {
            self.reading.warn(place, "the game is not closed with }, so moves may be missing");
        }
        describe(&mut builder, &header);
        self.reading.records.extend(is_game.then(|| builder.finish()));
    }

    /// Its fields. Some writers leave the brackets off a result.
    fn header(&mut self) -> Vec<&'a str> {
        let mut fields = Vec::new();
        loop {
            let rest = self.rest.trim_start();
            let bare = RESULTS.iter().find_map(|(name, _)| Some((*name, rest.strip_prefix(name)?)));
            let bracketed = || {
                let rest = rest.strip_prefix('[')?;
                let end = rest.find([']', '{'])?;
                Some((&rest[..end], rest[end..].strip_prefix(']')?))
            };
            let Some((field, rest)) = bare.or_else(bracketed) else { return fields };
            fields.push(field.trim());
            self.rest = rest;
        }
    }

    /// A move, or the mark that judges the one before it. Without braces, text may follow a game.
    fn item(&mut self, item: &str, is_braced: bool, builder: &mut Builder) {
        let item: String = item.split([';', ' ', '\t', '\n']).collect();
        let item = item.trim_start_matches(',');
        if item.is_empty() || !is_braced && !item.contains('(') && !item.ends_with(']') {
            return;
        }
        if item.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("MARK[")) {
            return builder.note().say(&item.to_ascii_uppercase());
        }
        let place = self.place();
        let Some((colour, point)) = stone(item) else {
            let cause = format!("{:?} is not a move such as B(H,8)", excerpt(item));
            return self.reading.play(builder, place, Err(cause));
        };
        if colour != builder.side_to_move() && !builder.is_lost() {
            let cause = format_args!("{colour} moves out of turn, so {} passes", !colour);
            self.reading.warn(place, cause);
            self.reading.play(builder, place, Ok(None));
        }
        self.reading.play(builder, place, Ok(Some(point)));
    }
}

fn stone(item: &str) -> Option<(Colour, Point)> {
    let (colour, point) = item.strip_suffix(')')?.split_once('(')?;
    let colour = match colour {
        "B" | "b" => Colour::Black,
        "W" | "w" => Colour::White,
        _ => return None,
    };
    Some((colour, point.replacen(',', "", 1).parse().ok()?))
}

/// Fields may be missing, so the result and the date are known by their look.
fn describe(builder: &mut Builder, header: &[&str]) {
    let header = match header {
        [kind, rest @ ..] if kind.eq_ignore_ascii_case("C5") || header.len() == 6 => rest,
        _ => header,
    };
    let result =
        |field: &str| RESULTS.iter().find(|result| result.0 == field).map(|result| result.1);
    let is_date = |field: &str| match field.as_bytes() {
        [a, b, c, d, b'.' | b'-' | b'/', ..] => [a, b, c, d].into_iter().all(u8::is_ascii_digit),
        _ => false,
    };
    let teams =
        header.iter().take(2).take_while(|field| result(field).is_none() && !is_date(field));
    let (teams, rest) = header.split_at(teams.count());
    teams.iter().zip(["PB", "PW"]).for_each(|(team, name)| builder.info().set(name, team));
    let rest = match rest {
        [first, rest @ ..] if !is_date(first) && (result(first).is_some() || !rest.is_empty()) => {
            builder.info().set("RE", result(first).unwrap_or_default());
            rest
        }
        _ => rest,
    };
    let (when, event) = match rest {
        [when, event, ..] => (*when, *event),
        [when] if is_date(when) => (*when, ""),
        [event] => ("", *event),
        [] => ("", ""),
    };
    let (date, place) = when.split_once(' ').unwrap_or((when, ""));
    let (date, place) = if is_date(date) { (date, place) } else { ("", when) };
    let is_time = |letter: char| letter.is_ascii_digit() || ": ".contains(letter);
    builder.info().set("DT", &date.replace(['.', '/'], "-"));
    builder
        .info()
        .set("PC", if date.is_empty() { place } else { place.trim_start_matches(is_time) });
    builder.info().set("EV", event);
}

#[cfg(test)]
mod tests {
    use encoding_rs::GBK;

    use crate::formats::record::testing::{assert_read, assert_warned, facts};

    const HEADER: &str = "{[C5][甲队][乙队][后手胜][2025.01.02 10:00 某地][某杯];";

    #[test]
    fn a_record_is_read_in_either_encoding_and_with_any_header() {
        let game = format!("{HEADER}B(H,8);\nW(H,9)MARK[-1];\nB(J,10)}}");
        assert_read(&format!("{game}{game}"), "h8 h9 j10|h8 h9 j10");
        let all = "PB PW RE DT PC EV";
        for bytes in [game.as_bytes(), &GBK.encode(&game).0] {
            assert_eq!(facts(bytes, all), "甲队|乙队|W+|2025-01-02|某地|某杯");
        }
        for (header, expected) in [
            ("[C5][][][][][]", "|||||"),
            ("[C5][a][b]平局[2021-04-16][cup]", "a|b|0|2021-04-16||cup"),
            ("[C5][先手胜][cup]", "||B+|||cup"),
            ("[C5][a][b][2021-04-16 here][cup]", "a|b||2021-04-16|here|cup"),
            ("", "|||||"),
        ] {
            assert_eq!(facts(format!("{{{header};B(H,8)}}"), all), expected, "{header}");
        }
        assert_read("{[C5]；B（H，8）；W(H, 9);}", "h8 h9");
        assert_read("B(H,8);W(H,9)", "h8 h9");
    }

    #[test]
    fn damage_is_named() {
        assert_warned("{[C6];B(J,10)}\n{[C5];B(H,8)}", "h8", "line 1: this game is Connect6");
        assert_warned("{[C5];B(H,8);\nW(H9;B(I,9)}", "h8", "line 2: \"W(H9B(I,9)\" is not a move");
        assert_warned("{[C5];B(H,8);B(I,9)}", "h8 pass i9", "line 1: Black moves out of turn");
        assert_warned("{[C5];B(H,8)\n{[C5];B(A,1)}", "h8|a1", "line 1: the game is not closed");
    }
}
