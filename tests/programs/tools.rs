//! `bench`, `openings`, `selfplay`, `train` and `tune`.

use std::fs;

use tempfile::tempdir;

use crate::{assert_refused, kill_when, run};

#[test]
fn the_bench_signature_follows_the_search_and_not_the_instructions() {
    let folder = tempdir().unwrap();
    let signature = |arguments| {
        run(folder.path(), &format!("bench {arguments}")).lines().last().unwrap().to_owned()
    };
    assert_eq!(signature("--depth 5"), signature("--depth 5 --scalar"));
    assert_ne!(signature("--depth 5"), signature("--depth 5 --patterns"));
}

#[test]
fn generated_openings_are_repeatable_and_balanced() {
    let folder = tempdir().unwrap();
    let (folder, board) = (folder.path(), "--rule caro --size 12x17 --nodes 500");
    run(folder, &format!("openings generate {board} --count 20 --threads 2 --out set.txt"));
    let again = run(folder, &format!("openings generate {board} --count 20 --threads 1"));
    assert_eq!(fs::read_to_string(folder.join("set.txt")).unwrap(), again);
    fs::write(folder.join("set.txt"), again + "f9 a1 g9 a17 h9\n").unwrap();
    let rates = run(folder, &format!("openings check set.txt {board}"));
    let balanced: u32 =
        rates.lines().last().unwrap().strip_suffix(" of 21 are balanced").unwrap().parse().unwrap();
    assert!((16..=20).contains(&balanced), "{rates}");
}

#[test]
fn self_play_survives_a_kill_and_trains_a_network_that_plays() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let selfplay =
        |out| format!("selfplay --games 60 --nodes 100 --seed 5 --threads 1 --out {out}");
    kill_when(folder, &selfplay("killed"), || {
        fs::metadata(folder.join("killed")).is_ok_and(|file| file.len() > 1000)
    });
    run(folder, &selfplay("killed"));
    run(folder, &selfplay("whole"));
    assert!(fs::read(folder.join("killed")).unwrap() == fs::read(folder.join("whole")).unwrap());

    run(folder, &selfplay("first --shard 1/2"));
    run(folder, &selfplay("second --shard 2/2"));
    let count = |games| {
        run(folder, &format!("train {games} --epochs 1 --out new.knet"))
            .lines()
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(count("first second"), count("whole"));
    assert!(run(folder, "bench --depth 2 --net new.knet").contains("signature"));

    assert_refused(folder, "bench --net whole", "whole: not a Kagetsu network");
    assert_refused(
        folder,
        "train new.knet --out other.knet",
        "new.knet: not a file of Kagetsu's self-play games",
    );
    assert_refused(
        folder,
        &selfplay("new.knet"),
        "new.knet: not a file of Kagetsu's self-play games",
    );
}

#[test]
fn tuning_prints_an_engine_that_a_match_takes() {
    let folder = tempdir().unwrap();
    let tuned = run(
        folder.path(),
        "tune --pairs 101 --depth 2 --draw-after 30 --rate 1 --freeze aspiration",
    );
    let untuned = run(folder.path(), "tune --pairs 0 --nodes 200");
    assert_ne!(tuned, untuned);
    assert_eq!(tuned.split(',').next(), untuned.split(',').next());
    run(folder.path(), &format!("match --engine {tuned} --engine self --games 2 --nodes 200"));
}

#[test]
fn self_play_with_other_settings_adds_games_or_says_why_not() {
    let folder = tempdir().unwrap();
    let selfplay = |settings| format!("selfplay --games 3 --out games {settings}");
    let added = |settings| {
        let output = crate::command(folder.path(), &selfplay(settings)).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stderr).unwrap().split(' ').nth(1).unwrap().to_owned()
    };
    for board in ["--rule renju", "--rule standard", "--rule standard --size 9"] {
        let settings = format!("{board} --nodes 50");
        assert_eq!([added(settings.clone()), added(settings)], ["3", "0"], "{board}");
    }
    assert_refused(folder.path(), &selfplay("--rule renju --nodes 400".into()), "a new --seed");
}
