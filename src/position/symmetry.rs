//! Positions and moves that differ only by a reflection or a rotation.

use crate::position::board::{Colour, Point, Symmetry};
use crate::position::game::Game;

/// Black's stones and White's, each in order. It is the same in every orientation of a position.
pub type Canonical = [Vec<Point>; 2];

/// Also gives each symmetry that turns the position into that form. There is at least one.
pub fn canonical(game: &Game) -> (Canonical, Vec<Symmetry>) {
    let stones = Colour::BOTH.map(|colour| game.stones(colour).collect::<Vec<_>>());
    let image = |symmetry: Symmetry| {
        stones.each_ref().map(|stones| {
            let mut images: Vec<Point> =
                stones.iter().map(|&point| symmetry.apply(point)).collect();
            images.sort_unstable();
            images
        })
    };
    let least = Symmetry::all(game.size()).map(image).min().expect("the identity is a symmetry");
    let symmetries =
        Symmetry::all(game.size()).filter(|&symmetry| image(symmetry) == least).collect();
    (least, symmetries)
}

/// Whether a symmetry of the board keeps the stones in place, and maps `first` to `second`.
pub fn are_twins(game: &Game, first: Point, second: Point) -> bool {
    let keeps_stones = |symmetry: Symmetry| {
        let mut stones = Colour::BOTH.into_iter().flat_map(|colour| game.stones(colour));
        stones.all(|stone| game.cell(symmetry.apply(stone)) == game.cell(stone))
    };
    Symmetry::all(game.size())
        .any(|symmetry| symmetry.apply(first) == second && keeps_stones(symmetry))
}

/// The empty points that a symmetry of the stones alone, whatever the edges, maps to a point nearer
/// the centre. Without them no two moves are twins, under either reading of the rule.
pub fn duplicates(game: &Game) -> Vec<Point> {
    let size = game.size();
    let place = |point: Point| [point.column() as i64, point.row() as i64];
    let stones: Vec<Point> =
        Colour::BOTH.into_iter().flat_map(|colour| game.stones(colour)).collect();
    // Doubled, since it may lie between points.
    let middle = [0, 1].map(|axis| {
        let places = || stones.iter().map(|&stone| place(stone)[axis]);
        let board = [size.width(), size.height()][axis] as i64 - 1;
        places().min().zip(places().max()).map_or(board, |(least, most)| least + most)
    });
    let image = |bits: usize, point: Point| {
        let mut offset =
            [0, 1].map(|axis| (2 * place(point)[axis] - middle[axis]) * [1, -1][bits >> axis & 1]);
        offset.rotate_left(bits >> 2);
        let [column, row] = [0, 1].map(|axis| {
            usize::try_from(offset[axis] + middle[axis]).ok().filter(|doubled| doubled % 2 == 0)
        });
        Point::new(column? / 2, row? / 2).filter(|&image| size.contains(image))
    };
    let keeps =
        |bits, stone| image(bits, stone).is_some_and(|image| game.cell(image) == game.cell(stone));
    let symmetries: Vec<usize> =
        (1..8).filter(|&bits| stones.iter().all(|&stone| keeps(bits, stone))).collect();
    let rank = |point: Point| (point.distance(size.centre()), point);
    let has_better_twin = |&point: &Point| {
        symmetries
            .iter()
            .filter_map(|&bits| image(bits, point))
            .any(|twin| rank(twin) < rank(point))
    };
    size.points().filter(|point| !stones.contains(point)).filter(has_better_twin).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::notation::move_list;
    use crate::{Rule, Size};

    fn game(moves: &str) -> Game {
        Game::from_moves(Rule::Renju, Size::default(), &move_list(moves).unwrap()).unwrap()
    }

    #[test]
    fn mirrored_and_reordered_positions_are_one() {
        assert_eq!(canonical(&game("a1 b4 c2")).0, canonical(&game("m2 n4 o1")).0);
        assert_ne!(canonical(&game("a1 b4 c2")).0, canonical(&game("a1 c2 b4")).0);
        let point = "b5".parse().unwrap();
        assert!(
            Symmetry::all(Size::default())
                .all(|symmetry| symmetry.inverse().apply(symmetry.apply(point)) == point)
        );
    }

    #[test]
    fn twins_off_the_centre_are_accepted_but_never_offered() {
        for (moves, pair, are_barred) in
            [("h8 h9 h10 h7", "g8 i8", true), ("h8 i9 i8 h9", "g8 j8", false)]
        {
            let (game, pair) = (game(moves), move_list(pair).unwrap());
            assert_eq!(are_twins(&game, pair[0], pair[1]), are_barred);
            assert_eq!(pair.iter().filter(|point| duplicates(&game).contains(point)).count(), 1);
        }
        assert_eq!(duplicates(&game("h8 h9 i9 j10")), []);
        assert_eq!(225 - duplicates(&game("")).len(), 36);
    }
}
