//! Where, in lines of moves, one game ends and the next begins, and whether the first column is ids.
//! What is in doubt is named.

use super::rows::Row;
use super::words::Word;
use crate::formats::record::findings::{Place, Reading};
use crate::position::board::{Bitboard, Point, Size};
use crate::position::game::Game;
use crate::position::rules::Rule;

/// Nobody wraps a game into shorter lines than this, unless into a column.
const LEAST_WRAP: usize = 5;

/// A row and the index of its line.
pub type Placed<'a, 'b> = (usize, &'b mut Row<'a>);

#[derive(PartialEq)]
pub enum Layout {
    /// A game ends at tags, at a result, and where the numbers start again.
    Numbered,
    /// Each line has a move or two of one game.
    Column,
    /// Each line starts a game, but for those with these indices, which are in order.
    Lines(Vec<usize>),
}

/// Makes a caption of each first word that is an id, such as `G1`, and not a stone.
pub fn take_ids(rows: &mut [Placed], reading: &mut Reading) {
    let ids = rows.iter().map(|(_, row)| {
        let (letter, number) = row.id?.text.split_at(1);
        Some((letter, number.parse::<u64>().ok()?))
    });
    let ids: Vec<_> = ids.flatten().collect();
    let counts_up = ids.windows(2).all(|pair| pair[1] == (pair[0].0, pair[0].1 + 1))
        && 2 * ids.len() > rows.len()
        && (ids.len() > 2 || ids.len() == 2 && ids[0].1 == 1);
    let (centre, mut is_told) = (reading.size().centre(), false);
    for (index, row) in rows {
        let Some(id) = row.id.filter(|_| counts_up || row.words[0].point() != Some(centre)) else {
            continue;
        };
        let doubts = id.differences + usize::from(counts_up);
        let clues = doubts + usize::from(id.precedes_centre) + usize::from(row.words[0].is_text());
        let is_id = id.names_opening || clues >= 2;
        if is_id {
            row.words.remove(0);
            row.caption = id.text;
        }
        if !id.names_opening && doubts > 0 && clues < 3 && !std::mem::replace(&mut is_told, true) {
            let (text, place) = (id.text, Place::Line(*index));
            let cause = match is_id {
                true => "a caption; if it is a stone, run the moves together, as in h8i9",
                false => "a stone; if it is a caption, put a colon after it",
            };
            reading.warn(place, format_args!("{text} was read as {cause}"));
        }
    }
}

/// Each of the rows has moves.
pub fn choose(rows: &[Placed], has_tags: bool, reading: &mut Reading) -> Layout {
    let most = rows.iter().map(|(_, row)| row.move_count()).max().unwrap_or(0);
    let is_numbered = |row: &Row| {
        let first_move = row.words.iter().position(|word| word.is_move()).unwrap_or(0);
        let counts_on = row.words[first_move..].windows(2).any(|pair| pair[0].is_number());
        counts_on || most <= 2 && row.words[0].is_number()
    };
    if has_tags || rows.iter().any(|(_, row)| is_numbered(row)) {
        return Layout::Numbered;
    }
    match rows.get(1) {
        None => Layout::Lines(Vec::new()),
        Some(_) if most == 1 => Layout::Column,
        Some(&(index, _)) if most == 2 && could_be_one(rows) => {
            reading.warn(Place::Line(index), JOINED);
            Layout::Column
        }
        Some(_) => Layout::Lines(wrapped(rows, most, reading)),
    }
}

const JOINED: &str = "this line was read as going on with the game above it";

/// Whether no point is played twice.
fn could_be_one(rows: &[Placed]) -> bool {
    let mut seen = Bitboard::EMPTY;
    rows.iter().flat_map(|(_, row)| row.points()).all(|point| {
        let is_new = !seen.contains(point);
        seen.insert(point);
        is_new
    })
}

fn is_won(rows: &[Placed], size: Size) -> bool {
    let mut game = Game::new(Rule::Standard, size);
    let words = rows.iter().flat_map(|(_, row)| &row.words).filter(|word| word.is_move());
    for point in words.map(|word| word.point()) {
        if point.map_or(Ok(()), |point| game.play(point)).is_err() {
            break;
        }
        if point.is_none() {
            game.pass().ok();
        }
    }
    game.outcome().is_some()
}

/// Whether nothing but a line break stands between them.
fn are_adjacent((above, first): &Placed, (below, second): &Placed) -> bool {
    let has_ended = matches!(first.words.last(), Some(Word::Result(_)));
    above + 1 == *below && !has_ended && second.caption.is_empty() && !second.words[0].is_number()
}

/// The lines that go on with the game above them. A wrapped game fills each line but its last, and
/// repeats no point, while games on lines of their own nearly always share one.
fn wrapped(rows: &[Placed], most: usize, reading: &mut Reading) -> Vec<usize> {
    let size = reading.size();
    let width = rows.iter().map(|(_, row)| row.width).max().unwrap_or(0);
    let is_full = |row: &Row| {
        let count = row.move_count();
        count >= LEAST_WRAP && (count == most || 5 * row.width >= 4 * width)
    };
    let (mut joined, mut firsts, mut clashes, mut start) = (Vec::new(), Vec::new(), 0, 0);
    for (at, (index, row)) in rows.iter().enumerate() {
        let may_go_on = at > 0 && is_full(rows[at - 1].1) && are_adjacent(&rows[at - 1], &rows[at]);
        if may_go_on && could_be_one(&rows[start..=at]) && !is_won(&rows[start..at], size) {
            joined.push(*index);
        } else {
            (start, clashes) = (at, clashes + usize::from(may_go_on));
            firsts.push(row.points().next());
        }
    }
    let paragraphs = || rows.chunk_by(are_adjacent);
    let are_parted = firsts.len() == paragraphs().count();
    let are_centred = firsts.iter().all(|&first: &Option<Point>| first == Some(size.centre()));
    let is_usual = 4 * joined.len() >= rows.len() && joined.len() >= clashes;
    if let Some(&first) = joined.first().filter(|_| are_parted || are_centred || is_usual) {
        if firsts.len() == 1 || !are_parted && !are_centred {
            let advice = "a blank line parts games";
            reading.warn(Place::Line(first), format_args!("{JOINED}; {advice}"));
        }
        return joined;
    }
    let second_line = paragraphs().find_map(|paragraph| paragraph.get(1));
    let doubt = match second_line {
        Some(second) if paragraphs().all(could_be_one) => Some(second.0),
        None if rows[1].1.caption.is_empty() && could_be_one(rows) => Some(rows[1].0),
        _ => joined.first().copied(),
    };
    if let Some(index) = doubt {
        let advice = "if a game goes on over several, join them or number its moves";
        reading.warn(Place::Line(index), format_args!("each line was read as a game; {advice}"));
    }
    Vec::new()
}
