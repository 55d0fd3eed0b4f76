//! The solver against plain recursion, and the checker against tampering.

use std::cell::Cell as Counter;

use fastrand::Rng;

use super::*;
use crate::position::board::testing::{for_seeds, text_board};
use crate::position::board::{Board, Cell, Colour, Size};
use crate::position::rules::{Variant, with_variant};
use crate::position::threats::tests::{calm_board, wins_by_fours};
use crate::position::threats::{Position, Threat};
use crate::proof::tree::{Proof, ProofStep};
use crate::proof::verify::{self, Flaw, Thoroughness};
use crate::{Game, Options, Rule};

/// With the shortcuts and without, which must agree.
fn verify(proof: &Proof) -> Result<u64, Flaw> {
    let [zones, plain] =
        [Thoroughness::Zones, Thoroughness::Plain].map(|it| verify::verify(proof, it));
    assert_eq!(zones.is_ok(), plain.is_ok(), "{}", proof.to_json());
    zones
}

fn settings(nodes: u64) -> SolverSettings {
    let options = Options { hash_bytes: 1 << 18, ..Options::default() };
    SolverSettings { options, nodes: Some(nodes), wants_proof: true, ..SolverSettings::default() }
}

fn problem(rule: Rule, board: &Board, attacker: Colour, mode: Mode) -> Problem {
    Problem { game: Game::from_board(rule, board.clone(), attacker), attacker, mode }
}

/// Solves, and checks the line and the proof of a win.
fn checked(problem: &Problem, settings: &SolverSettings) -> Solution {
    let solution = problem.solve(settings);
    if let Some(proof) = &solution.proof {
        let proof = Proof::from_json(&proof.to_json()).unwrap();
        assert_eq!(verify(&proof).err(), None, "{}", problem.game);
        let mut game = problem.game.clone();
        solution.line.iter().for_each(|&point| game.play(point).unwrap());
        assert_eq!(game.side_to_move(), !problem.attacker);
        assert!(game.outcome().is_none_or(|outcome| outcome.winner() == Some(problem.attacker)));
        assert!(game.outcome().is_some() || game.greatest_threat(problem.attacker) == Threat::Five);
    }
    assert_eq!(solution.proof.is_some(), solution.verdict == Verdict::Win);
    solution
}

/// A random board without open threes, whose wins are not all trivial.
fn quiet_board(rule: Rule, random: &mut Rng) -> Board {
    let mut board = calm_board(rule, random);
    let tables = crate::position::threats::Tables::of(rule);
    while let Some(point) = board.size().points().find(|&point| {
        board
            .cell(point)
            .colour()
            .is_some_and(|colour| tables.threat_at(&board, point, colour) >= Threat::OpenThree)
    }) {
        board.set(point, Cell::Empty);
    }
    board
}

#[test]
fn the_shortest_vcf_is_that_of_plain_recursion() {
    let counts = Counter::new([0, 0]);
    for rule in Rule::ALL {
        for_seeds(120, |random| {
            let (board, side) = (quiet_board(rule, random), Colour::after(random.usize(..2)));
            let problem = problem(rule, &board, side, Mode::Vcf);
            let wins = |plies| with_variant!(rule, V => wins_by_fours(&mut Position::<V>::new(&board, side), plies));
            let shortest =
                checked(&problem, &SolverSettings { shortest: true, ..settings(u64::MAX) });
            assert_eq!(checked(&problem, &settings(u64::MAX)).verdict, shortest.verdict);
            let fewest = [3, 5, 7, 9].into_iter().find(|&plies| wins(plies));
            match shortest.verdict {
                // In Caro the line may show a block that loses sooner than another.
                Verdict::Win if matches!(rule, Rule::Caro | Rule::Caro8) => {
                    assert!(fewest.is_none_or(|plies| shortest.line.len() + 2 <= plies))
                }
                Verdict::Win => assert_eq!(
                    fewest,
                    Some(shortest.line.len() + 2).filter(|&plies| plies <= 9),
                    "{board:?}"
                ),
                _ => assert_eq!(fewest, None, "{board:?}"),
            }
            counts
                .update(|[won, all]| [won + u32::from(shortest.verdict == Verdict::Win), all + 1]);
        });
    }
    assert!((60..540).contains(&counts.get()[0]), "{counts:?}");
}

#[test]
fn every_vct_has_a_proof_that_holds() {
    let deep_wins = Counter::new(0);
    for rule in Rule::ALL {
        for_seeds(100, |random| {
            let (board, side) = (quiet_board(rule, random), Colour::after(random.usize(..2)));
            let solution = checked(&problem(rule, &board, side, Mode::Vct), &settings(10_000));
            deep_wins.update(|count| {
                count
                    + u32::from(
                        solution.proof.is_some_and(|proof| proof.steps[0].otherwise.is_some()),
                    )
            });
        });
    }
    assert!(deep_wins.get() > 40, "{deep_wins:?}");
}

#[test]
fn a_proof_holds_when_two_temperaments_shared_the_work() {
    let (board, _) = text_board(
        ". . . . . . . . . . . . . . .
         . . . . . . . . . . . . . . .
         . . . . . . . . . . . . . . .
         . . . . . . . . . . . . . . .
         . . . . . . . . . . . . . . .
         . . . . . . . . . . . . . . .
         . . . . . . . . . . . . . . .
         . . . . O X X X . . . . . . .
         . . . . . . . O . . . . . . .
         . . . . . . . X . . . . . . .
         . . . . . . . X O O . . . . .
         . . . . . . . . . O . . . . .
         . . . . . . . . . . . . . . .
         . . . . . . . . . . . . . . .
         . . . . . . . . . . . . . . .",
    );
    let problem = problem(Rule::Renju, &board, Colour::Black, Mode::Vct);
    // By patterns, so that the length of the search does not change with the network.
    let mut settings = settings(2_000_000);
    settings.options.evaluation = crate::Evaluation::Patterns;
    let solution = checked(&problem, &settings);
    assert_eq!(solution.verdict, Verdict::Win);
    assert!(solution.nodes > 12_500, "choose a position that outlasts both turns");
}

/// The definition of a VCT, by every move of both sides.
fn wins_by_threats<V: Variant>(position: &mut Position<V>) -> bool {
    let after = |position: &mut Position<V>, point, test: &dyn Fn(&mut Position<V>) -> bool| {
        position.make(point);
        let result = test(position);
        position.undo();
        result
    };
    let is_lost = |position: &mut Position<V>| {
        position.pass();
        let is_threatened = wins_by_fours(position, 99);
        position.undo();
        is_threatened
            && !position.has(position.side(), Threat::Five)
            && (position.empty().into_iter())
                .all(|point| position.is_foul(point) || after(position, point, &wins_by_threats))
    };
    position.has(position.side(), Threat::Five)
        || position
            .empty()
            .into_iter()
            .any(|point| !position.is_foul(point) && after(position, point, &is_lost))
}

#[test]
fn on_small_boards_the_verdict_is_that_of_the_definition() {
    let counts = Counter::new([0, 0]);
    for rule in Rule::ALL {
        for_seeds(120, |random| {
            let (mut board, side) = (quiet_board(rule, random), Colour::after(random.usize(..2)));
            // Only the points that do the attacker most good stay open.
            let mut points = with_variant!(rule, V => {
                let position = Position::<V>::new(&board, side);
                position.empty().into_iter().map(|point| (position.shapes(point, side).each().map(|shape| shape as i32).iter().sum::<i32>(), point)).collect::<Vec<_>>()
            });
            points.sort_unstable();
            points.iter().rev().skip(11).for_each(|&(_, point)| board.set(point, Cell::Neutral));
            let wins =
                with_variant!(rule, V => wins_by_threats(&mut Position::<V>::new(&board, side)));
            let verdict =
                checked(&problem(rule, &board, side, Mode::Vct), &settings(u64::MAX)).verdict;
            assert_eq!(
                verdict,
                if wins { Verdict::Win } else { Verdict::NoWin },
                "{rule} {side} {board:?}"
            );
            counts.update(|[won, all]| [won + u32::from(wins), all + 1]);
        });
    }
    assert!((20..580).contains(&counts.get()[0]), "{counts:?}");
}

fn won_opening() -> Problem {
    let moves = ["h8", "h9", "i9", "a1", "j8", "a15"].map(|name| name.parse().unwrap());
    Problem {
        game: Game::from_moves(Rule::Renju, Size::default(), &moves).unwrap(),
        attacker: Colour::Black,
        mode: Mode::Vct,
    }
}

#[test]
fn a_limit_gives_unknown_and_threads_give_the_same_verdict() {
    assert_eq!(won_opening().solve(&settings(3)).verdict, Verdict::Unknown);
    let mut settings = settings(u64::MAX);
    settings.options.threads = 3;
    assert_eq!(checked(&won_opening(), &settings).verdict, Verdict::Win);
}

#[test]
fn a_verdict_leaves_the_callers_signal_alone_and_that_ends_the_search() {
    let (game, limits) = (won_opening().game, crate::Limits::default());
    let verdict = || solve(&game, Mode::Vct, &Options::default(), &limits).unwrap().verdict;
    assert_eq!([verdict(), verdict()], [Verdict::Win; 2]);
    limits.stop.raise();
    assert_eq!(verdict(), Verdict::Unknown);
}

#[test]
fn a_proof_without_one_of_its_defences_fails_and_names_it() {
    let proof = won_opening().solve(&settings(u64::MAX)).proof.unwrap();
    assert!(proof.steps[0].defences.len() > 1);
    for index in 0..proof.steps[0].defences.len() {
        let mut tampered = proof.clone();
        let (defence, _) = tampered.steps[0].defences.remove(index);
        let expected = format!("after {}: the defence {defence} is not met", proof.steps[0].play);
        assert_eq!(verify(&tampered).unwrap_err().to_string(), expected);
    }
}

#[test]
fn zones_give_the_verdict_of_the_plain_check_when_stones_are_added() {
    let counts = Counter::new([0, 0]);
    for rule in Rule::ALL {
        for_seeds(100, |random| {
            let (board, side) = (quiet_board(rule, random), Colour::after(random.usize(..2)));
            let proof = problem(rule, &board, side, Mode::Vct).solve(&settings(2000)).proof;
            let Some(proof) =
                proof.filter(|it| it.steps[0].otherwise.is_some() && it.steps.len() < 60)
            else {
                return;
            };
            let empty = board.points_holding(Cell::Empty).into_iter();
            let near: Vec<Point> =
                empty.filter(|it| it.distance(proof.steps[0].play) < 7).collect();
            for _ in 0..30 {
                let mut changed = proof.clone();
                let defenders =
                    if side == Colour::Black { &mut changed.white } else { &mut changed.black };
                let count = random.usize(1..=3);
                defenders.extend(random.choose_multiple(near.iter().copied(), count));
                // What a step does not list, only the zone can bring to light.
                if random.bool() {
                    changed.steps[random.usize(..proof.steps.len())].defences.pop();
                }
                let holds = usize::from(verify(&changed).is_ok());
                counts.update(|[held, failed]| [held + holds, failed + 1 - holds]);
            }
        });
    }
    assert!(counts.get().iter().all(|&count| count > 200), "{counts:?}");
}

#[test]
fn the_checker_knows_the_rules() {
    let flaw = |rule, text, side| {
        let (board, marked) = text_board(text);
        let step = ProofStep { play: marked[0], defences: Vec::new(), otherwise: Some(0) };
        verify(&Proof::new(&Game::from_board(rule, board, side), vec![step]))
            .err()
            .map(|flaw| flaw.to_string())
    };
    let failure = |text: &str| Some(text.to_owned());
    assert_eq!(flaw(Rule::Standard, "O . X X X * . O", Colour::Black), None);
    assert_eq!(
        flaw(Rule::Caro, "O . X X X * . O", Colour::Black),
        failure("after f1: the defence g1 is not met")
    );
    assert_eq!(flaw(Rule::Standard, "X . X * X . X", Colour::Black), None);
    assert_eq!(
        flaw(Rule::Renju, "X . X * X . X", Colour::Black),
        failure("the attacker's d1 is not a legal move")
    );
    assert_eq!(
        flaw(Rule::Standard, "O O O O . .\n. X X X * .", Colour::Black),
        failure("after e1: the defence e2 makes five")
    );
    let trap = "# # # * # #\n# # # O # #\n# # # O # #\n# # # O # #\nX X X . X X";
    assert_eq!(flaw(Rule::Renju, trap, Colour::White), None);
    assert_eq!(
        flaw(Rule::Standard, trap, Colour::White),
        failure("after d5: the defence d1 is not met")
    );
}
