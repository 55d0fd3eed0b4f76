use fastrand::Rng;

use crate::formats::record::testing::{lines, random_text, records};
use crate::formats::record::{Format, Hints, Record, read, write};
use crate::position::board::Colour;
use crate::position::board::testing::for_seeds;
use crate::position::rules::Rule;

const HEADER: &str =
    concat!("(;FF[4]GM[4]CA[UTF-8]AP[Kagetsu:", env!("CARGO_PKG_VERSION"), "]SZ[15]");

fn games(text: &str) -> Vec<Record> {
    read(text.as_bytes(), Hints::default()).unwrap().records
}

/// Without the header and the line breaks between nodes.
fn written(records: &[Record]) -> String {
    let text = String::from_utf8(write(records, Format::Sgf, None).unwrap().bytes).unwrap();
    text.replace(HEADER, "(;").replace("\n;", ";").replace("\n(", "(").trim_end().to_owned()
}

/// Any properties in any order, whether or not they make a legal game. A `|` stands where white
/// space is allowed.
fn random_node(random: &mut Rng) -> String {
    const NAMES: [&str; 14] =
        ["B", "W", "B", "W", "AB", "AW", "AE", "PL", "C", "LB", "DO", "PB", "RE", "XY"];
    let mut names = random.choose_multiple(NAMES, 3);
    names.truncate(random.usize(..=3));
    names.dedup();
    let point = |random: &mut Rng| format!("{}{}", random.char('a'..='o'), random.char('a'..='o'));
    let text = |random: &mut Rng| {
        random_text(random).replace('\\', "\\\\").replace(']', "\\]").replace("\n(", "\n (")
    };
    let property = |name| match name {
        "B" | "W" => format!("{name}[{}]|", point(random)),
        "AB" | "AW" | "AE" => format!("{name}|[{}]|[aa:bb]", point(random)),
        "PL" => format!("PL[{}]", random.choice(['B', 'W']).unwrap()),
        "LB" => format!("LB[{}:{}]", point(random), text(random)),
        "DO" => "DO[]|".to_owned(),
        _ => format!("{name}[{}]|", text(random)),
    };
    names.into_iter().map(property).collect()
}

fn random_tree(depth: usize, random: &mut Rng) -> String {
    let nodes: String =
        (0..random.usize(1..4)).map(|_| format!(";|{}", random_node(random))).collect();
    let children: String =
        (0..random.usize(..=depth)).map(|_| random_tree(depth - 1, random)).collect();
    format!("(|{nodes}{children})|")
}

#[test]
fn from_sgf_to_sgf_nothing_is_dropped_or_moved() {
    for_seeds(500, |random| {
        // The first move is legal, so that the file is not refused.
        let tree = format!(
            "(;{};B[hh]{}{})",
            random.choice(["", "C[]ST[2]"]).unwrap(),
            random_tree(3, random),
            random_tree(2, random)
        );
        let other = random_tree(3, random);
        let file = format!("{tree}{other}").replace('|', random.choice(["", " ", "\r\n"]).unwrap());
        let file = file + "\nSent from my phone";
        if other.starts_with("(|;|)") {
            return;
        }
        assert_eq!(written(&games(&file)), format!("{tree}{other}").replace('|', ""));
    });
}

#[test]
fn each_set_up_is_a_game_with_the_facts_that_stand_above_it() {
    let text =
        "(;EV[Test]RU[4]AB[oo]C[all](;C[one]AB[aa]AW[ba];W[cc])(;PB[Bo]AE[oo]AW[hh]PL[W]C[two]))";
    let problems = records(text.as_bytes());
    let one = "(;RU[Renju]AB[oo][aa]AW[ba]PL[W]EV[Test]C[all\none];W[cc])";
    assert_eq!(written(&problems[..1]), one);
    assert_eq!(written(&problems[1..]), "(;RU[Renju]AW[hh]PL[W]PB[Bo]EV[Test]C[two])");
    assert_eq!(written(&problems), text.replace("EV[Test]RU[4]", "RU[Renju]EV[Test]"));

    assert_eq!(lines("(;FF[4];C[x];AB[aa];AW[bb];B[cc])"), ("a15 b14 c13".to_owned(), vec![]));
    assert_eq!(lines("(;FF[4](;AB[aa];W[bb])(;B[hh]))").0, "a15 b14|h8");
    let later = &games("(;B[hh];W[ii];AE[ii]AW[aa]AB[gg]PL[W];W[ii])")[1];
    assert_eq!((later.set_up.len(), later.first, later.nodes.len()), (3, Colour::White, 2));
}

#[test]
fn players_belong_to_their_game_on_whichever_node_they_stand() {
    let players = |text: &str| -> Vec<String> {
        records(text.as_bytes())
            .iter()
            .map(|game| game.info().get("PB").unwrap_or("?").to_owned())
            .collect()
    };
    assert_eq!(players("(;PB[Ann]B[hh];W[hi])"), ["Ann"]);
    assert_eq!(players("(;PB[ ];PB[Ann];B[hh])"), ["Ann"]);
    assert_eq!(players("(;FF[4](;PB[Ann];B[hh])(;PB[Bo]B[hh]))"), ["Ann", "Bo"]);
    assert_eq!(players("(;B[hh](;W[aa])(;PB[Bo];W[bb]))"), ["?"]);
}

#[test]
fn a_comment_that_opens_a_variation_belongs_to_it() {
    let found = &records(b"(;B[hh];C[both](;C[A];W[hg]C[first])(;C[B];;W[ig])(;C[no move]))")[0];
    let expected = &records(b"(;B[hh]C[both\nno move](;W[hg]C[A\nfirst])(;W[ig]C[B]))")[0];
    assert_eq!(found.nodes, expected.nodes);
}

#[test]
fn a_bare_bracket_stays_in_its_text() {
    for text in [
        "Ann[3d]",
        "ann [2k]: nice :) really",
        "ann [2k]: hi\nbo [1d]: hello; bye",
        "(ann [2k]) and (bo [1d])\nplayed",
        "a smile :] and another :]",
        "try B[hh] or [1] (better)",
        "never closed [ at all",
        "[[x]]",
    ] {
        let sgf = format!("(;PB[{text}]PW[Bo];B[hh]C[{text}];W[ii]C[{text}])\nSee [1]");
        let game = &records(sgf.as_bytes())[0];
        let comments: Vec<_> = game.main_line().iter().map(|node| &node.note().comment).collect();
        assert_eq!(comments, [text; 2]);
        assert_eq!([game.info().get("PB"), game.info().get("PW")], [Some(text), Some("Bo")]);
    }
    let (moves, warnings) = lines("(;PB[Ann] oops PW[Bo];B[hh]C[hi] oops;W[ii]C[x])");
    assert_eq!((&*moves, warnings.len()), ("h8 i7", 2));
}

#[test]
fn the_rule_is_written_by_name_and_a_foreign_one_is_kept_beside_it() {
    for (stated, given, expected) in [
        ("RU[0]", None, "RU[Freestyle]"),
        ("RU[1]", None, "RU[Standard]"),
        ("RU[4]", None, "RU[Renju]"),
        ("RU[8]", None, "RU[Caro8]"),
        ("RU[9]", Some(Rule::Standard), "RU[Standard]"),
        ("RU[Yamaguchi]", None, "RU[Renju]KU[Yamaguchi]"),
        ("RU[Japanese]", None, "RU[Japanese]"),
        ("RU[Japanese]", Some(Rule::Renju), "RU[Renju]KU[Japanese]"),
        ("", None, ""),
    ] {
        let mut game = games(&format!("(;{stated};B[hh])")).remove(0);
        game.rule = given.or(game.rule);
        for game in [game.line_to(1), game] {
            let text = written(std::slice::from_ref(&game));
            assert_eq!(text, format!("(;{expected};B[hh])"));
            assert_eq!(
                (games(&text)[0].rule, games(&text)[0].procedure()),
                (game.rule, game.procedure())
            );
        }
    }
    assert_eq!(games("(;RU[Yamaguchi];B[hh])")[0].procedure(), Some("yamaguchi".parse().unwrap()));
}

#[test]
fn a_copy_ends_each_text_where_the_reader_did() {
    // Without what follows the tree, the comment would reach to its end.
    let original = games("(;B[hh];W[ii]C[a]b:aB[aa])(x");
    let copy = write(&original, Format::Sgf, None).unwrap().bytes;
    assert_eq!([original.len(), games(&String::from_utf8(copy).unwrap()).len()], [2, 2]);
}

#[test]
fn the_end_mark_of_dos_means_the_same_in_a_copy() {
    let original = games("(;B[hh\u{1a}\n];W[ii])");
    let copy = String::from_utf8(write(&original, Format::Sgf, None).unwrap().bytes).unwrap();
    assert_eq!([&original, &games(&copy)].map(|game| game[0].main_line().len()), [2, 2]);
}
