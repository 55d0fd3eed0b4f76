//! The 26 openings of renju.

use std::fmt;

use serde::Serialize;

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

    /// That of a game's first three moves, in any orientation, around the centre of any board.
    pub fn of(game: &Game) -> Option<&'static Self> {
        let is_from_start = game.stone_count() == game.moves().iter().flatten().count()
            && game.side_to_move() == Colour::after(game.moves().len());
        let (centre, usual) = (game.size().centre(), Size::default());
        let shift = |place: fn(Point) -> usize, point| {
            (place(point) + place(usual.centre())).checked_sub(place(centre))
        };
        let on_usual_board = |point: Option<Point>| {
            Point::new(shift(Point::column, point?)?, shift(Point::row, point?)?)
                .filter(|&point| usual.contains(point))
        };
        let [first, second, third] =
            game.moves().first_chunk().filter(|_| is_from_start)?.map(on_usual_board);
        let moves = [first?, second?, third?];
        let is_it = |named: &&Self| {
            Symmetry::all(usual)
                .any(|symmetry| moves.map(|point| symmetry.apply(point)) == named.moves())
        };
        ALL.iter().find(is_it)
    }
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
    use crate::formats::record::notation::move_list;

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
}
