//! Each format against the same game, and random trees against themselves.

use encoding_rs::{BIG5, GBK, SHIFT_JIS};

use super::testing::{again, lines, random_text, random_tree, records};
use super::*;
use crate::position::board::testing::for_seeds;
use crate::position::board::{Colour, Size};
use crate::position::rules::Rule;

const GAME: &str = "h8 i9 f5";
const TEXTS: [&str; 15] = [
    "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,7,1250\n6,11\nAnn\nBo\n-1\n2,Renju",
    "(;GM[1]FF[4]SZ[15];B[hh];W[ig](;B[fk])(;B[aa]))",
    "(;GM[5]\n;C[first]B[hh];\n;W[ig];B[fk];)",
    "<database><games><game id=\"1\"><move>h8 i9\nf5</move></game></games></database>",
    "15\n15\n3\n7 7\n6 8\n10 5",
    "0,0, 1,-1, -2,3",
    "h8 i9 f5",
    "h8,i9,f5",
    "h8i9f5",
    "h8-i9-f5",
    "Moves: h8 i9! f5?",
    "1. h8 i9 2. f5",
    "1.h8\n2.i9\n3.f5",
    "h8\ni9\nf5",
    "[Site \"PlayOK\"]\n[GameType \"61,15\"]\n\n1. h8 i9 2.\nf5 black\n0-1",
];

#[test]
fn every_format_gives_the_same_game_however_it_is_saved() {
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for text in TEXTS {
        let variants: [Vec<u8>; 9] = [
            text.into(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            format!("\u{feff}{text}\n\u{1a}").into(),
            utf16(text),
            text.to_uppercase().into(),
            text.to_lowercase().into(),
            format!("\n\n{}\n\n", text.replace('\n', " \n\n")).into(),
            GBK.encode(&format!("第 2 局, 2024\n{text}\n\nSent from my phone")).0.into(),
        ];
        for bytes in variants {
            assert_eq!(
                lines(&bytes),
                (GAME.to_owned(), vec![]),
                "{}",
                String::from_utf8_lossy(&bytes)
            );
        }
    }
    let header = b"\xffRenLib\xff\x03\x00\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";
    let tree = b"\x78\x00\x69\x00\xa6\xc0\x01\x40";
    for bytes in [
        &b"\x03\x70\x62\x9b"[..],
        tree,
        &[&header[..], tree].concat(),
        &[&header[..], b"\0\0", tree].concat(),
    ] {
        assert_eq!(lines(bytes), (GAME.to_owned(), vec![]));
    }
    assert_eq!(lines("Ann\nBo\n7,12,0\n8,11,5\n5,15,9\n0"), (GAME.to_owned(), vec![]));
}

#[test]
fn files_say_their_players_and_rule() {
    let facts = |text: &str| {
        let record = &records(text.as_bytes())[0];
        let names = ["PB", "PW"].map(|name| record.info().get(name).unwrap_or("?"));
        (names.join(" v "), record.rule, record.likely_rule)
    };
    assert_eq!(facts(TEXTS[0]), ("Ann v Bo".to_owned(), None, Rule::Renju));
    assert_eq!(facts(&TEXTS[0].replace("11, 0", "11, 1")).0, "Bo v Ann");
    assert_eq!(
        facts("(;RU[9]PlayerBlack[Ann];B[hh])"),
        ("Ann v ?".to_owned(), Some(Rule::Caro), Rule::Freestyle)
    );
    let rif = r#"<database><games><game rule="7" black="1"><move>h8</move></game></games>
        <rules><rule id="7" name="Gomoku - Swap 2"><info>no comment</info></rule></rules>
        <players><player id="1" name="A &amp;" surname="B"/></players></database>"#;
    assert_eq!(facts(rif), ("A & B v ?".to_owned(), Some(Rule::Standard), Rule::Renju));
}

#[test]
fn comments_survive_legacy_encodings_even_where_a_byte_looks_like_syntax() {
    // The second bytes of 表, 功 and 運 are backslashes, and those of 評, 也 and 黑 (in GBK, 黓) brackets.
    for (encoding, comment) in [
        (SHIFT_JIS, "この手の評価は高いです。黒の勝ちを示す表"),
        (BIG5, "黑棋也可以在這裡進攻，最後成功"),
        (GBK, "这是黑棋必胜的开局，白棋没有办法黓防守乗"),
    ] {
        for declared in [encoding.name(), "UTF-8", "ISO-8859-1"] {
            let text = format!("(;CA[{declared}];B[hh]C[{comment}];W[ig])");
            let record = &records(&encoding.encode(&text).0)[0];
            assert_eq!((&*record.nodes[1].note().comment, record.nodes.len()), (comment, 3));
        }
    }
    let record = &records(b"(;PB[Ren\xe9]PW[Jos\xe9];B[hh])")[0];
    assert_eq!(record.info().get("PW"), Some("José"));
}

#[test]
fn damage_is_named_and_the_rest_is_read() {
    for (text, expected, warning) in [
        ("(;B[hh]\n(;W[hh];B[aa])(;W[ig]))", "h8 i9", "line 2: h8 is occupied, so move 2"),
        ("(;B[hh];W[zz])(;B[aa])", "h8|a15", "line 1: \"zz\" is not a point of the 15x15"),
        ("(;SZ[99];B[hh])\n(;B[aa])", "a15", "line 1: a board's width"),
        ("(;GM[4];B[hh];W[ig]\n(;GM[4];B[aa])", "h8 i9|a15", "line 1: the game is not closed"),
        ("(;B[hh]);W[ig])", "h8", "line 1: moves outside"),
        ("(;B[hh];B[ig])", "h8 pass i9", "line 1: Black moves out of turn"),
        ("(;B[hh];Wig];B[aa])", "h8 pass a15", "line 1: text from 'W' on is not SGF"),
        ("(;B[hh];W[ig];AB[aa];W[ii])", "h8 i9|h8 i9 a15 i7", "line 1: stones are added"),
        ("Piskvorky 15x15, 0:0, 0\n8,8,0\n8,8,0\n-1", "h8", "line 3: h8 is occupied"),
        ("Piskvorky 15x15, 0:0, 0\n8,8,0\n9,x,0\n1,1,0", "h8", "line 3: \"9,x,0\" is not x,y,ms"),
        ("Piskvorky 15x15, 0:0, 0\n8,8,0\noops\n1,1,0", "h8", "line 4: moves after line 3"),
        ("15\n15\n3\n7 7", "h8", "line 3: the count is 3, but 1"),
        ("0,0, 9,9\n0,0, 1,1", "h8 i7", "line 1: the offset 9,9 is off the board"),
        ("h8 i9 j!0 k11 a1\nh8 a1", "h8 i9|h8 a1", "line 1: \"j!0\" is not a move, so move 3"),
        ("h8 i9 t20", "h8 i9", "line 1: t20 is off the 15x15 board (--size"),
        (
            "The D4 opening\nh8 h9 i9",
            "h8 h9 i9",
            "line 1: this line was read as text, though it holds d4",
        ),
        ("h8\ni\nf5", "h8 f5", "line 2: this line, in the middle"),
        ("1. h8 i9 5. f5", "h8 i9 f5", "line 1: the numbers jump from 1 to 5"),
        ("h8 i9 j10\na1 b2 c3", "h8 i9 j10|a1 b2 c3", "line 2: each line was read as a game"),
        (
            "<database><game><move>h8 8i</move></game>\n<game><move>a1</move></game></database>",
            "h8|a1",
            "line 1: \"8i\" is not a point",
        ),
        ("<database><game><move>h8 i9", "h8 i9", "line 1: the file ends before"),
        ("x\0i\0", "h8 i9", "byte 4: the library is cut short"),
    ] {
        let (found, warnings) = lines(text);
        assert!(
            found == expected && warnings[0].starts_with(warning),
            "{text}: {found} {warnings:?}"
        );
    }
}

#[test]
fn what_holds_no_game_is_an_error() {
    let error = |bytes: &[u8]| read(bytes, Hints::default()).unwrap_err().to_string();
    assert_eq!(error(b" \n"), "the file is empty");
    assert!(error(b"Dear Ann,\nno game today.").starts_with("no game was found"));
    assert!(error(b"\x89PNG\r\n\x1a\n\0\0").starts_with("it is binary"));
    assert!(error(b"(;B[zz])").starts_with("line 1: \"zz\" is not a point"));
}

#[test]
fn writing_and_reading_keeps_all_that_a_format_can_hold() {
    for_seeds(300, |random| {
        let library = random_tree(Size::default(), random).finish();
        assert_eq!(again(&library, Format::Lib).nodes, library.nodes);

        let size = Size::new(random.usize(5..=26), random.usize(5..=26)).unwrap();
        let mut builder = random_tree(size, random);
        builder.info().properties.insert(0, ("PB".to_owned(), random_text(random)));
        builder.record.rule = random.choice(Rule::ALL);
        let record = builder.finish();
        assert_eq!(again(&record, Format::Sgf), record);

        let moves =
            |record: &Record| record.main_line().iter().map(|node| node.point).collect::<Vec<_>>();
        if !moves(&record).contains(&None) {
            for format in [Format::Psq, Format::Moves] {
                let read = again(&record, format);
                assert_eq!((moves(&read), read.size), (moves(&record), size));
            }
        }
    });
}

#[test]
fn a_set_up_stays_one_in_sgf_and_becomes_moves_only_if_it_can() {
    let record = &records(b"(;AB[aa:ba]AW[cc];W[dd])")[0];
    assert_eq!((record.set_up.len(), record.first), (3, Colour::White));
    assert_eq!(again(record, Format::Sgf), Record { original: None, ..record.clone() });
    assert_eq!(lines("(;AB[aa:ba]AW[cc];W[dd])").0, "a15 c13 b15 d12");
    assert!(write(&records(b"(;AB[aa:ca];W[dd])"), Format::Moves, None).is_err());
}

#[test]
fn games_share_their_first_moves_in_a_library() {
    let games = records(b"(;B[hh]C[one];W[ig])(;B[aa])(;B[hh]C[two];W[hg])");
    let library = records(&write(&games, Format::Lib, None).unwrap().bytes);
    assert_eq!(
        library[0].nodes,
        records(b"(;FF[4](;B[hh]C[one\ntwo](;W[ig])(;W[hg]))(;B[aa]))")[0].nodes
    );
}

#[test]
fn a_deep_tree_needs_no_stack() {
    let text = "(;B[](;W[]".repeat(100_000) + &")(;W[aa]))".repeat(100_000);
    let record = &records(text.as_bytes())[0];
    assert_eq!(record.nodes.len(), 300_001);
    for format in [Format::Sgf, Format::Lib] {
        assert!(again(record, format).nodes == record.nodes);
        let copy = write(std::slice::from_ref(record), format, None).unwrap().bytes;
        assert!(records(&copy)[0].nodes == record.nodes);
    }
}

#[test]
fn no_damage_makes_a_reader_panic() {
    for_seeds(2000, |random| {
        let tree = [random_tree(Size::default(), random).finish()];
        let mut bytes = match random.choice([Format::Lib, Format::Sgf]).filter(|_| random.bool()) {
            Some(format) => write(&tree, format, None).unwrap().bytes,
            None => TEXTS[random.usize(..TEXTS.len())].into(),
        };
        for _ in 0..random.usize(1..4) {
            let (place, other) = (random.usize(..bytes.len()), bytes[random.usize(..bytes.len())]);
            bytes[place] = if random.bool() { other } else { random.u8(..) };
        }
        bytes.truncate(random.usize(..bytes.len() * 2));
        if let Ok(reading) = read(&bytes, Hints::default()) {
            let nodes =
                |records: &[Record]| records.iter().map(|record| record.nodes.len()).sum::<usize>();
            let written = write(&reading.records, Format::Sgf, None).unwrap().bytes;
            assert_eq!(
                nodes(&read(&written, Hints::default()).unwrap().records),
                nodes(&reading.records)
            );
        }
    });
}

#[test]
fn a_writer_names_all_that_it_leaves_out() {
    let lost = |text: &str, format| {
        let warnings = write(&records(text.as_bytes()), format, None).unwrap().warnings;
        warnings.first().map(|warning| warning.split_once(": ").unwrap().1.to_owned())
    };
    // What a move list, a .psq file and a library lack.
    for (properties, noun, lacks) in [
        ("(;W[aa])(;W[bb])", "variations", [true, true, false]),
        ("C[hi]", "comments", [true, true, false]),
        ("LB[aa:x]", "labels", [true, true, false]),
        ("HO[1]", "marks", [true, true, false]),
        ("KB[1]", "the start position", [true, true, false]),
        ("PB[Ann]", "the players", [true, false, true]),
        ("WR[1500]", "the ratings", [true; 3]),
        ("RE[B+]", "the result", [true; 3]),
        ("EV[Cup]", "the event", [true; 3]),
        ("KP[swap2]", "the opening procedure", [true; 3]),
        ("RU[Caro]", "the rule", [true; 3]),
        ("RU[Renju]", "the rule", [true, true, false]),
        ("RU[Freestyle]", "the rule", [false, false, true]),
        ("DO[]TR[aa]", "other details (in SGF, DO TR)", [true; 3]),
    ] {
        let text = format!("(;B[hh]{properties})");
        for (format, lacks) in [Format::Moves, Format::Psq, Format::Lib].into_iter().zip(lacks) {
            assert_eq!(lost(&text, format).as_deref(), lacks.then_some(noun), "{text} {format:?}");
        }
        assert_eq!(lost(&text, Format::Sgf), None);
    }
    let all = "comments, the board's size and the players";
    assert_eq!(lost("(;SZ[20]PB[Ann];B[hh]C[hi])", Format::Moves).unwrap(), all);
    assert_eq!(lost(TEXTS[0], Format::Sgf).unwrap(), "the times of the moves");
}

#[test]
fn the_names_and_the_last_line_of_a_psq_survive_a_copy() {
    for (last, rule) in [("1,Caro", Rule::Caro), ("Black wins with five", Rule::Freestyle)] {
        let text = format!("Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n'1,2'\r\nBo\r\n-1\r\n{last}\r\n");
        let mut game = records(&text);
        assert_eq!(game[0].likely_rule, rule);
        game[0].rule = Some(rule);
        let copy = write(&game, Format::Psq, None).unwrap();
        assert_eq!((copy.bytes, copy.warnings), (text.into_bytes(), vec![]));
    }
}

#[test]
fn a_branch_is_found_by_its_moves() {
    let tree = &records(b"(;B[hh](;W[hg];B[aa])(;W[ig]C[here](;B[aa])(;B[bb]))(;W[hg];B[cc]))")[0];
    let find = |moves| tree.find(&typed_moves(moves).unwrap());
    assert_eq!([find(""), find("h8 i9"), find("h8 h9"), find("h8 h9 c13")], [0, 4, 2, 8].map(Ok));
    assert_eq!([find("i9"), find("h8 i9 c13")], [0, 4].map(Err));
    assert!(tree.children(1).eq([2, 4, 7]));
    assert_eq!(tree.line_to(6).nodes, records(b"(;B[hh];W[ig]C[here];B[bb])")[0].nodes);
}
