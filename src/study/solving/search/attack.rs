//! Choosing the attacker's move.

use super::{Halt, Models, Search, Standing, Task};
use crate::book::Finding;
use crate::position::board::Point;
use crate::position::game::Game;
use crate::position::symmetry::are_twins;
use crate::proof::Win;
use crate::study::solving::tree::{Attack, Choice, Cost, State, cost_of};

/// A move is kept until it costs so many times as much as its rival.
const LOYALTY: f32 = 3.0;
/// The engine's next suggestion is expected to cost so many times as much as its last.
const NEXT_COST: f32 = 2.0;
/// The engine's nodes for a position of cost 1. They grow almost as fast as the cost, since a poor
/// move high in the tree multiplies all the work below it.
const LEAST_NODES: f32 = 4000.0;
const NODES_POWER: f32 = 0.85;
const MOST_NODES: f32 = 8e6;
/// A move that may cost more than this is noted in the book, so that a later run keeps to it.
const NOTABLE_COST: Cost = 100.0;

impl Search<'_> {
    /// Learns from the book, or else from the engine, what a position may cost.
    pub fn survey(&self, game: &Game, node: &mut Attack) -> Result<(), Halt> {
        match self.ledger.get(game)? {
            Some(Finding::Win(_)) => node.state = State::Won,
            Some(Finding::Loss(_)) => *node = Attack::new(Cost::INFINITY),
            Some(Finding::Trying(point, limit)) if node.choices.is_empty() => {
                node.choices.push(Choice {
                    point,
                    cost: limit as Cost / (LOYALTY * NEXT_COST),
                    defences: None,
                });
                node.unsuggested_cost = limit as Cost;
            }
            _ if node.choices.is_empty() && node.cost().is_finite() => self.suggest(game, node)?,
            _ => {}
        }
        Ok(())
    }

    /// Works on a position in which the attacker is to move.
    pub fn attack(&self, task: Task, node: &mut Attack, models: &Models) -> Result<(), Halt> {
        self.survey(task.game, node)?;
        while node.is_open() && node.cost() <= task.limit && !task.is_recalled() {
            node.choices.sort_by(|first, second| first.cost.total_cmp(&second.cost));
            let (rival, unsuggested) =
                (node.choices.get(1).map(|it| it.cost), node.unsuggested_cost);
            match node.choices.first_mut().filter(|best| best.cost <= unsuggested) {
                None => self.suggest(task.game, node)?,
                Some(best) => {
                    let rival = rival.map_or(unsuggested, |rival| rival.min(unsuggested));
                    node.state = self.pursue(task, best, rival, models, &mut node.spent)?;
                }
            }
        }
        if !node.is_open() {
            node.choices = Vec::new();
        }
        Ok(())
    }

    fn pursue(
        &self,
        task: Task,
        choice: &mut Choice,
        rival: Cost,
        models: &Models,
        spent: &mut Cost,
    ) -> Result<State, Halt> {
        let (game, first) = (task.game, choice.point);
        let (next, limit) = (game.after(Some(first)), task.limit.min(rival * LOYALTY));
        let next = next.expect("the engine's move is legal");
        let standing = match next.outcome().map(|outcome| outcome.winner()) {
            Some(winner) if winner == Some(game.side_to_move()) => Standing::Lost(0),
            Some(_) => Standing::Open(Cost::INFINITY),
            None => {
                if limit > NOTABLE_COST && choice.cost * LOYALTY > NOTABLE_COST {
                    self.ledger.put(game, Finding::Trying(first, limit as u32))?;
                }
                let model = || models.lock().get(&first).cloned();
                let keep = |refutation| drop(models.lock().insert(first, refutation));
                let task = Task { game: &next, limit, ..task };
                self.defend(task, (&mut choice.defences, spent), model, keep)?
            }
        };
        match standing {
            Standing::Lost(plies) => {
                self.ledger.put(game, Finding::Win(Win { first, plies: plies + 1 }))?;
                Ok(State::Won)
            }
            Standing::Elsewhere => Ok(State::Elsewhere),
            Standing::Open(cost) => {
                choice.cost = cost;
                if cost > rival && choice.bytes() > self.most_idle_bytes {
                    choice.defences = None;
                }
                Ok(State::Open)
            }
        }
    }

    /// Adds the engine's best move of those that are not choices yet. The more work the move could
    /// save, the longer the engine thinks.
    fn suggest(&self, game: &Game, node: &mut Attack) -> Result<(), Halt> {
        let is_known =
            |&point: &Point| node.choices.iter().any(|it| are_twins(game, it.point, point));
        let (known, new): (Vec<Point>, Vec<Point>) = game.legal_moves().partition(is_known);
        let floor = std::mem::replace(&mut node.unsuggested_cost, Cost::INFINITY);
        if game.outcome().is_some() || new.is_empty() {
            return Ok(());
        }
        let at_stake = node.choices.first().map_or(Cost::INFINITY, |best| best.cost / 4.0);
        let mut nodes = LEAST_NODES;
        let (point, cost) = loop {
            let analysis = self.think(game, nodes as u64, &known)?;
            let cost = cost_of(analysis.score());
            let wanted = (LEAST_NODES * cost.min(at_stake).powf(NODES_POWER)).min(MOST_NODES);
            if analysis.score().is_proven() || wanted < 2.0 * nodes {
                break (analysis.best_move(), cost);
            }
            nodes = wanted.min(4.0 * nodes);
        };
        // Against a threat the engine knows only the moves that may hold, and so may repeat one.
        if new.contains(&point) {
            let cost = if known.is_empty() { cost } else { cost.max(floor) };
            node.choices.push(Choice { point, cost, defences: None });
            node.unsuggested_cost = cost * NEXT_COST;
        }
        Ok(())
    }
}
