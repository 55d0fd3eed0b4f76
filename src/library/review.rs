//! The review of one game.

use super::record::{Record, RecordError};
use crate::engine::Options;
use crate::engine::level::Level;
use crate::position::board::Point;
use crate::search::Limits;
use crate::study::review::{self, Blame, GameOpening, Reviewer};

/// Where a game was won and lost.
///
/// ```
/// use kagetsu::{Blame, Limits, Options, Record, Review};
///
/// let record = &Record::read(b"h8 a3 i8 a4 j8 a5 o1 a6 a7 a2", None, None)?.records[0];
/// let review = Review::of(record, &Options::default(), &Limits::nodes(2000))?;
/// assert_eq!(review.blame(7), Some(Blame::LosingMove));
/// println!("{} Better was {}.", review.conclusion(), review.better(7)[0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Review {
    review: review::Review,
    source: Record,
}

impl Review {
    /// Reviews the main line at full strength, on the current rayon pool. `limits` hold for each
    /// position. A review that was stopped is worthless.
    pub fn of(record: &Record, options: &Options, limits: &Limits) -> Result<Self, RecordError> {
        let game = record.game()?.game().clone();
        if game.moves().is_empty() {
            return Err(RecordError::Unplayable("there are no moves to review".to_owned()));
        }
        let options = Options { threads: 1, level: Level::FULL, ..options.clone() };
        let reviewer = Reviewer { options, limits: limits.clone(), book: None };
        let review =
            reviewer.review(&record.0, &game, GameOpening::stated(&record.0, &game), || ());
        Ok(Self { review, source: record.clone() })
    }

    /// Where the game was lost, in a sentence.
    pub fn conclusion(&self) -> String {
        self.review.conclusion()
    }

    /// Black's, before the first move and after each.
    pub fn win_rates(&self) -> &[f64] {
        &self.review.win_rates
    }

    /// What is wrong with the move of this number, from 1.
    pub fn blame(&self, number: usize) -> Option<Blame> {
        self.review.moves.get(number.checked_sub(1)?)?.mark
    }

    /// For a move that is blamed, the better one and what follows it.
    pub fn better(&self, number: usize) -> &[Point] {
        number.checked_sub(1).and_then(|it| self.review.moves.get(it)).map_or(&[], |it| &it.better)
    }

    /// All of it, as `kagetsu review --json` prints it.
    pub fn to_json(&self) -> String {
        self.review.json(&self.source.0, 1).to_string()
    }

    /// A page that needs no other file.
    pub fn to_html(&self) -> String {
        let json = self.review.json(&self.source.0, 1);
        review::html(std::slice::from_ref(&json), &json["players"])
    }

    /// The game with remarks, and the better lines as variations.
    pub fn to_record(&self) -> Record {
        Record(self.review.record(&self.source.0))
    }
}
