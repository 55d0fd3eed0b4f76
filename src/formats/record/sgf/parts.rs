//! One tree of an SGF file as brackets and nodes, with its text decoded but not interpreted.

use encoding_rs::Encoding;

use super::tokens::{SgfToken, Tokens};
use crate::formats::record::encoding;

/// They describe the file and not the game, and `GM` cannot be trusted.
const OF_THE_FILE: [&str; 5] = ["FF", "GM", "CA", "AP", "SZ"];

/// One value of a property.
pub struct Property {
    pub name: String,
    pub value: String,
    /// Where it ends in the file.
    pub end: usize,
}

pub enum Part {
    Open,
    Close,
    Node(Vec<Property>),
}

/// Old files write `PlayerBlack` for `PB`.
pub fn property_name(name: &[u8]) -> String {
    let has_capitals = name.iter().any(u8::is_ascii_uppercase) && name.len() > 2;
    let letters = name.iter().filter(|letter| !(has_capitals && letter.is_ascii_lowercase()));
    letters.map(|letter| char::from(letter.to_ascii_uppercase())).collect()
}

/// The tokens of the tree at `offset`, each with where it ends. A tree that lacks a closing bracket
/// ends where the next begins.
pub fn tree_tokens(
    bytes: &[u8],
    offset: usize,
) -> impl Iterator<Item = (SgfToken<'_>, usize)> + Clone {
    let (mut tokens, mut depth, mut is_over) = (Tokens::new(bytes, offset), 0_usize, false);
    let is_root = |token: SgfToken| match token {
        SgfToken::Value { name, .. } => ["FF", "GM", "SZ"].contains(&&*property_name(name)),
        _ => false,
    };
    let starts_tree = move |tokens: &Tokens| {
        tokens.clone().take(2).take_while(|&token| token != SgfToken::Open).any(is_root)
    };
    std::iter::from_fn(move || {
        let token = if is_over { None } else { tokens.next() }?;
        match token {
            SgfToken::Open if depth > 0 && starts_tree(&tokens) => {
                is_over = true;
                return None;
            }
            SgfToken::Open => depth += 1,
            SgfToken::Close => depth -= 1,
            _ => {}
        }
        is_over = depth == 0;
        Some((token, tokens.offset))
    })
}

/// The parts of the tree at `offset`. What is not SGF is skipped, and a missing `;` made up for.
pub fn parts(
    bytes: &[u8],
    offset: usize,
    encoding: &'static Encoding,
) -> impl Iterator<Item = Part> {
    let is_sgf = |(token, _): &(SgfToken, usize)| {
        !matches!(token, SgfToken::Stray(_) | SgfToken::Value { name: b"", .. })
    };
    let mut tokens = tree_tokens(bytes, offset).filter(is_sgf).peekable();
    std::iter::from_fn(move || {
        match tokens.peek()?.0 {
            SgfToken::Open => return tokens.next().map(|_| Part::Open),
            SgfToken::Close => return tokens.next().map(|_| Part::Close),
            _ => tokens.next_if(|next| next.0 == SgfToken::Node),
        };
        let mut node = Vec::new();
        while let Some((SgfToken::Value { name, value }, end)) =
            tokens.next_if(|next| matches!(next.0, SgfToken::Value { .. }))
        {
            let name = property_name(name);
            if !OF_THE_FILE.contains(&&*name) {
                node.push(Property {
                    name,
                    value: unescape(&encoding::decode(encoding, value)),
                    end,
                });
            }
        }
        Some(Part::Node(node))
    })
}

fn unescape(text: &str) -> String {
    let (mut letters, mut plain) = (text.chars(), String::new());
    while let Some(letter) = letters.next() {
        // An escaped line break is only there to keep the file's lines short.
        plain.extend(if letter == '\\' {
            letters.next().filter(|&next| next != '\n')
        } else {
            Some(letter)
        });
    }
    plain
}
