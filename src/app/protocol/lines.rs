//! Reading lines from a source that cannot be trusted to end them.

use std::io::{BufRead, ErrorKind};

pub const MAX_LINE: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the line is longer than 64 KiB")]
pub struct LineTooLong;

/// The next line that is not blank, trimmed, or `None` at the end.
pub fn read_line(input: &mut impl BufRead) -> Option<Result<String, LineTooLong>> {
    std::iter::from_fn(|| read_raw_line(input))
        .map(|line| Ok(line?.trim().to_owned()))
        .find(|line| !line.as_ref().is_ok_and(String::is_empty))
}

/// All up to the next CR or LF, and that too, or `None` at the end. Bytes that are not UTF-8 are
/// replaced. A line that is too long is skipped without being stored.
pub fn read_raw_line(input: &mut impl BufRead) -> Option<Result<String, LineTooLong>> {
    let (mut line, mut length) = (Vec::new(), 0_usize);
    loop {
        let buffer = match input.fill_buf() {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            result => result.unwrap_or_default(),
        };
        let end = buffer.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
        let taken = end.map_or(buffer.len(), |end| end + 1);
        length = length.saturating_add(end.unwrap_or(taken));
        if length <= MAX_LINE {
            line.extend_from_slice(&buffer[..taken]);
        }
        input.consume(taken);
        if end.is_some() || taken == 0 {
            break;
        }
    }
    if length > MAX_LINE {
        return Some(Err(LineTooLong));
    }
    let text = String::from_utf8_lossy(&line);
    (!text.is_empty()).then(|| Ok(text.trim_start_matches('\u{feff}').to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_end_works_and_long_lines_are_skipped() {
        let text = format!(
            "\u{feff}a\rb\r\n\n c \n{}\n{}\nlast",
            "x".repeat(MAX_LINE + 1),
            "y".repeat(MAX_LINE)
        );
        let mut input = std::io::BufReader::with_capacity(7, text.as_bytes());
        let lines: Vec<_> = std::iter::from_fn(|| read_line(&mut input)).collect();
        let ok = |text: &str| Ok(text.to_owned());
        assert_eq!(
            lines,
            [ok("a"), ok("b"), ok("c"), Err(LineTooLong), ok(&"y".repeat(MAX_LINE)), ok("last")]
        );
    }
}
