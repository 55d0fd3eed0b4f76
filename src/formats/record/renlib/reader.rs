//! From a library to a record.

use std::sync::Arc;

use encoding_rs::Encoding;

use super::stored::{HAS_SIBLING, NO_CHILDREN, NO_MOVE, StoredNode, StoredNodes, bit};
use crate::formats::record::builder::Builder;
use crate::formats::record::encoding;
use crate::formats::record::findings::{Place, Reading};
use crate::formats::record::format::Format;
use crate::formats::record::note::Flag;
use crate::formats::record::original::Original;
use crate::position::board::Size;
use crate::position::rules::Rule;

pub fn read(bytes: &[u8], reading: &mut Reading) {
    let mut stored = StoredNodes::of(bytes);
    let texts = stored.clone().filter(|node| !node.is_old());
    let texts = texts.flat_map(|node| [node.comment, node.label]);
    let encoding = encoding::choose(reading.hints.encoding.or(stored.encoding()), None, texts);
    let mut builder = Builder::new(Size::default());
    builder.record.likely_rule = Rule::Renju;
    // The depths at which a sibling is still to come, and whether that is on the main line.
    let mut forks: Vec<(usize, bool)> = Vec::new();
    let (start, mut is_main_line) = (stored.offset, true);
    let (mut is_whole, mut has_ended) = (bytes.len() == start, false);
    for node in stored.by_ref() {
        if node.flags & HAS_SIBLING != 0 {
            forks.push((builder.depth(), is_main_line));
        }
        add(&node, node.offset == start && node.point == 0, encoding, &mut builder, reading);
        is_whole = false;
        if node.flags & NO_CHILDREN != 0 {
            // A branch that RenLib saves by itself still promises the siblings of the moves to it.
            is_whole = forks.last().is_none_or(|&(_, is_main_line)| is_main_line);
            let Some((depth, _)) = forks.pop() else {
                has_ended = true;
                break;
            };
            builder.back_to(depth);
            is_main_line = false;
        }
    }
    let (place, rest) = bytes.split_at(stored.offset.min(bytes.len()));
    let (place, has_rest) =
        (Place::Byte(place.len()), rest.iter().any(|&byte| byte != 0 && byte != 0x1a));
    if !is_whole || has_rest && !has_ended {
        reading.warn(place, "the library is cut short, so moves may be missing");
    } else if has_rest {
        reading.warn(
            place,
            format_args!("the tree ends here, so the last {} bytes are left out", rest.len()),
        );
    }
    let mut record = builder.finish();
    record.original = Some(Arc::new(Original {
        format: Format::Lib,
        start: 0,
        bytes: bytes.into(),
        encoding,
        nodes: record.nodes.len(),
        states_rule: false,
        is_irregular: !reading.warnings.is_empty(),
    }));
    reading.records.push(record);
}

fn add(
    node: &StoredNode,
    is_root: bool,
    encoding: &'static Encoding,
    builder: &mut Builder,
    reading: &mut Reading,
) {
    if let (Ok(Some(point)), [_, ..]) = (node.point(), node.label) {
        builder.note().labels.push((point, encoding::decode(encoding, node.label)));
    }
    // A leaf that is no move only carries text.
    let is_text = node.flags & (NO_CHILDREN | NO_MOVE) == NO_CHILDREN | NO_MOVE;
    if !is_root && !is_text {
        reading.play(builder, Place::Byte(node.offset), node.point());
    }
    if !node.comment.is_empty() {
        builder.note().quote(&node.comment(encoding));
    }
    for flag in Flag::ALL.into_iter().filter(|&flag| node.flags & bit(flag) != 0 && !is_text) {
        builder.note().raise(flag);
    }
}
