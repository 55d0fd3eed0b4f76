//! A game in progress as the page shows it: who is to do what, and where that is allowed.

use serde_json::{Value, json};

use super::play::Play;
use crate::games::any_game::AnyGame;
use crate::games::procedure::{ProcedureGame, Step, Zone};
use crate::games::tricolour::ColouredGame;
use crate::position::board::Point;

impl Play {
    pub fn json(&self) -> Value {
        let (game, terms) = (self.game(), &self.state.terms);
        let seats = (0..game.rule().players()).map(|seat| {
            let left = self.time_left(seat).map(|left| left.as_millis() as u64);
            json!({ "side": game.side_of(seat), "person": terms.people[seat], "ms": left })
        });
        let turns = self.state.turns.iter().zip(&self.actors);
        let turns = turns.map(
            |(turn, (seat, side))| json!({ "seat": seat, "side": side, "actions": turn.actions }),
        );
        let task = match game {
            AnyGame::Plain(game) => procedure_task(game),
            AnyGame::Coloured(game) => coloured_task(game),
        };
        json!({
            "procedure": game.procedure(), "level": terms.level, "actor": game.actor(),
            "seats": seats.collect::<Vec<_>>(), "turns": turns.collect::<Vec<_>>(),
            "number": self.moves().len() + 1, "task": task, "hint": self.hint,
            "canUndo": self.last_turn_of_person().is_some(),
            "canStudy": game.rule().plain().is_ok(),
        })
    }

    pub fn moves(&self) -> Vec<Option<Point>> {
        match self.game() {
            AnyGame::Plain(game) => game.game().moves().to_vec(),
            AnyGame::Coloured(game) => game.moves().map(Some).collect(),
        }
    }
}

fn procedure_task(game: &ProcedureGame) -> Value {
    let (size, offers) = (game.game().size(), game.offers().collect::<Vec<_>>());
    let mut allowed: Option<Vec<Point>> = None;
    let mut way = |step: Step| match step {
        Step::Place(..) if !game.is_opening() => json!({ "step": "move" }),
        Step::Place(_, Zone::Anywhere) => json!({ "step": "place" }),
        Step::Place(_, zone @ (Zone::Within(side) | Zone::Named(side) | Zone::Outside(side))) => {
            allowed = Some(size.points().filter(|&point| zone.contains(size, point)).collect());
            let is_outside = matches!(zone, Zone::Outside(_));
            json!({ "step": if is_outside { "outside" } else if side == 1 { "centre" } else { "within" }, "count": side })
        }
        Step::Swap(_) => json!({ "step": "swap" }),
        Step::Stop => json!({ "step": "stop" }),
        Step::Declare => json!({ "step": "declare", "count": game.most_offers() }),
        Step::Offer => {
            json!({ "step": "offer", "count": usize::from(game.offer_count()) - offers.len() })
        }
        Step::Keep | Step::Either(_) => json!({ "step": "keep" }),
    };
    let ways: Vec<Value> = game.ways().into_iter().map(|it| way(it.0)).collect();
    let offers = if game.is_opening() { offers } else { Vec::new() };
    json!({ "ways": ways, "allowed": allowed, "offers": offers, "stone": game.game().side_to_move() })
}

fn coloured_task(game: &ColouredGame) -> Value {
    let allowed = game.duties().last().map(|duty| duty.1.into_iter().collect::<Vec<_>>());
    let step = match () {
        _ if game.awaits_answer() => "answer",
        _ if allowed.is_some() => "duty",
        _ => "move",
    };
    json!({
        "ways": [{ "step": step }], "allowed": allowed, "offers": [], "stone": game.mover(),
        "red": game.due(), "mayPlaceRed": game.may_place_red(),
    })
}
