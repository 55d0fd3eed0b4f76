//! `kagetsu solve` and `kagetsu verify`

use std::fs;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::{assert_refused, command, run};

/// Black's only VCF starts with the four-three on h8.
const BLACK: &str = "e8 f8 g8 h6 h7";
const WHITE: &str = "d8 h10";

fn solve(arguments: &str) -> Value {
    let arguments =
        format!("solve --json --rule renju --black '{BLACK}' --white '{WHITE}' {arguments}");
    serde_json::from_str(&run(tempdir().unwrap().path(), &arguments)).unwrap()
}

#[test]
fn the_three_verdicts() {
    let win = solve("--side black --mode vcf --shortest");
    assert_eq!((&win["verdict"], &win["line"]), (&json!("win"), &json!(["h8", "i8", "h5"])));
    assert!(win["nodes"].is_u64() && win["ms"].is_f64());
    assert_eq!(solve("--side white --mode vct")["verdict"], "no-win");
    assert_eq!(solve("--side black --time 0s")["verdict"], "unknown");
}

#[test]
fn the_plain_output_numbers_and_names_the_moves() {
    let text = run(tempdir().unwrap().path(), "solve --mode vcf e8 d8 f8 a1 g8 a3 h6 o1 h7 h10");
    assert!(
        text.contains(" 8  .  .  .  O  X  X  X  1  2  .")
            && text.contains("  1. Black h8   four-three"),
        "{text}"
    );
    assert!(
        text.contains("  2. White i8   block\n  3. Black h5   open four")
            && text.contains("Black wins by VCF."),
        "{text}"
    );
}

#[test]
fn all_wins_and_all_defences_are_listed() {
    let all = solve("--side black --mode vcf --all");
    assert_eq!(all["wins"], json!([{ "move": "h8", "line": ["i8", "h5"] }]));
    let defend = solve("--side white --mode vcf --defend");
    assert_eq!(defend["threat"]["verdict"], "win");
    assert_eq!(defend["defences"], json!(["h4", "h5", "h8", "i8", "h9"]));
    assert_eq!(defend["refuted"].as_array().unwrap().len(), 225 - 7 - 5);
}

#[test]
fn the_defences_come_first_with_what_they_stop() {
    let arguments =
        format!("solve --black '{BLACK}' --white '{WHITE}' --side white --mode vcf --defend");
    let text = run(tempdir().unwrap().path(), &arguments);
    let answer = "White's defences: h4 h5 h8 i8 h9\nBlack threatens a VCF: h8 i8 h5\n";
    assert!(text.starts_with(answer) && text.contains("the other 213: h8 i8 h5"), "{text}");
}

#[test]
fn a_proof_is_written_checked_and_caught_when_changed() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    for name in ["proof", "proof.sgf"] {
        run(
            folder,
            &format!(
                "solve --side black --mode vcf --black '{BLACK}' --white '{WHITE}' --proof {name}"
            ),
        );
    }
    assert!(run(folder, "verify proof").starts_with("The proof holds: Black wins in freestyle."));
    let sgf = fs::read_to_string(folder.join("proof.sgf")).unwrap();
    assert!(sgf.ends_with("AW[dh][hf]PL[B]\n;B[hh]\n;W[ih]\n;B[hk])\n"), "{sgf}");
    assert_refused(folder, "verify proof.sgf", "not a Kagetsu proof");

    let proof = fs::read_to_string(folder.join("proof")).unwrap();
    fs::write(folder.join("proof"), proof.replace("\"i8\"", "\"j8\"")).unwrap();
    let output = command(folder, "verify proof").output().unwrap();
    assert_eq!(
        (output.status.code(), &output.stdout[..]),
        (Some(1), &b"The proof fails: after h8: the defence i8 is not met.\n"[..])
    );
    fs::write(folder.join("proof"), proof.replace("\"version\":1", "\"version\":2")).unwrap();
    assert_refused(folder, "verify proof", "has format 2");
}

#[test]
fn a_batch_names_its_bad_rows_and_solves_the_others() {
    let folder = tempdir().unwrap();
    let table = format!(
        "Problems\r\nID\tKind\tSide\tBlack\tWhite\r\n\r\n\"a\tvcf\tb\t{BLACK}\t{WHITE}\r\n\r\nb\tvcf\tb\th8\th8\r\nc\tVCT\tWhite\th8\t\r\n"
    );
    for table in [table.clone(), table.replace('\t', ";").replace("\"a", "\"\"\"a\"")] {
        fs::write(folder.path().join("table"), table).unwrap();
        let output =
            command(folder.path(), "solve --batch table --verify --json").output().unwrap();
        assert_eq!(
            (output.status.code(), &output.stderr[..]),
            (Some(1), &b"table: line 6: h8 is occupied\n"[..])
        );
        let rows = serde_json::Deserializer::from_slice(&output.stdout)
            .into_iter::<Value>()
            .map(Result::unwrap);
        let rows: Value =
            rows.map(|row| json!([row["id"], row["verdict"], row["verified"]])).collect();
        assert_eq!(rows, json!([["\"a", "win", true], ["c", "no-win", null]]));
    }
}
