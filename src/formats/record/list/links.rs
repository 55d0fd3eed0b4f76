//! Links that carry a game in their own text. Nothing is ever fetched.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use percent_encoding::percent_decode_str;

use super::words::tokens;
use crate::formats::record::coordinates::hex_pairs;
use crate::games::notation::names;
use crate::position::board::Size;
use crate::position::rules::Rule;

pub struct Link {
    /// A list of moves, or PlayOK's text.
    pub text: String,
    pub likely_rule: Rule,
}

#[derive(Debug, thiserror::Error)]
pub enum LinkError {
    #[error(
        "the link has only the number of a game, and nothing is fetched: save the game's text from PlayOK"
    )]
    NumberOnly,
    #[error("the link is damaged: {0}")]
    Damaged(&'static str),
}

/// Whether the word is a link to anything.
pub fn is_link(word: &str) -> bool {
    let host = word.split_once('/').map_or("", |(host, _)| host).to_ascii_lowercase();
    let is_known =
        ["gomocalc.com", "playok.com", "renjuportal.com"].iter().any(|site| host.ends_with(site));
    is_known || word.to_ascii_lowercase().contains("://")
}

/// The first link of the line that is meant to carry a game.
pub fn find(line: &str) -> Option<Result<Link, LinkError>> {
    let is_edge = |letter: char| letter.is_whitespace() || "\"'<>()[]".contains(letter);
    let line = Some(line).filter(|line| line.contains('/'))?;
    line.split(is_edge).filter(|word| is_link(word)).find_map(decode)
}

fn decode(link: &str) -> Option<Result<Link, LinkError>> {
    let link = link.trim_end_matches(['.', ',', ';']);
    let (address, fragment) = link.split_once('#').unwrap_or((link, ""));
    let plain = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let parameter = |name: &str| {
        let mut pairs =
            address.split_once('?')?.1.split('&').filter_map(|pair| pair.split_once('='));
        pairs.find(|pair| pair.0.eq_ignore_ascii_case(name)).map(|pair| plain(pair.1))
    };
    let link = |likely_rule| move |text| Link { text, likely_rule };
    if let Some(digits) = parameter("mvs").or_else(|| parameter("mv")) {
        return Some(renju_portal(&digits).map(link(Rule::Renju)));
    }
    if let Some(game) = parameter("g")
        && let Some((kind, game)) = game.split_at_checked(2)
        && kind.eq_ignore_ascii_case("gm")
    {
        return Some(playok(game).map(link(Rule::Standard)));
    }
    // Gomocalc, which is also served from other addresses.
    let moves = plain(fragment.strip_prefix('/')?.split('?').next()?);
    let has_moves = tokens(&moves).first()?.word.is_move();
    has_moves.then(|| Ok(Link { text: spaced(&moves), likely_rule: Rule::default() }))
}

/// Numbered, so that nothing in it is taken for a caption or an id.
fn spaced(moves: &str) -> String {
    let words = tokens(moves).into_iter().map(|token| &moves[token.start..token.end]);
    words.zip(1..).map(|(word, number)| format!("{number}. {word} ")).collect()
}

fn playok(game: &str) -> Result<String, LinkError> {
    match game.split_at_checked(1) {
        Some(("+" | " ", moves)) => Ok(spaced(moves)),
        Some((".", coded)) => {
            let coded = coded.trim_end_matches('=').replace('+', "-").replace('/', "_");
            let bytes = URL_SAFE_NO_PAD.decode(coded);
            let bytes = bytes.map_err(|_| LinkError::Damaged("its text is not base64"))?;
            Ok(String::from_utf8_lossy(&bytes).into_owned())
        }
        _ => Err(LinkError::NumberOnly),
    }
}

fn renju_portal(digits: &str) -> Result<String, LinkError> {
    let point =
        |pair: Option<[u8; 2]>| Size::default().point_from_top(pair?[0].into(), pair?[1].into());
    let points: Option<Vec<_>> = hex_pairs(digits).map(point).collect();
    let points =
        points.ok_or(LinkError::Damaged("each move must be two hex digits from 0 to e"))?;
    Ok(spaced(&names(&points)))
}
