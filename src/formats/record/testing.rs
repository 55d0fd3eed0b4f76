//! What the tests of the formats share.

use fastrand::Rng;

use super::{Builder, Flag, Format, Hints, Record, read, write};
use crate::position::board::{Point, Size};

pub fn records(bytes: impl AsRef<[u8]>) -> Vec<Record> {
    let reading = read(bytes.as_ref(), Hints::default()).unwrap();
    assert_eq!(reading.warnings, [""; 0], "{}", String::from_utf8_lossy(bytes.as_ref()));
    reading.records
}

/// The main lines, separated by bars, and the warnings.
pub fn lines(bytes: impl AsRef<[u8]>) -> (String, Vec<String>) {
    let text = String::from_utf8_lossy(bytes.as_ref());
    let reading = read(bytes.as_ref(), Hints::default());
    let reading = reading.unwrap_or_else(|error| panic!("{text}: {error}"));
    let line = |record: &Record| {
        let moves = write(std::slice::from_ref(record), Format::Moves, None).unwrap().bytes;
        String::from_utf8(moves).unwrap().trim_end().to_owned()
    };
    (reading.records.iter().map(line).collect::<Vec<_>>().join("|"), reading.warnings)
}

/// These properties of the first game, separated by bars. `C` is its comment.
pub fn facts(bytes: impl AsRef<[u8]>, names: &str) -> String {
    let records = records(bytes);
    let info = records[0].info();
    let value = |name| if name == "C" { &info.comment } else { info.get(name).unwrap_or("") };
    names.split(' ').map(value).collect::<Vec<_>>().join("|")
}

/// With no warning, whatever the line ends and whatever stands above and below.
#[track_caller]
pub fn assert_read(text: &str, expected: &str) {
    let titled = format!("\u{feff}My games\n\n{text}\n\nThe end\n");
    for text in [text, &text.replace('\n', "\r\n"), &titled] {
        assert_eq!(lines(text), (expected.to_owned(), vec![]), "{text}");
    }
}

#[track_caller]
pub fn assert_warned(text: &str, expected: &str, warning: &str) {
    let (found, warnings) = lines(text);
    let is_told = warnings.first().is_some_and(|first| first.starts_with(warning));
    assert!(found == expected && is_told, "{text}: {found} {warnings:?}");
}

pub fn random_text(random: &mut Rng) -> String {
    const PARTS: [&str; 12] = [
        "]",
        "\\",
        "\n",
        " ",
        "花月",
        "(;B[aa])",
        "é",
        ":",
        "<database",
        "\nPiskvorky 5x5",
        "h8",
        "1,1",
    ];
    let middle: String =
        (0..random.usize(..5)).map(|_| PARTS[random.usize(..PARTS.len())]).collect();
    format!("<{middle}>")
}

pub fn random_tree(size: Size, random: &mut Rng) -> Builder {
    let (mut builder, points) = (Builder::new(size), size.points().collect::<Vec<Point>>());
    // No two moves alike, so that no two siblings are.
    for point in random.choose_multiple(points.iter().copied(), 24) {
        if random.u8(..3) == 0 {
            builder.note().say(&random_text(random));
        }
        if random.u8(..4) == 0 {
            builder.back_to(random.usize(..=builder.depth()));
        }
        if random.u8(..5) == 0 && builder.note().labels.is_empty() {
            let place = if random.bool() { point } else { points[random.usize(..points.len())] };
            builder.note().labels.push((place, random_text(random)));
        }
        if random.u8(..5) == 0 && builder.note().properties.is_empty() {
            builder.note().raise(if random.bool() { Flag::Marked } else { Flag::Start });
        }
        builder.play(Some(point).filter(|_| random.u8(..20) > 0)).unwrap();
    }
    builder
}

/// Written from its moves and notes, and read again.
pub fn again(record: &Record, format: Format) -> Record {
    let record = Record { original: None, ..record.clone() };
    let bytes = write(std::slice::from_ref(&record), format, None).unwrap().bytes;
    let mut reading = read(&bytes, Hints { size: Some(record.size), encoding: None }).unwrap();
    Record { original: None, ..reading.records.remove(0) }
}
