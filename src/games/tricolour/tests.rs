use super::duties::Duty;
use super::game::is_in_five;
use super::*;
use crate::formats::record::{self, Format, Hints};
use crate::games::procedure::Action;
use crate::games::{Ending, Side};
use crate::position::board::testing::{for_seeds, text_board};
use crate::position::board::{Board, Cell, Colour, Point, Size};
use ColouredRule::{EqualTurns, Red1, Red3, Red5, ThreePlayer};

/// Plays `count` moves that make no five, with a red on each of the moves `reds`.
fn with_reds(rule: ColouredRule, reds: &[usize], count: usize) -> Result<ColouredGame, Breach> {
    let mut game = ColouredGame::new(rule, rule.sizes()[1]).unwrap();
    let mut apart =
        rule.sizes()[1].points().filter(|point| point.row() % 2 + point.column() % 2 == 0);
    for number in 1..=count {
        if reds.contains(&number) {
            game.apply(Action::Red(apart.next().unwrap()))?;
        }
        game.apply(Action::Place(apart.next().unwrap()))?;
    }
    Ok(game)
}

#[test]
fn each_deadline_holds_on_both_sides() {
    use Colour::{Black, White};
    for (rule, earlier, owner, deadline) in [
        (Red1, &[][..], White, 6),
        (Red3, &[], White, 10),
        (Red3, &[2], Black, 21),
        (Red3, &[2, 21], White, 26),
        (Red3, &[2, 3], White, 8),
        (Red3, &[10, 19], White, 24),
        (Red5, &[], White, 10),
        (Red5, &[10], Black, 21),
        (Red5, &[2, 3], White, 30),
        (Red5, &[2, 3, 4], Black, 41),
        (Red5, &[10, 21, 30, 41], White, 50),
        (Red5, &[2, 3, 4, 5], White, 14),
    ] {
        let ending = |reds: &[usize], count| with_reds(rule, reds, count).unwrap().ending();
        assert_eq!(ending(earlier, deadline - 1), None);
        assert_eq!(ending(earlier, deadline), Some(Ending::Missed(owner, deadline)));
        assert_eq!(ending(&[earlier, &[deadline]].concat(), deadline + 1), None);
    }
}

#[test]
fn a_red_out_of_turn_is_refused() {
    for (rule, reds) in
        [(Red1, &[2][..]), (Red1, &[5]), (Red3, &[1]), (Red3, &[2, 4]), (Red5, &[2, 3, 5])]
    {
        assert!(matches!(with_reds(rule, reds, 6), Err(Breach::NotDue(..))), "{rule} {reds:?}");
    }
    assert_eq!(with_reds(Red1, &[4, 6], 6).unwrap_err(), Breach::NoRed);
    assert_eq!(with_reds(Red1, &[4], 60).unwrap().ending(), None);
    assert!(matches!(with_reds(EqualTurns, &[2], 2), Err(Breach::Foreign(_))));
    let mut game = with_reds(Red3, &[], 1).unwrap();
    assert!(game.apply_all(&Action::list("red:b2 red:b4").unwrap()).is_err());
}

fn ending(rule: ColouredRule, actions: &str) -> Option<Ending> {
    let mut game = ColouredGame::new(rule, rule.sizes()[0]).unwrap();
    game.apply_all(&Action::list(actions).unwrap()).unwrap();
    game.ending()
}

#[test]
fn five_wins_with_reds_unused_and_a_red_counts_for_nobody() {
    let start = "a1 a3 c1 b3 e1 c3 g1 d3";
    assert_eq!(ending(Red3, &format!("{start} i1 e3")), Some(Ending::Five(Side::White)));
    assert_eq!(ending(Red3, &format!("{start} i1 red:e3 f3")), None);
    assert_eq!(ending(Red5, "a1 red:h1 a9 red:h2 a3 red:h3 a11 red:h4 a5 red:h5 a13"), None);
}

#[test]
fn white_may_answer_blacks_five() {
    let fours = "a1 a3 b1 b3 c1 c3 d1 d3";
    assert_eq!(ending(EqualTurns, &format!("{fours} e1")), None);
    assert_eq!(ending(EqualTurns, &format!("{fours} e1 e3")), Some(Ending::BothFives));
    assert_eq!(ending(EqualTurns, &format!("{fours} e1 h8")), Some(Ending::Five(Side::Black)));
    assert_eq!(ending(EqualTurns, &format!("{fours} h8 e3")), Some(Ending::Five(Side::White)));
}

/// The duties of `mover`, and whether they allow just the marked points (`true`) or all others.
#[track_caller]
fn assert_duties(text: &str, mover: Side, duties: &[Duty], allows_marked: bool) {
    let (board, marked) = text_board(text);
    let game = ColouredGame::set_up(ThreePlayer, board.clone(), mover as usize);
    assert_eq!(game.duties().iter().map(|duty| duty.0).collect::<Vec<_>>(), duties);
    for point in board.points_holding(Cell::Empty) {
        let is_allowed = duties.is_empty() || marked.contains(&point) == allows_marked;
        let refusal = game.clone().apply(Action::Place(point)).err();
        assert_eq!(refusal.is_none(), is_allowed, "{point}: {refusal:?}");
        assert!(refusal.is_none_or(|breach| breach.to_string().contains("(duty ")));
    }
}

#[test]
fn duty_1_five_is_always_allowed() {
    let board = "O X X X X * .
                 O # # # # * .";
    assert_duties(board, Side::Red, &[Duty::Block(Side::Black)], true);
}

#[test]
fn duty_2_one_live_point_may_be_left_to_the_last_player() {
    assert_duties("O X X X X * .", Side::Red, &[Duty::Block(Side::Black)], true);
    assert_duties("O X X X . . .", Side::Red, &[], true);
    let board = "O X X X X . .
                 . . . . . . .
                 . * O O O * .";
    assert_duties(board, Side::White, &[Duty::KeepBlockerFree(Side::Black)], false);
    let blocks_too = ". . . . . . .
                      # X X X X . .
                      . . . . . O .
                      . . . . . O .
                      . . . . . O .
                      . . . . . * .
                      . . . . . . .";
    assert_duties(blocks_too, Side::White, &[Duty::KeepBlockerFree(Side::Black)], false);
}

#[test]
fn duty_3_the_next_player_is_blocked_first() {
    let board = "# X X X X * .
                 # O O O O . .";
    assert_duties(board, Side::Red, &[Duty::BlockFirst(Side::Black)], true);
    let then = "# X X X X # .
                # O O O O * .";
    assert_duties(then, Side::Black, &[Duty::Block(Side::White)], true);
}

#[test]
fn duty_4_two_live_points_bind_both_players() {
    assert_duties("* X X X X * .", Side::White, &[Duty::BlockOne(Side::Black)], true);
    assert_duties("O X X X X * .", Side::Red, &[Duty::Block(Side::Black)], true);
}

#[test]
fn duty_5_the_last_player_prevents_three_live_points() {
    // Black's f6 would make an open four and a four. Red's own open four excuses.
    let board = ". . . . . * . . .
                 . * X X X * * . .
                 . . . . . X . . .
                 . . . . . X . . .
                 . . . . . X . . .
                 . . . . . O . . .
                 . * # # # * . . .";
    assert_duties(board, Side::Red, &[Duty::Prevent(Side::Black)], true);
    assert_duties(&board.replace('#', "."), Side::White, &[], true);
    assert_duties(". . X X X . . . .", Side::Red, &[], true);
}

#[test]
fn duty_6_three_live_points_end_all_duties() {
    let board = ". X X X X . .
                 O X X X X . .";
    assert_duties(board, Side::White, &[], true);
    assert_duties(board, Side::Red, &[], true);
}

fn with_stone(board: &Board, point: Point, side: Side) -> Board {
    let mut board = board.clone();
    board.set(point, side.cell());
    board
}

fn live_count(board: &Board, side: Side) -> usize {
    let empty = board.points_holding(Cell::Empty).into_iter();
    empty.filter(|&point| is_in_five(&with_stone(board, point, side), point)).count()
}

/// The slow twin of [`Trio::duties`], for a mover who has no live point.
fn slow_allowed(board: &Board, mover: Side) -> Vec<Point> {
    let (next, previous) = (mover.next(), mover.previous());
    let mut allowed: Vec<Point> = board.points_holding(Cell::Empty).into_iter().collect();
    let live_after = |point, side| live_count(&with_stone(board, point, mover), side);
    let has_triple = |board: &Board| {
        let mut empty = board.points_holding(Cell::Empty).into_iter();
        empty.any(|point| live_count(&with_stone(board, point, next), next) >= 3)
    };
    let counts = [next, previous].map(|side| live_count(board, side));
    if counts[0] >= 2 || counts[1] >= 3 {
        return allowed;
    }
    allowed.retain(|&point| match counts {
        [1, _] => live_after(point, next) == 0,
        [_, 1] => live_after(point, previous) == 0 || live_after(point, mover) < 2,
        [_, 2] => live_after(point, previous) < 2,
        _ => true,
    });
    if counts[0] == 0 && has_triple(board) {
        let stops = |point: Point| !has_triple(&with_stone(board, point, mover));
        let meets = |&point: &Point| stops(point) || live_after(point, mover) >= 2;
        if board.points_holding(Cell::Empty).into_iter().any(stops) && allowed.iter().any(meets) {
            allowed.retain(meets);
        }
    }
    allowed
}

#[test]
fn the_fast_duties_match_slow_ones_through_make_and_undo() {
    let seen = std::cell::RefCell::new(ahash::AHashSet::new());
    for_seeds(300, |random| {
        let (mut board, mover) =
            (Board::new(Size::new(7, 7).unwrap()), Side::ALL[random.usize(..3)]);
        let [many, some] = [(); 2].map(|()| Side::ALL[random.usize(..3)]);
        for point in board.size().points() {
            let side = match random.u8(..20) {
                0..6 => many,
                6..10 => some,
                _ => continue,
            };
            if !is_in_five(&with_stone(&board, point, side), point) {
                board.set(point, side.cell());
            }
        }
        let mut trio = Trio::new(&board, mover.previous());
        let first = trio.empty().into_iter().next().unwrap();
        let (before, board) = (trio.duties(), with_stone(&board, first, mover.previous()));
        let duties = trio.after(first, Trio::duties);
        assert_eq!(trio.duties(), before);
        if live_count(&board, mover) == 0 && !is_in_five(&board, first) {
            let allowed = duties.last().map_or(board.points_holding(Cell::Empty), |duty| duty.1);
            assert_eq!(
                allowed.into_iter().collect::<Vec<_>>(),
                slow_allowed(&board, mover),
                "{mover}{board:?}"
            );
            seen.borrow_mut().extend(duties.iter().map(|duty| std::mem::discriminant(&duty.0)));
        }
    });
    assert_eq!(seen.borrow().len(), 5);
}

#[test]
fn random_legal_play_ends_and_survives_sgf() {
    for rule in ColouredRule::ALL {
        for_seeds(8, |random| {
            let size = rule.sizes()[random.usize(..2)];
            let mut game = ColouredGame::new(rule, size).unwrap();
            while game.ending().is_none() {
                let mut points: Vec<Point> =
                    game.board().points_holding(Cell::Empty).into_iter().collect();
                random.shuffle(&mut points);
                let action =
                    if game.may_place_red() && random.bool() { Action::Red } else { Action::Place };
                assert!(points.into_iter().any(|point| game.apply(action(point)).is_ok()));
            }
            let sgf = record::write(&[game.record(|_| String::new()).finish()], Format::Sgf, None)
                .unwrap();
            let record = record::read(&sgf.bytes, Hints::default()).unwrap().records.remove(0);
            let loaded =
                ColouredGame::from_record(ColouredRule::stated_in(&record).unwrap(), &record)
                    .unwrap();
            assert_eq!(
                (loaded.rule(), loaded.actions(), loaded.ending()),
                (rule, game.actions(), game.ending())
            );
        });
    }
}
