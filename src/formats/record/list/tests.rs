//! Lists as people type, paste and export them.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE;

use super::typed_moves;
use crate::formats::record::testing::{assert_read, assert_warned, facts, records};
use crate::formats::record::{Hints, read};
use crate::games::procedure::ProcedureGame;
use crate::position::rules::Rule;

#[test]
fn two_dashes_are_a_pass() {
    for text in ["h8 -- i9", "h8--i9", "h8passi9", "1. h8 -- 2. i9", "h8\n--\ni9", "h8,--,i9"] {
        assert_read(text, "h8 pass i9");
        assert_eq!(typed_moves(text), typed_moves("h8 pass i9"));
    }
    assert_read("black h8 a1 i9 --\n--\nwhite h8 -- -- \n-----", "h8 a1 i9 pass|h8 pass pass");
    assert_read("Game 1 -- h8 i9 j10", "h8 i9 j10");
    assert_read("1. Black h8 2. White -- 3. Black i9", "h8 pass i9");
}

#[test]
fn pasted_forms_give_the_same_moves() {
    for text in [
        "h8_i9_j10",
        "[\"h8i9j10\"]",
        "['h8', 'i9', 'j10']",
        "[h8 i9 j10]",
        "[\n  \"h8\",\n  \"i9\",\n  \"j10\"\n]",
        "Ｈ８　Ｉ９　Ｊ１０",
        "h8:i9:j10",
        "H8 i9 j10",
        "h8, i9 j10",
        "draw h8 i9 j10",
        "Game #2: h8 i9 j10 # fine",
        "Ann v Bo 2024 h8 i9 j10",
        "2024-05-01 12:30 h8 i9 j10",
        "Moves 1. h8 i9 2. j10",
        "7,Ann,Bo,h8 i9 j10,1-0,35,Cup",
        "h8 i9 j10\tG1",
    ] {
        assert_read(text, "h8 i9 j10");
    }
    assert_eq!(facts("white h8 i9 j10", "RE"), "W+");
    assert_eq!(facts("Final,0-1,h8 i9 j10", "RE"), "W+");
}

#[test]
fn captions_and_ids_are_not_stones() {
    for text in [
        "D4: h8 h9 i9\nI1: h8 i9 j10",
        "D4:h8h9i9\nI1:h8i9j10",
        "D4：Ｈ８ Ｈ９ Ｉ９\nI1：h8 i9 j10",
        "d4 h8 h9 i9\ni1 h8 i9 j10",
        "D4 Kagetsu h8 h9 i9\nI1 (Chosei): h8 i9 j10",
        "id,moves\nG1,h8 h9 i9\nG2,h8 i9 j10",
        "G1\tH8 H9 I9\nG2\tH8 I9 J10",
        "G1 h8 h9 i9\nG2 h8 i9 j10",
        "G1,h8,h9,i9\nG2,h8,i9,j10",
        "G99. h8 h9 i9\nG100. h8 i9 j10",
        "G1;Ann;Bo;H8 H9 I9\nG2;Bo;Ann;H8 I9 J10",
    ] {
        assert_read(text, "h8 h9 i9|h8 i9 j10");
    }
    assert_eq!(facts("G1: h8 h9", "GN"), "G1");
    assert_eq!(typed_moves("D4: h8 h9 i9"), typed_moves("h8 h9 i9"));
    assert_read("g1 h8 i9\ng5 h8 i9", "g1 h8 i9|g5 h8 i9");
    assert_warned("G1 h8 i9 j10", "h8 i9 j10", "line 1: G1 was read as a caption");
    assert_warned("G7 g8 g9", "g7 g8 g9", "line 1: G7 was read as a stone");
    assert_warned("花月: g7 g8", "g7 g8", "line 1: 花月 was read as a caption");
}

#[test]
fn a_damaged_move_is_never_taken_for_a_caption() {
    assert_warned("h8 oops j10 k11 l12 m13", "h8", "line 1: \"oops\" is not a move");
    assert_warned("h8 a1\n8h i9 j10 k11 l12", "h8 a1|", "line 2: each line");
    assert_warned("h8,9i,j10 k11 l12", "h8", "line 1: \"9i\" is not a move");
}

#[test]
fn wrapped_games_are_joined() {
    let first = "h8 h9 i10 i9 e8 j7 g8 f8\ng9 i7 h7 h6 i6 f9 g7 g10\ni8 j8";
    let second = "h8 i9 j10 g7 f6 f7 f8 f9\nf10";
    let [one, other] = [first, second].map(|game| game.replace('\n', " "));
    for gap in ["\n", "\n\n", "\n\nSecond game\n"] {
        assert_read(&format!("{first}{gap}{second}"), &format!("{one}|{other}"));
    }
    assert_warned(first, &one, "line 2: this line was read as going on");
    let ragged = "h8 h9 i10\ni9 e8 j7\n\nh8 i9 j10\ng7";
    assert_warned(
        ragged,
        "h8 h9 i10|i9 e8 j7|h8 i9 j10|g7",
        "line 2: each line was read as a game",
    );
    // Nothing follows a five.
    let won = "a1 b1 a2 b2 a3 b3 a4 b4 a5";
    assert_warned(&format!("{won}\nh8 i9"), &format!("{won}|h8 i9"), "line 2: each line");
}

fn playok(moves: &str) -> String {
    let tags = "[Black \"one\"] [White \"two\"]\n[Result \"1-0\"]\n[GameType \"61,15\"]";
    format!("{tags}\n[BlackElo \"1100\"]\n[WhiteElo \"2200\"]\n\n{moves}")
}

#[test]
fn playoks_seats_become_colours_and_its_choices_steps() {
    let (kept, swapped) = ("one|two|1100|2200|B+", "two|one|2200|1100|W+");
    for (moves, players, steps) in [
        ("1. h8 a1 2. i8 black 3. a3 j8 4. a5 1-0", swapped, "swap2|h8 a1 i8 swap"),
        ("1. h8 a1 2. i8 white 3.\n-- a3 4. j8 a5 1-0", kept, "swap2|h8 a1 i8 stay"),
        ("1. h8 a1 2. i8 a3 3. j8 black 4. -- a5", kept, "swap2|h8 a1 i8 a3 j8 stay"),
        ("1. h8 a1 2. i8 a3 3. j8 white 4. a5", swapped, "swap2|h8 a1 i8 a3 j8 swap"),
        ("1. h8 a1 2. i8 a3 3. j8 a5", kept, "swap2|"),
    ] {
        let text = playok(moves);
        assert_read(&format!("{text}\n{text}"), "h8 a1 i8 a3 j8 a5|h8 a1 i8 a3 j8 a5");
        assert_eq!(facts(&text, "PB PW BR WR RE KP KS"), format!("{players}|{steps}"));
        let record = &records(&text)[0];
        let played = ProcedureGame::replay(record).unwrap().pop().unwrap();
        assert_eq!(played.record(|_| String::new()).finish().main_line(), record.main_line());
    }
    assert_eq!(facts(playok("1. h8 a1 2. i8 black 1-0"), "PB RE"), "two|W+");
}

#[test]
fn playoks_renju_keeps_its_offers() {
    for (moves, expected) in [
        (
            "white 4. -- i8 5. j7 -- 6. i7 i7 7. -- j7",
            "one|h8 h9 h6 stay i8 offer:i7 offer:j7 keep:i7",
        ),
        (
            "black 4. i8 j7 5. -- i7 6. i7 -- 7. j7",
            "two|h8 h9 h6 swap i8 offer:i7 offer:j7 keep:i7",
        ),
    ] {
        let text = playok(&format!("1. h8 -- 2. h9 -- 3. h6 {moves}"));
        assert_read(&text, "h8 h9 h6 i8 i7 j7");
        assert_eq!(facts(&text, "PB KS"), expected);
        assert_eq!(records(&text)[0].likely_rule, Rule::Renju);
    }
}

#[test]
fn links_are_decoded() {
    for link in [
        "https://www.gomocalc.com/#/h8i9j10",
        "gomocalc.com/#/h8i9j10",
        "https://www.playok.com/p/?g=gm+h8i9j10#2",
        "https://www.playok.com/p/?g=gm%2Bh8i9j10",
        "https://renjuportal.com/board?mvs=778695&x=1",
        "Look: <https://v1.renjuportal.com/board/?mv=778695>.",
    ] {
        assert_read(&format!("{link}\n{link}\nh8 a1 a2"), "h8 i9 j10|h8 i9 j10|h8 a1 a2");
    }
    let text = URL_SAFE.encode(playok("1. h8 a1 2. i8 black 3. a3 1-0"));
    assert_eq!(facts(format!("https://www.playok.com/p/?g=gm.{text}#4"), "PB RE"), "two|W+");
    for (link, cause) in [
        ("https://www.playok.com/p/?g=gm148862421", "has only the number of a game"),
        ("https://www.playok.com/p/?g=gm.%%%", "not base64"),
        ("https://renjuportal.com/board?mvs=77f", "two hex digits"),
        ("https://www.gomocalc.com/#/settings", "no game was found"),
    ] {
        let error = read(link.as_bytes(), Hints::default()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_name_of_an_opening_is_a_position_unless_it_is_a_title() {
    assert_read("花月\nSuisei", "h8 h9 i9|h8 i9 f6");
    assert_read("Kagetsu\nh8 h7 g7", "h8 h7 g7");
}
