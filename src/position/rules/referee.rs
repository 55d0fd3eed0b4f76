//! The slow referee: the rule books, followed cell by cell. It shares no table with the fast
//! rules, which are tested against it.

use super::{Foul, Rule, Run};
use crate::position::board::{Board, Cell, Colour, Direction, Point};

/// What a stone on an empty point amounts to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    Legal,
    Five,
    Foul(Foul),
}

pub fn judge(rule: Rule, board: &Board, point: Point, colour: Colour) -> Ruling {
    if makes_five(rule, board, point, colour) {
        return Ruling::Five;
    }
    if !rule.has_fouls(colour) {
        return Ruling::Legal;
    }
    if Direction::ALL.into_iter().any(|direction| run(board, point, direction, colour).length > 5) {
        return Ruling::Foul(Foul::Overline);
    }
    let after = with_black(board, point);
    if Direction::ALL.iter().map(|&direction| fours(&after, point, direction)).sum::<usize>() > 1 {
        return Ruling::Foul(Foul::DoubleFour);
    }
    if !looks_like_double_three(&after, point) {
        return Ruling::Legal;
    }
    let real = |direction: &&Direction| {
        extensions(&after, point, **direction)
            .any(|extension| judge(rule, &after, extension, colour) == Ruling::Legal)
    };
    match Direction::ALL.iter().filter(real).count() {
        0 | 1 => Ruling::Legal,
        _ => Ruling::Foul(Foul::DoubleThree),
    }
}

/// Whether the black stone on `point` is in two threes, real or not. Only then can a stone that is
/// on none of its lines decide whether it is a foul.
pub fn looks_like_double_three(board: &Board, point: Point) -> bool {
    let is_shaped = |direction: &&Direction| extensions(board, point, **direction).next().is_some();
    Direction::ALL.iter().filter(is_shaped).count() > 1
}

pub fn makes_five(rule: Rule, board: &Board, point: Point, colour: Colour) -> bool {
    Direction::ALL
        .into_iter()
        .any(|direction| makes_five_along(rule, board, point, direction, colour))
}

pub fn makes_five_along(
    rule: Rule,
    board: &Board,
    point: Point,
    direction: Direction,
    colour: Colour,
) -> bool {
    rule.wins(colour, run(board, point, direction, colour))
}

fn run(board: &Board, point: Point, direction: Direction, colour: Colour) -> Run {
    Run::through(colour, |steps| board.cell(point.step(direction, steps)))
}

fn with_black(board: &Board, point: Point) -> Board {
    let mut after = board.clone();
    after.set(point, Cell::Black);
    after
}

/// The steps from `point` to the empty points that could share a five with it.
fn gaps(board: &Board, point: Point, direction: Direction) -> impl Iterator<Item = i32> {
    let holds = move |steps, cell| board.cell(point.step(direction, steps)) == cell;
    // Neither a four nor a three is made of fewer than three stones.
    let is_built = (-4..=4).filter(|&steps| holds(steps, Cell::Black)).count() >= 3;
    (-4..=4).filter(move |&steps| is_built && holds(steps, Cell::Empty))
}

/// The steps to the points that complete a black five through `point`.
fn completions(board: &Board, point: Point, direction: Direction) -> Vec<i32> {
    let completes = |&gap: &i32| {
        let cell_at = |steps| match steps == gap {
            true => Cell::Black,
            false => board.cell(point.step(direction, steps)),
        };
        Run::through(Colour::Black, cell_at).length == 5
    };
    gaps(board, point, direction).filter(completes).collect()
}

fn is_straight_four(board: &Board, point: Point, direction: Direction) -> bool {
    run(board, point, direction, Colour::Black).length == 4
        && completions(board, point, direction).len() == 2
}

fn fours(board: &Board, point: Point, direction: Direction) -> usize {
    match is_straight_four(board, point, direction) {
        true => 1,
        false => completions(board, point, direction).len(),
    }
}

/// The points that make a straight four with the black stone on `point`.
fn extensions(board: &Board, point: Point, direction: Direction) -> impl Iterator<Item = Point> {
    gaps(board, point, direction).map(move |steps| point.step(direction, steps)).filter(
        move |&extension| {
            let after = with_black(board, extension);
            run(board, point, direction, Colour::Black).length < 4
                && is_straight_four(&after, point, direction)
        },
    )
}
