//! Procedures in matches, `advise`, and `book`.

use std::fs;

use tempfile::tempdir;

use crate::{BRAIN, assert_refused, kill_when, play_lines, run, run_json};

#[test]
fn every_procedure_is_played_in_the_process_and_through_the_protocol() {
    let folder = tempdir().unwrap();
    let names =
        "pro long-pro swap1 swap swap2 rif yamaguchi soosorv-8 tarannikov taraguchi-10 lianhuan";
    for name in names.split(' ') {
        let engines = format!("--engine '{BRAIN}' --engine self:opening=random");
        let options =
            format!("--procedure {name} --games 2 --nodes 500 --draw-after 12 --out {name}");
        let result = run_json(folder.path(), &format!("match {engines} {options}"));
        assert!(result["games"] == 2 && result["forfeits"] == 0, "{name}: {result}");
        play_lines(folder.path(), &format!("{name}/game-000001.sgf --colour both"), "");
    }
}

#[test]
fn advice_names_the_step_and_ranks_the_fifth_moves() {
    let folder = tempdir().unwrap();
    let advice = |steps| {
        run_json(folder.path(), &format!("advise --procedure soosorv-8 --nodes 20000 {steps}"))
    };
    assert_eq!(advice("h8 h9 i9")["opening"]["code"], "D4");
    let offering = advice("h8 i9 i8 h9 3 stay");
    assert_eq!(offering["advice"].as_array().unwrap().len(), 3);
    let rates = offering["fifth_moves"]
        .as_array()
        .unwrap()
        .iter()
        .map(|line| line["win_rate"].as_f64().unwrap());
    assert!(rates.clone().count() >= 3 && rates.is_sorted_by(|first, second| first >= second));
    assert_refused(folder.path(), "advise --procedure rif h8 a1", "none of the 26");
}

#[test]
fn a_book_of_games_is_played_in_any_orientation() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("games.txt"), "g7 a1 b5\n").unwrap();
    run(folder.path(), "book build own.book games.txt");
    let (output, _) = play_lines(folder.path(), "--book own.book --colour white i9 o15", "");
    assert!(
        ["n11", "k14"]
            .iter()
            .any(|point| output.starts_with(&format!("Black: {point}, from the book"))),
        "{output}"
    );
    assert_refused(folder.path(), "book build own.book games.txt", "exists");
    assert_refused(folder.path(), "play --book own.book --rule renju", "own.book");
}

#[test]
fn a_killed_analysis_keeps_what_it_had_saved() {
    let folder = tempdir().unwrap();
    let (folder, limits) = (folder.path(), "--nodes 2000 --threads 1 --plies 30");
    let length = || fs::metadata(folder.join("own.book")).map_or(0, |file| file.len());
    kill_when(folder, &format!("book build own.book {limits} --positions 1000000"), || {
        length() > 200
    });
    let saved = length();
    run(folder, &format!("book extend own.book {limits} --positions 1"));
    assert_eq!(length(), saved);
    assert!(run(folder, "book show own.book").contains("from 2000 nodes"));
}
