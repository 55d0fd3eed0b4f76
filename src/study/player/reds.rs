//! When and where to spend a red, judged by ordinary searches of boards with and without it.

use std::cmp::Reverse;

use ahash::AHashSet;

use super::Choice;
use super::budget::DecisionBudget;
use crate::engine::Engine;
use crate::eval::Score;
use crate::games::Side;
use crate::games::procedure::Action;
use crate::games::tricolour::ColouredGame;
use crate::position::board::Point;
use crate::position::game::Game;
use crate::search::{Limits, Line};

/// What it is worth to keep a red for a better moment.
const PATIENCE: i32 = 100;
/// A lead that is safer to take with a red than to keep the red on.
const DECISIVE: i32 = 700;
/// The opponent's best points that are tried for a red.
const RED_POINTS: usize = 3;
/// The moves that are tried against the opponent's red.
const WIDTH: usize = 3;

struct RedTurn {
    /// The red that was on the board when `point` was searched.
    red: Option<Point>,
    /// If it is not spent, the move counts on it: it can still be placed when the opponent attacks.
    spends: bool,
    point: Point,
    /// What that search found.
    score: Score,
    /// The same, allowing for the reds that are left.
    worth: Score,
}

impl RedTurn {
    fn actions(&self) -> Vec<Action> {
        let red = self.red.filter(|_| self.spends).map(Action::Red);
        red.into_iter().chain([Action::Place(self.point)]).collect()
    }
}

pub struct RedPlanner<'a> {
    engine: &'a mut Engine,
    game: &'a ColouredGame,
    budget: DecisionBudget,
    nodes: u64,
    nodes_used: u64,
}

impl<'a> RedPlanner<'a> {
    /// If it `is_greedy`, it spends each red at the first chance on the opponent's best point.
    pub fn decide(
        engine: &'a mut Engine,
        game: &'a ColouredGame,
        limits: &Limits,
        is_greedy: bool,
    ) -> Vec<Choice> {
        let (budget, nodes) = DecisionBudget::new(limits, game.board(), engine.options().threads);
        let mut planner = Self { engine, game, budget, nodes, nodes_used: 0 };
        let lines = limits.lines.max(1);
        let turns = match game.may_place_red() {
            true => planner.turns_with_red(lines, is_greedy),
            false => planner.turns_against_red(lines),
        };
        turns.iter().map(|turn| Choice::new(turn.actions(), turn.worth, false)).collect()
    }

    /// The best moves of a player who has no red to place, each tried against the opponent's.
    fn turns_against_red(&mut self, lines: usize) -> Vec<RedTurn> {
        let mut turns = self.ordinary_turns(None, lines.max(WIDTH), self.nodes / 2);
        let share = self.nodes / 2 / turns.len() as u64;
        let mut tried = 0;
        for turn in &mut turns {
            if self.budget.is_out_of_time() {
                break;
            }
            if !turn.worth.is_proven() {
                turn.worth = turn.worth.min(self.after_their_red(turn, share));
            }
            tried += 1;
        }
        // Those that were not tried would look better than they are.
        turns[..tried].sort_by_key(|turn| Reverse(turn.worth));
        turns
    }

    fn turns_with_red(&mut self, lines: usize, is_greedy: bool) -> Vec<RedTurn> {
        let mut turns = self.ordinary_turns(None, lines, self.nodes / 5);
        let may_keep =
            !is_greedy && self.game.due().is_some_and(|due| due.latest > self.game.number());
        if turns[0].worth == Score::win_in(1) || may_keep && turns[0].worth.is_win() {
            return turns;
        }
        // A red in hand may yet undo a slow loss, but not a quick one.
        turns.retain(|turn| may_keep && turn.score > Score::loss_in(4));
        turns.iter_mut().for_each(|turn| turn.worth = plus_patience(turn.worth));

        let count = if is_greedy { 1 } else { RED_POINTS };
        let wishes = self.search(&self.game.as_freestyle().passed(), count, self.nodes / 10);
        let is_pressed = wishes[0].score >= Score::win_in(3);
        let share = self.nodes / 4 / wishes.len() as u64;
        let mut spendings: Vec<RedTurn> = (wishes.iter())
            .flat_map(|wish| self.ordinary_turns(Some(wish.moves[0]), 1, share))
            .collect();
        spendings.sort_by_key(|turn| Reverse(turn.worth));
        spendings.truncate(lines);
        // Spending a red hands the opponent the next one, so only the odd one out is a shield.
        if may_keep && self.game.reds_left() % 2 == 1 && !is_pressed {
            let worth = plus_patience(spendings[0].worth).min(Score::estimate(DECISIVE));
            turns.push(RedTurn { spends: false, worth, ..spendings[0] });
        }
        for mut turn in spendings {
            if !turn.worth.is_win() && !is_greedy {
                turn.worth = self.after_their_red(&turn, self.nodes / 7 / lines as u64);
            }
            // Not every point was tried for the red, so no loss is certain.
            turn.worth = if turn.worth.is_loss() { turn.worth.unproven() } else { turn.worth };
            turns.push(turn);
        }
        turns.sort_by_key(|turn| Reverse(turn.worth));
        let mut seen = AHashSet::new();
        turns.retain(|turn| seen.insert((turn.red.filter(|_| turn.spends), turn.point)));
        // Once the red is decided, the move gets all that is left.
        if lines == 1 && !turns[0].worth.is_proven() && !self.budget.is_out_of_time() {
            let nodes = self.nodes.saturating_sub(self.nodes_used);
            turns[0].point = self.ordinary_turns(turns[0].red, 1, nodes)[0].point;
        }
        turns
    }

    /// The best moves with `red` spent, as the ordinary search sees them.
    fn ordinary_turns(&mut self, red: Option<Point>, lines: usize, nodes: u64) -> Vec<RedTurn> {
        let game = after(self.game, red.map(Action::Red).as_slice());
        let turn = |line: Line| {
            let worth =
                if is_certain(&game, line.score) { line.score } else { line.score.unproven() };
            RedTurn { red, spends: red.is_some(), point: line.moves[0], score: line.score, worth }
        };
        self.search(&game.as_freestyle(), lines, nodes).into_iter().map(turn).collect()
    }

    /// What is left of a turn's worth if the opponent answers with a red on the mover's best point.
    fn after_their_red(&mut self, turn: &RedTurn, nodes: u64) -> Score {
        let game = after(self.game, &turn.actions());
        if !game.may_place_red() {
            return turn.worth;
        }
        let wish = self.search(&game.as_freestyle().passed(), 1, nodes / 3)[0].moves[0];
        let board = after(&game, &[Action::Red(wish)]).as_freestyle();
        -self.search(&board, 1, nodes * 2 / 3)[0].score.unproven()
    }

    fn search(&mut self, board: &Game, lines: usize, nodes: u64) -> Vec<Line> {
        let analysis = self.engine.search(board, &self.budget.limits(lines, nodes));
        let analysis = analysis.expect("the reds are spent long before the board is full");
        self.nodes_used += analysis.nodes;
        analysis.lines
    }
}

fn after(game: &ColouredGame, actions: &[Action]) -> ColouredGame {
    let mut after = game.clone();
    after.apply_all(actions).expect("only legal turns are tried");
    after
}

fn plus_patience(worth: Score) -> Score {
    Score::estimate(worth.unproven() - Score::DRAW + PATIENCE)
}

/// Whether no red that is left can change an ordinary search's proven `score`.
fn is_certain(game: &ColouredGame, score: Score) -> bool {
    let Some(due) = game.due() else { return true };
    let holds_red = Side::from(due.owner) == game.mover();
    // Reds come in order, so the loser gets none as long as the winner may keep the next.
    score.plies_to_five().is_some_and(|plies| {
        plies == 1 || score.is_win() == holds_red && game.number() + plies - 1 <= due.latest
    })
}
