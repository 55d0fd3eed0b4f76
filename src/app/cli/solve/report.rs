//! A solution, for people and as JSON.

use serde_json::{Value, json};

use crate::engine::solver::{Problem, Solution, Verdict};
use crate::games::terms;
use crate::position::board::{Cell, Point};
use crate::position::game::Game;

pub fn json(solution: &Solution) -> Value {
    let Solution { verdict, line, nodes, time, .. } = solution;
    json!({ "verdict": verdict, "line": line, "nodes": nodes, "ms": time.as_secs_f64() * 1000.0 })
}

pub fn text(problem: &Problem, solution: &Solution) -> String {
    let (attacker, mode, mut game) = (problem.attacker, problem.mode, problem.game.clone());
    let mut text = numbered_board(&game, &solution.line) + "\n\n";
    for (index, &point) in solution.line.iter().enumerate() {
        let side = game.side_to_move();
        text += &format!(
            "{:3}. {side} {point:<3}  {}\n",
            index + 1,
            terms::name(&game, point, side == attacker)
        );
        game.play(point).expect("the line is legal");
    }
    text += &match solution.verdict {
        Verdict::Win => format!("\n{attacker} wins by {mode}."),
        Verdict::NoWin => format!("{attacker} has no {mode}."),
        Verdict::Unknown => format!(
            "Unknown: the limit came before a {mode} for {attacker} was found or ruled out."
        ),
    };
    text + &format!(" ({} nodes, {:.1?})", solution.nodes, solution.time)
}

pub fn numbered_board(game: &Game, line: &[Point]) -> String {
    let width = line.len().to_string().len().max(2) + 1;
    game.board().diagram(width, |point| {
        let number = line
            .iter()
            .position(|&played| played == point)
            .filter(|_| game.cell(point) == Cell::Empty);
        number.map(|index| (index + 1).to_string())
    })
}
