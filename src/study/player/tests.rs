//! The engine's decisions under the procedures and in the three-colour games.

use super::*;
use crate::games::procedure::Procedure;
use crate::position::board::testing::text_board;
use crate::position::symmetry::duplicates;
use crate::search::Exclusions;
use crate::{Rule, Score, Size};

fn procedure_game(name: &str, actions: &str) -> ProcedureGame {
    let procedure: Procedure = name.parse().unwrap();
    let mut procedure_game =
        ProcedureGame::new(Some(procedure), Game::new(procedure.usual_rule, Size::default()));
    Action::list(actions)
        .unwrap()
        .into_iter()
        .for_each(|action| procedure_game.enter(action).unwrap());
    procedure_game
}

fn player(seed: u64) -> Player {
    Player::new(Options { hash_bytes: 1 << 20, ..Options::default() }, None, seed)
}

fn best(procedure_game: &ProcedureGame, seed: u64) -> Choice {
    player(seed).choices(procedure_game, &Limits::nodes(40_000)).unwrap().remove(0)
}

#[test]
fn it_takes_the_better_side() {
    assert_eq!(best(&procedure_game("swap2", "h8 a1 i9"), 0).actions, [Action::Swap]);
    assert!(matches!(
        best(&procedure_game("swap2", "a1 h8 o15"), 0).actions[..],
        [Action::Stay, Action::Place(_)]
    ));
    assert!(matches!(
        best(&procedure_game("swap2", "a1 h8 o15 i9 a15"), 0).actions[..],
        [Action::Swap, Action::Place(_)]
    ));
    assert_eq!(best(&procedure_game("rif", "h8 h9 i9"), 0).actions, [Action::Swap]);
    assert_eq!(best(&procedure_game("rif", "h8 i9 f6"), 0).actions[0], Action::Stay);
}

#[test]
fn offers_are_the_best_distinct_moves_and_are_worth_the_last() {
    // The book does not have this position.
    let procedure_game = procedure_game("soosorv-8", "h8 i9 i8 k7 5 stay");
    let choice = best(&procedure_game, 0);
    let exclusions = Exclusions::first_moves(duplicates(procedure_game.game()));
    let limits = Limits { lines: 5, exclusions, ..Limits::nodes(40_000) };
    let lines = player(0).engine.search(procedure_game.game(), &limits).unwrap().lines;
    assert_eq!(
        choice.actions,
        lines.iter().map(|line| Action::Offer(line.moves[0])).collect::<Vec<_>>()
    );
    // Five offers are worth 40 log2(5) less than the fifth seems: White keeps whichever was overrated.
    assert!(choice.worth == lines[4].score - 92 && choice.worth < lines[0].score);
    assert_eq!(choice.fifth_moves[4].worth, choice.worth);
}

#[test]
fn it_keeps_the_offer_that_is_worst_for_black() {
    let choice = best(&procedure_game("soosorv-8", "h8 h9 i9 g7 4 i8 a15 i7 j10"), 0);
    assert_eq!(choice.actions[0].to_string(), "keep:a15");
}

#[test]
fn it_declares_more_the_better_black_stands() {
    let declared = |moves| best(&procedure_game("soosorv-8", moves), 0).actions[0];
    assert_eq!(declared("h8 h9 i9 a1"), Action::Declare(8));
    assert_eq!(declared("h8 i9 f6 i8"), Action::Declare(1));
}

#[test]
fn proposals_are_even_and_vary_and_repeat_under_a_seed() {
    // Caro has no book.
    for rule in [Rule::Standard, Rule::Caro] {
        let start = ProcedureGame::new(Some(Procedure::SWAP2), Game::new(rule, Size::default()));
        let proposals = [1, 2, 1].map(|seed| best(&start, seed));
        assert!(
            proposals[0].actions == proposals[2].actions
                && proposals[0].actions != proposals[1].actions
        );
        assert_eq!(proposals[0].is_from_book, rule == Rule::Standard);
        let stones: Vec<Point> =
            proposals[0].actions.iter().filter_map(|action| action.stone()).collect();
        let game = Game::from_moves(rule, Size::default(), &stones).unwrap();
        let score = player(0).engine.search(&game, &Limits::nodes(50_000)).unwrap().score();
        assert!(stones.len() == 3 && score.abs() - Score::DRAW < 120, "{score}");
    }
}

/// The best turn in a text board, `moves` into a game.
fn coloured(rule: ColouredRule, text: &str, moves: usize) -> (Choice, Vec<Point>) {
    let (board, marked) = text_board(text);
    let choices = player(0)
        .coloured_choices(&ColouredGame::set_up(rule, board, moves), &Limits::nodes(20_000));
    (choices.unwrap().swap_remove(0), marked)
}

/// Rows in the middle of an empty board.
fn among_empty(rows: &str) -> String {
    let empty = ". . . . . . . . .\n".repeat(3);
    format!("{empty}{rows}\n{empty}")
}

#[test]
fn a_red_in_hand_stops_a_second_threat() {
    let (choice, mut ends) = coloured(ColouredRule::Red3, &among_empty(". * X X X X * . ."), 7);
    let [Action::Red(red), Action::Place(stone)] = choice.actions[..] else { panic!("{choice:?}") };
    ends.retain(|&end| end != red && end != stone);
    assert!(ends.is_empty() && !choice.worth.is_loss());
}

#[test]
fn in_a_quiet_position_a_red_is_kept_until_its_deadline() {
    let turn = |moves| coloured(ColouredRule::Red1, &among_empty(". . . X O X . . ."), moves).0;
    assert_eq!([3, 5].map(|moves| turn(moves).actions.len()), [1, 2]);
}

#[test]
fn a_win_is_announced_only_if_no_red_can_refute_it() {
    let black = coloured(ColouredRule::Red3, &among_empty(". . . X X X . . ."), 6).0;
    assert!(!black.worth.is_proven());
    let white = |moves| coloured(ColouredRule::Red3, &among_empty(". . . O O O . . ."), moves).0;
    assert_eq!((white(7).worth.plies_to_five(), white(7).actions.len()), (Some(3), 1));
    // At its deadline White must spend its red, which hands Black one.
    assert_eq!((white(9).worth.plies_to_five(), white(9).actions.len()), (None, 2));
}

#[test]
fn under_equal_turns_fours_can_answer_a_four() {
    let draws = ". X X X X . . . .\n. . . . . . . . .\n. . * O O O * . .";
    let (choice, marked) = coloured(ColouredRule::EqualTurns, &among_empty(draws), 7);
    assert!(
        choice.worth == crate::Score::DRAW && marked.contains(&choice.actions[0].stone().unwrap())
    );
    let blocks = ". X X X X . . . .\n. . . . . . . . .\nX O O O O * . . .";
    let (choice, marked) = coloured(ColouredRule::EqualTurns, &among_empty(blocks), 8);
    assert_eq!(choice.actions, [Action::Place(marked[0])]);
}

#[test]
fn among_three_it_makes_three_live_points() {
    let board = ". . . . . . . . . . .
                 . . . . . . . . . . .
                 . . . . . . . . . . .
                 . . X X X * . . . . .
                 . . . . . X . . . . .
                 . . . . . X . . . . .
                 . . . . . X . . . . .
                 . . . . . O . . . . .
                 . # . . . . . . O . .";
    let (choice, marked) = coloured(ColouredRule::ThreePlayer, board, 0);
    assert_eq!(choice.actions, [Action::Place(marked[0])]);
}
