use encoding_rs::{BIG5, Encoding, GBK, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};
use fastrand::Rng;

use super::stored::HEADER;
use crate::formats::record::testing::{lines, records};
use crate::formats::record::{Flag, Format, Hints, read, write};
use crate::position::board::testing::for_seeds;

fn padded(text: &[u8]) -> Vec<u8> {
    [text, &b"\0\0"[text.len() % 2..]].concat()
}

/// A line of moves along the top row, with one comment each.
fn commented<'a>(comments: impl ExactSizeIterator<Item = &'a [u8]>) -> Vec<u8> {
    let last = comments.len() as u8;
    let node = |(text, place)| {
        [vec![place, if place == last { 0x48 } else { 0x08 }], padded(text)].concat()
    };
    HEADER.iter().copied().chain(comments.zip(1..).flat_map(node)).collect()
}

/// The children of a node, with any flags, on any points.
fn random_nodes(depth: usize, encoding: &'static Encoding, random: &mut Rng) -> Vec<u8> {
    let mut bytes = Vec::new();
    for siblings in (0..random.u8(1..4)).rev() {
        let (is_leaf, has_comment, has_label) =
            (random.usize(..=depth) == 0, random.bool(), random.bool());
        let flags = [(siblings > 0, 0x80), (is_leaf, 0x40), (has_comment, 0x08), (has_label, 0x01)];
        let flags: u8 = flags.iter().map(|&(is_set, bit)| u8::from(is_set) * bit).sum();
        bytes.extend([random.u8(..0xf0), flags | random.u8(..) & 0x16]);
        bytes.extend([0, 1].iter().filter(|_| has_label));
        let comment =
            random.choice([" 花月 ", "\x08黑先\r\n勝", "one\x08two"]).filter(|_| has_comment);
        for text in comment.into_iter().chain(random.choice(["A", "浦"]).filter(|_| has_label)) {
            bytes.extend(padded(&encoding.encode(text).0));
        }
        if !is_leaf {
            bytes.extend(random_nodes(depth - 1, encoding, random));
        }
    }
    bytes
}

#[test]
fn from_lib_to_lib_nothing_is_dropped_or_moved_even_if_the_encoding_changes() {
    for_seeds(300, |random| {
        let [gbk, big5] = [GBK, BIG5].map(|encoding| {
            [&HEADER[..], b"\x78\x00", &random_nodes(4, encoding, &mut random.clone())].concat()
        });
        let library =
            read(&gbk, Hints { encoding: Some(GBK), ..Hints::default() }).unwrap().records;
        assert_eq!(write(&library, Format::Lib, None).unwrap().bytes, gbk);
        assert_eq!(write(&library, Format::Lib, Some(BIG5)).unwrap().bytes[20..], big5[20..]);
    });
}

#[test]
fn marks_and_the_two_parts_of_a_comment_survive_a_trip_through_sgf() {
    let bytes = [&HEADER[..], b"\0\0\x78\x1c\x08below\0\0\x68\x02\x69\x43\0\x01A\0"].concat();
    let library = records(&bytes);
    let flags = |index: usize| Flag::ALL.map(|flag| library[0].nodes[index].note().has(flag));
    assert_eq!([flags(1), flags(2)], [[true, true, false], [false, false, true]]);
    let sgf = write(&library, Format::Sgf, None).unwrap().bytes;
    assert_eq!(write(&records(&sgf), Format::Lib, None).unwrap().bytes, bytes);
}

#[test]
fn a_damaged_text_does_not_garble_the_others() {
    for (encoding, texts) in [
        (GBK, ["这是黑棋必胜的开局", "白棋最强的防守", "欢迎使用这个棋谱"]),
        (BIG5, ["這是黑棋必勝的開局", "白棋最強的防守", "歡迎使用這個棋譜"]),
        (SHIFT_JIS, ["これは黒の勝ちです", "白の最強の防ぎ", "この手は良くない"]),
        (UTF_8, ["这是黑棋必胜的开局", "白棋最强的防守", "欢迎使用这个棋谱"]),
    ] {
        let good = texts.map(|text| encoding.encode(text).0);
        for damaged in [&b"\xf6 \xd6 "[..], &good[0][..good[0].len() - 1], b"\xff"] {
            let library = records(commented([&good[0], damaged, &good[1], &good[2]].into_iter()));
            assert_eq!([1, 3, 4].map(|index| &*library[0].nodes[index].note().comment), texts);
            let warnings = write(&library, Format::Sgf, None).unwrap().warnings;
            assert!(
                encoding == SHIFT_JIS || warnings[0].starts_with("some letters could not be read")
            );
        }
    }
}

#[test]
fn text_is_written_in_a_code_page_and_read_back_however_short() {
    for (text, encoding) in [
        ("花", GBK),
        ("黒の勝ち", SHIFT_JIS),
        ("ход", WINDOWS_1251),
        ("é", WINDOWS_1252),
        ("花 🙂", UTF_8),
    ] {
        let game = records(format!("(;B[hh]C[{text}])").as_bytes());
        let written = write(&game, Format::Lib, None).unwrap();
        assert!(written.bytes.ends_with(&padded(&encoding.encode(text).0)), "{text}");
        assert!(written.warnings[0].starts_with(&format!("the text is in {}", encoding.name())));
        assert_eq!(records(&written.bytes)[0].nodes, game[0].nodes);
    }
    let game = records("(;B[hh]C[花])".as_bytes());
    assert!(write(&game, Format::Lib, Some(BIG5)).unwrap().warnings.is_empty());
    assert!(write(&game, Format::Lib, Some(WINDOWS_1252)).unwrap().warnings[0].contains("lacks"));
}

#[test]
fn a_saved_branch_is_whole_but_a_library_cut_at_a_leaf_is_not() {
    assert_eq!(lines(b"\x78\x00\x69\x80\x68\xc0\x67\x40"), ("h8 i9 h9".to_owned(), vec![]));
    for cut in [&b"\x78\x00\x69\xc0\x68\xc0"[..], b"\x78\x00\x69\xc0\x68\x48ab"] {
        assert!(lines(cut).1[0].contains("cut short"));
    }
}
