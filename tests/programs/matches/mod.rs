//! `kagetsu match`

#[cfg(unix)]
mod scripted;

use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::tempdir;

use crate::{BRAIN, assert_refused, command, kill_when};

const PAIRING: &str =
    "--engine self:nodes=300 --engine self:nodes=100 --rule renju --draw-after 60";

fn play(folder: &Path, arguments: &str) -> Value {
    crate::run_json(folder, &format!("match {arguments}"))
}

/// The finished games in order, without their times.
fn games(folder: &Path) -> Vec<Value> {
    let journal = fs::read_to_string(folder.join("games.jsonl")).unwrap_or_default();
    let mut games: Vec<Value> =
        journal.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    games
        .iter_mut()
        .flat_map(|game| game["moves"].as_array_mut().unwrap())
        .for_each(|timed| *timed = timed["point"].take());
    games.sort_by_key(|game| game["number"].as_u64());
    games
}

#[test]
fn a_killed_match_and_a_merged_one_equal_the_whole() {
    let folder = tempdir().unwrap();
    let (folder, pairing) = (folder.path(), format!("{PAIRING} --games 41"));
    let whole = play(folder, &format!("{pairing} --out whole"));
    assert_eq!(
        ["wins", "losses", "draws"].map(|key| whole[key].as_u64().unwrap()).iter().sum::<u64>(),
        41
    );

    kill_when(folder, &format!("match {pairing} --out killed"), || {
        games(&folder.join("killed")).len() > 4
    });
    let journal = folder.join("killed/games.jsonl");
    fs::write(&journal, fs::read_to_string(&journal).unwrap() + "{\"number\":40,\"bla").unwrap();
    assert_eq!(play(folder, &format!("{pairing} --out killed --concurrency 3")), whole);
    assert_eq!(games(&folder.join("killed")), games(&folder.join("whole")));

    let parts = [1, 2, 3].map(|part| {
        play(folder, &format!("{pairing} --shard {part}/3 --out {part}"))["games"].clone()
    });
    assert_eq!(parts, [14, 14, 13]);
    assert_eq!(play(folder, "--merge 3 1 2 1 --out merged"), whole);
    assert_eq!(games(&folder.join("merged")), games(&folder.join("whole")));
    assert_eq!(fs::read_dir(folder.join("merged")).unwrap().count(), 2 + 2 * 41);
}

#[test]
fn the_program_plays_as_self_does() {
    let folder = tempdir().unwrap();
    let (folder, common) = (
        folder.path(),
        "--engine self --rule caro --size 13x9 --nodes 400 --turn 60s --hash 1 --games 4",
    );
    play(folder, &format!("--engine self {common} --out inside"));
    assert_eq!(play(folder, &format!("--engine '{BRAIN}' {common} --out outside"))["forfeits"], 0);
    assert_eq!(games(&folder.join("inside")), games(&folder.join("outside")));
}

#[test]
fn a_folder_that_is_not_this_matchs_is_left_alone() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    play(folder, &format!("{PAIRING} --games 2 --out one"));
    play(folder, &format!("{PAIRING} --games 2 --seed 1 --out other"));
    let before = games(&folder.join("one"));
    assert_refused(
        folder,
        &format!("match {PAIRING} --games 1 --out one"),
        "has 2 games, and --games can only extend it",
    );
    assert_refused(
        folder,
        "match --merge one other",
        "a different match, with other openings, seed",
    );
    assert_refused(folder, &format!("match {PAIRING} --out ."), "holds other files");
    assert_eq!(games(&folder.join("one")), before);
    fs::write(folder.join("one/games.jsonl"), "{}\n").unwrap();
    assert_refused(folder, "match --merge one", "games.jsonl: line 1 is not a game");
    fs::write(folder.join("one/match.json"), "{\"version\": 2}").unwrap();
    assert_refused(folder, "match --merge one", "has format 2");
}

#[test]
fn mistakes_are_reported_before_any_game() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("openings.txt"), "h8 i9\n0,0, 9,9\n").unwrap();
    for (arguments, cause) in [
        ("--engine ./pbrain-missing --nodes 1", "cannot start ./pbrain-missing"),
        ("--engine self --nodes 1 --openings openings.txt", "openings.txt: line 2: the offset 9,9"),
        ("--engine self:nodes=1", "--engine self: it has no limit"),
        ("--engine self:node=1 --nodes 1", "\"node\" is not a setting"),
        ("--engine self:aspiration=0 --nodes 1", "aspiration=0: expected a whole number from 10"),
        ("--engine self:net=openings.txt --nodes 1", "not a Kagetsu network"),
        ("--engine self increment=1s --nodes 1", "no clock to add it to"),
        ("--engine self dir=. --nodes 1", "\"dir\" is not a setting"),
        (&format!("--engine '{BRAIN}' level=3 --nodes 1"), "not a setting of a program"),
        (&format!("--engine '{BRAIN}' dir=absent --nodes 1"), "expected a folder that exists"),
        (&format!("--engine '{BRAIN}' 'info.a=1\nEND' --nodes 1"), "expected one line of text"),
        ("--nodes 1", "from 2 to 20 --engine"),
    ] {
        assert_refused(
            folder.path(),
            &format!("match --out games --engine self {arguments}"),
            cause,
        );
        assert!(!folder.path().join("games").exists());
    }
}

#[test]
fn games_are_written_with_names_kept_as_text() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    // With a byte order mark and in UTF-16, as PowerShell writes.
    let opening = "\u{feff}B2 a9 c2 c9 d2 e9 e2 a2\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    fs::write(folder.join("opening"), opening.collect::<Vec<u8>>()).unwrap();
    play(
        folder,
        r"--engine 'self:name=x]\' --engine self:name=12 --depth 1 --size 10x9 --games 1 --openings opening --out out",
    );
    let psq = fs::read_to_string(folder.join("out/game-000001.psq")).unwrap();
    assert!(
        psq.starts_with("Piskvorky 10x9, 11:11, 0\r\n2,8,0\r\n1,1,0\r\n") && psq.contains("\n6,8,"),
        "{psq}"
    );
    assert!(psq.ends_with("\r\nx]\\\r\n'12'\r\n-1\r\nBlack wins with five\r\n"), "{psq}");
    let sgf = fs::read_to_string(folder.join("out/game-000001.sgf")).unwrap();
    assert!(
        sgf.contains(
            "SZ[10:9]RU[Freestyle]GN[1]PB[x\\]\\\\]PW[12]RE[B+]GC[Black wins with five]\n;B[bh]C[opening move]"
        ),
        "{sgf}"
    );
    assert!(sgf.contains(";B[fh]C[") && sgf.ends_with("ms])\n"), "{sgf}");
}

#[test]
fn a_round_robin_has_all_pairings_and_a_gauntlet_the_first_engines() {
    let folder = tempdir().unwrap();
    let counts = |format| {
        let result = play(
            folder.path(),
            &format!("--engine self --engine self --engine self --depth 1 --games 4 {format}"),
        );
        [
            &result["games"],
            &result["engines"][0]["games"],
            &result["engines"][1]["against"][2]["games"],
        ]
        .map(Value::clone)
    };
    assert_eq!(counts(""), [12, 8, 4]);
    assert_eq!(counts("--gauntlet"), [8, 8, 0]);
}

#[test]
fn the_sequential_test_stops_a_one_sided_match() {
    let folder = tempdir().unwrap();
    let engines = ["--engine self:nodes=1000", "--engine self:depth=1,evaluation=patterns"];
    for (first, verdict) in [(0, "H1"), (1, "H0")] {
        let result = play(
            folder.path(),
            &format!("{} {} --sprt -50,50", engines[first], engines[1 - first]),
        );
        assert!(
            result["sprt"]["accepted"] == verdict && result["games"].as_u64() < Some(100),
            "{result}"
        );
    }
}

#[test]
fn swap2_and_a_game_clock_work_over_the_protocol() {
    let folder = tempdir().unwrap();
    // Left to its luck, the engine now and then repeats a game.
    let arguments = format!(
        "--engine \"'{}' --seed 1\" --engine self --procedure swap2 --rule standard --games 4 --nodes 1000",
        BRAIN.replace('\\', "/")
    );
    let result =
        play(folder.path(), &format!("{arguments} --match 60s --increment 10ms --out out"));
    assert!(result["games"] == 4 && result["forfeits"] == 0, "{result}");
    assert!(games(&folder.path().join("out")).iter().all(|game| game["opening"] == 3));
}

#[test]
fn a_game_that_repeats_counts_once_and_ends_the_match() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("one"), "h8 i9 j8").unwrap();
    let test = format!("{PAIRING} --openings one --sprt 0,10 --games 200");
    for _begun_and_resumed in 0..2 {
        let output = command(folder, &format!("match {test} --out whole --json")).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("only repeat earlier ones"));
        let result: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(result["games"] == 2 && result["repeats"] == 16, "{result}");
        assert!(result["sprt"]["accepted"].is_null() && result["elo_low"].as_f64() < Some(0.0));
    }
    for part in [1, 2] {
        play(folder, &format!("{test} --shard {part}/2 --out {part}"));
    }
    let merged = play(folder, "--merge 1 2");
    let pairs: u64 = merged["pairs"].as_array().unwrap().iter().filter_map(Value::as_u64).sum();
    assert!(merged["games"] == 2 && merged["repeats"] == 34 && pairs == 1, "{merged}");
}

#[test]
fn a_new_opening_is_played_however_many_repeats_come_before_it() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("list"), "h8 i9 j8\n".repeat(110) + "h8 h9 j10").unwrap();
    let engines = "--engine self --engine self --depth 1 --draw-after 4";
    assert_eq!(play(folder.path(), &format!("{engines} --openings list --games 999"))["games"], 4);
}

#[test]
fn games_under_a_procedure_differ() {
    let folder = tempdir().unwrap();
    let engines = "--engine self:nodes=100 --engine self:nodes=120 --games 40 --draw-after 20";
    // The renju procedures leave few even openings, and mirror images count as one.
    for (procedure, least) in [("pro", 40), ("long-pro", 40), ("swap2", 30), ("soosorv-8", 20)] {
        let result = play(folder.path(), &format!("{engines} --procedure {procedure}"));
        assert!(result["games"].as_u64() >= Some(least), "{procedure}: {result}");
    }
}

#[test]
fn more_games_extend_a_match() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let engines = "--engine self:nodes=20 --engine self:nodes=40 --draw-after 20";
    for (name, conditions) in [("built-in", "--seed 3"), ("random", "--rule red3")] {
        let more = |count, out| {
            play(folder, &format!("{engines} {conditions} --games {count} --out {out}"))
        };
        more(3, name.to_owned());
        assert_eq!(more(8, name.to_owned()), more(8, format!("whole-{name}")));
        assert_eq!(games(&folder.join(name)), games(&folder.join(format!("whole-{name}"))));
    }
    // These openings are made on the spot, and shuffled.
    for count in [3, 5, 8] {
        let result =
            play(folder, &format!("{engines} --size 9 --seed 3 --games {count} --out made"));
        assert_eq!(result["games"], count);
    }
    let start = |game: &Value| game["moves"].as_array().unwrap()[..3].to_vec();
    assert!(games(&folder.join("made")).chunks(2).all(|pair| start(&pair[0]) == start(&pair[1])));
}

#[test]
fn a_match_keeps_the_rule_that_it_was_begun_with() {
    let folder = tempdir().unwrap();
    let (folder, pairing) =
        (folder.path(), "--engine self --engine self --nodes 20 --draw-after 9 --procedure swap2");
    let rule = |name: &str| crate::run_json(folder, &format!("show {name}.sgf"))["rule"].clone();
    play(folder, &format!("{pairing} --games 1 --out new"));
    assert_eq!(rule("new/game-000001"), "standard");
    play(folder, &format!("{pairing} --games 1 --rule freestyle --out old"));
    play(folder, &format!("{pairing} --games 2 --out old"));
    assert_eq!(rule("old/game-000002"), "freestyle");
    assert_refused(folder, &format!("match {pairing} --rule standard --out old"), "other rule");
}

#[test]
fn a_sequential_test_over_shards_has_the_verdict_of_the_whole() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let test = "--engine self:nodes=500 --engine self:depth=1,evaluation=patterns --sprt -100,100";
    for part in [1, 2] {
        let shard = play(folder, &format!("{test} --shard {part}/2 --out {part}"));
        assert!(shard["sprt"]["accepted"].is_null() && shard["games"].as_u64() < Some(100));
    }
    let merged = play(folder, "--merge 2 1 --out merged");
    assert_eq!(merged["sprt"]["accepted"], "H1");
    assert_eq!(play(folder, &format!("{test} --out merged")), merged);
}

#[test]
fn a_running_match_can_be_read_but_not_joined() {
    let folder = tempdir().unwrap();
    let (folder, endless) = (folder.path(), format!("match {PAIRING} --games 1000 --out busy"));
    kill_when(folder, &endless, || {
        let is_running = !games(&folder.join("busy")).is_empty();
        if is_running {
            assert!(play(folder, "--merge busy")["games"].as_u64() > Some(0));
            assert_refused(folder, &endless, "another process is writing");
        }
        is_running
    });
}

#[test]
fn a_program_is_found_by_its_bare_name_and_its_arguments_from_the_current_folder() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    fs::copy(BRAIN, folder.join(format!("rival{}", std::env::consts::EXE_SUFFIX))).unwrap();
    fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/nets/kagetsu.knet"), folder.join("net"))
        .unwrap();
    let engines = format!(r#"--engine rival --engine "'{}' --net net""#, BRAIN.replace('\\', "/"));
    let result = play(folder, &format!("{engines} --nodes 20 --games 2 --draw-after 10"));
    assert!(result["games"] == 2 && result["forfeits"] == 0, "{result}");
}
