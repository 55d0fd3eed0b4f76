//! SGF as tokens. It is split before it is decoded, since one file may mix encodings.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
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

/// Whether `bytes` could follow the end of a value.
fn resumes_syntax(bytes: &[u8]) -> bool {
    match bytes.trim_ascii_start() {
        [] | [b'[' | b')', ..] => true,
        [b'(' | b';', rest @ ..] => {
            let rest = rest.trim_ascii_start();
            property(rest).is_some() || rest.first().is_none_or(|byte| b";()".contains(byte))
        }
        rest => property(rest).is_some(),
    }
}

impl<'a> Tokens<'a> {
    pub fn new(bytes: &'a [u8], offset: usize) -> Self {
        Self { bytes, offset, name: b"" }
    }

    /// Reads to the closing bracket, or to the end of the file.
    fn value(&mut self) -> &'a [u8] {
        let rest = &self.bytes[self.offset..];
        let mut length = 0;
        while let Some(&byte) = rest.get(length) {
            let is_half = || ends_in_half_letter(&rest[..length]);
            match byte {
                b'\\' if !is_half() => length += 2,
                b']' if !is_half() || resumes_syntax(&rest[length + 1..]) => break,
                _ => length += 1,
            }
        }
        self.offset = (self.offset + length + 1).min(self.bytes.len());
        &rest[..length.min(rest.len())]
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let rest = self.bytes[self.offset..].trim_ascii_start();
            let (&byte, name) = (rest.first()?, property(rest));
            self.offset = self.bytes.len() - rest.len() + name.map_or(1, <[u8]>::len);
            let token = match (name, byte) {
                (Some(name), _) => {
                    self.name = name;
                    continue;
                }
                (_, b'[') => return Some(Token::Value { name: self.name, value: self.value() }),
                (_, b'(') => Token::Open,
                (_, b')') => Token::Close,
                (_, b';') => Token::Node,
                _ => Token::Stray(byte),
            };
            self.name = b"";
            return Some(token);
        }
    }
}
