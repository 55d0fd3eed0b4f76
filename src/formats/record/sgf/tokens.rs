//! SGF as tokens. It is split before it is decoded, since one file may mix encodings.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SgfToken<'a> {
    Open,
    Close,
    Node,
    /// One value of a property, with its escapes.
    Value {
        name: &'a [u8],
        value: &'a [u8],
    },
    /// A byte that has no place in SGF.
    Stray(u8),
}

#[derive(Clone)]
pub struct Tokens<'a> {
    bytes: &'a [u8],
    pub offset: usize,
    /// That of the last value, which further values share.
    name: &'a [u8],
    /// Up to here, a later end for a value has been looked for in vain.
    strict_until: usize,
}

/// Where the first game starts.
pub fn start(bytes: &[u8]) -> Option<usize> {
    let opens_game = |rest: &[u8]| {
        let node = rest.trim_ascii_start().strip_prefix(b";").map(<[u8]>::trim_ascii_start);
        property(node.unwrap_or(rest.trim_ascii_start()))
            .is_some_and(|name| node.is_some() || name.len() == 2)
            || node.is_some_and(|node| node.starts_with(b";") || node.starts_with(b"("))
    };
    (0..bytes.len()).find(|&index| bytes[index] == b'(' && opens_game(&bytes[index + 1..]))
}

/// The name of the property that `bytes` start with.
fn property(bytes: &[u8]) -> Option<&[u8]> {
    const LONGEST: usize = 20;
    let length = bytes.iter().take(LONGEST).take_while(|byte| byte.is_ascii_alphanumeric()).count();
    (length > 0 && bytes[length..].trim_ascii_start().starts_with(b"[")).then(|| &bytes[..length])
}

/// Whether the byte after `text` is the second of a letter in GBK, Big5 or Shift-JIS, which may
/// look like `]` or a backslash.
fn ends_in_half_letter(text: &[u8]) -> bool {
    let run = text.iter().rev().take_while(|byte| !byte.is_ascii()).count();
    run % 2 == 1 && str::from_utf8(&text[text.len() - run..]).is_err()
}

/// Whether `bytes` could follow the end of a value. `in_brackets` says that the value has a `[` still
/// open, as in `C[ann [2k]: hello]`, and then only what is surely SGF counts.
fn resumes_syntax(bytes: &[u8], in_brackets: bool) -> bool {
    let is_punctuation = |byte: &&u8| b";()".contains(byte) || byte.is_ascii_whitespace();
    let (between, rest) = bytes.split_at(bytes.iter().take_while(is_punctuation).count());
    let is_sure = |name: &[u8]| between.contains(&b';') || !name.iter().any(u8::is_ascii_lowercase);
    // Any text may stand below a game.
    let ends_game = between.contains(&b')') && between.iter().any(|byte| b"\r\n".contains(byte));
    rest.is_empty()
        || rest.starts_with(b"[") && between.trim_ascii().is_empty()
        || property(rest).is_some_and(|name| !in_brackets || is_sure(name))
        || ends_game && !in_brackets
}

/// Whether `bytes` start a node or a property beyond doubt.
fn starts_syntax(bytes: &[u8]) -> bool {
    match bytes {
        [b';', rest @ ..] => property(rest.trim_ascii_start()).is_some(),
        [before, b'A'..=b'Z', b'A'..=b'Z', b'[', ..] => !before.is_ascii_alphanumeric(),
        _ => false,
    }
}

impl<'a> Tokens<'a> {
    pub fn new(bytes: &'a [u8], offset: usize) -> Self {
        Self { bytes, offset, name: b"", strict_until: 0 }
    }

    /// Reads to the closing bracket, or to the end of the file. Many writers escape nothing, so a `]`
    /// that is not followed by SGF belongs to the text, provided that a later one is.
    fn value(&mut self) -> &'a [u8] {
        let (bytes, start) = (self.bytes, self.offset);
        let is_strict = start < self.strict_until
            || [b"B", b"W"].iter().any(|name| self.name.eq_ignore_ascii_case(*name));
        let (mut end, mut open_brackets, mut first_bare) = (start, 0_usize, None);
        while end < bytes.len() && !(first_bare.is_some() && starts_syntax(&bytes[end - 1..])) {
            let (rest, is_half) = (&bytes[end + 1..], || ends_in_half_letter(&bytes[start..end]));
            match bytes[end] {
                b'\\' if !is_half() => end += 1,
                b'[' if !is_half() => open_brackets += 1,
                b']' if first_bare.is_some() && rest.trim_ascii_start().is_empty() => {}
                b']' if resumes_syntax(rest, open_brackets > 0) => {
                    first_bare = None;
                    break;
                }
                b']' if is_half() => {}
                b']' if is_strict => break,
                b']' => {
                    first_bare = first_bare.or(Some(end));
                    open_brackets = open_brackets.saturating_sub(1);
                }
                _ => {}
            }
            end += 1;
        }
        if let Some(first) = first_bare {
            (self.strict_until, end) = (end, first);
        }
        self.offset = bytes.len().min(end + 1);
        &bytes[start..bytes.len().min(end)]
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = SgfToken<'a>;

    fn next(&mut self) -> Option<SgfToken<'a>> {
        loop {
            let rest = self.bytes[self.offset..].trim_ascii_start();
            let (&byte, name) = (rest.first()?, property(rest));
            self.offset = self.bytes.len() - rest.len() + name.map_or(1, <[u8]>::len);
            let token = match (name, byte) {
                (Some(name), _) => {
                    self.name = name;
                    continue;
                }
                (_, b'[') => return Some(SgfToken::Value { name: self.name, value: self.value() }),
                (_, b'(') => SgfToken::Open,
                (_, b')') => SgfToken::Close,
                (_, b';') => SgfToken::Node,
                _ => SgfToken::Stray(byte),
            };
            self.name = b"";
            return Some(token);
        }
    }
}
