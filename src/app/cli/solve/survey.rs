//! `--all` and `--defend`: solving the position after each legal move.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::{Solver, report};
use crate::app::cli::arguments::progress_bar;
use crate::engine::solver::{Problem, Solution, Verdict};
use crate::games::notation::names;
use crate::position::board::Point;
use crate::proof::Mode;

/// With more moves than this, the largest group that lose to one line is counted and not listed.
const MOST_NAMED: usize = 12;

/// A move, and whether the attacker wins after it.
struct Trial {
    point: Point,
    verdict: Verdict,
    line: Vec<Point>,
}

/// One for each legal move.
fn survey(problem: &Problem, solver: &Solver) -> Vec<Trial> {
    let game = &problem.game;
    let points: Vec<Point> = game.legal_moves().collect();
    let bar = progress_bar(points.len() as u64, 0);
    let try_move = |&point: &Point| {
        let mut game = game.clone();
        game.play(point).expect("the point is empty");
        bar.inc(1);
        let (verdict, line) = match game.outcome() {
            Some(outcome) if outcome.winner() == Some(problem.attacker) => {
                (Verdict::Win, Vec::new())
            }
            Some(_) => (Verdict::NoWin, Vec::new()),
            None => {
                let Solution { verdict, line, .. } = solver.solve(&Problem { game, ..*problem });
                (verdict, line)
            }
        };
        Trial { point, verdict, line }
    };
    let results = points.par_iter().with_max_len(1).map(try_move).collect();
    bar.finish_and_clear();
    results
}

fn points_with(results: &[Trial], verdict: Verdict) -> Vec<Point> {
    results.iter().filter(|trial| trial.verdict == verdict).map(|trial| trial.point).collect()
}

/// The wins, as JSON and as lines of text.
fn wins(results: &[Trial]) -> (Value, String) {
    let wins = || results.iter().filter(|trial| trial.verdict == Verdict::Win);
    (
        wins().map(|Trial { point, line, .. }| json!({ "move": point, "line": line })).collect(),
        wins()
            .map(|Trial { point, line, .. }| format!("\n  {point:<3}  {}", names(line)))
            .collect(),
    )
}

fn listed(title: &str, points: &[Point]) -> String {
    if points.is_empty() { String::new() } else { format!("\n{title}: {}", names(points)) }
}

pub fn winning_moves(problem: &Problem, solver: &Solver, as_json: bool) -> String {
    let results = survey(problem, solver);
    let ((wins, lines), unknown) = (wins(&results), points_with(&results, Verdict::Unknown));
    let verdict = match (lines.is_empty(), unknown.is_empty()) {
        (false, _) => Verdict::Win,
        (true, true) => Verdict::NoWin,
        (true, false) => Verdict::Unknown,
    };
    if as_json {
        return json!({ "verdict": verdict, "wins": wins, "unknown": unknown }).to_string();
    }
    let (side, mode) = (problem.attacker, problem.mode);
    let lines = if lines.is_empty() { " none" } else { &lines };
    format!(
        "{}\n\n{side}'s first moves of a {mode}, each with what follows:{lines}{}",
        problem.game,
        listed("Unknown", &unknown)
    )
}

pub fn defences(problem: &Problem, solver: &Solver, as_json: bool) -> String {
    let problem = Problem { attacker: !problem.attacker, ..problem.clone() };
    let mut passed = problem.clone();
    passed.game.pass().expect("the game is in progress");
    let (threat, results) = (passed.solve(&solver.settings), survey(&problem, solver));
    let [holding, unknown] =
        [Verdict::NoWin, Verdict::Unknown].map(|verdict| points_with(&results, verdict));
    if as_json {
        let (threat, refuted) = (report::json(&threat), wins(&results).0);
        return json!({ "threat": threat, "defences": holding, "unknown": unknown, "refuted": refuted }).to_string();
    }
    let answer = answer(&problem, &threat, &holding, &unknown);
    format!("{answer}\n\n{}{}", problem.game, refutations(&problem, &results))
}

/// Which moves defend, and against what.
fn answer(problem: &Problem, threat: &Solution, holding: &[Point], unknown: &[Point]) -> String {
    let (attacker, defender, mode) = (problem.attacker, !problem.attacker, problem.mode);
    let mut lines = vec![match (threat.verdict, holding, unknown) {
        (Verdict::NoWin, ..) => {
            format!("{attacker} threatens no {mode}, so there is none to stop.")
        }
        (_, [], []) => format!("No move stops {attacker}'s {mode}."),
        (_, [], _) => format!("{defender} can stop a {mode} only with one of: {}", names(unknown)),
        _ => format!("{defender}'s defences: {}", names(holding)),
    }];
    match threat.verdict {
        Verdict::Win => {
            lines.push(format!("{attacker} threatens a {mode}: {}", names(&threat.line)))
        }
        Verdict::Unknown => {
            lines.push(format!("No threat of a {mode} was found within the limit."))
        }
        Verdict::NoWin => {}
    }
    if threat.verdict != Verdict::NoWin && !holding.is_empty() {
        let otherwise = match mode {
            Mode::Vcf => "by threats, which --mode vct looks for",
            Mode::Vct => "by quiet moves",
        };
        lines.push(format!(
            "After each defence {attacker} has no {mode} at all, but may still win {otherwise}."
        ));
    }
    match (threat.verdict, holding, unknown) {
        (.., []) => {}
        (Verdict::NoWin, ..) | (_, [_, ..], _) => {
            lines.push(format!("Neither proven nor refuted within the limit: {}", names(unknown)))
        }
        _ => lines.push("These were neither proven nor refuted within the limit.".to_owned()),
    }
    lines.join("\n")
}

/// The moves that lose, with those together that lose to the same line. The largest group is last.
fn refutations(problem: &Problem, results: &[Trial]) -> String {
    let mut groups: BTreeMap<&[Point], Vec<Point>> = BTreeMap::new();
    for trial in results.iter().filter(|trial| trial.verdict == Verdict::Win) {
        groups.entry(&trial.line).or_default().push(trial.point);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, points)| points.len());
    let mut text = String::new();
    for (index, (line, points)) in groups.iter().enumerate() {
        if index == 0 {
            text += &format!("\n\nThe moves that lose, each with {}'s reply:", problem.attacker);
        }
        let is_rest = index + 1 == groups.len() && points.len() > MOST_NAMED;
        let moves = if is_rest { format!("the other {}", points.len()) } else { names(points) };
        text += &format!("\n  {moves}: {}", names(line));
    }
    text
}
