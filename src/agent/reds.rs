//! When and where to spend a red: minimax over the reds, with ordinary searches at its leaves.

use std::cmp::Reverse;

use super::Choice;
use super::plan::Plan;
use crate::board::Point;
use crate::engine::Engine;
use crate::eval::Score;
use crate::game::Game;
use crate::procedure::Action;
use crate::search::{Limits, Line};
use crate::tricolour::{ColouredGame, Side};

/// What an ordinary use of a red gains, and what the freedom to wait for a better one adds at most.
const RED_WORTH: i32 = 250;
const CHOICE_WORTH: i32 = 300;
/// The most that a lead is trusted while the opponent holds a red.
const MOST_LEAD: i32 = 700;
/// The opponent's best points that are tried for a red.
const RED_POINTS: usize = 4;
/// The turns that are tried against the opponent's red, if each can have so many nodes.
const WIDTH: usize = 3;
const NODES_TO_LOOK: u64 = 500;

pub struct RedPlanner<'a> {
    engine: &'a mut Engine,
    plan: Plan,
    /// Whether it spends each red at the first chance on the opponent's best point, as a yardstick.
    is_greedy: bool,
    nodes_used: u64,
}

impl<'a> RedPlanner<'a> {
    pub fn decide(
        engine: &'a mut Engine,
        game: &ColouredGame,
        limits: &Limits,
        is_greedy: bool,
    ) -> Vec<Choice> {
        let (plan, nodes) = Plan::new(limits, game.board(), engine.options().threads);
        let mut planner = Self { engine, plan, is_greedy, nodes_used: 0 };
        let lines = limits.lines.max(1);
        if !game.may_place_red() {
            return planner.choices(game, lines, nodes, true);
        }
        let mut choices = planner.choices(game, lines, nodes / 2, true);
        // Once the red is decided, the move gets all that is left.
        let best = &mut choices[0];
        if lines == 1 && !best.worth.is_proven() && !planner.plan.is_out_of_time() {
            best.actions.pop();
            let board = after(game, &best.actions).as_freestyle();
            let line = &planner.search(&board, 1, nodes.saturating_sub(planner.nodes_used))[0];
            best.actions.push(Action::Place(line.moves[0]));
        }
        choices
    }

    /// The mover's whole turns, the best first.
    fn choices(
        &mut self,
        game: &ColouredGame,
        lines: usize,
        nodes: u64,
        is_root: bool,
    ) -> Vec<Choice> {
        let nodes_to_look = nodes / 2 / WIDTH as u64;
        let may_meet_red = game.reds_left() > usize::from(game.may_place_red());
        let looks = may_meet_red && nodes_to_look >= NODES_TO_LOOK;
        let lines = if looks && !game.may_place_red() { lines.max(WIDTH) } else { lines };
        let mut choices = self.turns(game, lines, if looks { nodes / 2 } else { nodes }, is_root);
        choices.sort_by_key(|choice| Reverse(choice.worth));
        let mut looked = 0;
        for choice in choices.iter_mut().take(if looks { WIDTH } else { 0 }) {
            let after = after(game, &choice.actions);
            if self.plan.is_out_of_time() {
                break;
            }
            if after.may_place_red() && !choice.worth.is_proven() {
                let reply = self.choices(&after, 1, nodes_to_look, false).swap_remove(0);
                choice.worth = -reply.worth.unproven();
            }
            looked += 1;
        }
        // Those that were not tried against the red would look better than they are.
        choices[..looked].sort_by_key(|choice| Reverse(choice.worth));
        choices
    }

    /// Turns without a red and with one, each valued by one search.
    fn turns(
        &mut self,
        game: &ColouredGame,
        lines: usize,
        nodes: u64,
        is_root: bool,
    ) -> Vec<Choice> {
        let (board, has_option) = (game.as_freestyle(), game.may_place_red());
        let plain = self.search(&board, lines, if has_option { nodes / 3 } else { nodes });
        let mut choices: Vec<Choice> = plain.iter().map(|line| valued(game, None, line)).collect();
        if !has_option || plain[0].score == Score::win_in(1) {
            return choices;
        }
        let is_last_chance = game.due().is_some_and(|due| due.latest == game.number());
        if is_last_chance || self.is_greedy && is_root {
            choices.clear();
        } else if choices[0].worth.is_win() {
            return choices;
        }
        let mut reds = self.red_points(&board, &plain[0], nodes / 6);
        if self.is_greedy && is_root {
            reds.truncate(1);
        }
        for &red in &reds {
            let board = after(game, &[Action::Red(red)]).as_freestyle();
            let line = &self.search(&board, 1, nodes / 2 / reds.len() as u64)[0];
            choices.push(valued(game, Some(red), line));
        }
        // Not every point was tried for the red, so no loss is certain.
        for choice in choices.iter_mut().filter(|choice| choice.worth.is_loss()) {
            choice.worth = choice.worth.unproven();
        }
        choices
    }

    /// Where the opponent would like to play, and the points of the expected line.
    fn red_points(&mut self, board: &Game, expected: &Line, nodes: u64) -> Vec<Point> {
        let passed = Game::from_board(board.rule(), board.board().clone(), !board.side_to_move());
        let wishes = self.search(&passed, RED_POINTS, nodes).into_iter().map(|line| line.moves[0]);
        let mut points = Vec::new();
        for point in wishes.chain(expected.moves.iter().copied().take(4)) {
            if !points.contains(&point) {
                points.push(point);
            }
        }
        points
    }

    fn search(&mut self, board: &Game, lines: usize, nodes: u64) -> Vec<Line> {
        let analysis = self.engine.search(board, &self.plan.limits(lines, nodes));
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

/// The turn that begins `line`, which the ordinary search found with `red` on the board.
fn valued(game: &ColouredGame, red: Option<Point>, line: &Line) -> Choice {
    let mut actions: Vec<Action> = red.into_iter().map(Action::Red).collect();
    let state = after(game, &actions);
    actions.push(Action::Place(line.moves[0]));
    Choice { actions, worth: worth(&state, line.score), is_from_book: false }
}

/// An ordinary search's `score`, allowing for the reds that are left.
fn worth(game: &ColouredGame, score: Score) -> Score {
    let Some(due) = game.due() else { return score };
    let holds_red = Side::from(due.owner) == game.mover();
    // Reds come in order, so the loser gets none as long as the winner may keep the next.
    let is_certain = |plies: usize| {
        plies == 1 || score.is_win() == holds_red && game.number() + plies - 1 <= due.latest
    };
    if score.plies_to_five().is_some_and(is_certain) {
        return score;
    }
    // Spending a red hands the opponent the next one, so only an odd one out counts.
    let turns_left = ((due.latest + 1 - game.number()) / 2) as i32;
    let in_hand =
        RED_WORTH * (game.reds_left() % 2) as i32 + CHOICE_WORTH * turns_left / (turns_left + 1);
    let lead = score.unproven() - Score::DRAW;
    Score::estimate(match holds_red {
        // The red may yet undo much of the trouble.
        true => lead.max(lead / 2) + in_hand,
        false => lead.min(MOST_LEAD) - in_hand,
    })
}
