//! A review as a record: the game with remarks, and the better lines as variations.

use super::judgement::Review;
use crate::formats::record::{Builder, Record};

impl Review {
    /// `source` is the record that was reviewed. Its main line's comments are kept.
    pub fn record(&self, source: &Record) -> Record {
        let mut builder = Builder::like(source);
        *builder.info() = source.info().clone();
        for (index, node) in source.main_line().iter().enumerate() {
            builder.play(node.point).expect("the moves are a record's");
            *builder.note() = node.note().clone();
            for step in self.steps.iter().filter(|step| step.number == index + 1) {
                builder.note().say(&self.step_remark(step).unwrap_or_default());
            }
            if let Some(reviewed) = self.moves.get(index).filter(|_| index >= self.opening.length) {
                builder.note().say(&format!("Black {:.0}%", 100.0 * self.win_rates[index + 1]));
                builder.note().say(&self.remark(reviewed).unwrap_or_default());
            }
        }
        for reviewed in self.moves.iter().rev() {
            builder.back_to(reviewed.number - 1);
            for (index, &point) in reviewed.better.iter().enumerate() {
                builder.play(Some(point)).expect("the line is legal");
                if index == 0 {
                    builder.note().say(if reviewed.win.is_some() {
                        "This wins."
                    } else {
                        "Better."
                    });
                }
            }
        }
        builder.finish()
    }
}
