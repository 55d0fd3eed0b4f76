//! Dialogues with `pbrain-kagetsu`.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

/// A running engine. Dropping it kills the process without warning.
pub struct Dialogue {
    brain: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Dialogue {
    pub fn start(folder: &Path, arguments: &[&str]) -> Self {
        let mut command = Command::new(crate::BRAIN);
        command.current_dir(folder).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut brain = command.spawn().unwrap();
        Self { lines: BufReader::new(brain.stdout.take().unwrap()).lines(), brain }
    }

    /// Sends lines that are separated by `/`, and reads up to a line that starts with `last`.
    pub fn ask(&mut self, script: &str, last: &str) -> Vec<String> {
        writeln!(self.brain.stdin.as_ref().unwrap(), "{}", script.replace('/', "\n")).unwrap();
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(last)) {
            lines.push(self.lines.next().unwrap_or_else(|| panic!("{lines:?}")).unwrap());
        }
        lines
    }
}

impl Drop for Dialogue {
    fn drop(&mut self) {
        self.brain.kill().ok();
        self.brain.wait().ok();
    }
}

/// Sends a script whose lines are separated by `/`, and returns all that is printed.
pub fn transcript(script: &str) -> Vec<String> {
    transcript_in(".".as_ref(), script)
}

pub fn transcript_in(folder: &Path, script: &str) -> Vec<String> {
    let mut brain = Command::new(crate::BRAIN);
    brain.current_dir(folder);
    let mut brain =
        brain.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut input, text) = (brain.stdin.take().unwrap(), script.replace('/', "\r\n") + "\n");
    let writer = std::thread::spawn(move || input.write_all(text.as_bytes()).ok());
    let output = brain.wait_with_output().unwrap();
    writer.join().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).collect()
}

pub fn replies(script: &str) -> Vec<String> {
    transcript(script).into_iter().filter(|line| !line.starts_with("MESSAGE ")).collect()
}

/// The first word of each reply, with `move` for a move.
pub fn kinds(script: &str) -> String {
    let kind = |line: &String| match line.split(' ').next().unwrap() {
        word if word.contains(',') => "move".to_owned(),
        word => word.to_owned(),
    };
    replies(script).iter().map(kind).collect::<Vec<_>>().join(" ")
}

/// The mover has four along the top edge, from 1,0 to 4,0, with 0,0 blocked.
pub const FOUR: &str = "1,0,1/0,0,2/2,0,1/0,2,2/3,0,1/2,4,2/4,0,1/6,4,2";

#[test]
fn it_wins_on_a_rectangle_and_again_after_a_takeback() {
    let script = format!("RECTSTART 9,5/BOARD/{FOUR}/DONE/TAKEBACK 5,0/TAKEBACK 6,4/TURN 8,4");
    assert_eq!(replies(&script), ["OK", "5,0", "OK", "OK", "5,0"]);
}

#[test]
fn bad_commands_get_one_line_and_change_nothing() {
    let bad = "START 4/TURN 1,0/TURN 15,0/TURN x/TAKEBACK 9,9/BOARD/1,1,1/1,1,2/DONE/BOARD/1,1,7/x/DONE/SWAP2BOARD/1,1/DONE";
    let script = format!(
        "BEGIN/START 15/YXBOARD/{FOUR}/DONE/{bad}/INFO rule 77/BEGIN/INFO rule 0/FROB/BEGIN"
    );
    assert_eq!(kinds(&script), format!("ERROR OK {}UNKNOWN move", "ERROR ".repeat(9)));
    assert_eq!(replies(&script).last().unwrap(), "5,0");
}

#[test]
fn a_finished_game_is_an_error() {
    assert_eq!(kinds(&format!("START 15/BOARD/{FOUR}/DONE/TURN 9,9")), "OK move ERROR");
}

#[test]
fn every_search_ends_in_one_move_however_it_is_stopped() {
    let search = "INFO timeout_turn 9999999/BOARD/7,7,2/DONE";
    let script = format!(
        "START 15/INFO thread_num 2/yxstop/{search}/yxstop/yxstop/{search}/{search}/INFO timeout_turn 0/{search}/END"
    );
    assert_eq!(kinds(&script), "OK move move move move");
}

#[test]
fn start_forgets_earlier_games_except_under_yixin_board() {
    let repeats = |greeting: &str| {
        let game = "START 15/BOARD/7,7,2/8,8,1/4,3,2/DONE";
        let lines = transcript(&format!("{greeting}/INFO max_depth 6/{game}/{game}"));
        let nodes: Vec<_> = lines
            .iter()
            .filter_map(|line| line.split_once(" ms "))
            .map(|(search, _)| search)
            .collect();
        nodes[0] == nodes[1]
    };
    assert!(repeats(""));
    assert!(!repeats("yxshowinfo/INFO max_node -1"));
}

#[test]
fn yixin_board_gets_fouls_and_letters_as_it_shows_them() {
    let stones = "2,3,1/0,0,2/2,4,1/0,2,2/3,5,1/0,14,2/4,5,1/14,0,2";
    let script = format!(
        "yxshowinfo/start 15 15/info rule 2/yxboard/{stones}/done/yxshowforbid/info rule 1/yxshowforbid"
    );
    assert_eq!(replies(&script), ["OK", "FORBID 0205.", "FORBID ."]);
    let lines =
        transcript(&format!("yxshowinfo/start 15/board/{FOUR}/done/yxquerydatabaseall/1,0/done"));
    assert!(lines[3].ends_with("line a10") && lines[5..] == ["5,0"], "{lines:?}");
}

#[test]
fn several_best_lines_end_in_one_move() {
    let lines = transcript("START 15/INFO max_depth 4/YXBOARD/7,7,2/DONE/YXNBEST 3");
    let count = |start| lines.iter().filter(|line| line.starts_with(start)).count();
    assert_eq!([count("MESSAGE depth"), count("MESSAGE Depth"), lines.len()], [3, 3, 8]);
    assert!(lines[7].starts_with(|letter: char| letter.is_ascii_digit()));
}

#[test]
fn dead_stones_join_no_line() {
    let stones = "1,0,3/9,9,2/2,0,1/10,9,2/3,0,1/11,9,2/4,0,1/12,9,2/8,9,1/0,9,2";
    assert_eq!(
        replies(&format!("START 15/INFO rule 2/INFO max_depth 2/BOARD/{stones}/DONE")),
        ["OK", "13,9"]
    );
}

#[test]
fn for_qpiskvork_a_continuous_game_is_self_play() {
    let script = "INFO rule 2/INFO max_depth 1/INFO time_left 9000/BEGIN/INFO time_left 9000/INFO time_left 9000";
    assert_eq!(kinds(&format!("START 15/{script}")), "OK move");
    assert_eq!(kinds(&format!("START 15/ABOUT/{script}")), "OK move move move move");
}

#[test]
fn swap2_takes_the_better_side() {
    let script = "START 15/INFO max_node 3000/SWAP2BOARD/DONE/SWAP2BOARD/6,6/14,0/7,7/DONE/SWAP2BOARD/0,0/6,6/14,14/7,6/0,14/DONE";
    let replies = replies(script);
    assert_eq!(
        replies[1..].iter().map(|line| line.matches(',').count()).collect::<Vec<_>>(),
        [3, 0, 1]
    );
    assert_eq!(replies[2], "SWAP");
}

#[test]
fn pondering_prints_nothing_and_yields_to_the_next_command() {
    let mut brain =
        Command::new(crate::BRAIN).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = brain.stdin.take().unwrap();
    let lines = BufReader::new(brain.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut lines = lines.filter(|line| !line.starts_with("MESSAGE "));
    input.write_all(b"START 15\nINFO pondering 1\nINFO max_depth 1\nBEGIN\n").unwrap();
    assert_eq!(lines.by_ref().take(2).collect::<Vec<_>>(), ["OK", "7,7"]);
    std::thread::sleep(std::time::Duration::from_millis(100));
    input.write_all(b"TAKEBACK 7,7\nEND\n").unwrap();
    assert_eq!(lines.collect::<Vec<_>>(), ["OK"]);
    assert!(brain.wait().unwrap().success());
}

#[test]
fn random_input_never_kills_it() {
    let words = [
        "START 5",
        "START 26",
        "RECTSTART 5,26",
        "RESTART",
        "BEGIN",
        "TURN #,#",
        "TURN #,#",
        "TURN #,#",
        "TAKEBACK #,#",
        "PLAY #,#",
        "BOARD/#,#,1/#,#,2/#,#,3/DONE",
        "SWAP2BOARD/DONE",
        "SWAP2BOARD/#,#/#,#/#,#/DONE",
        "yxstop",
        "yxshowforbid",
        "yxhashclear",
        "yxnbest #",
        "INFO rule #",
        "INFO rule 4",
        "INFO thread_num #",
        "INFO time_left #",
        "INFO timeout_match #",
        "INFO time_increment #",
        "INFO max_memory #",
        "INFO max_depth #",
        "INFO pondering #",
        "é #",
    ];
    let numbers = [
        "0",
        "1",
        "2",
        "3",
        "4",
        "8",
        "9",
        "25",
        "-1",
        "9223372036854775807",
        "-9223372036854775808",
        "1e99",
    ];
    for seed in 0..4 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut script = String::from("INFO timeout_turn 4/INFO hash_size 256");
        for _ in 0..400 {
            script += "/";
            for letter in random.choice(words).unwrap().chars() {
                if letter == '#' {
                    script += random.choice(numbers).unwrap()
                } else {
                    script.push(letter)
                }
            }
        }
        assert_eq!(replies(&format!("{script}/START 15")).last().unwrap(), "OK");
    }
}

#[test]
fn the_extension_carries_procedures_and_reds() {
    let start = "START 15/INFO max_node 2000";
    let offers = replies(&format!("{start}/INFO rule 4/STEPS rif/7,7/7,6/8,6/stay/6,8/DONE"));
    assert_eq!(offers[1].matches("offer:").count(), 2, "{offers:?}");
    let last_chance = replies(&format!("{start}/STEPS red1/7,7/7,6/8,6/6,8/8,8/DONE"));
    assert!(last_chance[1].starts_with("red:") && last_chance[1].split(' ').count() == 2);
    let bad = "STEPS rif/0,0/DONE/STEPS red3/red:1,1/DONE/STEPS three-player/DONE/STEPS chess/DONE";
    assert_eq!(kinds(&format!("{start}/{bad}/BEGIN")), "OK ERROR ERROR ERROR ERROR move");
}

#[test]
fn blocked_points_are_avoided_until_they_are_let_in_again() {
    let search = format!("yxboard/{FOUR}/done/yxnbest 1");
    let script =
        format!("START 15/INFO max_node 500/yxblock/5,0/done/{search}/yxblockreset/{search}");
    let moves = replies(&script);
    assert!(moves.len() == 3 && moves[1] != "5,0" && moves[2] == "5,0", "{moves:?}");
}

#[test]
fn a_hash_dump_is_loaded_only_for_its_own_game() {
    let folder = tempfile::tempdir().unwrap();
    let script = "START 15/INFO max_node 5000/TURN 7,7/yxhashdump/a b.hash/yxhashclear/yxhashload/a b.hash/\
                  START 20/yxhashload/a b.hash/yxhashload/none";
    let lines = transcript_in(folder.path(), script);
    let count = |verb: &str| lines.iter().find_map(|line| line.strip_prefix(verb)).unwrap();
    assert!(
        count("MESSAGE saved ") == count("MESSAGE loaded ")
            && !count("MESSAGE saved ").starts_with('0')
    );
    assert_eq!(lines.iter().filter(|line| line.starts_with("ERROR hash dump")).count(), 2);
}
