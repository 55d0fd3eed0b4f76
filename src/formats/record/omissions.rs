//! What a format has no place for.

use std::collections::BTreeSet;

use super::format::Format::{self, Lib, Moves, Psq, Sgf};
use super::note::{Flag, Note};
use super::psq::tournament_rule;
use super::tree::Record;
use crate::games::tricolour::ColouredRule;
use crate::position::board::Size;
use crate::position::rules::Rule;

/// SGF properties, what they are called, and the format besides SGF that holds them.
const PROPERTIES: [(&[&str], &str, Option<Format>); 9] = [
    (&["PB", "PW"], "the players", Some(Psq)),
    (&["BR", "WR"], "the ratings", None),
    (&["RE"], "the result", None),
    (&["EV", "RO"], "the event", None),
    (&["DT"], "the date", None),
    (&["GC"], "the game's description", Some(Psq)),
    (&["KP", "KS", "KU"], "the opening procedure", None),
    (&["HO"], "marks", Some(Lib)),
    (&["KB"], "the start position", Some(Lib)),
];

/// More names than this do not help the reader of a warning.
const MOST_NAMES: usize = 12;

/// A sentence that names all of `records` that `format` cannot hold, if there is any such thing.
pub fn omissions(records: &[Record], format: Format) -> Option<String> {
    let notes = || records.iter().flat_map(|record| &record.nodes).map(|node| node.note());
    let any = |has: fn(&Record) -> bool| records.iter().any(has);
    let any_note = |has: fn(&Note) -> bool| notes().any(has);
    let is_line = matches!(format, Moves | Psq);
    let kinds = [
        (is_line && any(|record| record.main_line().len() + 1 < record.nodes.len()), "variations"),
        (is_line && any_note(|note| !note.comment.trim().is_empty()), "comments"),
        (is_line && any_note(|note| !note.labels.is_empty()), "labels"),
        (format == Moves && any(|record| record.size != Size::default()), "the board's size"),
        (format != Sgf && records.iter().any(|record| loses_rule(record, format)), "the rule"),
        (
            format != Psq && any(|record| record.times.iter().any(|&time| time > 0)),
            "the times of the moves",
        ),
    ];
    let mut lost: Vec<String> =
        kinds.iter().filter(|kind| kind.0).map(|kind| kind.1.to_owned()).collect();
    if format != Sgf {
        lost.extend(properties(records, format));
    }
    let last = lost.pop()?;
    let list = if lost.is_empty() { last } else { format!("{} and {last}", lost.join(", ")) };
    Some(format!("left out, as {} has no place for them: {list}", format.noun()))
}

/// Whether a reader of `format` would assume another rule, or the rule is none that we know.
fn loses_rule(record: &Record, format: Format) -> bool {
    let assumed = match format {
        Lib => Rule::Renju,
        Psq => record.info().get("GC").and_then(tournament_rule).unwrap_or_default(),
        _ => Rule::default(),
    };
    record.rule.is_some_and(|rule| rule != assumed) || record.info().get("RU").is_some()
}

fn properties(records: &[Record], format: Format) -> Vec<String> {
    let mut names = BTreeSet::new();
    for record in records {
        // The steps of a three-colour game are what its move list holds.
        let is_coloured = ColouredRule::stated_in(record).is_some();
        let properties = record.nodes.iter().flat_map(|node| &node.note().properties);
        names.extend(
            properties.map(|property| &*property.0).filter(|&name| !(is_coloured && name == "KS")),
        );
    }
    let mut lost = Vec::new();
    for (group, noun, holder) in PROPERTIES {
        if group.iter().filter(|&name| names.remove(name)).count() > 0 && holder != Some(format) {
            lost.push(noun.to_owned());
        }
    }
    names.retain(|&name| name != "RU" && name != Flag::NoMove.property());
    if !names.is_empty() {
        let more = if names.len() > MOST_NAMES { " …" } else { "" };
        let names: Vec<_> = names.into_iter().take(MOST_NAMES).collect();
        lost.push(format!("other details (in SGF, {}{more})", names.join(" ")));
    }
    lost
}
