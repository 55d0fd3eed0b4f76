//! Games whose turning points are known.

use super::judgement::Mark;
use super::*;
use crate::formats::record::notation::move_list;
use crate::{Game, Limits, Options, Rule, Size};

fn review(moves: &str) -> Review {
    let game =
        Game::from_moves(Rule::Freestyle, Size::default(), &move_list(moves).unwrap()).unwrap();
    let options = Options { hash_bytes: 1 << 20, ..Options::default() };
    Review::new(study(&game, &Settings { options, limits: Limits::nodes(5000) }, || {}))
}

#[test]
fn a_missed_win_and_then_the_losing_move_are_found() {
    // Black has an open three and plays elsewhere, and then fails to block White's four.
    let review = review("h8 a1 i8 a2 j8 a3 o15 a4 n1 a5");
    let marks: Vec<_> = review.moves.iter().map(|reviewed| reviewed.mark).collect();
    assert_eq!((marks[7], marks[8], marks[9]), (None, Some(Mark::LosingMove), None));
    assert_eq!(review.moves[8].better[0].to_string(), "a5");
    assert_eq!(review.win_rates[10].round(), 0.0);
    assert!(review.remark(8).unwrap().ends_with("White now has a VCF: a5."));
    assert!(matches!(marks[6], Some(Mark::MissedWin)), "{marks:?}");
    assert!(["g8", "k8"].contains(&&*review.moves[6].better[0].to_string()));
}

#[test]
fn moves_in_a_lost_position_are_no_mistakes_and_an_even_game_has_no_loser() {
    let won = review("h8 a1 i8 a3 j8 a5 k8 a7 l8");
    assert!(won.moves[4..].iter().all(|reviewed| reviewed.mark.is_none()));
    assert!(won.losing_move().is_none_or(|reviewed| reviewed.number <= 4));
    assert!(review("h8 i9 k11").losing_move().is_none());
}
