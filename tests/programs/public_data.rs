//! The rules and readers against public games, files and foul problems. The data is not ours to ship, so these tests
//! run only on request: `KAGETSU_DATA=FOLDER cargo test -- --ignored`.

use kagetsu::{Cell, Colour, Foul, Game, Outcome, Point, Rule, Size};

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

#[test]
#[ignore = "needs public data"]
fn files_open_with_their_main_lines() {
    let folder = std::path::PathBuf::from(std::env::var("KAGETSU_DATA").unwrap());
    let table = std::fs::read_to_string(folder.join("files.tsv")).unwrap();
    for entry in std::fs::read_dir(folder.join("files")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let lines = crate::run(&folder.join("files"), &format!("convert '{name}' --to moves"));
        let expected = table.lines().find_map(|row| row.strip_prefix(&format!("{name}\t")));
        assert!(expected.is_none() || lines.lines().next() == expected, "{name}");
    }
}
