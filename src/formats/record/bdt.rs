//! .bdt, a game on each line: `year,tournament=[black,white,result,moves,5A,swap,comment]`.

use super::builder::Builder;
use super::coordinates::hex_pairs;
use super::findings::{Place, Reading};
use super::swaps;
use crate::games::notation::excerpt;
use crate::position::board::{Point, Size};
use crate::position::rules::Rule;

/// Whether `bytes` start at the `=[` of a game.
pub fn starts(bytes: &[u8]) -> bool {
    const LONGEST_NAMES: usize = 200;
    let Some(rest) = bytes.strip_prefix(b"=[") else { return false };
    let line = rest[..rest.len().min(LONGEST_NAMES)].split(|byte| b"\r\n".contains(byte)).next();
    let mut fields = line.unwrap_or_default().split(|&byte| byte == b',').map(<[u8]>::trim_ascii);
    fields.nth(2).is_some_and(|result| matches!(result, b"" | b"+" | b"-" | b"=" | b"?"))
        && fields.next().is_some_and(|moves| moves.first().is_none_or(u8::is_ascii_hexdigit))
}

pub fn read(text: &str, reading: &mut Reading) {
    for (index, line) in text.lines().enumerate() {
        let place = Place::Line(index);
        match line.split_once("=[") {
            Some((event, game)) if starts(&line.as_bytes()[event.len()..]) => {
                read_game(event, game, place, reading);
            }
            Some(_) => reading.warn(place, "it is not [black,white,result,moves], and is left out"),
            None if line.contains(']') && line.contains(',') => {
                reading.warn(place, "this line has no =[, and is left out");
            }
            None => {}
        }
    }
}

fn read_game(event: &str, game: &str, place: Place, reading: &mut Reading) {
    let whole = game.rsplit_once(']').map(|(game, _)| game);
    if whole.is_none() {
        reading.warn(place, "the line ends before its ], so moves may be missing");
    }
    let mut fields = whole.unwrap_or(game).splitn(7, ',').map(str::trim);
    let [black, white, result, moves, offer, swap, comment] =
        std::array::from_fn(|_| fields.next().unwrap_or_default());
    let mut builder = Builder::new(Size::default());
    builder.record.likely_rule = Rule::Renju;
    for pair in hex_pairs(moves) {
        let point = match pair.map(|pair| pair.map(usize::from)) {
            Some([0, 0]) => Ok(None),
            Some([column @ 1..=15, row @ 1..=15]) => Ok(Point::new(column - 1, row - 1)),
            _ => Err(format!("{:?} is not all pairs of hex digits from 1", excerpt(moves))),
        };
        reading.play(&mut builder, place, point);
    }
    let (year, event) = match event.split_once(',') {
        Some((year, rest)) if year.trim().bytes().all(|byte| byte.is_ascii_digit()) => (year, rest),
        _ => ("", event),
    };
    let result = match result {
        "+" => "B+",
        "-" => "W+",
        "=" => "0",
        _ => "",
    };
    for (name, value) in [("PB", black), ("PW", white), ("RE", result), ("DT", year), ("EV", event)]
    {
        builder.info().set(name, value);
    }
    builder.info().say(comment);
    // RenLib skips the letter I when it reads this field, and does not when it writes it.
    let is_in_doubt = offer.starts_with(|letter: char| letter.to_ascii_lowercase() >= 'j');
    let offer = if is_in_doubt { &format!("{offer} (the letter I may be skipped)") } else { offer };
    swaps::tell_written(&mut builder, "", swap, offer);
    reading.records.push(builder.finish());
}

#[cfg(test)]
mod tests {
    use crate::formats::record::testing::{assert_read, assert_warned, facts};

    const GAME: &str = "2025,Cup=[Ann,Bo,-,8889997a6700f1,G8,R,slow, but sure]";

    #[test]
    fn a_line_gives_its_game_and_all_that_it_says() {
        assert_read(&format!("{GAME}\n,=[,,=,88,?,,]"), "h8 h9 i9 g10 f7 pass o1|h8");
        assert_eq!(facts(GAME, "PB PW RE DT EV KP"), "Ann|Bo|W+|2025|Cup|rif");
        assert_eq!(facts(GAME, "KS"), "h8 h9 i9 swap g10 offer:f7 offer:g8 keep:f7");
        assert_eq!(facts(GAME, "C"), "slow, but sure");
        assert_eq!(facts(GAME.replace("G8", "K8"), "KS"), "");
    }

    #[test]
    fn damage_is_named() {
        assert_warned("=[a,b,+,88809,,,]", "h8", "line 1: \"88809\" is not all pairs");
        assert_warned("=[a,b,+,88,,,]\n=[a,b,+,89", "h8|h9", "line 2: the line ends before");
        assert_warned("=[a,b,+,88,,,]\n=[Lee, A,b,+,89,,,]", "h8", "line 2: it is not [black");
    }
}
