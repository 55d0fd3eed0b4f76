//! The habits of particular hosts.

use crate::protocol::{FOUR, kinds, replies, transcript};

pub const ORIGINAL: &str = "info show_detail 1/yxshowinfo/START 15 15";
pub const FORK: &str = "info show_detail 3/yxshowinfo/START 15";

/// The word after `key` in the last line that starts with `start`.
fn field(lines: &[String], start: &str, key: &str) -> String {
    let line = lines.iter().rfind(|line| line.starts_with(start)).unwrap();
    line.split(' ').skip_while(|word| *word != key).nth(1).unwrap().to_owned()
}

#[test]
fn yixin_board_gets_a_move_line_even_for_a_search_that_is_refused() {
    for search in ["yxnbest 2", "yxsearchdefend", "yxbalanceone 0", "yxbalancetwo 0", "turn 9,9"] {
        let replies = replies(&format!("{FORK}/yxboard/{FOUR}/5,0,1/9,0,2/done/{search}"));
        assert!(replies[1].starts_with("ERROR the game is over"), "{replies:?}");
        assert_eq!(replies[2..], ["-1,-1"]);
    }
    assert_eq!(kinds(&format!("{FORK}/takeback 1,1")), "OK ERROR");
}

#[test]
fn only_the_original_yixin_board_counts_nodes_in_thousands() {
    let nodes = |greeting: &str| {
        let lines = transcript(&format!("{greeting}/INFO max_node 4/board/7,7,2/done"));
        field(&lines, "MESSAGE depth", "nodes").parse::<u64>().unwrap()
    };
    assert!((4000..7000).contains(&nodes(ORIGINAL)));
    assert!((4000..7000).contains(&nodes("yxshowinfo/START 15 15")));
    assert!([FORK, "yxshowinfo/START 15", "START 15 15"].iter().all(|host| nodes(host) < 2000));
}

#[test]
fn a_pass_gives_the_turn_away() {
    // Black has four in a row, and White has passed once.
    let stones = "1,0,1/0,0,2/2,0,1/-1,-1,2/3,0,1/2,4,2/4,0,1";
    let script = format!(
        "START 15/INFO max_depth 2/BOARD/{stones}/-1,-1,2/DONE/TAKEBACK 5,0/TAKEBACK -1,-1/TURN -1,-1"
    );
    assert_eq!(replies(&script), ["OK", "5,0", "OK", "OK", "5,0"]);
    // After Black's pass the stones are White's, to whom nothing is forbidden.
    let threes = "2,3,1/0,0,2/2,4,1/0,2,2/3,5,1/0,14,2/4,5,1/14,0,2/done/yxshowforbid";
    let script = format!("START 15/INFO rule 4/yxboard/{threes}/yxboard/-1,-1,2/{threes}");
    assert_eq!(replies(&script), ["OK", "FORBID 0205.", "FORBID ."]);
}

#[test]
fn the_last_message_is_in_the_form_that_clients_of_yixin_parse() {
    let lines = transcript("START 15/INFO max_depth 5/YXBOARD/7,7,2/DONE/YXNBEST 2");
    let [.., message, answer] = &lines[..] else { panic!("{lines:?}") };
    let keys: Vec<&str> = message.split(' ').skip(1).step_by(2).take(7).collect();
    assert_eq!(keys, ["Depth", "multipv", "ev", "n", "n/ms", "tm", "pv"]);
    let yixin = |key| field(&lines, "MESSAGE Depth 5-", key);
    let ours = |key| field(&lines[..2], "MESSAGE depth 5 ", key);
    assert_eq!(["ev", "n", "tm"].map(yixin), ["score", "nodes", "ms"].map(ours));
    assert_eq!((yixin("multipv").as_str(), &yixin("pv")), ("1", answer));
}

/// Pondering shows only in the hash table, which it fills.
#[test]
fn yxstop_ends_the_pondering() {
    let mut brain = crate::protocol::Dialogue::start(".".as_ref(), &[]);
    brain.ask(
        "START 15/INFO pondering 1/INFO max_depth 1/INFO hash_size 4096/TURN 7,7",
        "MESSAGE D",
    );
    let mut usage = |script: &str| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        brain.ask(&format!("{script}/yxshowhashusage"), "MESSAGE the hash").pop().unwrap()
    };
    crate::wait_until(|| !usage("").contains(" 0.0%"));
    assert!(usage("yxstop/yxhashclear").contains(" 0.0%"));
    assert!(usage("").contains(" 0.0%"));
}

#[test]
fn an_analysis_goes_on_where_a_move_in_a_game_is_already_certain() {
    // The opponent has four, and there is one way to block it.
    let stones = "1,0,2/0,0,1/2,0,2/0,2,1/3,0,2/2,4,1/4,0,2/done";
    let depth = |search: &str| {
        let lines =
            transcript(&format!("{FORK}/INFO timeout_turn 99000/INFO max_depth 9/{search}"));
        field(&lines, "MESSAGE depth", "depth").parse::<u32>().unwrap()
    };
    assert!(depth(&format!("board/{stones}")) < 9);
    assert_eq!(depth(&format!("yxboard/{stones}/yxnbest 1")), 9);
}
