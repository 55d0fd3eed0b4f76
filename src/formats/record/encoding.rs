//! Which encoding a file's text has.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// More than this makes a guess no better, only slower.
const SAMPLE_BYTES: usize = 1 << 20;

/// The user's choice; or UTF-8, if all `texts` are that; or what the file declares, if they can be
/// that; or else the likeliest. Declarations are often wrong.
pub fn choose<'a>(
    chosen: Option<&'static Encoding>,
    declared: Option<&[u8]>,
    texts: impl Iterator<Item = &'a [u8]> + Clone,
) -> &'static Encoding {
    let texts = texts.filter(|text| !text.is_ascii());
    let fits = |encoding: &&'static Encoding| {
        let decodes = |text| encoding.decode_without_bom_handling_and_without_replacement(text);
        texts.clone().all(|text| decodes(text).is_some())
    };
    // Any bytes fit a single-byte encoding, and old editors declare Latin-1 whatever they hold.
    let declared = declared.and_then(Encoding::for_label_no_replacement).filter(|encoding| {
        encoding.is_ascii_compatible() && *encoding != encoding_rs::WINDOWS_1252
    });
    chosen.or_else(|| [UTF_8].into_iter().chain(declared).find(fits)).unwrap_or_else(|| {
        let (mut detector, mut left) =
            (EncodingDetector::new(Iso2022JpDetection::Deny), SAMPLE_BYTES);
        for text in texts.clone() {
            detector.feed(&text[..text.len().min(left)], false);
            left = left.saturating_sub(text.len());
            if left == 0 {
                break;
            }
            detector.feed(b" ", false);
        }
        let guess = detector.guess(None, Utf8Detection::Deny);
        // One damaged letter rules the right encoding out.
        declared.filter(|&declared| guess.is_single_byte() && declared != UTF_8).unwrap_or(guess)
    })
}

/// With all lines ending in LF.
pub fn decode(encoding: &'static Encoding, bytes: &[u8]) -> String {
    crate::support::files::tidy_lines(&encoding.decode_without_bom_handling(bytes).0)
}
