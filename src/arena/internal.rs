//! Kagetsu as a player in the runner's own process.

use std::sync::Arc;

use fastrand::Rng;

use super::Control;
use super::player::{Fault, Player, Request};
use crate::agent::Agent;
use crate::book::Book;
use crate::engine::Options;
use crate::game::Game;
use crate::procedure::Action;

const DEFAULT_HASH_MEBIBYTES: u32 = 16;

/// The settings of `self` that are no limits.
#[derive(Clone, Debug, Default)]
pub struct Style {
    pub options: Options,
    pub book: Option<Arc<Book>>,
    /// Whether it takes the steps of a procedure at random, as a yardstick.
    pub opens_at_random: bool,
}

pub struct Internal {
    agent: Agent,
    control: Control,
    opens_at_random: bool,
}

impl Internal {
    pub fn new(style: &Style, control: Control) -> Self {
        let threads = control.threads.unwrap_or(1);
        let hash_bytes = (control.hash_mebibytes.unwrap_or(DEFAULT_HASH_MEBIBYTES) as usize)
            .saturating_mul(1 << 20);
        let options = Options { threads, hash_bytes, ..style.options.clone() };
        Self {
            agent: Agent::new(options, style.book.clone(), 0),
            control,
            opens_at_random: style.opens_at_random,
        }
    }
}

impl Player for Internal {
    fn control(&self) -> Control {
        self.control
    }

    fn begin(&mut self, game: &Game, seed: u64) -> Result<(), Fault> {
        self.agent.engine.prepare(game.rule(), game.size());
        self.agent.engine.clear();
        self.agent.random = Rng::with_seed(seed);
        Ok(())
    }

    fn decide(&mut self, Request { contest, left, .. }: Request) -> Result<Vec<Action>, Fault> {
        if self.opens_at_random && contest.is_opening() {
            return Ok(vec![contest.random_action(&mut self.agent.random)]);
        }
        match self.agent.choices(contest, &self.control.limits(left)) {
            Ok(mut choices) => Ok(choices.swap_remove(0).actions),
            Err(error) => Err(Fault::Refusal(error.to_string())),
        }
    }
}
