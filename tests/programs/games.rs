//! `kagetsu games`, and the links and names that stand for a position.

use std::fs;

use serde_json::json;

use crate::{assert_refused, run, run_json};

const DATABASE: &str = r#"<database>
<rules><rule id="1" name="RIF"/></rules>
<players><player id="1" name="Ann" surname="Šmit"/><player id="2" name="花子"/><player id="3" name="Bo"/></players>
<tournaments><tournament id="1" name="Spring Cup" start="2025-04-01"/></tournaments>
<games>
<game rule="1" tournament="1" round="2" black="1" white="2" bresult="1"><move>h8 h9 i9 g7</move></game>
<game rule="1" tournament="1" black="2" white="3" bresult="0.5"><move>h8 g8 g7 i9 a1</move></game>
<game rule="1" black="3" white="1" bresult="0"><move></move></game>
</games></database>"#;

#[test]
fn games_are_listed_and_filtered() {
    let folder = &tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("a.rif"), DATABASE).unwrap();
    assert_eq!(
        run(folder, "games a.rif"),
        "Game  Black     White     Event       Opening     Result      Moves
   1  Ann Šmit  花子      Spring Cup  D4 Kagetsu  Black wins      4
   2  花子      Bo        Spring Cup  D4 Kagetsu  draw            5
   3  Bo        Ann Šmit  -           -           White wins      0
"
    );
    for (filter, numbers) in [
        ("--player smit", &[1, 3][..]),
        ("--player ann --player bo", &[3]),
        ("--event cup --player bo", &[2]),
        ("--opening d4", &[1, 2]),
        ("--opening 浦月", &[]),
        ("--position Kagetsu g7", &[1, 2]),
        ("--position i9 h9 h8 g7 o15", &[2]),
        ("--game 2", &[2]),
    ] {
        let listing = run_json(folder, &format!("games a.rif {filter}"));
        let found: Vec<_> =
            listing["games"].as_array().unwrap().iter().map(|game| &game["number"]).collect();
        assert_eq!(json!(found), json!(numbers), "{filter}");
    }
    assert_eq!(
        run_json(folder, "games a.rif")["games"][0],
        json!({
            "number": 1, "black_player": "Ann Šmit", "white_player": "花子", "red_player": null,
            "event": "Spring Cup", "date": "2025-04-01", "round": "2", "procedure": "rif",
            "opening": { "code": "D4", "japanese": "Kagetsu", "chinese": "花月" },
            "result": "Black wins", "winner": "black", "length": 4,
        })
    );
    assert_eq!(run(folder, "games a.rif --player nobody"), "Found 0 of 3.\n");
    assert_refused(folder, "games a.rif --opening D14", "names the 26 openings");
    assert_refused(folder, "games a.rif --position h8 h8", "h8 is occupied");
    fs::write(folder.join("a.txt"), "h8 a1 i8 a3 j8 a5 k8 a7 l8\nh8 a1").unwrap();
    let games = &run_json(folder, "games a.txt")["games"];
    assert_eq!([&games[0]["winner"], &games[1]["result"]], [&json!("black"), &json!(null)]);
}

#[test]
fn a_position_may_be_a_link_or_a_name_and_may_have_a_pass() {
    let folder = &tempfile::tempdir().unwrap();
    let folder = folder.path();
    for (words, moves) in [
        ("'https://www.gomocalc.com/#/h8i9j10'", "h8 i9 j10"),
        ("'https://renjuportal.com/board?mvs=778695' --move 2", "h8 i9"),
        ("花月", "h8 h9 i9"),
        ("kagetsu g7 --size 19", "j10 j11 k11 g7"),
        ("h8 -- i9 -- --size 19", "h8 pass i9 pass"),
        ("-- h8 i9", "h8 i9"),
        ("--black h8 -- i9", "h8 i9"),
    ] {
        assert_eq!(run(folder, &format!("convert {words}")).trim(), moves, "{words}");
    }
    assert_refused(folder, "show https://www.playok.com/p/?g=gm123", "nothing is fetched");
}
