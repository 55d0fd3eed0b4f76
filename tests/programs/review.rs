//! `kagetsu review`

use std::fs;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::{assert_refused, command, run, run_json};

/// White's eighth move leaves an open three.
const GAME: &str = "h8 h9 i9 g7 i8 g8 i7 a1 i6 i5 i10";

fn column(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

#[test]
fn a_review_has_proofs_that_verify_and_keeps_names_as_text() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let sgf = run(folder, &format!("convert {GAME} --to sgf"))
        .replace("SZ[15]", "SZ[15]PB[</script><b>&]");
    fs::write(folder.join("game.sgf"), sgf).unwrap();
    let text = run(
        folder,
        "review game.sgf --nodes 5000 --html page.html --sgf notes.sgf --proofs proofs",
    );
    assert!(text.contains("White lost the game at move"), "{text}");
    let proofs: Vec<_> =
        fs::read_dir(folder.join("proofs")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!proofs.is_empty());
    for proof in proofs {
        run(folder, &format!("verify '{}'", proof.display()));
    }
    assert!(!fs::read_to_string(folder.join("page.html")).unwrap().contains("<b>"));
    assert!(run(folder, "show notes.sgf --svg").contains("&lt;/script&gt;&lt;b&gt;&amp;"));
    assert_eq!(run(folder, "convert notes.sgf --to moves").trim(), GAME);
    assert_refused(folder, "review game.sgf --sgf game.sgf", "are the same file");
}

#[test]
fn a_move_that_keeps_a_win_is_no_missed_win() {
    let game = "f19 h17 e19 k10 h19 g19 g18 j11 m8 l9 i12 l10 e16 f17 e17 e18 h15 g16 l12 f15 i10 e14 i18 d13";
    let review =
        run_json(tempdir().unwrap().path(), &format!("review {game} --size 20 --nodes 20000"));
    let won = review["moves"].as_array().unwrap().iter().filter(|each| each["win"].is_object());
    let kept = Vec::from_iter(won.filter(|each| each["win_rate"].as_f64().unwrap() > 0.98));
    assert!(kept.iter().any(|each| each["move"] != each["win"]["line"][0]), "{review}");
    assert!(kept.iter().all(|each| each["mark"].is_null()), "{review}");
}

#[test]
fn typed_steps_are_judged_under_the_procedure_and_name_the_players() {
    let folder = tempdir().unwrap();
    let text = run(folder.path(), "review --procedure swap2 h8 a1 i9 swap g7 --nodes 5000");
    assert!(
        text.contains("Player 1 began. After swapping, Player 2 has Black and Player 1 has White.")
            && text.contains("h8 a1 i9   A blunder by Player 1"),
        "{text}"
    );
    assert_refused(
        folder.path(),
        "review --procedure pro a1 a2 a3",
        "does not follow the procedure",
    );
}

#[test]
fn every_game_of_a_file_is_reviewed_and_each_player_is_summed_up() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let game = |moves: &str, players: &str| {
        let sgf = run(folder, &format!("convert {moves} --to sgf"));
        sgf.replace("SZ[15]", &format!("SZ[15]{players}"))
    };
    let games = [game(GAME, "PB[Ann]PW[Bo]"), "(;GM[4]SZ[15])".into(), game(GAME, "PB[Cy]PW[Bo]")];
    fs::write(folder.join("games.sgf"), games.concat()).unwrap();
    let arguments = "review games.sgf --nodes 2000 --json --sgf notes.sgf --proofs proofs";
    let output = command(folder, arguments).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("game 2 is left out"));
    let reviews = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let reviews: Value = reviews.map(Result::unwrap).collect();
    assert_eq!(column(&reviews, "game"), json!([1, 3]));
    let summary = &reviews[1]["summary"];
    assert_eq!(column(summary, "name"), json!(["Ann", "Bo", "Cy"]));
    assert_eq!(column(summary, "games"), json!([1, 2, 1]));
    assert_eq!(column(summary, "losing_moves"), json!([0, 2, 0]));
    assert_eq!(run(folder, "convert notes.sgf --to moves").lines().count(), 2);
    run(folder, "verify proofs/game-3-move-9.json");
    assert_eq!(run_json(folder, "review games.sgf --nodes 2000 --game 3")["game"], 3);
}

#[test]
fn fouls_are_listed_and_a_foul_that_is_played_loses_the_game() {
    let game = "f8 a1 g8 a3 h6 a5 h7 o7 h8";
    let review =
        run_json(tempdir().unwrap().path(), &format!("review --rule renju {game} --nodes 2000"));
    assert_eq!(review["moves"][7]["fouls"], json!(["h8"]));
    assert_eq!(
        (&review["moves"][8]["foul"], &review["losing_move"]),
        (&json!("double three"), &json!(9))
    );
}
