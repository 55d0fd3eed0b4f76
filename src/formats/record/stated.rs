//! How a record holds an opening procedure, or a three-colour rule. The private SGF properties `KP` and `KS`
//! hold the procedure and its steps; comments and labels tell the same to other programs' users.

use super::builder::Builder;
use super::tree::Record;
use crate::games::notation::names;
use crate::games::procedure::{Action, Procedure};
use crate::games::tricolour::ColouredRule;
use crate::position::board::Point;

impl Builder {
    /// `steps` is empty if only the procedure is known.
    pub fn set_procedure(&mut self, procedure: Procedure, steps: &[Action]) {
        self.info().set("KP", &procedure.to_string());
        self.info().set("KS", &Action::names(steps));
    }

    pub fn say_swap(&mut self) {
        self.note().say("The players swap.");
    }

    pub fn say_declared(&mut self, count: u8) {
        self.note().say(&format!("Fifth moves declared: {count}."));
    }

    /// The fifth move that was kept has just been played.
    pub fn say_rejected(&mut self, offers: &[Point]) {
        if !offers.is_empty() {
            self.note().labels.extend(offers.iter().map(|&offer| (offer, "5".to_owned())));
            self.note().say(&format!("Rejected offers: {}.", names(offers)));
        }
    }
}

impl Record {
    /// Other programs name it as the rule, which our SGF keeps in `KU`.
    pub fn procedure(&self) -> Option<Procedure> {
        ["KP", "RU", "KU"].into_iter().find_map(|name| self.info().get(name)?.parse().ok())
    }
}

impl ColouredRule {
    pub fn stated_in(record: &Record) -> Option<Self> {
        Self::named(record.info().get("RU")?)
    }
}
