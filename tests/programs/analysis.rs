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

#[test]
fn show_follows_a_branch_and_lists_those_that_go_on() {
    let folder = tempdir().unwrap();
    let tree =
        "(;GM[4]SZ[15];B[hh]LB[hg:a](;W[ig];B[aa])(;W[hg]C[direct](;B[ig]C[Kagetsu])(;B[hf])))";
    fs::write(folder.path().join("tree.sgf"), tree).unwrap();
    let shown = run(folder.path(), "show tree.sgf h8");
    assert!(shown.ends_with("The file goes on with:\n  i9\n  h9   [a] direct\n"), "{shown}");
    let shown = run_json(folder.path(), "show tree.sgf h8 h9");
    assert_eq!([&shown["comment"], &shown["branches"][0]["comment"]], ["direct", "Kagetsu"]);
    assert_eq!(shown["branches"][1]["move"], "h10");
    assert_eq!(run(folder.path(), "convert tree.sgf h8 h9 --move 3"), "h8 h9 i9\n");
    assert_refused(folder.path(), "show tree.sgf h8 g7", "no g7 as move 2; it has i9 h9 there");
}

#[test]
fn show_says_what_each_point_would_make() {
    let shown = run(tempdir().unwrap().path(), "show h8 a1 i8 a15");
    assert!(shown.contains("Black can make an open three (活三) at f8 g8 j8 k8"), "{shown}");
    assert!(shown.contains("Black can make a closed three (眠三) at e8 l8"), "{shown}");
}
