//! Yixin-Board's database commands, and the book under the protocol.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use tempfile::tempdir;

use crate::hosts::{FORK, ORIGINAL};
use crate::protocol::{Dialogue, transcript_in};

/// The database's replies to a script, without their prefix, and any errors.
fn database_lines(folder: &Path, script: &str) -> Vec<String> {
    let line = |line: &String| {
        let error = line.starts_with("ERROR").then_some(line.as_str());
        Some(line.strip_prefix("MESSAGE DATABASE ").or(error)?.trim_end().to_owned())
    };
    transcript_in(folder, script).iter().filter_map(line).collect()
}

/// The same from the fork with `file` open, without the lines that only frame the others.
fn ask(folder: &Path, file: &str, script: &str) -> Vec<String> {
    let mut lines = database_lines(folder, &format!("{FORK}/yxsetdatabase/{file}/{script}"));
    let frames = ["LOAD", "SAVE", "REFRESH", "DONE"];
    lines.retain(|line| !frames.iter().any(|frame| line.starts_with(frame)));
    lines
}

fn mark(letter: char, moves: &str) -> String {
    format!("yxedittvddatabase 1 {} 0 0/{moves}/done", letter as u8)
}

fn comment(text: &str, moves: &str) -> String {
    format!("yxedittextdatabase \"{text}\"{moves}/done")
}

/// Each of these positions, as `+` if it has a record and `-` if not.
fn presence(folder: &Path, file: &str, script: &str, positions: &[&str]) -> String {
    let queries = positions.iter().map(|moves| format!("/yxquerydatabaseone/{moves}/done"));
    let lines = ask(folder, file, &(script.to_owned() + &queries.collect::<String>()));
    let answers = &lines[lines.len() - positions.len()..];
    answers.iter().map(|line| if line == "ONE 0 0 0 0" { '-' } else { '+' }).collect()
}

/// A plain .db file of these keys and records.
fn yixin_file(entries: &[(&[u8], &[u8])]) -> Vec<u8> {
    let field = |bytes: &[u8]| [&(bytes.len() as u16).to_le_bytes(), bytes].concat();
    let entries_bytes = entries.iter().flat_map(|(key, record)| [field(key), field(record)]);
    (entries.len() as u32).to_le_bytes().into_iter().chain(entries_bytes.flatten()).collect()
}

fn holds(path: &Path, part: &[u8]) -> bool {
    fs::read(path).unwrap().windows(part.len()).any(|window| window == part)
}

fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let file = |file: fs::DirEntry| {
        (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap())
    };
    files.map(file).collect()
}

/// Freestyle on 15x15, with one stone in the centre.
const CENTRE: &[u8] = &[0, 15, 15, 7, 7];

#[test]
fn edits_show_in_every_orientation_and_in_the_next_session() {
    let folder = tempdir().unwrap();
    let edits = [
        &mark('W', "7,7/6,8/3,3"),
        "yxedittvddatabase 2 -1 -29996 0/7,7/6,8/3,3/done",
        "yxedittvddatabase 4 -1 0 12/7,7/6,8/3,3/done",
        "yxeditlabeldatabase 3,4 好 A/7,7/6,8/done",
        &comment("a win", "7,7/6,8/3,3"),
    ];
    let replies = ask(folder.path(), "a.db", &edits.join("/"));
    assert_eq!(replies, ["ONE 119 0 0 3 w*", "ONE 119 -29996 0 3 w5", "ONE 119 -29996 12 3 w5"]);
    fs::remove_file(folder.path().join("a.db.book")).unwrap();
    // Upside down. The diagonal through both stones gives each move a twin.
    assert_eq!(
        ask(folder.path(), "a.db", "yxquerydatabaseall/7,7/8,8/done"),
        [
            "3 11 30517 -29996 12 3 1",
            "4 11 -1 0 0 0 0 好A",
            "11 3 30517 -29996 12 3 1",
            "11 4 -1 0 0 0 0 好A"
        ]
    );
}

#[test]
fn a_comment_keeps_its_quotes_and_its_empty_lines() {
    let folder = tempdir().unwrap();
    let text = r#"say \"five\" //  end/done/\\"#;
    let script = format!(
        "{FORK}/info usedatabase 1/{}/{}/yxquerydatabasetext/7,7/done/yxquerydatabaseallt/done",
        comment(&format!(" {text}/"), "7,7"),
        r#"yxedittextdatabase "root"done"#,
    );
    let lines = transcript_in(folder.path(), &script).join("/");
    assert!(lines.contains(&format!("/MESSAGE DATABASE TEXT \"{text}\"/MESSAGE")), "{lines}");
    assert!(lines.ends_with("DATABASE DONE/MESSAGE DATABASE TEXT \"root\""), "{lines}");
    assert_eq!(Vec::from_iter(contents(folder.path()).into_keys()), ["kagetsu.book"]);
}

#[test]
fn the_original_gets_only_lines_that_it_can_read_and_tags_that_it_can_draw() {
    let folder = tempdir().unwrap();
    let edits = "yxedittvddatabase 7 -1 -100 9/0,0/done/yxedittvddatabase 7 119 -29989 9/0,7/done/\
                 yxeditlabeldatabase A/7,7/done";
    let script = format!(
        "{ORIGINAL}/yxsetdatabase/a.db/{edits}/yxsavedatabase/yxquerydatabasetext/done/yxquerydatabaseallt/done"
    );
    let lines = database_lines(folder.path(), &script);
    assert!(!lines.iter().any(|line| line.starts_with(['T', 'L', 'S', 'E'])), "{lines:?}");
    assert_eq!(lines[..2], ["ONE -1 -100 9 3 60%", "ONE 119 -29989 9 3 w12"]);
    let tag = |point| lines.iter().find_map(|line| line.strip_prefix(point)?.split(' ').next());
    let expected =
        [i16::from_be_bytes(*b"60"), b'w'.into(), b'A'.into()].map(|tag| tag.to_string());
    assert_eq!(["0 0 ", "0 7 ", "7 7 "].map(|point| tag(point).unwrap()), expected);
}

#[test]
fn the_database_answers_while_a_search_goes_on() {
    let folder = tempdir().unwrap();
    let mut brain = Dialogue::start(folder.path(), &[]);
    let search = "INFO timeout_turn 9999999/board/7,7,2/done/INFO time_left 99999999";
    let edit = mark('a', "7,7/6,7");
    let mut lines = brain.ask(
        &format!(
            "{FORK}/yxsetdatabase/a.db/{search}/{edit}/yxsavedatabase/yxquerydatabaseall/7,7/done"
        ),
        "MESSAGE DATABASE DONE",
    );
    assert!(lines.contains(&"MESSAGE DATABASE 6 7 97 0 0 3 0 ".to_owned()), "{lines:?}");
    assert!(holds(&folder.path().join("a.db"), b"a\0\0\x03\0"));
    lines.extend(brain.ask("yxsetdatabase/b.db", "MESSAGE DATABASE LOAD DONE"));
    let moves =
        |lines: &[String]| lines.iter().filter(|line| line.starts_with(char::is_numeric)).count();
    assert_eq!(moves(&lines), 0);
    assert_eq!(moves(&brain.ask("yxstop/yxshowforbid", "FORBID")), 1);
}

#[test]
fn a_search_is_kept_and_a_claim_is_played_but_never_announced_as_a_win() {
    let folder = tempdir().unwrap();
    let search = "INFO max_depth 4/yxboard/7,7,2/6,8,1/2,3,2/done/yxnbest 1";
    let lines = ask(
        folder.path(),
        "a.db",
        &format!("{search}/yxshowinfo/yxquerydatabaseone/7,7/6,8/2,3/done"),
    );
    assert!(lines[0].starts_with("ONE -1 ") && lines[0].contains(" 4 3 "), "{lines:?}");
    let claim = "yxedittvddatabase 3 119 -29996 0/7,7/6,8/2,3/0,14/done";
    let lines =
        transcript_in(folder.path(), &format!("{FORK}/yxsetdatabase/a.db/{claim}/{search}"));
    assert!(lines.contains(&"0,14".to_owned()), "{lines:?}");
    assert!(!lines.iter().any(|line| line.contains("+M")), "{lines:?}");
}

#[test]
fn a_yixin_file_comes_back_with_all_that_it_held() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.db");
    let (other_game, null): (&[u8], &[u8]) = (&[2, 19, 19, 9, 9], &[1, 15, 15, 0, 0]);
    let record = b"?\x10\0\x15\0@BTXT@00A\x08note";
    let original = yixin_file(&[(other_game, record), (null, b""), (CENTRE, b"l\0\0\0\0")]);
    fs::write(&path, &original).unwrap();
    assert_eq!(ask(folder.path(), "a.db", "yxquerydatabaseall/done"), ["7 7 27690 0 0 0 0"]);
    assert_eq!(fs::read(&path).unwrap(), original);
    ask(folder.path(), "a.db", &comment("mine", "7,7"));
    for entry in [(other_game, &record[..]), (null, b""), (CENTRE, b"l\0\0\0\0mine")] {
        assert!(holds(&path, &yixin_file(&[entry])[4..]), "{entry:?}");
    }
}

#[test]
fn a_crash_loses_no_edit_even_if_another_program_then_writes_the_file() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.db");
    let mut brain = Dialogue::start(folder.path(), &[]);
    brain.ask(&format!("{FORK}/yxsetdatabase/a.db/{}", mark('d', "3,3")), "MESSAGE DATABASE ONE");
    drop(brain);
    assert!(!path.exists());
    fs::write(&path, yixin_file(&[(CENTRE, b"l\0\0\0\0")])).unwrap();
    assert_eq!(presence(folder.path(), "a.db", "", &["3,3", "7,7"]), "++");
    // With nothing unsaved, the file alone counts, so what the other program deleted stays deleted.
    fs::write(&path, yixin_file(&[(CENTRE, b"l\0\0\0\0")])).unwrap();
    assert_eq!(presence(folder.path(), "a.db", "", &["3,3", "7,7"]), "-+");
}

#[test]
fn saving_keeps_what_another_program_wrote_meanwhile() {
    let folder = tempdir().unwrap();
    let mut brain = Dialogue::start(folder.path(), &[]);
    brain.ask(&format!("{FORK}/yxsetdatabase/a.db/{}", mark('d', "3,3")), "MESSAGE DATABASE ONE");
    fs::write(folder.path().join("a.db"), yixin_file(&[(CENTRE, b"l\0\0\0\0")])).unwrap();
    brain.ask("info usedatabase 0", "MESSAGE DATABASE SAVE DONE");
    fs::copy(folder.path().join("a.db"), folder.path().join("b.db")).unwrap();
    assert_eq!(presence(folder.path(), "b.db", "", &["3,3", "7,7"]), "++");
}

#[test]
fn a_damaged_file_changes_nothing_and_the_former_database_stays() {
    let folder = tempdir().unwrap();
    let whole = yixin_file(&[(CENTRE, b"l\0\0\0\0"), (&[0, 15, 15, 0, 0], b"w\0\0\0\0")]);
    fs::write(folder.path().join("cut.db"), &whole[..whole.len() - 2]).unwrap();
    ask(folder.path(), "a.db", &mark('d', "3,3"));
    let refused = [
        "yxsetdatabase/cut.db",
        "yxdbmerge/cut.db",
        "yxdbsplit/cut.db",
        "yxlibtodb/cut.db",
        "yxdbtotxt/cut.db",
        "yxdbsplit/a.db",
        "yxdbmerge/none.db",
    ];
    for script in refused {
        let lines = ask(
            folder.path(),
            "a.db",
            &format!("{script}/yxquerydatabaseone/3,3/done/yxquerydatabaseone/7,7/done"),
        );
        assert!(
            lines[0].starts_with(&format!("ERROR {}: ", script.split_once('/').unwrap().1)),
            "{lines:?}"
        );
        assert_eq!(lines[1..], ["ONE 100 0 0 3 d", "ONE 0 0 0 0"]);
    }
    let files = contents(folder.path());
    assert_eq!(Vec::from_iter(files.keys()), ["a.db", "a.db.book", "cut.db"]);
    assert_eq!(files["cut.db"], whole[..whole.len() - 2]);
}

#[test]
fn a_bad_edit_draws_one_error_and_changes_nothing() {
    let folder = tempdir().unwrap();
    let bad = [
        "yxdeletedatabaseall wonn/done",
        "yxdeletedatabaseall wlinstep/done",
        "yxedittvddatabase 2 -1 40000 0/3,3/done",
        "yxedittextdatabase bare/3,3/done",
        "yxeditlabeldatabase 3,3 A/3,3/done",
        "yxdeletedatabaseone/3,3/3,3/done",
    ];
    let script = format!("{}/{}/yxquerydatabaseone/3,3/done", mark('d', "3,3"), bad.join("/"));
    let lines = ask(folder.path(), "a.book", &script);
    assert!(lines[1..=bad.len()].iter().all(|line| line.starts_with("ERROR")), "{lines:?}");
    assert_eq!(lines[bad.len() + 1..], lines[..1]);
}

#[test]
fn deleting_heeds_the_filter_and_spares_what_another_line_leads_to() {
    let folder = tempdir().unwrap();
    let records = [
        ('a', "1,2"),
        ('w', "1,2/5,5"),
        ('l', "1,2/5,6"),
        ('d', "1,2/5,7"),
        ('a', "1,2/5,8"),
        // Below the won move, and below the undecided one.
        ('a', "1,2/5,5/9,9"),
        ('w', "1,2/5,8/9,9"),
        // The second of these is also below the won move.
        ('a', "9,8/5,5"),
        ('a', "9,8/5,5/1,2"),
    ];
    let marks = records.map(|(letter, moves)| mark(letter, moves)).join("/");
    ask(folder.path(), "all.db", &format!("{marks}/yxedittvddatabase 2 -1 -29996 0/1,2/5,5/done"));
    for (filter, left) in [
        ("", "+------++"),
        ("w", "+-+++-+++"),
        ("wrecursive", "+-+++--++"),
        ("l", "++-++++++"),
        ("wl", "+--++-+++"),
        ("wld", "+---+-+++"),
        ("nonwl", "+++--+-++"),
        ("nonwld", "++++-+-++"),
        ("nonwldrecursive", "++++---++"),
        ("wlnostep", "++-++++++"),
        ("wlinstep 4", "+++++++++"),
        ("wlinsteprecursive 5", "+-+++-+++"),
    ] {
        let file = format!("{filter}.book");
        let script = format!("yxdbmerge/all.db/yxdeletedatabaseall {filter}/1,2/done");
        let found = presence(folder.path(), &file, &script, &records.map(|record| record.1));
        assert_eq!(found, left, "{filter}");
    }
}

#[test]
fn deleting_a_position_takes_its_label_off_the_board() {
    let folder = tempdir().unwrap();
    let script = "yxeditlabeldatabase 1,2 A/3,9/done/yxeditlabeldatabase 1,3 B/3,9/done/\
                  yxdeletedatabaseone/3,9/1,2/done/yxquerydatabaseall/3,9/done";
    assert_eq!(ask(folder.path(), "a.book", script), ["1 3 -1 0 0 0 0 B"]);
}

#[test]
fn a_branch_can_be_split_off_or_converted_and_brought_into_another_database() {
    let folder = tempdir().unwrap();
    let positions = ["7,7", "7,7/6,8", "7,7/6,8/2,3", "7,7/6,7"];
    let marks = positions.map(|moves| mark('w', moves)).join("/");
    let exports = "yxboard/7,7,1/6,8,2/done/yxdbsplit/part.db/yxdbtolib/part.lib/yxdbtotxt/this.csv/\
                   INFO rule 1/yxdbtotxt/other.csv/yxdbtotxtall/all.csv";
    ask(folder.path(), "a.db", &format!("{marks}/{exports}"));
    for (import, found) in [
        ("yxdbmerge/part.db", "+++-"),
        ("yxlibtodb/part.lib", "+++-"),
        ("yxtxttodb/this.csv", "++++"),
        ("yxtxttodb/other.csv", "----"),
        ("yxtxttodb/all.csv", "++++"),
        ("yxdbmerge/a.db.book", "++++"),
    ] {
        let file = import.replace('/', "-") + ".book";
        assert_eq!(presence(folder.path(), &file, import, &positions), found, "{import}");
    }
    assert!(!folder.path().join("part.db.book").exists());
}

#[test]
fn looking_at_a_position_lists_it_unless_the_database_is_read_only() {
    let folder = tempdir().unwrap();
    let work = format!(
        "yxquerydatabaseall/7,7/done/{}/INFO max_depth 3/board/5,5,2/done/yxshowinfo",
        mark('w', "3,3")
    );
    let positions = ["7,7", "3,3", "5,5"];
    let read_only = format!("info database_readonly 1/{work}");
    assert_eq!(presence(folder.path(), "a.book", &read_only, &positions), "---");
    assert_eq!(presence(folder.path(), "a.book", &work, &positions), "+++");
}

#[test]
fn a_gomocup_host_plays_from_the_book_and_only_yixin_board_adds_to_it() {
    let folder = tempdir().unwrap();
    let start = || Dialogue::start(folder.path(), &["--book", "a.book"]);
    assert_eq!(start().ask("START 15", "ERROR"), ["ERROR a.book: there is no such file"]);
    let search = |stone| format!("INFO max_depth 3/BOARD/{stone},2/DONE/yxshowforbid");
    let script = format!("{FORK}/yxsetbestmovedatabase/7,7/0,7/done/{}", search("3,3"));
    start().ask(&script, "FORBID");
    let before = contents(folder.path());
    let lines =
        start().ask(&format!("START 15/{}/{}", search("5,5"), search("7,7")), "MESSAGE book move");
    assert!(["a8", "h1", "h15", "o8"].iter().any(|edge| lines.last().unwrap().ends_with(edge)));
    assert!(contents(folder.path()) == before);
    assert_eq!(presence(folder.path(), "a.book", "", &["3,3", "5,5"]), "+-");
}

#[test]
fn a_new_label_leaves_a_comment_in_an_unstated_encoding_as_it_was() {
    let folder = tempdir().unwrap();
    let (path, gbk) = (folder.path().join("old.db"), b"\xb0\xd7\xc6\xe5");
    let record = [&b"\xff\0\0\0\0"[..], gbk].concat();
    let metadata = b"\0\0\0\0\0charset=\"UTF-8\"";
    fs::write(&path, yixin_file(&[(&[0; 3], metadata), (CENTRE, &record)])).unwrap();
    ask(folder.path(), "old.db", "yxeditlabeldatabase 0,0 A/7,7/done");
    assert!(holds(&path, &[&b"@BTXT@00A\x08"[..], gbk].concat()));
}
