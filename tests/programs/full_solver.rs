//! `kagetsu solve --mode full`, and `kagetsu verify` on what it writes.

use std::fs;

use serde_json::json;
use tempfile::tempdir;

use crate::{assert_refused, command, kill_when, run, run_json};

const SOLVE: &str = "solve --mode full --rule renju";

#[test]
fn a_quiet_win_is_proven_kept_checked_and_exported() {
    let folder = tempdir().unwrap();
    let (folder, position) = (folder.path(), "h8 h9 i9 i7 g7 j10");
    let solve = format!("{SOLVE} {position} --threads 1 --book work.book");
    let first = run_json(folder, &format!("{solve} --proof win.proof"));
    assert!(first["verdict"] == "win" && first["lemmas"].as_u64() > Some(0), "{first}");
    assert!(run(folder, "verify win.proof").starts_with("The proof holds: Black wins in renju."));

    let again = run_json(folder, &format!("{solve} --proof win.sgf --depth 2"));
    assert_eq!((&again["lemmas"], &again["line"]), (&json!(0), &first["line"]));
    let shown = run_json(folder, &format!("show win.sgf {position}"));
    assert_eq!(shown["branches"][0]["label"], "a");
    assert_eq!(shown["branches"][0]["move"], first["line"][0]);
    let kept = run_json(folder, &format!("book show work.book {position}"));
    assert_eq!(kept["choice"], first["line"][0]);

    assert!(run(folder, "verify win.sgf").starts_with(&format!("holds    {position}")));
    let audit = command(folder, "verify win.sgf --nodes 1").output().unwrap();
    let text = String::from_utf8(audit.stdout).unwrap();
    assert!(audit.status.code() == Some(1) && text.contains(": the winning move"), "{text}");

    let proof = fs::read(folder.join("win.proof")).unwrap();
    fs::write(folder.join("cut.proof"), &proof[..proof.len() / 2]).unwrap();
    assert_refused(folder, "verify cut.proof", "damaged");
    let unzipped = std::io::read_to_string(flate2::read::GzDecoder::new(&*proof)).unwrap();
    fs::write(folder.join("unzipped.proof"), unzipped).unwrap();
    assert_refused(folder, "verify unzipped.proof", "if it is gzipped");
}

#[test]
fn a_killed_run_goes_on_from_its_book() {
    let folder = tempdir().unwrap();
    let (folder, solve) = (folder.path(), format!("{SOLVE} h8 h9 i9 --threads 1 --book work.book"));
    let positions = || {
        let shown = command(folder, "book show work.book --rule renju --json").output().unwrap();
        serde_json::from_slice(&shown.stdout)
            .map_or(0, |it: serde_json::Value| it["positions"].as_u64().unwrap())
    };
    kill_when(folder, &solve, || positions() > 0);
    let kept = positions();
    let resumed = run_json(folder, &format!("{solve} --time 1s"));
    assert_eq!((&resumed["verdict"], &resumed["cause"]), (&json!("unknown"), &json!("time")));
    assert!(positions() >= kept);
}

#[test]
fn a_draw_stays_unknown_and_writes_no_proof() {
    let folder = tempdir().unwrap();
    let text = run(folder.path(), "solve --mode full --size 6 --time 2s --proof none.proof");
    assert!(text.contains("Unknown: ") && !folder.path().join("none.proof").exists(), "{text}");
}

#[test]
fn options_of_the_other_modes_are_refused() {
    let folder = tempdir().unwrap();
    for (arguments, cause) in [
        ("--mode full --all", "does not take --all"),
        ("--mode full --proof a.json", "promises a .json"),
        ("--mode full --proof a.proof --depth 3", "--depth is only for"),
        ("--mode full --size 9 --proof a.lib", "15x15 only"),
        ("--mode full --shard 1/2", "--book"),
        ("h8 --proof a.lib", "promises a .lib"),
        ("h8 --shard 1/2 --book a.book", "needs --mode full"),
    ] {
        assert_refused(folder.path(), &format!("solve {arguments}"), cause);
    }
}
