//! `kagetsu play`, with lines for input.

use tempfile::tempdir;

use crate::{assert_refused, play_lines, run, run_json};

#[test]
fn the_engine_plays_itself_to_the_end() {
    let folder = tempdir().unwrap();
    let (output, _) = play_lines(folder.path(), "--colour none --rule renju --size 9x7 e4 e5", "");
    assert!(output.starts_with("Black: ") && output.contains("Result: "), "{output}");
    assert_refused(folder.path(), "play h8 h8", "h8 is occupied");
    assert_refused(folder.path(), "play --colour red", "only three-player");
}

#[test]
fn bad_lines_change_nothing_and_undo_takes_back_both_moves() {
    let folder = tempdir().unwrap();
    let script = "undo/h8/h8/z99/frob/a1 a2/hint/a1/undo/save one.sgf/new/save one.sgf/load none.sgf/quit/h8";
    let (output, errors) = play_lines(folder.path(), "--level 7", script);
    let causes =
        ["no turn of yours", "occupied", "z99", "frob", "end of the turn", "it exists", "none.sgf"];
    assert!(
        errors.lines().count() == 7
            && errors.lines().zip(causes).all(|(line, cause)| line.contains(cause)),
        "{errors}"
    );
    assert!(output.matches("White: ").count() == 2 && output.contains("Hint: "), "{output}");
    let moves = run(folder.path(), "convert one.sgf --to moves");
    assert!(moves.starts_with("h8 ") && moves.split(' ').count() == 2, "{moves}");
}

#[test]
fn a_procedure_is_saved_halfway_and_resumed() {
    let folder = tempdir().unwrap();
    let script = "h8/h9/a1/i9/swap/g7/2/stay/i8/save half.sgf";
    let (_, errors) = play_lines(folder.path(), "--procedure soosorv-8 --colour both", script);
    assert!(errors.contains("none of the 26") && errors.lines().count() == 1, "{errors}");
    let (output, _) = play_lines(folder.path(), "half.sgf --colour both", "j10/i8/save whole.sgf");
    assert!(output.contains("Black is to offer 1 more"), "{output}");
    assert_eq!(run_json(folder.path(), "show whole.sgf")["comment"], "Rejected offers: j10.");
}

#[test]
fn fouls_are_marked_and_clocks_and_agreed_draws_end_a_game() {
    let folder = tempdir().unwrap();
    let ending = |arguments, script| {
        play_lines(folder.path(), &format!("--colour both {arguments}"), script).0
    };
    let foul = ending("--rule renju f8 a1 g8 a3 h6 a5 h7 a7", "h8");
    assert!(
        foul.contains("X  X  !") && foul.ends_with("White wins by Black's double three.\n"),
        "{foul}"
    );
    assert!(ending("--match 0s", "h8").ends_with("Black loses on time.\n"));
    assert!(ending("--draw-after 2", "h8/h9").ends_with("a draw after 2 stones.\n"));
}
