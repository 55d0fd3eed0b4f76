//! What the programs do when the host or the system works against them.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::channel;
use std::time::Duration;

use tempfile::tempdir;

use crate::{BRAIN, assert_refused, command, run};

/// Commands, with `/` between their lines, and the kind of line that each draws.
const COMMANDS: [(&str, Option<&str>); 16] = [
    ("BOARD/7,7,2/8,8,1/4,3,2/DONE", Some("move")),
    ("BOARD/7,7,1/7,8,2/8,7,1/9,9,2/DONE", Some("move")),
    ("YXBOARD/7,7,2/DONE/YXNBEST 3", Some("move")),
    ("YXBOARD/DONE/TURN 6,6", Some("move")),
    ("START 15", Some("OK")),
    ("START 20", Some("OK")),
    ("RESTART", Some("OK")),
    ("TAKEBACK 0,99", Some("ERROR")),
    ("YXSTOP", None),
    ("YXHASHCLEAR", None),
    ("INFO timeout_turn 0", None),
    ("INFO timeout_turn 6", None),
    ("INFO timeout_turn 9999999", None),
    ("INFO pondering 1/INFO rule 4", None),
    ("INFO pondering 0/INFO rule 0", None),
    ("INFO hash_size 512", None),
];

#[test]
fn any_order_of_searches_stops_and_restarts_gets_one_move_for_each_search() {
    for seed in 0..6 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut brain =
            Command::new(BRAIN).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut input, output) = (brain.stdin.take().unwrap(), brain.stdout.take().unwrap());
        let mut send = |text: &str| writeln!(input, "{}", text.replace('/', "\n")).unwrap();
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            let is_remark = |line: &String| line.starts_with("MESSAGE") && !line.contains("fault");
            let lines = BufReader::new(output).lines().map(Result::unwrap);
            lines.filter(|line| !is_remark(line)).try_for_each(|line| sender.send(line))
        });
        send("INFO thread_num 2/INFO hash_size 1024/START 15");
        let mut due = vec!["OK"];
        for _ in 0..25 {
            for _ in 0..random.usize(1..12) {
                let (text, kind) = random.choice(COMMANDS).unwrap();
                send(text);
                due.extend(kind);
                std::thread::sleep(Duration::from_micros(
                    random.choice([0, 0, 100, 3000]).unwrap(),
                ));
            }
            send("YXSTOP");
            for kind in due.drain(..) {
                // The limit only keeps a broken test from hanging.
                let line = lines.recv_timeout(Duration::from_secs(60)).unwrap();
                let word = line.split(' ').next().unwrap();
                assert_eq!(if word.contains(',') { "move" } else { word }, kind, "seed {seed}");
            }
        }
        send("END");
        assert!(brain.wait().unwrap().success());
        assert_eq!(lines.recv().ok(), None, "seed {seed}");
    }
}

#[test]
fn a_closed_pipe_ends_the_programs_quietly() {
    let folder = tempdir().unwrap();
    let script = folder.path().join("script");
    std::fs::write(&script, "START 15\nINFO timeout_turn 9999999\nTURN 7,7\n").unwrap();
    let commands = [
        "show h8",
        "analyze h8 --nodes 99",
        "solve h8",
        "openings list",
        "completions bash",
        "match --engine self --engine self --nodes 9 --games 2",
    ];
    let commands = commands.map(|arguments| command(folder.path(), arguments));
    for mut command in commands.into_iter().chain([Command::new(BRAIN)]) {
        let (_, closed) = std::io::pipe().unwrap();
        command.stdin(std::fs::File::open(&script).unwrap()).stdout(closed);
        let output = command.output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{command:?}: {output:?}");
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    std::fs::File::create(folder.join("huge")).unwrap().set_len((512 << 20) + 1).unwrap();
    for (arguments, cause) in [
        ("show --size 27", "5 to 26"),
        ("show --size 4x9", "5 to 26"),
        ("analyze --threads 257", "1 to 256"),
        ("solve h8 --threads 257", "1 to 256"),
        ("play --threads 257", "1 to 256"),
        ("selfplay --out games --games 1 --threads 257", "1 to 256"),
        ("match --engine self --engine self --concurrency 257", "1 to 256"),
        ("analyze --hash 4097", "4096"),
        ("show huge", "512 MiB"),
        ("verify huge", "512 MiB"),
        ("solve --batch huge", "512 MiB"),
        ("analyze --net huge", "not a Kagetsu network"),
    ] {
        assert_refused(folder, arguments, cause);
    }
    assert!(run(folder, "show --size 26 z26").contains("26"));
}

#[cfg(target_os = "linux")]
mod scarcity {
    use std::fs;
    use std::path::Path;
    use std::process::Output;

    use super::*;

    /// Runs a shell command under `ulimit`. In it, `$0` is `kagetsu` and `$1` is the brain.
    fn limited(folder: &Path, limit: &str, script: &str) -> Output {
        let script = format!("trap '' XFSZ; ulimit {limit}; {script}");
        let programs = [crate::KAGETSU, BRAIN];
        Command::new("sh")
            .current_dir(folder)
            .args(["-c", &script])
            .args(programs)
            .output()
            .unwrap()
    }

    #[test]
    fn without_the_memory_that_it_was_promised_it_still_moves() {
        let game = "START 20\nINFO max_node 30000\nTURN 7,7\n";
        let script = format!("INFO hash_size 4194304\nINFO thread_num 2\n{game}{game}");
        for mebibytes in (100..400).step_by(5) {
            let limit = format!("-v {}", mebibytes << 10);
            let output = limited(".".as_ref(), &limit, &format!("printf '{script}' | \"$1\""));
            let text = String::from_utf8_lossy(&output.stdout);
            let searches = text.matches("MESSAGE depth").count();
            assert!(output.status.success() && searches == 2, "{mebibytes} MiB: {output:?}");
        }
    }

    #[test]
    fn half_of_the_smallest_usual_stack_is_enough() {
        let script = "\"$0\" analyze h8 --nodes 20000 && printf 'START 26\\nSWAP2BOARD\\nDONE\\nEND\\n' | \"$1\"";
        let output = limited(".".as_ref(), "-s 512", script);
        assert!(output.status.success(), "{output:?}");
    }

    #[test]
    fn a_book_on_a_full_disk_keeps_what_it_had() {
        let folder = tempdir().unwrap();
        let folder = folder.path();
        let long = format!("(;B[hh]C[{}])", "many words ".repeat(500_000));
        fs::write(folder.join("long.sgf"), long).unwrap();
        fs::write(folder.join("short.sgf"), "(;B[hh]C[kept])").unwrap();
        run(folder, "book import own.book short.sgf");
        let blocks = fs::metadata(folder.join("own.book")).unwrap().len() / 512;
        let output =
            limited(folder, &format!("-f {blocks}"), "\"$0\" book import own.book long.sgf");
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            message.contains("own.book is unchanged") && message.contains("too large"),
            "{message}"
        );
        let output = limited(folder, "-f 1", "\"$0\" analyze h8 --nodes 2000 --book own.book");
        assert!(
            output.status.code() == Some(2)
                && String::from_utf8_lossy(&output.stderr).contains("own.book")
        );
        assert_eq!(crate::run_json(folder, "book show own.book h8")["comment"], "kept");
    }

    #[test]
    fn a_full_disk_is_named_and_leaves_earlier_files_whole() {
        let folder = tempdir().unwrap();
        let folder = folder.path();
        fs::write(folder.join("games"), "h8 i9 j10 k11\n".repeat(200)).unwrap();
        fs::write(folder.join("old.sgf"), "(;)").unwrap();
        let selfplay = "selfplay --games 12 --nodes 20 --threads 1 --out";
        let pairing =
            "match --engine self --engine self --nodes 20 --games 6 --draw-after 12 --out";
        for (arguments, path) in
            [("convert games --out", "old.sgf"), (selfplay, "cut"), (pairing, "match")]
        {
            let output = limited(folder, "-f 2", &format!("\"$0\" {arguments} {path}"));
            let message = String::from_utf8_lossy(&output.stderr);
            let is_clear = message.contains(path) && message.contains("too large");
            assert!(output.status.code() == Some(2) && is_clear, "{arguments}: {message}");
        }
        assert_eq!(fs::read(folder.join("old.sgf")).unwrap(), b"(;)");
        let [resumed, whole] = ["cut", "whole"].map(|path| {
            run(folder, &format!("{selfplay} {path}"));
            fs::read(folder.join(path)).unwrap()
        });
        assert!(resumed == whole);
        assert_eq!(fs::read_dir(folder).unwrap().count(), 5, "no temporary file is left");
    }
}

#[test]
fn a_missing_output_folder_is_named_before_any_work() {
    let folder = tempdir().unwrap();
    for arguments in [
        "openings generate --out",
        "selfplay --games 1 --out",
        "train 1.games --out",
        "review game.psq --html",
        "review game.psq --sgf",
        "solve h8 --proof",
        "convert game.psq --to sgf --out",
        "show h8 --svg",
    ] {
        assert_refused(folder.path(), &format!("{arguments} absent/file"), "no folder absent");
    }
}
