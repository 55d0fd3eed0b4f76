//! The two programs, as their users run them.

mod advice;
mod analysis;
mod books;
mod database_protocol;
mod faults;
mod files;
mod full_solver;
mod games;
mod hosts;
mod matches;
mod openings;
mod play;
mod protocol;
mod public_data;
mod released;
mod review;
mod solver;
mod three_colour;
mod tools;

use std::path::Path;
use std::process::{Command, Output};
use std::time::{Duration, Instant};

/// scripts/test-package.sh names the programs of a release instead.
const KAGETSU: &str = match option_env!("KAGETSU_TESTED") {
    Some(path) => path,
    None => env!("CARGO_BIN_EXE_kagetsu"),
};
const BRAIN: &str = match option_env!("KAGETSU_TESTED_BRAIN") {
    Some(path) => path,
    None => env!("CARGO_BIN_EXE_pbrain-kagetsu"),
};

/// `kagetsu` in `folder`, with arguments as a shell would split them.
fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(KAGETSU);
    command.current_dir(folder).args(shlex::split(arguments).unwrap());
    command
}

/// The standard output of a run that must succeed.
fn run(folder: &Path, arguments: &str) -> String {
    let Output { status, stdout, stderr } = command(folder, arguments).output().unwrap();
    assert!(status.success(), "{arguments}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

fn run_json(folder: &Path, arguments: &str) -> serde_json::Value {
    serde_json::from_str(&run(folder, &format!("{arguments} --json"))).unwrap()
}

/// The standard output and error of `kagetsu play`, given lines that are separated by `/`.
fn play_lines(folder: &Path, arguments: &str, script: &str) -> (String, String) {
    let input = folder.join("input");
    std::fs::write(&input, script.replace('/', "\n")).unwrap();
    let mut command = command(folder, &format!("play --turn 20ms --seed 1 {arguments}"));
    let Output { status, stdout, stderr } =
        command.stdin(std::fs::File::open(input).unwrap()).output().unwrap();
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(status.success(), "{stderr}");
    (stdout, stderr)
}

#[track_caller]
fn assert_refused(folder: &Path, arguments: &str, cause: &str) {
    let Output { status, stdout, stderr } = command(folder, arguments).output().unwrap();
    let message = String::from_utf8_lossy(&stderr);
    assert!(
        status.code() == Some(2) && stdout.is_empty() && message.contains(cause),
        "{arguments}: {message}"
    );
}

/// The limit only keeps a broken test from hanging.
#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Starts `kagetsu`, and kills it without warning once `condition` holds.
fn kill_when(folder: &Path, arguments: &str, condition: impl FnMut() -> bool) {
    let mut child = command(folder, arguments).stdout(std::process::Stdio::null()).spawn().unwrap();
    wait_until(condition);
    child.kill().unwrap();
    assert!(!child.wait().unwrap().success(), "it ended before it was killed");
}
