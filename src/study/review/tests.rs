//! Games whose turning points are known.

use super::judgement::Blame;
use super::*;
use crate::formats::record::{self, Builder, Hints, Record, sgf};
use crate::games::notation::move_list;
use crate::games::procedure::{Action, ProcedureGame};
use crate::{Colour, Game, Limits, Options, Rule, Size};

fn record(rule: Rule, size: Size, moves: &str) -> Record {
    let mut builder = Builder::new(size);
    builder.record.rule = Some(rule);
    move_list(moves).unwrap().into_iter().for_each(|point| builder.play(Some(point)).unwrap());
    builder.finish()
}

fn procedure_record(procedure: &str, actions: &str) -> Record {
    let procedure: crate::games::procedure::Procedure = procedure.parse().unwrap();
    let game = Game::new(procedure.usual_rule, Size::default());
    let mut state = ProcedureGame::new(Some(procedure), game);
    Action::list(actions).unwrap().into_iter().for_each(|action| state.apply(action).unwrap());
    state.record(|_| String::new()).finish()
}

fn opening(record: &Record, procedure: Option<&str>, given: Option<usize>) -> (Game, GameOpening) {
    let mut game = record.start().unwrap();
    record.main_line().iter().for_each(|node| game.play(node.point.unwrap()).unwrap());
    let procedure = procedure.map(|name| name.parse().unwrap());
    let opening = GameOpening::of(record, &game, procedure, given).unwrap();
    (game, opening)
}

fn review_of(record: &Record, procedure: Option<&str>, given: Option<usize>, nodes: u64) -> Review {
    let (game, opening) = opening(record, procedure, given);
    let options = Options { hash_bytes: 1 << 20, ..Options::default() };
    Reviewer { options, limits: Limits::nodes(nodes), book: None }.review(
        record,
        &game,
        opening,
        || {},
    )
}

/// With every move judged.
fn review(moves: &str) -> Review {
    review_of(&record(Rule::Freestyle, Size::default(), moves), None, Some(0), 5000)
}

fn step_marks(review: &Review) -> Vec<Option<Blame>> {
    review.steps.iter().map(|step| step.mark).collect()
}

#[test]
fn a_missed_win_and_then_the_losing_move_are_found() {
    // Black has an open three and plays elsewhere, and then fails to block White's four.
    let review = review("h8 a1 i8 a2 j8 a3 o15 a4 n1 a5");
    let marks: Vec<_> = review.moves.iter().map(|reviewed| reviewed.mark).collect();
    assert_eq!((marks[7], marks[8], marks[9]), (None, Some(Blame::LosingMove), None));
    assert_eq!(review.moves[8].better[0].to_string(), "a5");
    assert_eq!(review.win_rates[10].round(), 0.0);
    assert!(review.remark(&review.moves[8]).unwrap().ends_with("It gives White a VCF: a5."));
}

#[test]
fn a_win_is_missed_if_the_move_lets_it_go_and_not_if_it_only_puts_it_off() {
    // Black could make an open four. White's answer to either move blocks that three.
    let gone = review("h8 h9 i8 i9 j8 j10 a1 g8");
    assert_eq!(gone.moves[6].win.as_ref().map(|win| win.line.len()), Some(1));
    assert!(matches!(gone.moves[6].mark, Some(Blame::MissedWin | Blame::LosingMove)));
    assert_eq!(review("h8 a1 i8 a15 j8 o1 i9 g8").moves[6].mark, None);
}

#[test]
fn moves_in_a_lost_position_are_no_mistakes_and_an_even_game_has_no_loser() {
    let won = review("h8 a1 i8 a3 j8 a5 k8 a7 l8");
    assert!(won.moves[4..].iter().all(|reviewed| reviewed.mark.is_none()));
    assert!(won.losing_move().is_none_or(|reviewed| reviewed.number <= 4));
    assert!(review("h8 i9 k11").losing_move().is_none());
}

#[test]
fn an_opening_that_may_not_have_been_free_is_not_blamed() {
    let mut record = record(Rule::Renju, Size::default(), "h8 a1 a15 o1 o15 h1 h15 g7 g8");
    assert!(
        review_of(&record, None, Some(0), 2000).moves[..5].iter().any(|each| each.mark.is_some())
    );
    let unknown = review_of(&record, None, None, 2000);
    assert!(unknown.moves[..5].iter().all(|each| each.mark.is_none() && each.worth.loss() == 0.0));
    assert!(unknown.opening_remark().unwrap().starts_with("Moves 1 to 5 are not judged"));

    record.times = vec![2, 0, 1, 0, 0, 0, 1, 9000, 0];
    assert_eq!(opening(&record, None, None).1.length, 7);
    record.times = vec![0, 0, 0, 0, 0, 0, 0, 0, 1];
    assert_eq!(opening(&record, None, None).1.length, 5);
}

#[test]
fn a_proposal_is_to_be_even_and_a_swap_is_to_take_the_better_side() {
    let steps = |actions| review_of(&procedure_record("swap2", actions), None, None, 10_000);
    assert_eq!(step_marks(&steps("e2 c5 d3 swap"))[0], None);
    let taken = steps("h8 a1 i9 swap");
    assert_eq!(step_marks(&taken), [Some(Blame::Blunder), None]);
    assert_eq!(taken.players, ["Player 2", "Player 1"]);
    assert!(taken.step_remark(&taken.steps[0]).unwrap().starts_with("A blunder by Player 1:"));
    let declined = steps("h8 a1 i9 stay");
    assert_eq!(step_marks(&declined), [Some(Blame::Blunder); 2]);
    assert_eq!(declined.steps[1].better[0], Action::Swap);
}

#[test]
fn steps_are_told_apart_and_belong_to_the_colour_that_their_player_ends_with() {
    let text = "h8 h9 h6 swap g8 declare:2 stay offer:i7 offer:a1 keep:i7 j8";
    let (_, told) = opening(&procedure_record("soosorv-8", text), None, None);
    let decisions = told.decisions.iter().map(|each| (each.actions.len(), each.player.unwrap()));
    let (black, white) = (Colour::Black, Colour::White);
    assert_eq!(
        decisions.collect::<Vec<_>>(),
        [(3, white), (1, black), (1, white), (1, white), (1, black), (2, black), (1, white)]
    );
    assert_eq!((told.length, told.first_player), (5, Some(white)));
}

#[test]
fn offers_are_read_from_labels_where_the_swaps_are_not_told() {
    let text = "h8 h9 h6 swap g8 declare:2 stay offer:i7 offer:a1 keep:i7 j8";
    let told = sgf::write(&procedure_record("soosorv-8", text)).replace("KS[", "XX[");
    let record = &record::read(told.as_bytes(), Hints::default()).unwrap().records[0];
    let decisions = opening(record, None, None).1.decisions;
    let decisions = decisions.iter().map(|each| (Action::names(&each.actions), each.player));
    let expected = [
        ("h8 h9 h6", None),
        ("g8", None),
        ("declare:2", None),
        ("offer:i7 offer:a1", Some(Colour::Black)),
        ("keep:i7", Some(Colour::White)),
    ];
    assert_eq!(Vec::from_iter(decisions), expected.map(|(names, player)| (names.into(), player)));
}

#[test]
fn from_moves_alone_only_the_stones_before_the_first_unknown_choice_are_judged() {
    let record = record(Rule::Renju, Size::default(), "h8 h9 h6 g8 i7 j8");
    for (procedure, stones, length) in [("soosorv-8", 4, 5), ("swap2", 3, 5), ("swap", 3, 3)] {
        let (_, opening) = opening(&record, Some(procedure), None);
        let judged: usize = opening.decisions.iter().map(|each| each.actions.len()).sum();
        assert_eq!((judged, opening.length), (stones, length), "{procedure}");
        assert!(opening.decisions.iter().all(|each| each.player.is_none()));
    }
}
