//! The files that the page can download.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;

use super::Session;
use crate::formats::diagram::Drawing;
use crate::formats::record::{self, Format, Record, Written};
use crate::games::any_game::AnyGame;
use crate::study::board::refusal::Refusal;
use crate::study::board::request::Export;
use crate::study::board::work::Work;
use crate::study::review;

impl Session {
    pub(super) fn export(&mut self, export: Export) -> Result<(), Refusal> {
        let plain = |text: String| Written { bytes: text.into_bytes(), warnings: Vec::new() };
        let (ending, written) = match export {
            Export::Sgf | Export::AllSgf => {
                ("sgf", record::write(&self.records(export), Format::Sgf, None)?)
            }
            Export::Lib => ("lib", record::write(&self.records(export), Format::Lib, None)?),
            Export::Svg => ("svg", plain(self.diagram())),
            Export::Review => {
                let review = self.present_study()?.review();
                let review = review.ok_or_else(|| Refusal::new("no-move", "there is no review"))?;
                ("html", plain(review::html(std::slice::from_ref(review), &review["players"])))
            }
        };
        let bytes = BASE64_STANDARD.encode(written.bytes);
        self.say(&json!({ "type": "file", "ending": ending, "base64": bytes, "warnings": written.warnings }));
        Ok(())
    }

    /// They state the rule that the board shows.
    fn records(&self, export: Export) -> Vec<Record> {
        let records = match &self.work {
            Work::Study(study) if export == Export::AllSgf => study.records.clone(),
            Work::Study(study) => vec![study.record().clone()],
            Work::Play(play) => return vec![play.record()],
        };
        records.into_iter().map(Record::with_rule_stated).collect()
    }

    fn diagram(&self) -> String {
        let drawing = match &self.work {
            Work::Study(study) => Drawing::of_game(&study.game()),
            Work::Play(play) => match play.game() {
                AnyGame::Plain(game) => Drawing::of_game(game.game()),
                AnyGame::Coloured(game) => Drawing::of(game.board(), &play.moves()),
            },
        };
        drawing.finish(&[])
    }
}
