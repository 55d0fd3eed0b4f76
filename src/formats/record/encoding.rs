//! Which encoding a file's text has.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// The user's choice, or UTF-8, or what the file declares, or else what the detector says.
pub fn choose<'a>(
    chosen: Option<&'static Encoding>,
    declared: Option<&[u8]>,
    texts: impl Iterator<Item = &'a [u8]>,
) -> &'static Encoding {
    let lines = texts.flat_map(|text| text.split(|byte| b"\r\n".contains(byte)));
    let lines: Vec<_> = lines.filter(|line| !line.is_ascii()).take(1000).collect();
    let weight = |text: &[u8]| text.iter().filter(|byte| !byte.is_ascii()).count();
    let all = lines.join(&b' ');
    let fits = |&name: &_| 16 * decode(name, &all).matches('\u{fffd}').count() <= weight(&all);
    // Old editors declare Latin-1 whatever they hold.
    let declared = declared.and_then(Encoding::for_label_no_replacement);
    let declared = declared.filter(|&name| name.is_ascii_compatible() && name != WINDOWS_1252);
    chosen.or([UTF_8].into_iter().chain(declared).find(fits)).unwrap_or_else(|| {
        // One bad byte rules an encoding out for the detector, so it gets some 12 bytes at a time.
        let parts =
            lines.chunks((12 * lines.len() / weight(&all)).max(1)).map(|part| part.join(&b' '));
        let votes: Vec<_> = parts.map(|part| (detect(&part), weight(&part))).collect();
        let sum = |name| votes.iter().filter(move |vote| vote.0 == name).map(|vote| vote.1);
        // Any bytes fit a single-byte encoding, so a vote for one says less.
        let worth = |name: &'static Encoding| {
            sum(name).sum::<usize>() * if name.is_single_byte() { 1 } else { 3 }
        };
        votes.iter().max_by_key(|vote| worth(vote.0)).map_or(UTF_8, |vote| vote.0)
    })
}

fn detect(text: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&[text, b" "].concat(), true);
    detector.guess(None, Utf8Detection::Allow)
}

/// With all lines ending in LF.
pub fn decode(encoding: &'static Encoding, bytes: &[u8]) -> String {
    crate::support::files::tidy_lines(&encoding.decode_without_bom_handling(bytes).0)
}
