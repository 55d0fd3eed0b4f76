//! How near `pbrain-kagetsu` comes to its limits on time, where a host makes that hard.
//!
//! `cargo bench --bench clock` prints a line for each case, and fails if a move was late.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

const TURN: Duration = Duration::from_millis(300);
/// Gomocup's fastgame, at a tenth of its time.
const FAST_TURN: Duration = Duration::from_millis(500);
const FAST_GAME: Duration = Duration::from_secs(12);
/// The judge's, scaled likewise. It only serves where the system, not the engine, is slow.
const TOLERANCE: Duration = Duration::from_millis(100);

struct Brain {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Brain {
    fn start(turn: Duration, settings: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pbrain-kagetsu"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut brain = Self { output: BufReader::new(child.stdout.take().unwrap()), child };
        brain.send(&format!("START 20\nINFO timeout_turn {}\n{settings}", turn.as_millis()));
        brain
    }

    fn send(&mut self, text: &str) {
        self.child.stdin.as_ref().unwrap().write_all(format!("{text}\n").as_bytes()).unwrap();
    }

    /// Sets a quiet position, another for each number, so that no game ends early.
    fn ask(&mut self, number: usize) {
        let (x, y) = (3 + number % 13, 3 + number / 13 % 13);
        self.send(&format!("BOARD\n{x},{y},2\n{},{y},1\n{},{},2\nDONE", x + 1, x - 2, y + 3));
    }

    /// The time from `start` to the move.
    fn answer(&mut self, start: Instant) -> Duration {
        let mut lines = (&mut self.output).lines().map(Result::unwrap);
        lines.find(|line| line.starts_with(|first: char| first.is_ascii_digit())).expect("a move");
        start.elapsed()
    }

    fn timed(&mut self, number: usize) -> Duration {
        let start = Instant::now();
        self.ask(number);
        self.answer(start)
    }

    fn signal(&self, name: &str) {
        let id = self.child.id().to_string();
        assert!(Command::new("kill").args(["-s", name, &id]).status().unwrap().success());
    }
}

impl Drop for Brain {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// As the judge does it: the command is written while the engine is still suspended.
fn suspended() -> Vec<Duration> {
    let mut brain = Brain::start(TURN, "");
    let turn = |number| {
        brain.signal("STOP");
        brain.ask(number);
        std::thread::sleep(TURN * 2);
        brain.signal("CONT");
        brain.answer(Instant::now())
    };
    (0..30).map(turn).collect()
}

/// Two search threads, and a busy thread for each core.
fn loaded() -> Vec<Duration> {
    let (mut brain, is_over) = (Brain::start(TURN, "INFO thread_num 2"), AtomicBool::new(false));
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !is_over.load(Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        let times = (0..60).map(|number| brain.timed(number)).collect();
        is_over.store(true, Relaxed);
        times
    })
}

/// From the start of the process, with a table of 4 GiB.
fn first_moves() -> Vec<Duration> {
    let turn = |number| {
        let (start, mut brain) = (Instant::now(), Brain::start(TURN, "INFO hash_size 4194304"));
        brain.ask(number);
        brain.answer(start)
    };
    (0..20).map(turn).collect()
}

/// 200 moves of the engine's, on one clock.
fn long_game() -> Vec<Duration> {
    let settings = format!("INFO timeout_match {}", FAST_GAME.as_millis());
    let (mut brain, mut left) = (Brain::start(FAST_TURN, &settings), FAST_GAME);
    let turn = |number| {
        brain.send(&format!("INFO time_left {}", left.as_millis()));
        let time = brain.timed(number);
        left = left.saturating_sub(time);
        time
    };
    (0..200).map(turn).collect()
}

/// Prints the times, and tells whether they kept the limits.
fn report(case: &str, times: &[Duration], turn: Duration, game: Duration) -> bool {
    let (quickest, slowest) = (times.iter().min().unwrap(), *times.iter().max().unwrap());
    let (count, total) = (times.len(), times.iter().sum::<Duration>());
    println!("{case}: {count} moves of {quickest:.0?} to {slowest:.0?}, in all {total:.2?}");
    slowest <= turn && total <= game
}

fn main() {
    let results = [
        !cfg!(unix) || report("suspended", &suspended(), TURN, Duration::MAX),
        report("loaded", &loaded(), TURN + TOLERANCE, Duration::MAX),
        report("first move", &first_moves(), TURN + TOLERANCE, Duration::MAX),
        report("long game", &long_game(), FAST_TURN, FAST_GAME),
    ];
    assert_eq!(results, [true; 4], "a move was late");
}
