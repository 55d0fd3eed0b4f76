//! Kagetsu as a player in the runner's own process.

use std::sync::Arc;

use fastrand::Rng;

use super::competitor::{Competitor, Fault, MoveRequest};
use crate::book::Book;
use crate::engine::Options;
use crate::games::TimeControl;
use crate::games::any_game::AnyGame;
use crate::games::procedure::Action;
use crate::study::player::{Player, Yardstick};

const DEFAULT_HASH_MEBIBYTES: u32 = 16;

/// The settings of `self` that are no limits.
#[derive(Clone, Debug, Default)]
pub struct Style {
    pub options: Options,
    /// With its checksum. A match only reads it.
    pub book: Option<(u32, Arc<Book>)>,
    pub yardstick: Yardstick,
}

pub struct Internal {
    player: Player,
    control: TimeControl,
}

impl Internal {
    pub fn new(style: &Style, control: TimeControl) -> Self {
        let threads = control.threads.unwrap_or(1);
        let hash_bytes = (control.hash_mebibytes.unwrap_or(DEFAULT_HASH_MEBIBYTES) as usize)
            .saturating_mul(1 << 20);
        let options = Options { threads, hash_bytes, ..style.options.clone() };
        let player = Player::new(options, style.book.clone().map(|book| book.1), 0);
        Self { player: Player { varies: true, yardstick: style.yardstick, ..player }, control }
    }
}

impl Competitor for Internal {
    fn control(&self) -> TimeControl {
        self.control
    }

    fn begin(&mut self, any_game: &AnyGame, seed: u64) -> Result<(), Fault> {
        self.player.engine.prepare(any_game.rule().base(), any_game.board().size());
        self.player.engine.clear();
        self.player.random = Rng::with_seed(seed);
        Ok(())
    }

    fn decide(
        &mut self,
        MoveRequest { any_game, left, .. }: MoveRequest,
    ) -> Result<Vec<Action>, Fault> {
        let choice = self.player.decide(any_game, &self.control.limits(left));
        choice.map(|choice| choice.actions).map_err(|error| Fault::Refusal(error.to_string()))
    }
}
