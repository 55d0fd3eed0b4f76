//! Books from games and from analysis.

use super::growth::Plan;
use super::*;
use crate::formats::record::notation::move_list;
use crate::formats::record::{self, Hints};
use crate::games::opening::named;
use crate::position::board::Symmetry;
use crate::{Colour, Game, Options, Point, Rule, Size};

fn game(moves: &[Point]) -> Game {
    Game::from_moves(Rule::Renju, Size::default(), moves).unwrap()
}

fn from_games(text: &str, plies: usize) -> Book {
    let mut book = Book::new(Rule::Renju, Size::default());
    for mut record in record::read(text.as_bytes(), Hints::default()).unwrap().records {
        record.rule = Some(Rule::Renju);
        book.add_record(&record, plies);
    }
    book
}

#[test]
fn a_position_is_found_in_every_orientation_and_move_order() {
    let book = from_games("h8 h9 j10 c4 a1\nj10 h9 h8 c4\nh8 h9 j10 d5", 4);
    let moves = move_list("h8 h9 j10 c4").unwrap();
    for symmetry in Symmetry::all(Size::default()) {
        let moves: Vec<Point> = moves.iter().map(|&point| symmetry.apply(point)).collect();
        let entry = book.get(&game(&moves[..3])).unwrap();
        assert_eq!((entry.choice(), entry.played[0].games), (Some(moves[3]), 2));
        assert_eq!(book.get(&game(&moves)), None, "it is beyond the plies");
    }
    let board = game(&moves[..3]).board().clone();
    assert_eq!(book.get(&Game::from_board(Rule::Renju, board.clone(), Colour::Black)), None);
    assert_eq!(book.get(&Game::from_board(Rule::Standard, board, Colour::White)), None);
}

#[test]
fn variations_count_and_a_move_that_always_lost_is_not_played() {
    let book = from_games("(;RE[B+R];B[hh](;W[hg];B[aa])(;W[gg])(;W[ii]))", 9);
    let entry = book.get(&game(&move_list("h8").unwrap())).unwrap();
    assert_eq!(
        entry.played.iter().map(|tally| (tally.games, tally.losses)).collect::<Vec<_>>(),
        [(1, 1), (2, 0)]
    );
    assert_eq!(from_games("(;RE[W+R];B[hh])", 9).get(&game(&[])).unwrap().choice(), None);
}

#[test]
fn growth_resumes_from_the_file_as_if_never_stopped() {
    let plan =
        Plan { roots: vec![vec![]], plies: 4, nodes: 300, lines: 2, options: Options::default() };
    let mut whole = from_games("h8 a1", 9);
    let mut resumed = whole.clone();
    while plan.grow(&mut whole, 2) > 0 {
        plan.grow(&mut resumed, 2);
        resumed = Book::from_bytes(&resumed.to_bytes()).unwrap();
    }
    assert_eq!(whole, resumed);
    assert_eq!(whole.get(&game(&move_list("h8 o15").unwrap())).unwrap().lines.len(), 2);
}

#[test]
fn the_built_in_books_hold_the_26_and_proposals() {
    let renju = Book::built_in(Rule::Renju, Size::default()).unwrap();
    assert!(named::ALL.iter().all(|named| renju.get(&game(&named.moves())).is_some()));
    for (rule, side) in [(Rule::Freestyle, "15"), (Rule::Freestyle, "20"), (Rule::Standard, "15")] {
        let book = Book::built_in(rule, side.parse().unwrap()).unwrap();
        assert!(crate::study::player::proposals(book, 0).len() >= 10);
    }
}
