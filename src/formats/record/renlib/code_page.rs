//! The encoding to write a library in. RenLib knows no Unicode: it shows text in the code page that
//! Windows uses for such programs, which goes with the user's language.

use encoding_rs::{
    BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252,
    WINDOWS_1257,
};

use crate::formats::record::tree::Record;

const CODE_PAGES: [(&Encoding, &str); 8] = [
    (WINDOWS_1252, "English or another Western language"),
    (WINDOWS_1251, "Russian"),
    (WINDOWS_1250, "a Central European language"),
    (WINDOWS_1257, "a Baltic language"),
    (GBK, "simplified Chinese"),
    (BIG5, "traditional Chinese"),
    (SHIFT_JIS, "Japanese"),
    (EUC_KR, "Korean"),
];

/// The letters beyond ASCII in a library's texts, each once.
pub fn letters(record: &Record) -> String {
    let notes = record.nodes.iter().map(|node| node.note());
    let texts =
        notes.flat_map(|note| note.labels.iter().map(|label| &label.1).chain([&note.comment]));
    let letters = texts
        .flat_map(|text| text.chars())
        .filter(|&letter| !letter.is_ascii() && letter != char::REPLACEMENT_CHARACTER);
    letters.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

pub fn holds(encoding: &'static Encoding, letters: &str) -> bool {
    encoding.decode_without_bom_handling(&encoding.encode(letters).0).0 == letters
}

/// The first code page that holds all `letters`, or else UTF-8. `source` is the encoding that they
/// were read in.
pub fn choose(letters: &str, source: Option<&'static Encoding>) -> &'static Encoding {
    // The Chinese code pages hold kana too.
    let has_kana = letters.contains(|letter| ('ぁ'..='ヺ').contains(&letter));
    let likely = source
        .filter(|&source| language(source).is_some())
        .into_iter()
        .chain(has_kana.then_some(SHIFT_JIS));
    likely.chain(CODE_PAGES.map(|page| page.0)).find(|&page| holds(page, letters)).unwrap_or(UTF_8)
}

/// That of the Windows on which RenLib shows text in `encoding`.
pub fn language(encoding: &Encoding) -> Option<&'static str> {
    CODE_PAGES.iter().find(|page| page.0 == encoding).map(|page| page.1)
}
