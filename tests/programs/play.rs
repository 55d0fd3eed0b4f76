//! `kagetsu play`, with lines for input.

use tempfile::tempdir;

use crate::{assert_refused, command, play_lines, run, run_json};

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

#[test]
fn the_default_level_stops_five_stones_in_a_plain_row() {
    let folder = tempdir().unwrap();
    let input = folder.path().join("input");
    std::fs::write(&input, "h8\ng7\nf6\ne5\nd4\n").unwrap();
    for seed in 0..10 {
        let mut command = command(folder.path(), &format!("play --seed {seed}"));
        let output = command.stdin(std::fs::File::open(&input).unwrap()).output().unwrap();
        let output = String::from_utf8(output.stdout).unwrap();
        assert!(output.contains("White: ") && !output.contains("Black wins"), "{output}");
    }
}

#[test]
fn a_question_mark_gives_a_hint_and_plays_nothing() {
    let (output, _) = play_lines(tempdir().unwrap().path(), "h8 h9", "?");
    assert!(output.contains("Hint: ") && !output.contains("White: "), "{output}");
}

#[test]
fn in_swap2_a_lone_move_declines_and_a_swap_says_who_has_which_colour() {
    let folder = tempdir().unwrap();
    let steps = |script: &str| {
        let arguments = "--procedure swap2 --colour both h8 i9 j8";
        let (output, errors) = play_lines(folder.path(), arguments, &format!("{script}/save game"));
        assert_eq!(errors, "");
        let saved = std::fs::read_to_string(folder.path().join("game")).unwrap();
        std::fs::remove_file(folder.path().join("game")).unwrap();
        (output, saved.split("KS[").nth(1).unwrap().split(']').next().unwrap().to_owned())
    };
    assert_eq!(steps("g7/g8").1, "h8 i9 j8 stay");
    for added in ["add/g7/g8/stay", "add g7 g8/stay", "g7 g8/stay"] {
        assert_eq!(steps(added).1, "h8 i9 j8 g7 g8 stay", "{added}");
    }
    assert!(steps("swap").0.contains("After the swap, Player 2 has Black and Player 1 has White."));
}

#[test]
fn a_game_is_resigned_or_drawn_and_both_can_be_undone() {
    let folder = tempdir().unwrap();
    let (output, errors) = play_lines(folder.path(), "h8 h9", "resign/a1/save lost.sgf/undo");
    assert!(output.contains("Result: Black resigns.") && errors.contains("the game is over"));
    assert!(output.ends_with("Black is to move.\n"), "{output}");
    assert!(std::fs::read_to_string(folder.path().join("lost.sgf")).unwrap().contains("RE[W+R]"));
    let offer = |moves| play_lines(folder.path(), moves, "draw").0;
    assert!(offer("h8 a1 i8 a3 j8 a5").ends_with("a draw by agreement.\n"));
    assert!(offer("a1 h8 a3 i8 a15 j8 o1 k8").contains("Kagetsu declines the draw."));
}

#[test]
fn redo_restores_what_undo_took_and_the_level_can_be_changed() {
    let folder = tempdir().unwrap();
    let script = "h8/save before/undo/redo/redo/level 11/level 2/save after/undo/a1/redo";
    let (_, errors) = play_lines(folder.path(), "", script);
    assert!(errors.matches("nothing to redo").count() == 2 && errors.contains("from 1 to 10"));
    let [before, after] =
        ["before", "after"].map(|name| std::fs::read_to_string(folder.path().join(name)).unwrap());
    assert!(before != after && before.replace("level 5", "level 2") == after, "{before} {after}");
}
