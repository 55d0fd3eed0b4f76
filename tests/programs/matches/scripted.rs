//! How the runner treats other programs, shown with engines written in shell.

use super::*;
use crate::wait_until;

/// An engine that logs each start, acknowledges `START`, and runs `answer` when it is to move.
fn engine(folder: &Path, name: &str, answer: &str) -> String {
    let cases = format!("START*) echo OK;; DONE|BEGIN|TURN*) n=$((n+1)); {answer};; END) exit;;");
    let script = format!(
        "while read -r line; do case $line in START*) echo $$ >> {name}.starts;; esac; case $line in {cases} esac; done"
    );
    fs::write(folder.join(name), script).unwrap();
    format!("--engine 'sh {name}'")
}

fn is_running(id: &str) -> bool {
    let state =
        std::process::Command::new("ps").args(["-o", "stat=", "-p", id]).output().unwrap().stdout;
    !matches!(state.trim_ascii().first(), None | Some(b'Z'))
}

#[test]
fn a_misbehaving_engine_forfeits_and_is_restarted() {
    for (answer, limit, reason) in [
        ("exit 1", "--turn 60s", "crashed"),
        (
            "seq 99999 >&2; echo no net >&2; exit 1",
            "--turn 60s",
            "said: 99997 / 99998 / 99999 / no net",
        ),
        (
            "echo ERROR no idea; sleep 600",
            "--turn 200ms --tolerance 1s",
            "did not answer in time, and said: ERROR no idea",
        ),
        ("sleep 0.5; echo $((n*2)),0", "--match 700ms --tolerance 100ms", "did not answer in time"),
        ("yes MESSAGE thinking", "--turn 60s", "flooded"),
        ("cat /dev/zero", "--turn 60s", "flooded"),
        ("yes ''", "--turn 60s", "flooded"),
        ("echo 7,7", "--turn 60s", "illegal move: h8 is occupied"),
        ("echo -1,-1", "--turn 60s", "illegal move: -1,-1 is off the board"),
        ("echo SWAP", "--turn 60s", "illegal move: swap is not allowed here"),
    ] {
        let folder = tempdir().unwrap();
        let (folder, engine) = (folder.path(), engine(folder.path(), "bad", answer));
        fs::write(folder.join("opening"), "h8 i9").unwrap();
        let result = play(
            folder,
            &format!(
                "{engine} --engine self:depth=1 {limit} --games 2 --openings opening --out out"
            ),
        );
        assert!(result["losses"] == 2 && result["forfeits"] == 2, "{answer}: {result}");
        for game in games(&folder.join("out")) {
            assert!(game["reason"].as_str().unwrap().contains(reason), "{answer}: {game}");
        }
        let starts = fs::read_to_string(folder.join("bad.starts")).unwrap();
        let ids: Vec<_> = starts.lines().collect();
        assert!(
            ids.len() == 2 && ids[0] != ids[1] && !ids.into_iter().any(is_running),
            "{answer}: {starts}"
        );
    }
}

#[test]
fn each_program_has_its_own_name_limits_folder_and_keys() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    for name in ["own", "other"] {
        fs::create_dir(folder.join(name)).unwrap();
    }
    let script = format!("#!/bin/sh\ntee -a heard | '{BRAIN}'");
    fs::write(folder.join("script"), script).unwrap();
    // A file that this process has had open for writing may be too busy to run.
    let mut install = std::process::Command::new("install");
    assert!(install.current_dir(folder).args(["script", "own/spy"]).status().unwrap().success());
    let first = "own/spy name=Slow turn=70s match=900s increment=2s threads=2 info.style=a,b";
    let second = "own/spy dir=other nodes=30";
    let common = "--turn 60s --nodes 50 --games 1 --draw-after 10";
    let result = play(folder, &format!("--engine {first} --engine {second} {common}"));
    assert_eq!(result["engines"][0]["name"], "Slow");
    let [own, other] =
        ["own", "other"].map(|name| fs::read_to_string(folder.join(name).join("heard")).unwrap());
    for setting in [
        "timeout_turn 70000",
        "timeout_match 900000",
        "time_increment 2000",
        "thread_num 2",
        "max_node 50",
        "style a,b",
    ] {
        let line = format!("INFO {setting}\n");
        assert!(own.contains(&line) && !other.contains(&line), "{setting}: {own} {other}");
    }
    assert!(other.contains("INFO timeout_turn 60000\n") && other.contains("INFO max_node 30\n"));
}

#[test]
fn a_suggested_move_is_confirmed() {
    let folder = tempdir().unwrap();
    let answer = "echo SUGGEST $n,0; read -r word point; [ $word = PLAY ] && echo $point";
    let engine = engine(folder.path(), "shy", answer);
    fs::write(folder.path().join("opening"), "h8 i9").unwrap();
    let options = "--turn 60s --games 2 --draw-after 8 --openings opening";
    let result = play(folder.path(), &format!("{engine} --engine self:depth=1 {options}"));
    assert!(result["draws"] == 2 && result["forfeits"] == 0, "{result}");
}

#[test]
fn an_engine_that_cannot_open_is_named_before_any_game_or_given_the_opening() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let script = "while read -r line; do case $line in START*) echo OK;; \
        STEPS*|SWAP*) echo UNKNOWN; read -r line;; DONE|TURN*) n=$((n+1)); echo $n,0;; esac; done";
    fs::write(folder.join("plain"), script).unwrap();
    let pairing = "--engine self --engine 'sh plain' --nodes 20 --games 6 --draw-after 6 --out out";
    for (game, command) in [
        ("--procedure rif", "STEPS"),
        ("--rule red1", "STEPS"),
        ("--procedure swap2", "SWAP2BOARD"),
    ] {
        let cause =
            format!("sh plain cannot play this match: it does not know the command {command}");
        assert_refused(folder, &format!("match {pairing} {game}"), &cause);
        assert!(!folder.join("out").exists());
    }
    let result = play(folder, &format!("{pairing} --procedure long-pro"));
    assert!(result["games"] == 6 && result["forfeits"] == 0, "{result}");
    for game in games(&folder.join("out")) {
        let third = game["moves"][2].as_str().unwrap();
        let is_inside =
            ("e".."l").contains(&&third[..1]) && (5..12).contains(&third[1..].parse().unwrap());
        assert!(game["opening"] == 3 && game["moves"][0] == "h8" && !is_inside, "{game}");
    }
}

#[test]
fn an_engine_is_left_alone_after_each_move() {
    let folder = tempdir().unwrap();
    let (folder, engine) = (folder.path(), engine(folder.path(), "quick", "echo $n,0"));
    fs::write(folder.join("opening"), "h8 i9").unwrap();
    let options = "--turn 60s --games 2 --draw-after 8 --openings opening --log log";
    play(folder, &format!("{engine} --engine self:depth=1 {options}"));
    let log = fs::read_to_string(folder.join("log")).unwrap();
    let dialogue: Vec<_> = log.lines().filter(|line| line.contains("::process]")).collect();
    // A line begins with `[2026-01-01T00:00:00.000Z`.
    let ms = |line: &str| line[18..24].replace('.', "").parse::<i32>().unwrap();
    let pauses: Vec<_> = dialogue
        .windows(2)
        .filter(|lines| lines[0].ends_with(",0") && lines[0].contains(" < "))
        .filter(|lines| !lines[1].ends_with("> END"))
        .map(|lines| (ms(lines[1]) - ms(lines[0])).rem_euclid(60_000))
        .collect();
    assert!(pauses.len() == 5 && pauses.iter().all(|&pause| pause >= 10), "{log}");
}

#[test]
fn no_descendant_outlives_a_killed_runner() {
    let folder = tempdir().unwrap();
    let (folder, engine) =
        (folder.path(), engine(folder.path(), "hung", "sleep 600 & echo $$ $! > ids; wait"));
    let ids = || fs::read_to_string(folder.join("ids")).unwrap_or_default();
    kill_when(folder, &format!("match {engine} --engine self:depth=1 --turn 600s"), || {
        ids().ends_with('\n')
    });
    wait_until(|| !ids().split_whitespace().any(is_running));
}

#[test]
fn swap2_gives_each_player_the_colour_that_it_chose() {
    for (second_says, first_says, black, stones) in
        [("SWAP", "", 1, 3), ("3,0", "", 0, 3), ("3,0 4,0", "SWAP", 0, 5), ("3,0 4,0", "5,0", 1, 5)]
    {
        let folder = tempdir().unwrap();
        let first = format!("case $n in 1) echo 0,0 1,0 2,0;; 2) echo {first_says}; exit;; esac");
        let engines = [
            engine(folder.path(), "first", &first),
            engine(folder.path(), "second", &format!("echo {second_says}; exit")),
        ];
        play(
            folder.path(),
            &format!("{} --procedure swap2 --turn 60s --games 1 --out out", engines.join(" ")),
        );
        let game = &games(&folder.path().join("out"))[0];
        assert!(game["black"] == black && game["opening"] == stones, "{second_says}: {game}");
    }
}
