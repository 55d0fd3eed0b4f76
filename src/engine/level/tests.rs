//! What each level sees, and whom it beats.

use super::*;
use crate::position::board::testing::text_board;
use crate::{Engine, Options, Rule, Size};

/// Of 100 engines with different seeds, how many play the marked point.
fn plays_mark(level: &str, rule: Rule, text: &str) -> usize {
    let (board, marked) = text_board(text);
    let game = Game::from_board(rule, board, Colour::Black);
    let plays = |&seed: &u64| {
        let level = level.parse().unwrap();
        let mut engine = Engine::new(Options { level, seed, hash_bytes: 0, ..Options::default() });
        engine.search(&game, &Limits::nodes(500)).unwrap().best_move() == marked[0]
    };
    (0..100).filter(plays).count()
}

#[test]
fn only_the_two_lowest_levels_overlook_a_four() {
    let board = ". . . . . . . . .
                 X O O * O O . . .
                 . . . . . . . . .
                 . . . . . X . . .
                 . . . . X X . . .
                 . . . . . . . . .
                 . . . . . . . . .";
    let [first, second, third, sixth] =
        ["1", "2", "3", "6"].map(|level| plays_mark(level, Rule::Freestyle, board));
    assert!(10 < first && first < second && second < 100, "{first} {second}");
    assert_eq!((third, sixth), (100, 100));
}

fn game(rule: Rule, moves: &str) -> Game {
    let moves: Vec<Point> = moves.split(' ').map(|name| name.parse().unwrap()).collect();
    Game::from_moves(rule, Size::default(), &moves).unwrap()
}

#[test]
fn level_3_blocks_an_open_three_however_old_its_stones_are() {
    for rule in Rule::ALL {
        let game = game(rule, "h8 a1 g7 a15 o1 o15 o8 a8 h15 h1 e5");
        for seed in 0..30 {
            let options = Options { level: Level(3), seed, hash_bytes: 0, ..Options::default() };
            let reply = Engine::new(options).search(&game, &Limits::default()).unwrap();
            assert_eq!(reply.best_move().column(), reply.best_move().row(), "{rule} {seed}");
        }
    }
}

#[test]
fn an_old_and_distant_stone_is_overlooked_most() {
    let game = game(Rule::Freestyle, "a1 g7 o1 o15 o8 a8 h15 h1 a15 i8 h8");
    let times_overlooked = |name: &str| {
        let seen =
            |seed| Level(3).weaken(&game, seed, &mut Limits::default(), &mut Parameters::default());
        let cells = (0..200).filter_map(seen).map(|seen| seen.cell(name.parse().unwrap()));
        cells.filter(|&cell| cell == Cell::Neutral).count()
    };
    let counts = ["h8", "i8", "g7", "a1"].map(times_overlooked);
    assert!(counts[0] == 0 && counts.is_sorted_by(|less, more| less < more), "{counts:?}");
}

#[test]
fn an_overlooked_stone_causes_no_foul() {
    assert_eq!(
        plays_mark("1", Rule::Renju, &format!(". X X * X X X .{}", "\n. . . . . . . .".repeat(4))),
        0
    );
}

#[test]
fn strength_spans_the_levels() {
    assert_eq!([-5, 0, 50, 99, 100].map(Level::from_strength), [1, 1, 5, 9, 10].map(Level));
}

/// A beginner's move. It blocks fours and open threes, and otherwise extends its best line.
fn beginners_move(game: &Game, random: &mut Rng) -> Point {
    let (tables, side) = (Tables::of(game.rule()), game.side_to_move());
    let rank = |&point: &Point| {
        let [mut own, theirs] =
            [side, !side].map(|colour| tables.shapes(game.board(), point, colour).each());
        own.sort_by(|less, more| more.cmp(less));
        let urgency = [Shape::Five, Shape::OpenFour]
            .map(|shape| (own.contains(&shape), theirs.contains(&shape)));
        (urgency, own)
    };
    let mut points = Vec::from_iter(game.legal_moves());
    random.shuffle(&mut points);
    points.into_iter().max_by_key(rank).unwrap()
}

/// Of 100 games as Black.
fn beginners_wins(level: u8) -> usize {
    let wins = |&seed: &u64| {
        let options = Options { level: Level(level), seed, hash_bytes: 0, ..Options::default() };
        let (mut engine, mut random) = (Engine::new(options), Rng::with_seed(seed));
        let mut game = game(Rule::Freestyle, "h8");
        while game.outcome().is_none() {
            let point = match game.side_to_move() {
                Colour::Black => beginners_move(&game, &mut random),
                Colour::White => engine.search(&game, &Limits::default()).unwrap().best_move(),
            };
            game.play(point).unwrap();
        }
        game.outcome().unwrap().winner() == Some(Colour::Black)
    };
    (0..100).filter(wins).count()
}

#[test]
fn a_beginner_mostly_beats_level_1_and_seldom_level_5() {
    let [first, fifth] = [1, 5].map(beginners_wins);
    assert!(first > 50 && fifth < 10, "{first} {fifth}");
}
