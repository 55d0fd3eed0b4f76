//! `show`, `analyze` and `convert`.

use std::fs;

use tempfile::tempdir;

use crate::{assert_refused, run, run_json};

/// White's eighth move leaves an open three.
const GAME: &str = "h8 h9 i9 g7 i8 g8 i7 a1 i6 i5 i10";

#[test]
fn a_game_goes_through_every_format() {
    let folder = tempdir().unwrap();
    fs::write(
        folder.path().join("對局 1.txt"),
        format!("\u{feff}A title\r\n\r\n{}\r\n", GAME.to_uppercase()),
    )
    .unwrap();
    for (from, to) in [("'對局 1.txt'", "psq"), ("game.psq", "lib"), ("game.lib", "sgf")] {
        run(folder.path(), &format!("convert {from} --to {to} -o game.{to}"));
    }
    assert_eq!(run(folder.path(), "convert game.sgf --to moves").trim(), GAME);
    assert_eq!(run_json(folder.path(), "show game.sgf")["winner"], "black");
    assert_eq!(run_json(folder.path(), "show game.sgf --move 3")["side"], "white");
    assert_refused(folder.path(), "show game.sgf --move 12", "no move 12");
    assert_refused(folder.path(), "show game.sgf --game 2", "no game 2");
    assert_refused(folder.path(), "show missing.psq", "missing.psq");
}

#[test]
fn analysis_finds_both_ends_of_an_open_four() {
    let folder = tempdir().unwrap();
    let found =
        run_json(folder.path(), "analyze --black 'h8 i8 j8' --side black --nodes 5000 --lines 3");
    let lines = found["lines"].as_array().unwrap();
    assert_eq!(lines.iter().filter(|line| line["wins_in"] == 3).count(), 2, "{found}");
}
