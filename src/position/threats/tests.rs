//! The fast rules against the slow referee.

use fastrand::Rng;

use super::*;
use crate::position::board::testing::{for_seeds, random_board, text_board, transformed};
use crate::position::board::{Bitboard, Board, Cell, Colour, Point, Symmetry};
use crate::position::rules::referee::{Ruling, judge};
use crate::position::rules::{Caro, Foul, Renju, Rule, Variant, with_variant};
use crate::proof::{find_vcf, vcf_threat};

pub fn empty_points(board: &Board) -> Vec<Point> {
    board.points_holding(Cell::Empty).into_iter().collect()
}

pub fn after(board: &Board, point: Point, colour: Colour) -> Board {
    let mut after = board.clone();
    after.set(point, colour.into());
    after
}

fn fives(rule: Rule, board: &Board, colour: Colour, near: Point) -> Vec<Point> {
    // Only the five matters here, so the fouls need not be worked out.
    let rule = if rule.has_fouls(colour) { Rule::Standard } else { rule };
    let mut points = empty_points(board);
    points.retain(|&point| {
        point.shares_line_with(near) && judge(rule, board, point, colour) == Ruling::Five
    });
    points
}

/// A random board on which nobody has made five, nor can with one stone.
pub fn calm_board(rule: Rule, random: &mut Rng) -> Board {
    let mut board = random_board(random);
    let mut points: Vec<_> = board.size().points().collect();
    random.shuffle(&mut points);
    let tables = Tables::of(rule);
    // Taking a stone away can turn an overline or an enclosed five into a win.
    while let Some(&point) = points.iter().find(|&&point| {
        board
            .cell(point)
            .colour()
            .is_some_and(|colour| tables.threat_at(&board, point, colour) >= Threat::Four)
    }) {
        board.set(point, Cell::Empty);
    }
    board
}

fn for_rules(cases: u32, property: impl Fn(Rule, &mut Rng)) {
    Rule::ALL.into_iter().for_each(|rule| for_seeds(cases, |random| property(rule, random)));
}

#[test]
fn wins_and_fouls_match_the_referee_in_every_orientation() {
    for_rules(60, |rule, random| {
        let board = random_board(random);
        let images: Vec<_> = Symmetry::all(board.size())
            .map(|symmetry| (symmetry, transformed(&board, symmetry)))
            .collect();
        for (point, colour) in empty_points(&board)
            .into_iter()
            .flat_map(|point| Colour::BOTH.map(|colour| (point, colour)))
        {
            let ruling = judge(rule, &board, point, colour);
            let threat = Tables::of(rule).threat_at(&board, point, colour);
            for (symmetry, image) in &images {
                assert_eq!(
                    Tables::judge(rule, image, symmetry.apply(point), colour),
                    ruling,
                    "{point} {board:?}"
                );
                assert_eq!(
                    Tables::of(rule).threat_at(image, symmetry.apply(point), colour),
                    threat
                );
            }
        }
    });
}

#[test]
fn false_double_threes_match_the_referee() {
    let false_ones = std::cell::Cell::new(0);
    for_seeds(1500, |random| {
        let board = calm_board(Rule::Renju, random);
        let position = Position::<Renju>::new(&board, Colour::Black);
        for point in empty_points(&board) {
            let is_foul =
                matches!(judge(Rule::Renju, &board, point, Colour::Black), Ruling::Foul(_));
            assert_eq!(position.is_foul(point), is_foul, "{point} {board:?}");
            false_ones.update(|count| {
                count + u32::from(position.is_suspect(point, Colour::Black) && !is_foul)
            });
        }
    });
    assert!(false_ones.get() > 50, "the recursion is hardly tested: {false_ones:?}");
}

/// `Some(true)` if a stone on `point` threatens a five that no stone stops; `None` if no five.
fn slow_four(rule: Rule, board: &Board, point: Point, colour: Colour) -> Option<bool> {
    let board = after(board, point, colour);
    let fives = fives(rule, &board, colour, point);
    let is_five = |board: &Board, five| {
        board.cell(five) == Cell::Empty && judge(rule, board, five, colour) == Ruling::Five
    };
    let stops = |block| fives.iter().all(|&five| !is_five(&after(&board, block, !colour), five));
    (!fives.is_empty()).then(|| !empty_points(&board).into_iter().any(stops))
}

#[test]
fn fours_and_threes_are_what_their_names_say() {
    for_rules(25, |rule, random| {
        let (board, colour) = (calm_board(rule, random), Colour::after(random.usize(..2)));
        for point in empty_points(&board) {
            let threat = Tables::of(rule).threat_at(&board, point, colour);
            let is_certain_foul = matches!(
                judge(rule, &board, point, colour),
                Ruling::Foul(Foul::DoubleFour | Foul::Overline)
            );
            assert_eq!(threat == Threat::Foul, is_certain_foul);
            if is_certain_foul {
                continue;
            }
            let four = (threat >= Threat::Four).then_some(threat == Threat::OpenFour);
            assert_eq!(four, slow_four(rule, &board, point, colour), "{point} {board:?}");
            if four.is_none() {
                assert_eq!(
                    threat >= Threat::OpenThree,
                    slow_three(rule, &board, point, colour),
                    "{point} {board:?}"
                );
            }
        }
    });
}

/// Whether, on some line through `point` taken alone, a second stone would make an open four.
fn slow_three(rule: Rule, board: &Board, point: Point, colour: Colour) -> bool {
    crate::position::board::Direction::ALL.into_iter().any(|direction| {
        let mut line = Board::new("11x5".parse().unwrap());
        let at = |steps: i32| Point::new((steps + 5) as usize, 0).unwrap();
        line.size().points().for_each(|point| line.set(point, Cell::Neutral));
        (-5..=5).for_each(|steps| line.set(at(steps), board.cell(point.step(direction, steps))));
        line.set(at(0), colour.into());
        empty_points(&line).into_iter().any(|next| {
            let two_stones = after(&line, next, colour);
            let through = |board: &Board, five: Point| {
                board.cell(five) == Cell::Empty
                    && judge(rule, &after(board, five, colour), at(0), colour) == Ruling::Five
            };
            let unstoppable = |block| {
                empty_points(&line)
                    .into_iter()
                    .any(|five| through(&after(&two_stones, block, !colour), five))
            };
            let blocks = empty_points(&two_stones);
            let is_foul = matches!(judge(rule, &two_stones, at(0), colour), Ruling::Foul(_));
            !is_foul && !blocks.is_empty() && blocks.into_iter().all(unstoppable)
        })
    })
}

fn check_blocks<V: Variant>(random: &mut Rng) {
    let mut position = Position::<V>::new(&calm_board(V::RULE, random), Colour::White);
    for four in position.fours(Colour::White) {
        position.make(four);
        let board = position.board();
        let stops = |&block: &Point| {
            fives(V::RULE, &after(board, block, Colour::Black), Colour::White, four).is_empty()
        };
        let blocks: Bitboard = empty_points(board).into_iter().filter(stops).collect();
        assert_eq!(position.replies().unwrap().points, blocks, "{board:?}");
        position.undo();
    }
}

#[test]
fn the_blocks_of_a_four_are_exactly_those_that_stop_it() {
    for_rules(15, |rule, random| with_variant!(rule, V => check_blocks::<V>(random)));
}

/// Whether the side to move wins by fours within `plies`, trying every four and every block.
pub fn wins_by_fours<V: Variant>(position: &mut Position<V>, plies: usize) -> bool {
    let side = position.side();
    if position.has(side, Threat::Five) || plies < 3 {
        return position.has(side, Threat::Five);
    }
    position.fours(side).into_iter().any(|four| {
        if position.is_foul(four) {
            return false;
        }
        position.make(four);
        let wins = !position.has(!side, Threat::Five)
            && position.blocks().into_iter().all(|block| {
                position.is_foul(block) || {
                    position.make(block);
                    let wins = wins_by_fours(position, plies - 2);
                    position.undo();
                    wins
                }
            });
        position.undo();
        wins
    })
}

/// Returns whether there was a threat to check.
fn check_replies<V: Variant>(random: &mut Rng) -> bool {
    let mut board = calm_board(V::RULE, random);
    let side = Colour::after(random.usize(..2));
    // Most random boards have an open three; thin them, so that longer threats get their turn.
    let thins = random.u8(..4) > 0;
    while let Some(point) = board.size().points().find(|&point| {
        thins
            && board.cell(point) == (!side).into()
            && Tables::of(V::RULE).threat_at(&board, point, !side) >= Threat::OpenThree
    }) {
        board.set(point, Cell::Empty);
    }
    let mut position = Position::<V>::new(&board, side);
    let Some(replies) = position.replies().or_else(|| vcf_threat(&mut position, 12)) else {
        return false;
    };
    for point in position.empty() - replies.points {
        if !position.is_foul(point) {
            position.make(point);
            assert!(
                wins_by_fours(&mut position, replies.others_lose_in - 1),
                "{side} {point} holds {board:?}"
            );
            position.undo();
        }
    }
    true
}

#[test]
fn every_move_outside_the_replies_loses() {
    let checked = std::cell::Cell::new(0);
    for_rules(400, |rule, random| {
        checked.update(|count| {
            count + u32::from(with_variant!(rule, V => check_replies::<V>(random)))
        });
    });
    assert!(checked.get() > 500, "{checked:?}");
}

fn assert_marked_replies<V: Variant>(text: &str) {
    let (board, marked) = text_board(text);
    let replies = Position::<V>::new(&board, Colour::White).replies().unwrap();
    assert_eq!(replies.points.into_iter().collect::<Vec<_>>(), marked, "{text}");
}

#[test]
fn caro_has_defences_that_other_rules_lack() {
    assert_marked_replies::<Caro>("O X X X X * * .");
    assert_marked_replies::<Caro>("O * X X X X * O");
    assert_marked_replies::<Caro>("X X X X * . . .");
    assert_marked_replies::<Caro>("# X X X X * . .");
    assert_marked_replies::<Renju>("O X X X X * . .");
    assert_marked_replies::<Renju>("O . X X X X . O");
}

#[test]
fn a_three_has_more_defences_when_it_is_cramped() {
    assert_marked_replies::<Renju>(". . * X X X * . .");
    assert_marked_replies::<Renju>("O * X X X * * . .");
    assert_marked_replies::<Renju>(". * X X * X * . .");
}

#[test]
fn fouls_are_named() {
    let ruling = |text| {
        let (board, marked) = text_board(text);
        Tables::judge(Rule::Renju, &board, marked[0], Colour::Black)
    };
    assert_eq!(ruling("X X X * X X ."), Ruling::Foul(Foul::Overline));
    assert_eq!(ruling("X . X * X . X"), Ruling::Foul(Foul::DoubleFour));
    assert_eq!(ruling("X X . X * . X X"), Ruling::Foul(Foul::DoubleFour));
    assert_eq!(ruling(". X X * X . ."), Ruling::Legal);
    let cross = |middle| {
        format!(". . . . . . .\n. . . . . . .\n. . . X . . .\n{middle}\n. . . X . . .\n. . . . . . .\n. . . . . . .").leak()
    };
    assert_eq!(ruling(cross(". . X * X . .")), Ruling::Foul(Foul::DoubleThree));
    assert_eq!(ruling(cross("O . X * X . O")), Ruling::Legal);
    assert_eq!(ruling(cross(". X X * X X .")), Ruling::Five);
}

#[test]
fn white_wins_by_a_four_whose_block_is_a_foul() {
    let (board, marked) = text_board(
        ". . . . . . . X .
         . . . . . . O . .
         . . . . . O . . .
         . . . . O . . . .
         . . . * . . . . .
         . . . X X . . . .
         . . X . . . . . .
         . . X . . . . . .
         . . . . . . . . .
         . . . . . . . . .",
    );
    let win = find_vcf(&mut Position::<Renju>::new(&board, Colour::White), 10).unwrap();
    assert_eq!((win.first, win.plies), (marked[0], 3));
    assert_eq!(
        find_vcf(&mut Position::<crate::position::rules::Standard>::new(&board, Colour::White), 10),
        None
    );
}
