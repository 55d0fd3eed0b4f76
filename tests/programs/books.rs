//! Books on the command line.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::{assert_refused, command, kill_when, play_lines, run, run_json};

/// Black, to move, wins by threats and not by fours alone.
const WON: &str = "h8 h9 i9 a1 j8 a15";
const LIBRARY: &str =
    "(;GM[4]SZ[15]RU[Renju];B[hh]LB[hg:c][ig:see]C[centre](;W[hg]C[直止]LB[ig:a];B[ig])(;W[ig]))";

fn child(shown: &Value, point: &str) -> Value {
    let children = shown["children"].as_array().unwrap();
    children
        .iter()
        .find(|child| child["move"] == point)
        .unwrap_or_else(|| panic!("{shown}"))
        .clone()
}

fn with_library(folder: &Path) {
    fs::write(folder.join("library.sgf"), LIBRARY).unwrap();
    run(folder, "book import own.book library.sgf");
}

#[test]
fn a_book_of_games_is_played_in_any_orientation() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("games.txt"), "g7 a1 b5\n").unwrap();
    run(folder.path(), "book build own.book games.txt");
    let (output, _) = play_lines(folder.path(), "--book own.book --colour white i9 o15", "");
    let is_played = |point| output.starts_with(&format!("Black: {point}, from the book"));
    assert!(["n11", "k14"].into_iter().any(is_played), "{output}");
    assert_refused(folder.path(), "book build own.book games.txt", "exists");
    let (_, notes) = play_lines(folder.path(), "--book own.book --rule renju", "");
    assert!(notes.contains("own.book is for freestyle on 15x15"), "{notes}");
    let engines = "--engine self:book=own.book --engine self --nodes 10";
    assert_refused(folder.path(), &format!("match {engines} --rule renju"), "nothing for renju");
}

#[test]
fn each_file_keeps_its_own_rule() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("list.txt"), "h8 a1\n").unwrap();
    run(folder, "convert h8 h9 -o library.lib");
    run(folder, "book build own.book list.txt library.lib");
    for (rule, second) in [("freestyle", "a1"), ("renju", "h9")] {
        let shown = run_json(folder, &format!("book show own.book h8 --rule {rule}"));
        assert_eq!(
            shown["played"],
            json!([{ "move": second, "games": 1, "wins": 0, "losses": 0 }])
        );
    }
}

#[test]
fn a_killed_analysis_keeps_what_it_had_saved() {
    let folder = tempdir().unwrap();
    let (folder, limits) = (folder.path(), "--nodes 2000 --threads 1 --plies 30");
    let analysed = || {
        let shown = command(folder, "book show own.book --json").output().unwrap().stdout;
        serde_json::from_slice::<Value>(&shown).map_or(0, |it| it["analysed"].as_u64().unwrap())
    };
    let mut seen = 0;
    kill_when(folder, &format!("book build own.book {limits} --positions 1000000"), || {
        seen = analysed();
        seen > 3
    });
    let saved = analysed();
    run(folder, &format!("book extend own.book {limits} --positions 1"));
    assert!(saved >= seen && analysed() == saved);
    assert!(run(folder, "book show own.book").contains("from 2000 nodes"));
}

#[test]
fn two_programs_add_to_one_book_at_once_under_any_name() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("game.txt"), "h8 a1\n").unwrap();
    run(folder, "book build own.book game.txt");
    #[cfg(unix)]
    std::os::unix::fs::symlink("own.book", folder.join("other.book")).unwrap();
    #[cfg(not(unix))]
    fs::hard_link(folder.join("own.book"), folder.join("other.book")).unwrap();
    std::thread::scope(|scope| {
        for name in ["own.book", "other.book"] {
            let add = move |_| drop(run(folder, &format!("book extend {name} game.txt")));
            scope.spawn(move || (0..10).for_each(add));
        }
    });
    assert_eq!(run_json(folder, "book show own.book")["played"][0]["games"], 21);
}

#[test]
fn an_analysis_is_recalled_in_a_new_process_and_a_longer_one_goes_deeper() {
    let folder = tempdir().unwrap();
    let analyse = |moves, nodes| {
        run_json(
            folder.path(),
            &format!("analyze {moves} --book own.book --nodes {nodes} --threads 1"),
        )
    };
    let first = analyse("h8 i9 j7", 20_000);
    assert_eq!(analyse("h8 i9 j7", 5000), first);
    assert_eq!(analyse("h8 g9 f7", 20_000)["lines"][0]["score"], first["lines"][0]["score"]);
    assert!(analyse("h8 i9 j7", 300_000)["depth"].as_u64() > first["depth"].as_u64());
}

#[test]
fn a_solved_position_is_recalled_and_refutes_the_move_before_it() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let solve =
        |more| run_json(folder, &format!("solve {WON} --rule renju --book own.book {more}"));
    let (first, again) = (solve(""), solve(""));
    assert!(first["verdict"] == "win" && first["nodes"] != 0 && again["nodes"] == 0, "{again}");
    assert_eq!(again["line"], first["line"]);
    let fours = solve("--mode vcf");
    assert!(fours["verdict"] == "no-win" && fours["book"]["wins_in"].is_u64(), "{fours}");
    solve("--proof proof.json");
    run(folder, "verify proof.json");
    let before = run_json(folder, "book show own.book h8 h9 i9 a1 j8");
    assert!(child(&before, "a15")["loses_in"].is_u64(), "{before}");
}

#[test]
fn review_advice_and_play_save_what_they_find() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let analysed =
        |book| run_json(folder, &format!("book show {book}"))["analysed"].as_u64().unwrap();
    let review = || {
        run_json(folder, "review h8 i9 j7 g8 --given 0 --nodes 3000 --threads 1 --book review.book")
    };
    review();
    assert_eq!(analysed("review.book"), 5);
    assert_eq!(review(), review());
    run(folder, "advise --procedure swap2 h8 i9 j7 --nodes 60000 --book advice.book");
    assert!(analysed("advice.book") > 0);
    play_lines(folder, "--level 10 --colour white --book play.book --size 16 h8 i9", "");
    assert_eq!(analysed("play.book --size 16"), 1);
}

#[test]
fn a_claim_is_shown_and_followed_but_is_never_a_proof() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    with_library(folder);
    let shown = run(folder, "book show own.book h8");
    assert!(
        shown.contains("h9  claimed to lose\n      > 直止") && shown.contains("i9  [see]"),
        "{shown}"
    );
    let found = run_json(folder, "analyze h8 h9 --rule renju --nodes 3000 --book own.book");
    let best = &found["lines"][0];
    assert!(["g9", "i9"].contains(&best["move"].as_str().unwrap()), "{found}");
    assert!(best["wins_in"].is_null(), "{found}");
    let solved = run_json(folder, "solve h8 h9 --rule renju --nodes 1000 --book own.book");
    assert!(solved["verdict"] != "win" && solved["book"].is_null(), "{solved}");
}

#[test]
fn labels_claims_and_comments_survive_every_format() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    with_library(folder);
    let table = |book: &str| {
        run(folder, &format!("book export {book} table.csv"));
        fs::read_to_string(folder.join("table.csv")).unwrap()
    };
    let expected = table("own.book");
    for (file, more) in
        [("a.db", ""), ("b.db", "--lz4"), ("c.lib", ""), ("d.sgf", ""), ("e.csv", "")]
    {
        run(folder, &format!("book export own.book {file} {more}"));
        run(folder, &format!("book import {file}.book {file}"));
        assert_eq!(table(&format!("{file}.book")), expected, "{file}");
    }
    run(folder, "book merge own.book a.db.book c.lib.book");
    assert_eq!(table("own.book"), expected);
}

#[test]
fn a_damaged_file_names_its_place_and_changes_nothing() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    with_library(folder);
    for (file, place) in [("cut.db", "entry 6, at byte"), ("cut.lib", "cut.lib")] {
        run(folder, &format!("book export own.book {file}"));
        let bytes = fs::read(folder.join(file)).unwrap();
        fs::write(folder.join(file), &bytes[..bytes.len() - 3]).unwrap();
        assert_refused(folder, &format!("book import new.book library.sgf {file}"), place);
    }
    fs::write(folder.join("bad.csv"), "key,label\nr-15-15-h8--w,w\nr-15-15-h8-h8-b,l\n").unwrap();
    assert_refused(folder, "book import new.book bad.csv", "line 3");
    assert!(!folder.join("new.book").exists());
}
