//! A review as JSON, and a page that shows that JSON.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Map, Value, json};

use super::findings::VerifiedWin;
use super::judgement::{Review, ReviewedMove, ReviewedStep};
use super::summary::Summary;
use crate::formats::record::Record;
use crate::games::opening::named::Named;
use crate::games::terms;
use crate::position::board::{Colour, Point};
use crate::position::game::Game;
use crate::study::web;

impl Review {
    /// `source` is the record that was reviewed, and `number` its place in its file, from 1.
    pub fn json(&self, source: &Record, number: usize) -> Value {
        let mut positions = vec![self.game.clone(); self.moves.len() + 1];
        for (made, game) in positions.iter_mut().enumerate() {
            (made..self.moves.len()).for_each(|_| _ = game.undo());
        }
        let moves = self.moves.iter().zip(positions.windows(2)).zip(source.main_line());
        let moves = moves.map(|((reviewed, games), node)| {
            self.move_json(reviewed, &games[0], &games[1], &node.note().comment)
        });
        let steps = self.steps.iter().map(|step| self.step_json(step));
        let [black, white] = Colour::BOTH.map(|side| Vec::from_iter(positions[0].stones(side)));
        let mut players = Summary::default();
        players.add(self);
        json!({
            "game": number, "rule": self.game.rule(), "size": self.game.size(),
            "opening": Named::of(&self.game), "procedure": self.opening.procedure,
            "opening_moves": self.opening.length, "opening_remark": self.opening_remark(),
            "black_player": source.info().get("PB"), "white_player": source.info().get("PW"),
            "players": players, "comment": source.info().comment,
            "set_up": { "black": black, "white": white, "side": source.first, "fouls": fouls(&positions[0]) },
            "result": self.game.outcome().map(|outcome| outcome.to_string()),
            "winner": self.game.outcome().and_then(|outcome| outcome.winner()),
            "conclusion": self.conclusion(), "lost_in_opening": self.lost_in_opening(),
            "losing_move": self.losing_move().map(|reviewed| reviewed.number),
            "black_win_rates": self.win_rates,
            "last_win": self.last_win.as_ref().map(|win| win_json(win, &self.game)),
            "steps": steps.collect::<Vec<_>>(), "moves": moves.collect::<Vec<_>>(),
        })
    }

    /// The last stone of a step carries the step's mark.
    fn move_json(&self, each: &ReviewedMove, before: &Game, after: &Game, comment: &str) -> Value {
        let ReviewedMove { number, side, played, better, .. } = each;
        let ends_here =
            |step: &&ReviewedStep| step.number == *number && step.actions[0].stone().is_some();
        let (worth, mark, remark) = match self.steps.iter().find(ends_here) {
            Some(step) => (step.worth, step.mark, self.step_remark(step)),
            None => (each.worth, each.mark, self.remark(each)),
        };
        let foul = played.and_then(|point| before.foul(point)).map(|foul| foul.to_string());
        let threat =
            played.filter(|_| foul.is_none()).and_then(|point| terms::threat(before, point));
        json!({
            "number": number, "side": side, "move": played, "threat": threat, "foul": foul,
            "judged": self.is_judged(*number), "mark": mark, "better": better, "remark": remark,
            "win_rate": worth.played.win_rate(), "best_win_rate": worth.best.win_rate(),
            "win": each.win.as_ref().map(|win| win_json(win, before)),
            "fouls": fouls(after), "comment": comment,
        })
    }

    fn step_json(&self, step: &ReviewedStep) -> Value {
        let ReviewedStep { number, player, actions, worth, mark, better } = step;
        json!({
            "number": number, "player": player.map(|colour| &self.players[colour]), "actions": actions,
            "win_rate": worth.played.win_rate(), "best_win_rate": worth.best.win_rate(),
            "mark": mark, "better": better, "remark": self.step_remark(step),
        })
    }
}

/// With the fouls at the end of its line, on which a trap depends.
fn win_json(win: &VerifiedWin, start: &Game) -> Value {
    let mut end = start.clone();
    win.line.iter().for_each(|&point| end.play(point).expect("the line is legal"));
    json!({ "mode": win.mode.to_string().to_lowercase(), "line": win.line, "fouls": fouls(&end) })
}

fn fouls(game: &Game) -> Vec<Point> {
    game.blacks_fouls().into_iter().map(|foul| foul.0).collect()
}

/// A page for the [JSON](Review::json) of some games, and that of their players. The file's texts
/// reach it only as JSON, which its script shows as text.
pub fn html(games: &[Value], players: &Value) -> String {
    let file =
        |name| web::find(web::REVIEW, name).or(web::find(web::SHARED, name)).unwrap_or_default();
    // A module in a data URL has no folder, so it names the others through the import map.
    let module = |&(name, text): &(&str, &str)| {
        let text = BASE64_STANDARD.encode(text.replace("from \"./", "from \""));
        name.ends_with(".js").then(|| {
            (name.to_owned(), json!(format!("data:text/javascript;charset=utf-8;base64,{text}")))
        })
    };
    let imports: Map<String, Value> =
        web::SHARED.iter().chain(web::REVIEW).filter_map(module).collect();
    // With no `<` left, nothing can end the element that holds it.
    let data = json!({ "games": games, "players": players }).to_string().replace('<', "\\u003c");
    file("review.html")
        .replace("{style}", &[file("shared.css"), file("review.css")].concat())
        .replace("{imports}", &json!({ "imports": imports }).to_string())
        .replace("{data}", &data)
}
