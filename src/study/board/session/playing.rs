//! The requests about a game that is being played.

use super::Session;
use crate::games::procedure::Action;
use crate::study::board::refusal::Refusal;
use crate::study::board::request::PlayRequest;
use crate::study::board::work::{Play, Work};

impl Session {
    pub(super) fn present_play(&mut self) -> Result<&mut Play, Refusal> {
        match &mut self.work {
            Work::Play(play) => Ok(play),
            Work::Study(_) => Err(Refusal::new("out-of-order", "no game is being played")),
        }
    }

    /// A person's turn. With no action, they resign.
    pub(super) fn act(&mut self, actions: Vec<Action>) -> Result<(), Refusal> {
        let play = self.present_play()?;
        play.check_persons_turn()?;
        play.act(actions).map(|()| self.drop_tasks())
    }

    pub(super) fn play(&mut self, request: PlayRequest) -> Result<(), Refusal> {
        let play = self.present_play()?;
        match request {
            PlayRequest::Act { action } => self.act(vec![action])?,
            PlayRequest::Resign => self.act(Vec::new())?,
            PlayRequest::Hint => {
                play.check_persons_turn()?;
                self.task = Some(play.job(true));
            }
            PlayRequest::Flag => {}
            PlayRequest::Study => {
                play.game().rule().plain()?;
                let record = play.record();
                self.study_anew(&record)?;
            }
        }
        Ok(())
    }
}
