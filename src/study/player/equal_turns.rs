//! Equal turns. It is freestyle, except that White may answer a four with fours: Black's five then
//! only draws, so Black must block or settle for that.

use super::Choice;
use crate::engine::Engine;
use crate::eval::Score;
use crate::games::procedure::Action;
use crate::games::tricolour::ColouredGame;
use crate::position::board::Colour::{self, Black, White};
use crate::position::board::Point;
use crate::position::rules::Freestyle;
use crate::position::threats::{Position, Threat};
use crate::search::{Exclusions, Limits};

/// For all the chains of fours of one decision.
const MOST_MOVES: u64 = 3000;

type Fast = Position<Freestyle>;

pub fn decide(engine: &mut Engine, game: &ColouredGame, limits: &Limits) -> Vec<Choice> {
    let board = game.as_freestyle();
    let (side, position) =
        (board.side_to_move(), &mut Fast::new(game.board(), board.side_to_move()));
    let choice = |(point, worth)| Choice::of(Action::Place(point), worth, false);
    if game.awaits_answer() {
        let any = position.empty().into_iter().next().map(|point| (point, Score::loss_in(1)));
        let draw = five(position, White).map(|point| (point, Score::DRAW));
        return draw.or(any).into_iter().map(choice).collect();
    }
    if side == Black && position.has(Black, Threat::Five) {
        return vec![choice(finish(position))];
    }
    let drawn: Vec<Point> = match side {
        Black => position
            .fours(Black)
            .into_iter()
            .filter(|&four| after(position, four, drawing_four).is_some())
            .collect(),
        White if position.has(Black, Threat::Five) => drawing_four(position).into_iter().collect(),
        White => Vec::new(),
    };
    let exclusions = Exclusions::first_moves(drawn.iter().copied());
    let analysis = engine.search(&board, &Limits { exclusions, ..limits.clone() });
    let lines = analysis.expect("the game is in progress").lines.into_iter().map(|line| {
        // No win of White's lets Black make five, so those hold. One of Black's may end drawn.
        let is_certain = line.score.between(side, White).is_win() && drawn.is_empty();
        (line.moves[0], if is_certain { line.score } else { line.score.unproven() })
    });
    let mut moves: Vec<(Point, Score)> = lines.collect();
    moves.extend(drawn.first().map(|&point| (point, Score::DRAW)));
    moves.sort_by_key(|&(_, worth)| std::cmp::Reverse(worth));
    moves.into_iter().map(choice).collect()
}

/// The move of Black, who could make five.
fn finish(position: &mut Fast) -> (Point, Score) {
    let fives = position.points(Black, Threat::Five);
    let is_unanswered = |after: &mut Fast| !after.has(White, Threat::Five);
    if let Some(point) = fives.into_iter().find(|&point| after(position, point, is_unanswered)) {
        return (point, Score::win_in(1));
    }
    let keeps_win = |after: &mut Fast| {
        after.count(Black, Threat::Five) > 1
            && is_unanswered(after)
            && drawing_four(after).is_none()
    };
    match five(position, White).filter(|&block| after(position, block, keeps_win)) {
        Some(block) => (block, Score::win_in(3).unproven()),
        None => (five(position, Black).expect("Black has a four"), Score::DRAW),
    }
}

/// For White to move: the first of a chain of fours that ends in two live points.
fn drawing_four(position: &mut Fast) -> Option<Point> {
    let holds = |position: &mut Fast| match five(position, White) {
        _ if position.count(White, Threat::Five) > 1 => true,
        Some(block) if position.threat(block, Black) != Threat::Five => {
            position.moves_made() < MOST_MOVES && after(position, block, drawing_four).is_some()
        }
        _ => false,
    };
    position.fours(White).into_iter().find(|&four| after(position, four, holds))
}

fn five(position: &Fast, colour: Colour) -> Option<Point> {
    position.points(colour, Threat::Five).into_iter().next()
}

fn after<T>(position: &mut Fast, point: Point, work: impl FnOnce(&mut Fast) -> T) -> T {
    position.make(point);
    let result = work(position);
    position.undo();
    result
}
