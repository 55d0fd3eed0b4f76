//! Finding games among many: by player, event, opening or position.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::tree::Record;
use crate::games::opening::named::Named;
use crate::position::board::{Bitboard, Colour, Point, Size, Symmetry};

/// A game must meet all that is given.
#[derive(Default)]
pub struct GameFilter {
    /// Each is one of the game's players.
    pub players: Vec<Phrase>,
    pub event: Option<Phrase>,
    pub opening: Option<&'static Named>,
    /// Moves from the empty board. Their stones may come in any order, orientation or variation.
    pub position: Option<Vec<Option<Point>>>,
}

/// Words to look for, in any order, whatever their case and accents.
#[derive(Clone)]
pub struct Phrase(String);

impl From<&str> for Phrase {
    fn from(text: &str) -> Self {
        Self(folded(text))
    }
}

impl Phrase {
    fn is_in(&self, text: Option<&str>) -> bool {
        text.map(folded)
            .is_some_and(|text| self.0.split([' ', ',']).all(|word| text.contains(word)))
    }
}

fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.nfkd().filter(|&letter| !is_combining_mark(letter)).flat_map(char::to_lowercase).collect()
}

impl GameFilter {
    pub fn admits(&self, record: &Record) -> bool {
        let info = record.info();
        let plays =
            |name: &Phrase| ["PB", "PW", "KR"].iter().any(|side| name.is_in(info.get(side)));
        self.opening.is_none_or(|opening| record.opening() == Some(opening))
            && self.players.iter().all(plays)
            && self.event.as_ref().is_none_or(|event| event.is_in(record.event()))
            && self.position.as_ref().is_none_or(|moves| record.reaches(moves))
    }
}

impl Record {
    /// Or else the name of the game.
    pub fn event(&self) -> Option<&str> {
        self.info().get("EV").or(self.info().get("GN"))
    }

    /// That of the main line.
    pub fn opening(&self) -> Option<&'static Named> {
        let is_from_start = self.set_up.is_empty() && self.first == Colour::Black;
        let [first, second, third] = self.main_line().first_chunk().filter(|_| is_from_start)?;
        Named::of_moves(self.size, [first.point?, second.point?, third.point?])
    }

    /// Whether the stones of `moves`, and no others, stand on the board at some point.
    fn reaches(&self, moves: &[Option<Point>]) -> bool {
        let stones =
            moves.iter().enumerate().filter_map(|(at, &point)| Some((point?, Colour::after(at))));
        let wanted = stones.clone().count();
        if wanted < self.set_up.len() || stones.clone().any(|stone| !self.size.contains(stone.0)) {
            return false;
        }
        images(stones, self.size).any(|image| {
            let fits = |point, colour: Colour| image[colour].contains(point);
            self.set_up.iter().all(|&(point, colour)| fits(point, colour))
                && self.has_line(wanted - self.set_up.len(), fits)
        })
    }

    /// Whether some variation starts with `length` stones that all fit.
    fn has_line(&self, length: usize, fits: impl Fn(Point, Colour) -> bool) -> bool {
        // The stones up to each depth of the current line, for as long as all fit.
        let mut counts = vec![0];
        length == 0
            || self.nodes[1..].iter().any(|node| {
                counts.truncate(node.depth as usize);
                let Some(&before) = counts.get(node.depth as usize - 1) else { return false };
                if node.point.is_none_or(|point| fits(point, self.mover(node.depth))) {
                    counts.push(before + usize::from(node.point.is_some()));
                }
                counts.last() == Some(&length)
            })
    }
}

/// Black's stones and White's, in each orientation.
fn images(
    stones: impl Iterator<Item = (Point, Colour)> + Clone,
    size: Size,
) -> impl Iterator<Item = [Bitboard; 2]> {
    Symmetry::all(size).map(move |symmetry| {
        let mut image = [Bitboard::EMPTY; 2];
        stones.clone().for_each(|(point, colour)| image[colour].insert(symmetry.apply(point)));
        image
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::record::testing::records;
    use crate::formats::record::typed_moves;

    #[test]
    fn a_position_is_found_in_any_order_orientation_and_variation() {
        let reaches = |game, moves| records(game)[0].reaches(&typed_moves(moves).unwrap());
        assert!(reaches("h8 h9 i9 g7 a1", "h8 h9 i9 g7"));
        assert!(reaches("h8 h9 i9 g7 a1", "g7 i9 h8 h7"));
        assert!(!reaches("h8 h9 i9 g7 a1", "h9 h8 g7 i9"));
        assert!(!reaches("h8 h9 a1 g7 i9", "h8 h9 i9 g7"));
        assert!(!reaches("h8 h9", "h8 h9 i9"));
        assert!(reaches("h8 pass i9", "i9 pass h8"));
        let tree = "(;B[hh](;W[aa];B[ig])(;W[hg](;B[aa];W[ig])(;B[ig])))";
        assert!(reaches(tree, "h8 h9 i9") && !reaches(tree, "h8 i9") && !reaches(tree, "h8 a1 b2"));
        assert!(reaches("(;AB[hh][ig]AW[hg])", "h8 h9 i9"));
    }

    #[test]
    fn a_name_is_found_whatever_its_order_case_and_accents() {
        let is_in = |words, name| Phrase::from(words).is_in(Some(name));
        assert!(is_in("lukas", "Lukáš Novák") && is_in("NOVAK, Lukas", "Lukáš Novák"));
        assert!(is_in("иван", "Иван") && !is_in("lukas dvorak", "Lukáš Novák"));
    }
}
