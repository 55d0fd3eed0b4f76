//! The 26 openings of renju.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use crate::position::board::{Colour, Point, Size, Symmetry};
use crate::position::game::Game;

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Named {
    /// D for a direct second move, and I for an indirect one.
    pub code: &'static str,
    pub japanese: &'static str,
    pub chinese: &'static str,
    #[serde(skip)]
    third: &'static str,
}

const fn named(
    code: &'static str,
    japanese: &'static str,
    chinese: &'static str,
    third: &'static str,
) -> Named {
    Named { code, japanese, chinese, third }
}

pub static ALL: [Named; 26] = [
    named("D1", "Kansei", "寒星", "h10"),
    named("D2", "Keigetsu", "溪月", "i10"),
    named("D3", "Sosei", "疏星", "j10"),
    named("D4", "Kagetsu", "花月", "i9"),
    named("D5", "Zangetsu", "残月", "j9"),
    named("D6", "Ugetsu", "雨月", "i8"),
    named("D7", "Kinsei", "金星", "j8"),
    named("D8", "Shogetsu", "松月", "h7"),
    named("D9", "Kyugetsu", "丘月", "i7"),
    named("D10", "Shingetsu", "新月", "j7"),
    named("D11", "Zuisei", "瑞星", "h6"),
    named("D12", "Sangetsu", "山月", "i6"),
    named("D13", "Yusei", "游星", "j6"),
    named("I1", "Chosei", "长星", "j10"),
    named("I2", "Kyogetsu", "峡月", "j9"),
    named("I3", "Kosei", "恒星", "j8"),
    named("I4", "Suigetsu", "水月", "j7"),
    named("I5", "Ryusei", "流星", "j6"),
    named("I6", "Ungetsu", "云月", "i8"),
    named("I7", "Hogetsu", "浦月", "i7"),
    named("I8", "Rangetsu", "岚月", "i6"),
    named("I9", "Gingetsu", "银月", "h7"),
    named("I10", "Myojo", "明星", "h6"),
    named("I11", "Shagetsu", "斜月", "g7"),
    named("I12", "Meigetsu", "名月", "g6"),
    named("I13", "Suisei", "彗星", "f6"),
];

impl Named {
    /// On 15x15.
    pub fn moves(&self) -> [Point; 3] {
        let second = if self.code.starts_with('D') { "h9" } else { "i9" };
        ["h8", second, self.third].map(|name| name.parse().expect("the table holds points"))
    }

    /// Around the centre of any board.
    pub fn moves_on(&self, size: Size) -> [Point; 3] {
        self.moves().map(|point| {
            shifted(point, Size::default(), size).expect("an opening fits the least board")
        })
    }

    /// That of a game's first three moves, in any orientation, around the centre of any board.
    pub fn of(game: &Game) -> Option<&'static Self> {
        let is_from_start = game.stone_count() == game.moves().iter().flatten().count()
            && game.side_to_move() == Colour::after(game.moves().len());
        let &[first, second, third] = game.moves().first_chunk().filter(|_| is_from_start)?;
        Self::of_moves(game.size(), [first?, second?, third?])
    }

    /// As [`Self::of`], for the first three moves on an empty board.
    pub fn of_moves(size: Size, moves: [Point; 3]) -> Option<&'static Self> {
        static MOVES: LazyLock<[[Point; 3]; 26]> =
            LazyLock::new(|| ALL.each_ref().map(Named::moves));
        let [first, second, third] = moves.map(|point| shifted(point, size, Size::default()));
        let moves = [first?, second?, third?];
        Symmetry::all(Size::default()).find_map(|symmetry| {
            let image = moves.map(|point| symmetry.apply(point));
            MOVES.iter().position(|&moves| moves == image).map(|index| &ALL[index])
        })
    }

    /// The opening of a code such as `D4`.
    pub fn coded(code: &str) -> Option<&'static Self> {
        ALL.iter().find(|named| named.code.eq_ignore_ascii_case(code))
    }

    /// The opening of this Japanese or Chinese name. A code is no name, for `D4` is also a point.
    pub fn called(name: &str) -> Option<&'static Self> {
        /// Traditional and Japanese characters, each with the simplified one.
        const SIMPLER: [(char, char); 10] = [
            ('渓', '溪'),
            ('疎', '疏'),
            ('殘', '残'),
            ('遊', '游'),
            ('長', '长'),
            ('峽', '峡'),
            ('恆', '恒'),
            ('雲', '云'),
            ('嵐', '岚'),
            ('銀', '银'),
        ];
        let simple =
            |letter| SIMPLER.iter().find(|pair| pair.0 == letter).map_or(letter, |pair| pair.1);
        let letters = name.nfkd().filter(|letter| letter.is_alphanumeric()).map(simple);
        // Long vowels are written ō, ou or o.
        let name = letters.collect::<String>().to_lowercase().replace("ou", "o").replace("uu", "u");
        let name = if name == "zuigetsu" { "zuisei" } else { &name };
        ALL.iter().find(|named| named.chinese == name || named.japanese.eq_ignore_ascii_case(name))
    }

    /// `text`, with the stones of the opening in place of its name if it starts with one.
    pub fn spell_out(text: &str, size: Size) -> Cow<'_, str> {
        let is_gap = |letter: char| letter.is_whitespace() || letter == ',';
        let (name, rest) = text.trim_start().split_once(is_gap).unwrap_or((text, ""));
        // Before a colon, it is the caption of the moves that follow.
        match Self::called(name).filter(|_| !name.ends_with([':', '：'])) {
            Some(named) => {
                let [first, second, third] = named.moves_on(size);
                format!("{first} {second} {third} {rest}").into()
            }
            None => text.into(),
        }
    }
}

/// The point that is to the centre of `to` as `point` is to that of `from`.
fn shifted(point: Point, from: Size, to: Size) -> Option<Point> {
    let shift = |place: fn(Point) -> usize| {
        (place(point) + place(to.centre())).checked_sub(place(from.centre()))
    };
    Point::new(shift(Point::column)?, shift(Point::row)?).filter(|&point| to.contains(point))
}

impl fmt::Display for Named {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {} ({})", self.code, self.japanese, self.chinese)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rule;
    use crate::games::notation::move_list;

    #[test]
    fn every_start_in_the_zones_has_a_name_and_no_other_has() {
        let (size, mut seen) = (Size::default(), ahash::AHashSet::new());
        let within =
            |reach| size.points().filter(move |point| point.distance(size.centre()) <= reach);
        for (second, third) in
            within(2).flat_map(|second| within(3).map(move |third| (second, third)))
        {
            if let Ok(game) = Game::from_moves(Rule::Renju, size, &[size.centre(), second, third]) {
                let is_in_zones =
                    second.distance(size.centre()) == 1 && third.distance(size.centre()) <= 2;
                assert_eq!(Named::of(&game).is_some(), is_in_zones);
                seen.extend(Named::of(&game).map(|named| named.code));
            }
        }
        assert_eq!(seen.len(), 26);
        let game = Game::from_moves(
            Rule::Renju,
            "19".parse().unwrap(),
            &move_list("j10 i10 i9 a1").unwrap(),
        );
        assert_eq!(Named::of(&game.unwrap()).unwrap().to_string(), "D4 Kagetsu (花月)");
    }

    #[test]
    fn an_opening_is_found_by_any_spelling_of_its_name_on_any_board() {
        let code = |name| Named::called(name).map(|named| named.code);
        for name in ["Shogetsu", "shōgetsu", "SHOUGETSU", "Sho-getsu", "Ｓｈｏｇｅｔｓｕ", "松月"]
        {
            assert_eq!(code(name), Some("D8"), "{name}");
        }
        assert_eq!(["雲月", "云月", "D4", ""].map(code), [Some("I6"), Some("I6"), None, None]);
        assert_eq!(Named::spell_out("花月 g7", Size::default()), "h8 h9 i9 g7");
        assert_eq!(Named::spell_out("花月: g7", Size::default()), "花月: g7");
        for size in ["5", "6", "20", "9x26"].map(|size| size.parse().unwrap()) {
            assert!(
                ALL.iter().all(|named| Named::of_moves(size, named.moves_on(size)) == Some(named))
            );
        }
    }
}
