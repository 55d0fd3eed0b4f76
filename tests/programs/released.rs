//! What users stored with a release opens, whole, in every later one.
//!
//! The files in `tests/released` are never written again: a new version of a format adds files of
//! its own. A build of 86af781 wrote all but `full.proof` and `board`.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::json;
use tempfile::TempDir;

use crate::{BRAIN, run, run_json};

/// A copy, since opening a file may migrate it.
fn released() -> TempDir {
    fn copy(from: &Path, to: &Path) {
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            let to = to.join(entry.file_name());
            if entry.file_type().unwrap().is_dir() {
                fs::create_dir(&to).unwrap();
                copy(&entry.path(), &to);
            } else {
                fs::copy(entry.path(), to).unwrap();
            }
        }
    }
    let folder = tempfile::tempdir().unwrap();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released"), folder.path());
    folder
}

#[test]
fn a_proof_still_holds() {
    let verdict = run(released().path(), "verify vct.proof --plain");
    assert!(verdict.contains("Black wins in renju. 4738 defences"), "{verdict}");
    assert!(run(released().path(), "verify vct.proof").contains("Black wins in renju."));
}

#[test]
fn a_proof_of_format_2_still_holds() {
    let verdict = run(released().path(), "verify full.proof");
    assert!(verdict.starts_with("The proof holds: Black wins in renju."), "{verdict}");
}

#[test]
fn a_book_keeps_its_analysis_and_its_games() {
    let folder = released();
    let old = fs::read(folder.path().join("renju.book")).unwrap();
    let root = run_json(folder.path(), "book show renju.book");
    // Writing to it migrates it, and keeps the old file.
    run(folder.path(), "book extend renju.book --searches 0");
    assert!(fs::read(folder.path().join("renju.book")).unwrap() != old);
    assert!(fs::read(folder.path().join("renju.book.format1")).unwrap() == old);
    assert_eq!(run_json(folder.path(), "book show renju.book"), root);
    assert_eq!([&root["positions"], &root["analysed"]], [19, 3], "{root}");
    let columns = |list: &str, names: &[&str]| -> serde_json::Value {
        let row = |row: &serde_json::Value| names.iter().map(|&name| row[name].clone()).collect();
        root[list].as_array().unwrap().iter().map::<serde_json::Value, _>(row).collect()
    };
    let lines = json!([["h7", "+221"], ["g7", "+214"], ["f6", "+206"]]);
    assert_eq!(columns("lines", &["move", "score"]), lines);
    let played = json!([["g4", 2, 1, 1], ["h6", 2, 0, 1]]);
    assert_eq!(columns("played", &["move", "games", "wins", "losses"]), played);
    assert_eq!([&root["rule"], &root["choice"]], ["renju", "h7"]);
    assert_eq!(root["nodes"], 2000);
}

#[test]
fn a_match_keeps_its_results_and_resumes() {
    let folder = released();
    let folder = folder.path();
    let games = fs::read(folder.join("match/games.jsonl")).unwrap();
    let resume = "match --engine self:name=deep,nodes=400 --engine self:name=shallow,nodes=100 \
                  --rule renju --games 4 --draw-after 60 --out match";
    for arguments in ["match --merge match", resume] {
        let result = run_json(folder, arguments);
        let counts = ["wins", "losses", "draws", "black_wins", "white_wins"];
        assert_eq!(counts.map(|name| &result[name]), [3, 0, 1, 1, 2], "{result}");
        assert_eq!(result["pairs"], json!([0, 0, 0, 1, 1]));
        assert_eq!(result["engines"][0]["name"], "deep");
    }
    assert!(fs::read(folder.join("match/games.jsonl")).unwrap() == games, "nothing is replayed");
    let result = run_json(folder, "match --merge swap2-match");
    assert_eq!([&result["games"], &result["draws"]], [2, 2]);
}

#[test]
fn a_hash_dump_loads_every_position() {
    let folder = released();
    let mut brain = Command::new(BRAIN);
    brain.current_dir(folder.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut brain = brain.spawn().unwrap();
    let script = "INFO rule 4\nSTART 15\nyxhashload\nrenju.hash\nyxhashdump\nagain.hash\n";
    brain.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    let replies = String::from_utf8(brain.wait_with_output().unwrap().stdout).unwrap();
    assert!(replies.contains("loaded 197 ") && replies.contains("saved 197 "), "{replies}");
}

#[test]
fn records_of_procedures_keep_their_rule_players_and_steps() {
    let folder = released();
    let folder = folder.path();
    for (file, rule, moves, black, steps) in [
        ("soosorv-8.sgf", "renju", 20, "chooser", "swap i8 declare:7 stay offer:i11 offer:k9"),
        ("swap2.sgf", "freestyle", 40, "opener", "b14 b12 e13 stay"),
    ] {
        let game = run_json(folder, &format!("show {file}"));
        assert_eq!([&game["rule"], &game["black_player"]], [rule, black], "{game}");
        assert_eq!(game["moves"].as_array().unwrap().len(), moves);
        assert!(run(folder, &format!("convert {file} --to sgf")).contains(steps));
    }
}

#[test]
fn records_of_three_colours_keep_their_red_stones() {
    let folder = released();
    let sorted_reds = |game: &serde_json::Value| {
        let mut reds: Vec<String> = serde_json::from_value(game["red"].clone()).unwrap();
        reds.sort();
        reds.join(" ")
    };
    let game = run_json(folder.path(), "show red3.sgf");
    assert_eq!([&game["rule"], &game["winner"]], ["red3", "black"]);
    assert_eq!(game["moves"].as_array().unwrap().len(), 27);
    assert_eq!(sorted_reds(&game), "c12 f11 g8");
    let game = run_json(folder.path(), "show three-player.sgf");
    assert_eq!([&game["rule"], &game["size"]], ["three-player", "19x19"]);
    assert_eq!(sorted_reds(&game), "g7 h7 h9 i10 i11 i7 i9 j8");
}
