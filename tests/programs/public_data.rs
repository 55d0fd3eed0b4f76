//! The rules and readers against public games, files and foul problems. The data is not ours to
//! ship, so these tests run only on request: `KAGETSU_DATA=FOLDER cargo test -- --ignored`.

use std::path::{Path, PathBuf};

use kagetsu::{Cell, Colour, Foul, Game, Outcome, Point, Rule, Size};

use crate::run;

fn rows(name: &str) -> Vec<Vec<String>> {
    let folder = std::env::var("KAGETSU_DATA").expect("KAGETSU_DATA names the folder");
    let text = std::fs::read_to_string(format!("{folder}/{name}")).unwrap();
    let rows: Vec<_> =
        text.lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect()).collect();
    assert!(!rows.is_empty());
    rows
}

fn points(text: &str) -> Vec<Point> {
    text.split_whitespace().map(|name| name.parse().unwrap()).collect()
}

#[test]
#[ignore = "needs public data"]
fn games_end_on_their_last_move_as_recorded() {
    for row in rows("games.tsv") {
        let game =
            Game::from_moves(row[0].parse().unwrap(), row[1].parse().unwrap(), &points(&row[3]));
        let ending = match game.unwrap().outcome() {
            Some(Outcome::Five(Colour::Black)) => "black-five",
            Some(Outcome::Five(Colour::White)) => "white-five",
            Some(Outcome::Foul(_)) => "black-foul",
            _ => "none",
        };
        assert_eq!(ending, row[2], "{row:?}");
    }
}

#[test]
#[ignore = "needs public data"]
fn tricky_fouls_get_their_verdicts() {
    for row in rows("fouls-tricky.tsv") {
        let stones =
            |column: usize, cell| points(&row[column]).into_iter().map(move |point| (point, cell));
        let stones = stones(2, Cell::Black).chain(stones(3, Cell::White));
        let game = Game::set_up(Rule::Renju, Size::default(), stones, Colour::Black).unwrap();
        if !row[4].contains('=') {
            let mut expected = points(row[4].trim_start_matches("none"));
            expected.sort();
            let fouls: Vec<_> =
                game.size().points().filter(|&point| game.foul(point).is_some()).collect();
            assert_eq!(fouls, expected, "{row:?}");
            continue;
        }
        for (name, verdict) in row[4].split_whitespace().map(|word| word.split_once('=').unwrap()) {
            let fits: &[&str] = match game.foul(name.parse().unwrap()) {
                None => &["legal", "not33"],
                Some(Foul::DoubleThree) => &["33", "forbidden"],
                Some(Foul::DoubleFour) => &["44", "forbidden", "not33"],
                // An overline may be a double three as well, and is then named an overline.
                Some(Foul::Overline) => &["overline", "forbidden", "not33", "33"],
            };
            assert!(fits.contains(&verdict), "{name} is {fits:?}: {row:?}");
        }
    }
}

/// The folder of the files, and their names.
fn files() -> (PathBuf, Vec<String>) {
    let folder = Path::new(&std::env::var("KAGETSU_DATA").unwrap()).join("files");
    let names = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name());
    let names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    assert!(!names.is_empty());
    (folder.canonicalize().unwrap(), names)
}

/// Without our reader: the moves up to where the first variation closes.
fn main_line_of_sgf(bytes: &[u8]) -> String {
    let (text, mut moves) = (String::from_utf8_lossy(bytes), Vec::new());
    for property in text.split(']') {
        let (name, value) = property.split_once('[').unwrap_or((property, ""));
        match (name.trim_end().chars().last(), value.as_bytes()) {
            _ if name.contains(')') => break,
            (Some('B' | 'W'), &[column, row])
                if name
                    .replace(char::is_whitespace, "")
                    .rsplit(';')
                    .next()
                    .is_some_and(|it| it.len() == 1) =>
            {
                moves.push(format!("{}{}", column as char, 15 - (row - b'a')));
            }
            _ => {}
        }
    }
    moves.join(" ")
}

#[test]
#[ignore = "needs public data"]
fn files_open_with_their_main_lines() {
    let (folder, names) = files();
    let table = std::fs::read_to_string(folder.with_extension("tsv")).unwrap();
    for name in names {
        let listed = table.lines().find_map(|row| row.strip_prefix(&format!("{name}\t")));
        let expected = listed.map_or_else(
            || main_line_of_sgf(&std::fs::read(folder.join(&name)).unwrap()),
            str::to_owned,
        );
        assert!(!expected.is_empty(), "nothing is expected of {name}");
        let lines = run(&folder, &format!("convert '{name}' --to moves"));
        assert_eq!(lines.lines().next(), Some(&*expected), "{name}");
    }
}

#[test]
#[ignore = "needs public data"]
fn files_keep_their_trees_and_texts_on_a_trip_through_their_own_format() {
    let (folder, names) = files();
    let work = tempfile::tempdir().unwrap();
    for name in names {
        // PlayOK's text is only read, so it goes through SGF.
        let copy = name.replace(".txt", ".sgf");
        let original = shlex::try_quote(folder.join(&name).to_str().unwrap()).unwrap().into_owned();
        run(work.path(), &format!("convert {original} -o {copy}"));
        let [before, after] =
            [&original, &copy].map(|file| run(work.path(), &format!("convert {file} --to sgf")));
        assert!(before == after, "{name}");
    }
}
