//! The three-colour games in each command.

use tempfile::tempdir;

use crate::{BRAIN, assert_refused, play_lines, run, run_json};

#[test]
fn matches_are_played_resumed_and_loaded() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    for rule in ["red1", "red3", "red5", "equal-turns", "three-player"] {
        let third = if rule == "three-player" { "--engine self:depth=1" } else { "" };
        let command = format!(
            "match --engine '{BRAIN}' --engine self:reds=greedy {third} --rule {rule} --games 3 --nodes 400 --draw-after 60 --out {rule}"
        );
        let result = run_json(folder, &command);
        let counts = if third.is_empty() { 3..=3 } else { 3..=6 };
        assert!(
            counts.contains(&result["games"].as_u64().unwrap()) && result["forfeits"] == 0,
            "{rule}: {result}"
        );
        assert_eq!(run_json(folder, &command), result);
        let game = run_json(folder, &format!("show {rule}/game-000002.sgf"));
        assert!(
            game["rule"] == rule
                && game["red"].as_array().unwrap().is_empty() == (rule == "equal-turns"),
            "{game}"
        );
        assert!(!game["result"].to_string().contains("was due"), "{game}");
        run(folder, &format!("analyze {rule}/game-000002.sgf --move 5 --nodes 400"));
        run(folder, &format!("convert {rule}/game-000002.sgf -o copy.sgf"));
        assert_eq!(run_json(folder, "show copy.sgf"), game);
        let steps = run(folder, "convert copy.sgf --to moves");
        let retyped =
            run_json(folder, &format!("show --rule {rule} --size {} {steps}", game["size"]));
        assert_eq!([&retyped["moves"], &retyped["red"]], [&game["moves"], &game["red"]]);
        assert_refused(folder, "convert copy.sgf -o copy.psq", "only SGF and a move list");
        for other in ["review", "solve", "book build own.book"] {
            assert_refused(folder, &format!("{other} {rule}/game-000002.sgf"), "does not support");
        }
    }
}

#[test]
fn a_match_of_three_rotates_and_a_tie_gets_a_deciding_game() {
    let folder = tempdir().unwrap();
    let engines = "--engine self:name=A --engine self:name=B --engine self:name=C";
    let command = format!("match {engines} --rule three-player --depth 2");
    // Equal engines play one game three times, so each wins once.
    let report = run(folder.path(), &format!("{command} --out games"));
    assert!(
        report.contains("Deciding games among them: 1.") && report.ends_with("wins the match.\n"),
        "{report}"
    );
    assert_eq!(run(folder.path(), &format!("{command} --out games")), report);
    assert_eq!(run(folder.path(), "match --merge games"), report);
    let drawn = run(folder.path(), &format!("{command} --draw-after 6"));
    assert!(drawn.ends_with("Deciding games among them: 3.\nThe match is a tie.\n"), "{drawn}");
    for (number, order) in
        ["PB[A]PW[B]KR[C]", "PB[B]PW[C]KR[A]", "PB[C]PW[A]KR[B]"].iter().enumerate()
    {
        let sgf = std::fs::read_to_string(
            folder.path().join(format!("games/game-00000{}.sgf", number + 1)),
        );
        assert!(sgf.unwrap().contains(order));
    }
    assert_refused(
        folder.path(),
        "match --engine self --engine self --rule three-player --nodes 1",
        "three --engine",
    );
}

#[test]
fn red_games_start_from_given_openings_that_leave_time_for_the_red() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let long = "a1 c1 e1 g1 i1 k1";
    std::fs::write(folder.join("both"), format!("{long}\nc3 d4 e3")).unwrap();
    std::fs::write(folder.join("long"), long).unwrap();
    let command = "match --engine self --engine self --nodes 50 --games 2 --draw-after 12";
    for (rule, first) in [("red1", "c3"), ("red3", "a1")] {
        run(folder, &format!("{command} --rule {rule} --openings both --out {rule}"));
        let game = run_json(folder, &format!("show {rule}/game-000002.sgf"));
        assert!(game["moves"][0] == first && game["red"][0].is_string(), "{game}");
    }
    assert_refused(folder, &format!("{command} --rule red1 --openings long"), "deadline of a red");
}

#[test]
fn a_person_sees_deadlines_and_duties() {
    let folder = tempdir().unwrap();
    let (output, _) = play_lines(
        folder.path(),
        "--rule red1 --colour both a1 a3 c1 c3 e1",
        "e3/undo/red h8/e3/save red.sgf",
    );
    assert!(
        output.contains("must place a red with this move")
            && output.contains("red was due by move 6"),
        "{output}"
    );
    assert_eq!(run_json(folder.path(), "show red.sgf")["red"][0], "h8");
    let four = "--rule three-player --colour all a1 a3 a5 b1 c3 c5 c1 e3 e5 d1 g3";
    let (output, errors) = play_lines(folder.path(), four, "h8");
    assert!(
        output.contains("Red must block Black's live point") && errors.contains("(duty 2)"),
        "{output}"
    );
}

#[test]
fn other_commands_and_boards_are_refused() {
    let folder = tempdir().unwrap();
    for command in
        ["solve h8", "review h8", "openings generate", "tune --nodes 1", "advise --procedure swap2"]
    {
        assert_refused(
            folder.path(),
            &format!("{command} --rule red3"),
            "does not support the rule red3",
        );
    }
    assert_refused(folder.path(), "show --rule three-player --size 15", "19x19 or 25x25");
    assert_refused(folder.path(), "play --rule red3 --procedure swap2", "no opening procedure");
}
