//! What the search announces, against searches that prune nothing.

use std::cell::Cell as Counter;

use ahash::AHashMap;
use fastrand::Rng;

use super::Parameters;
use crate::eval::Calibration;
use crate::position::board::testing::{for_seeds, text_board};
use crate::position::board::{Board, Cell, Colour, Point, Size};
use crate::position::rules::referee::{Ruling, judge};
use crate::position::rules::{Variant, with_variant};
use crate::position::threats::tests::{after, empty_points};
use crate::position::threats::{Position, Threat};
use crate::{Analysis, Engine, Evaluation, Game, Limits, MoveError, Options, Outcome, Rule, Score};

fn engine(evaluation: Evaluation, threads: usize) -> Engine {
    Engine::new(Options { evaluation, threads, hash_bytes: 1 << 20, ..Options::default() })
}

fn search(rule: Rule, board: &Board, side: Colour, limits: &Limits) -> Result<Analysis, MoveError> {
    engine(Evaluation::Embedded, 1).search(&Game::from_board(rule, board.clone(), side), limits)
}

/// The exact value, by every move to the end of the game, with the slow referee.
fn solve(rule: Rule, board: &Board, side: Colour, known: &mut AHashMap<Vec<Cell>, Score>) -> Score {
    let key: Vec<Cell> = board.size().points().map(|point| board.cell(point)).collect();
    if let Some(&score) = known.get(&key) {
        return score;
    }
    let value = |point| match judge(rule, board, point, side) {
        Ruling::Five => Score::win_in(1),
        Ruling::Foul(_) => Score::loss_in(1),
        Ruling::Legal => -solve(rule, &after(board, point, side), !side, known).delayed(1),
    };
    let score = empty_points(board).into_iter().map(value).max().unwrap_or(Score::DRAW);
    known.insert(key, score);
    score
}

/// A small board with nine empty points, and no five made or on offer.
fn endgame(rule: Rule, random: &mut Rng) -> Board {
    let mut board = Board::new(Size::new(random.usize(6..=8), random.usize(6..=7)).unwrap());
    let mut points = empty_points(&board);
    random.shuffle(&mut points);
    // The empty points lie together, so that threats cross.
    let centre = board.size().centre();
    points.sort_by_cached_key(|point| {
        point.column().abs_diff(centre.column())
            + point.row().abs_diff(centre.row())
            + random.usize(..4)
    });
    let share = random.u8(1..4);
    for &point in &points[9..] {
        let first = if random.u8(..4) < share { Colour::Black } else { Colour::White };
        let is_calm = |&colour: &Colour| {
            crate::position::threats::Tables::of(rule).threat_at(&board, point, colour)
                < Threat::Four
        };
        board.set(
            point,
            [first, !first].into_iter().find(is_calm).map_or(Cell::Neutral, Cell::from),
        );
    }
    board
}

#[test]
fn announced_results_hold_under_full_width_search() {
    let announced = Counter::new(0);
    for rule in Rule::ALL {
        for_seeds(100, |random| {
            let (board, side) = (endgame(rule, random), Colour::after(random.usize(..2)));
            let limits = Limits { depth: Some(random.u32(1..14)), ..Limits::default() };
            let Ok(analysis) = search(rule, &board, side, &limits) else { return };
            let (known, score) = (&mut AHashMap::new(), analysis.score());
            let truth = solve(rule, &board, side, known);
            if score.is_loss() {
                assert!(truth <= score, "{rule} {side} {score} {board:?}");
            }
            if score.is_win() && score != Score::win_in(1) {
                let reply = solve(rule, &after(&board, analysis.best_move(), side), !side, known);
                assert!(-reply.delayed(1) >= score, "{rule} {side} {score} {board:?}");
            }
            announced.update(|count| count + u32::from(score.is_proven()));
        });
    }
    assert!(announced.get() > 60, "{announced:?}");
}

/// Whether the side to move is lost within `plies`, by every legal defence. The attacker tries only
/// threats and blocks, and the threats are tested against the referee elsewhere.
fn is_lost<V: Variant>(position: &mut Position<V>, plies: usize) -> bool {
    let defender = position.side();
    !position.has(defender, Threat::Five)
        && position.empty().into_iter().all(|defence| {
            position.is_foul(defence) || {
                position.make(defence);
                let wins = wins(position, plies - 1);
                position.undo();
                wins
            }
        })
}

fn wins<V: Variant>(position: &mut Position<V>, plies: usize) -> bool {
    let side = position.side();
    if position.has(side, Threat::Five) || plies < 3 {
        return position.has(side, Threat::Five);
    }
    let least = if plies == 3 { Threat::Four } else { Threat::ClosedThree };
    let mut attacks: Vec<Point> = position
        .empty()
        .into_iter()
        .filter(|&point| {
            (position.faces_five() || position.threat(point, side) >= least)
                && !position.is_foul(point)
        })
        .collect();
    attacks.sort_by_key(|&point| std::cmp::Reverse(position.threat(point, side)));
    (3..=plies).step_by(2).any(|plies| {
        attacks.iter().any(|&attack| {
            position.make(attack);
            let wins = is_lost(position, plies - 1);
            position.undo();
            wins
        })
    })
}

#[test]
fn short_wins_on_a_full_board_beat_every_legal_defence() {
    let checked = Counter::new(0);
    for rule in Rule::ALL {
        for_seeds(6, |random| {
            let near_centre =
                |point: &Point| (5..10).contains(&point.column()) && (5..10).contains(&point.row());
            let stones = random.choose_multiple(Size::default().points().filter(near_centre), 4);
            let mut game = Game::from_moves(rule, Size::default(), &stones).unwrap();
            let mut players = [engine(Evaluation::Embedded, 1), engine(Evaluation::Patterns, 1)];
            while let Ok(analysis) =
                players[game.side_to_move()].search(&game, &Limits::nodes(1500))
            {
                game.play(analysis.best_move()).unwrap();
                if let Some(plies @ 3..=7) =
                    analysis.score().plies_to_five().filter(|_| analysis.score().is_win())
                {
                    let holds = with_variant!(rule, V => is_lost(&mut Position::<V>::new(game.board(), game.side_to_move()), plies - 1));
                    assert!(holds, "{rule}: {} {}\n{game}", analysis.best_move(), analysis.score());
                    checked.update(|count| count + 1);
                }
            }
        });
    }
    assert!(checked.get() > 40, "{checked:?}");
}

fn opening() -> Game {
    Game::from_moves(
        Rule::Renju,
        Size::default(),
        &["h8", "h9", "j10"].map(|name| name.parse().unwrap()),
    )
    .unwrap()
}

#[test]
fn a_node_limit_gives_the_same_search_every_time() {
    let mut engine = engine(Evaluation::Embedded, 1);
    let first = engine.search(&opening(), &Limits::nodes(20_000)).unwrap();
    assert!((20_000..21_000).contains(&first.nodes));
    engine.clear();
    let second = engine.search(&opening(), &Limits::nodes(20_000)).unwrap();
    assert_eq!((first.lines, first.nodes), (second.lines, second.nodes));
}

#[test]
fn several_lines_are_distinct_legal_and_in_order() {
    for threads in [1, 3] {
        let limits = Limits { lines: 4, depth: Some(6), ..Limits::default() };
        let analysis = engine(Evaluation::Embedded, threads).search(&opening(), &limits).unwrap();
        assert_eq!(analysis.depth, 6);
        assert!(analysis.lines.is_sorted_by_key(|line| -line.score));
        assert_eq!(
            analysis.lines.iter().map(|line| line.moves[0]).collect::<ahash::AHashSet<_>>().len(),
            4
        );
        for line in analysis.lines {
            let mut game = opening();
            line.moves.into_iter().for_each(|point| game.play(point).unwrap());
        }
    }
}

#[test]
fn a_stop_ends_an_endless_search_with_a_move() {
    let limits = Limits::default();
    let stop_at_depth_4 = |analysis: &Analysis| {
        if analysis.depth == 4 {
            limits.stop.raise();
        }
    };
    let analysis = engine(Evaluation::Embedded, 2)
        .search_with_progress(&opening(), &limits, stop_at_depth_4)
        .unwrap();
    assert!(opening().play(analysis.best_move()).is_ok() && analysis.depth >= 4);
}

#[test]
fn a_lost_side_plays_the_longest_defence() {
    let (board, marked) = text_board(
        ". . . . . . . . .
         . . X X X . . . .
         . . . . . . . . .
         . . . . . . . . .
         . . . . . . . . .
         . . X X X . . . .
         . . . . . . . . .
         . . . . . . . . .
         O O O * * . . . .",
    );
    let analysis = search(Rule::Freestyle, &board, Colour::White, &Limits::default()).unwrap();
    assert_eq!(analysis.score(), Score::loss_in(6));
    assert!(marked.contains(&analysis.best_move()));
}

#[test]
fn black_plays_a_foul_only_when_nothing_else_is_left() {
    let rows = "# # # # # # #\n".repeat(4);
    let (board, marked) = text_board(&format!("{rows}X X X * X X #"));
    let analysis = search(Rule::Renju, &board, Colour::Black, &Limits::default()).unwrap();
    assert_eq!((analysis.best_move(), analysis.score()), (marked[0], Score::loss_in(1)));

    let (board, marked) = text_board(&format!("{rows}X X X . X X #\n# # # # # # *"));
    assert_eq!(
        search(Rule::Renju, &board, Colour::Black, &Limits::default()).unwrap().best_move(),
        marked[0]
    );
    let analysis = search(Rule::Renju, &board, Colour::White, &Limits::default()).unwrap();
    assert_eq!((analysis.best_move(), analysis.score()), (marked[0], Score::win_in(2)));
}

#[test]
fn a_board_with_a_five_is_refused() {
    let (board, _) = text_board("O X X X X X O");
    let error = search(Rule::Standard, &board, Colour::White, &Limits::nodes(1)).unwrap_err();
    assert_eq!(error, MoveError::GameOver(Outcome::Five(Colour::Black)));
    assert!(search(Rule::Caro, &board, Colour::White, &Limits::nodes(1)).is_ok());
}

/// Games in which a search with the prover announces a win that it cannot see alone.
#[test]
fn a_win_from_the_prover_is_played_out_within_its_count_and_with_no_time_left() {
    let with_share = |prover_share| {
        let parameters = Parameters { prover_share, ..Parameters::default() };
        Engine::new(Options { parameters, hash_bytes: 4 << 20, ..Options::default() })
    };
    let beyond_the_search = Counter::new(0);
    for rule in Rule::ALL {
        for_seeds(12, |random| {
            let recipe =
                |point: &Point| point.column().abs_diff(7).max(point.row().abs_diff(7)) < 4;
            let stones = random.choose_multiple(Size::default().points().filter(recipe), 4);
            let mut game = Game::from_moves(rule, Size::default(), &stones).unwrap();
            let (mut attacker, mut weak) = (with_share(64), engine(Evaluation::Patterns, 1));
            let mut analysis = loop {
                let Ok(analysis) = attacker.search(&game, &Limits::nodes(8000)) else { return };
                if analysis.score().is_win() {
                    let alone = with_share(0).search(&game, &Limits::nodes(8000)).unwrap();
                    beyond_the_search.update(|count| count + u32::from(!alone.score().is_win()));
                    break analysis;
                }
                game.play(analysis.best_move()).unwrap();
                let Ok(reply) = weak.search(&game, &Limits::nodes(300)) else { return };
                game.play(reply.best_move()).unwrap();
            };
            // From here the attacker has no time to find anything again, and the defender has plenty.
            let last_move = game.moves().len() + analysis.score().plies_to_five().unwrap();
            let mut defender = with_share(8);
            loop {
                assert!(analysis.score().is_win(), "{rule}\n{game}");
                game.play(analysis.best_move()).unwrap();
                let Ok(reply) = defender.search(&game, &Limits::nodes(5000)) else { break };
                game.play(reply.best_move()).unwrap();
                analysis = attacker.search(&game, &Limits::nodes(1)).unwrap();
            }
            assert_eq!(game.outcome().and_then(Outcome::winner), Some(Colour::Black));
            assert!(game.moves().len() <= last_move, "{rule}: not by move {last_move}\n{game}");
        });
    }
    assert!(beyond_the_search.get() >= 3, "{beyond_the_search:?}");
}

#[test]
fn the_prover_rejects_moves_that_a_shallow_search_would_play() {
    let moves = ["h8", "h9", "i9", "a1", "j8"].map(|name| name.parse().unwrap());
    let game = Game::from_moves(Rule::Freestyle, Size::default(), &moves).unwrap();
    let scores = [0, 64].map(|prover_share| {
        let parameters = Parameters { prover_share, ..Parameters::default() };
        let mut engine = Engine::new(Options { parameters, ..Options::default() });
        let limits = Limits { lines: 30, depth: Some(8), ..Limits::default() };
        let lines = engine.search(&game, &limits).unwrap().lines;
        lines.iter().filter(|line| line.score.is_loss()).count()
    });
    assert!(scores[1] > scores[0], "{scores:?}");
}

fn game_of(rule: Rule, moves: &str) -> Game {
    let moves: Vec<Point> = moves.split(' ').map(|name| name.parse().unwrap()).collect();
    Game::from_moves(rule, Size::default(), &moves).unwrap()
}

#[test]
fn an_analysis_shortens_a_proof_and_plays_it_to_the_five() {
    let game = game_of(Rule::Freestyle, "h8 h10 g7 h13 f7 h11 h12");
    let limits = Limits { is_analysis: true, ..Limits::nodes(1_000_000) };
    let analysis = Engine::default().search(&game, &limits).unwrap();
    assert_eq!(analysis.score(), Score::loss_in(14));
    let mut end = game;
    analysis.lines[0].moves.iter().for_each(|&point| end.play(point).unwrap());
    assert_eq!(end.outcome(), Some(Outcome::Five(Colour::Black)));
}

#[test]
fn an_analysis_finds_a_quicker_win_that_needs_a_quiet_move() {
    let game = game_of(Rule::Freestyle, "h8 h10 g7 h13 f7 h12");
    let limits = Limits { is_analysis: true, ..Limits::nodes(1_000_000) };
    assert_eq!(Engine::default().search(&game, &limits).unwrap().score(), Score::win_in(13));
}

#[test]
fn an_analysis_goes_on_where_a_game_would_play_its_only_move() {
    let game = game_of(Rule::Freestyle, "h8 g8 i8 h9 j8 a1 k8");
    let depth = |is_analysis| {
        let hour = Limits::time(std::time::Duration::from_secs(3600));
        let limits = Limits { is_analysis, depth: Some(7), ..hour };
        engine(Evaluation::Embedded, 1).search(&game, &limits).unwrap().depth
    };
    assert_eq!([false, true].map(depth), [5, 7]);
}

#[test]
fn an_analysis_announces_no_quicker_end_than_there_is() {
    let proven = Counter::new(0);
    for rule in Rule::ALL {
        for_seeds(40, |random| {
            let (board, side) = (endgame(rule, random), Colour::after(random.usize(..2)));
            let limits = Limits {
                is_analysis: true,
                lines: random.usize(1..4),
                depth: Some(20),
                ..Limits::default()
            };
            let Ok(analysis) = search(rule, &board, side, &limits) else { return };
            let known = &mut AHashMap::new();
            for line in analysis.lines.iter().filter(|line| line.score.abs() < Score::win_in(1)) {
                let mut game = Game::from_board(rule, board.clone(), side);
                line.moves.iter().for_each(|&point| game.play(point).unwrap());
                let truth =
                    -solve(rule, &after(&board, line.moves[0], side), !side, known).delayed(1);
                assert!(!line.score.is_win() || truth >= line.score, "{rule} {line:?} {board:?}");
                assert!(!line.score.is_loss() || truth <= line.score, "{rule} {line:?} {board:?}");
                proven.update(|count| count + u32::from(line.score.is_proven()));
            }
        });
    }
    assert!(proven.get() > 40, "{proven:?}");
}

#[test]
fn renju_scores_are_stated_as_calibrated_and_the_moves_stay() {
    let moves = ["h8", "h9", "h10"].map(|name| name.parse().unwrap());
    let game = Game::from_moves(Rule::Renju, Size::default(), &moves).unwrap();
    let limits = Limits { depth: Some(6), ..Limits::default() };
    let raw = engine(Evaluation::Embedded, 1).search_raw(&game, &limits, &mut |_| {}).unwrap();
    let (mut told, mut engine) = (None, engine(Evaluation::Embedded, 1));
    let found = engine.search_with_progress(&game, &limits, |it| told = Some(it.score())).unwrap();
    assert_eq!((&found.lines[0].moves, found.nodes), (&raw.lines[0].moves, raw.nodes));
    assert_ne!(found.score(), raw.score());
    assert_eq!([Some(found.score()), told], [Some(Calibration::of(&game).stated(raw.score())); 2]);
}
