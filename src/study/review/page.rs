//! A review as JSON, and as a page that shows that JSON.

use serde_json::{Value, json};

use super::study::Win;
use super::{Review, Reviewed};
use crate::formats::record::Record;
use crate::games::opening::named::Named;
use crate::position::board::Colour;

impl Review {
    pub fn json(&self, source: &Record) -> Value {
        let win =
            |win: &Win| json!({ "mode": win.mode.to_string().to_lowercase(), "line": win.line });
        let each = self.moves.iter().zip(self.threats()).zip(source.main_line()).map(
            |((reviewed, threat), node)| {
                let Reviewed { number, side, played, best, score, mark, better, .. } = reviewed;
                json!({
                    "number": number, "side": side, "move": played, "threat": threat,
                    "win_rate": score.win_rate(), "best_win_rate": best.win_rate(),
                    "mark": mark, "better": better, "win": reviewed.win.as_ref().map(win),
                    "remark": self.remark(number - 1), "comment": node.note().comment,
                })
            },
        );
        let set_up = |colour| {
            source
                .set_up
                .iter()
                .filter(|stone| stone.1 == colour)
                .map(|stone| stone.0)
                .collect::<Vec<_>>()
        };
        json!({
            "rule": self.game.rule(), "size": self.game.size(), "opening": Named::of(&self.game),
            "black_player": source.info().get("PB"), "white_player": source.info().get("PW"),
            "comment": source.info().comment,
            "set_up": { "black": set_up(Colour::Black), "white": set_up(Colour::White), "side": source.first },
            "result": self.game.outcome().map(|outcome| outcome.to_string()),
            "losing_move": self.losing_move().map(|reviewed| reviewed.number),
            "black_win_rates": self.win_rates, "last_win": self.last_win.as_ref().map(win),
            "moves": each.collect::<Vec<_>>(),
        })
    }

    /// The file's texts reach the page only as JSON, which its script shows as text.
    pub fn html(&self, source: &Record) -> String {
        // With no `<` left, nothing can end the element that holds it.
        let data = self.json(source).to_string().replace('<', "\\u003c");
        format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            script = include_str!("page.js"),
            data = data
        )
    }
}
