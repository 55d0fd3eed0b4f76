//! A review as a record: the game with remarks, and the better lines as variations.

use super::Review;
use crate::formats::record::{Builder, Record};

impl Review {
    /// `source` is the record that was reviewed. Its main line's comments are kept.
    pub fn record(&self, source: &Record) -> Record {
        let mut builder = Builder::like(source);
        *builder.info() = source.info().clone();
        for (index, node) in source.main_line().iter().enumerate() {
            builder.play(node.point).expect("the moves are a record's");
            *builder.note() = node.note().clone();
            if let Some(rate) = self.win_rates.get(index + 1) {
                builder.note().say(&format!("Black {:.0}%", 100.0 * rate));
                builder.note().say(&self.remark(index).unwrap_or_default());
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
