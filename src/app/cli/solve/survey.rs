//! `--all` and `--defend`: solving the position after each legal move.

use rayon::prelude::*;
use serde_json::{Value, json};

use super::report;
use crate::app::cli::arguments::progress_bar;
use crate::engine::solver::{Problem, Settings, Solution, Verdict};
use crate::formats::record::notation::names;
use crate::position::board::Point;

/// Each legal move, and whether `problem.attacker` wins after it.
fn survey(problem: &Problem, settings: &Settings) -> Vec<(Point, Verdict, Vec<Point>)> {
    let game = &problem.game;
    let points: Vec<Point> = game.legal_moves().collect();
    let bar = progress_bar(points.len() as u64, 0);
    let try_move = |&point: &Point| {
        let mut game = game.clone();
        game.play(point).expect("the point is empty");
        bar.inc(1);
        match game.outcome() {
            Some(outcome) if outcome.winner() == Some(problem.attacker) => {
                (point, Verdict::Win, Vec::new())
            }
            Some(_) => (point, Verdict::NoWin, Vec::new()),
            None => {
                let Solution { verdict, line, .. } = Problem { game, ..*problem }.solve(settings);
                (point, verdict, line)
            }
        }
    };
    let results = points.par_iter().with_max_len(1).map(try_move).collect();
    bar.finish_and_clear();
    results
}

fn points_with(results: &[(Point, Verdict, Vec<Point>)], verdict: Verdict) -> Vec<Point> {
    results.iter().filter(|result| result.1 == verdict).map(|result| result.0).collect()
}

/// The wins, as JSON and as lines of text.
fn wins(results: &[(Point, Verdict, Vec<Point>)]) -> (Value, String) {
    let wins = || results.iter().filter(|result| result.1 == Verdict::Win);
    (
        wins().map(|(point, _, line)| json!({ "move": point, "line": line })).collect(),
        wins().map(|(point, _, line)| format!("\n  {point:<3}  {}", names(line))).collect(),
    )
}

fn listed(title: &str, points: &[Point]) -> String {
    if points.is_empty() { String::new() } else { format!("\n{title}: {}", names(points)) }
}

pub fn winning_moves(problem: &Problem, settings: &Settings, as_json: bool) -> String {
    let results = survey(problem, settings);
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

pub fn defences(problem: &Problem, settings: &Settings, as_json: bool) -> String {
    let problem = Problem { attacker: !problem.attacker, ..problem.clone() };
    let mut passed = problem.clone();
    passed.game.pass().expect("the game is in progress");
    let (threat, results) = (passed.solve(settings), survey(&problem, settings));
    let (refuted, lines) = wins(&results);
    let [holding, unknown] =
        [Verdict::NoWin, Verdict::Unknown].map(|verdict| points_with(&results, verdict));
    if as_json {
        return json!({ "threat": report::json(&threat), "defences": holding, "unknown": unknown, "refuted": refuted }).to_string();
    }
    let (attacker, mode) = (problem.attacker, problem.mode);
    let threat = match threat.verdict {
        Verdict::Win => format!("{attacker} threatens a {mode}: {}", names(&threat.line)),
        Verdict::NoWin => format!("{attacker} threatens no {mode}."),
        Verdict::Unknown => format!("No {mode} was found for {attacker} within the limit."),
    };
    let refuted = if lines.is_empty() { lines } else { format!("\nRefuted moves:{lines}") };
    let lost = if holding.is_empty() && unknown.is_empty() { "\nNo move stops it." } else { "" };
    let (holding, unknown) =
        (listed("Defences", &holding), listed("Not refuted within the limit", &unknown));
    format!("{}\n\n{threat}{refuted}{holding}{unknown}{lost}", problem.game)
}
