//! Kagetsu as a player in the runner's own process.

use std::sync::Arc;

use fastrand::Rng;

use super::Control;
use super::player::{Fault, Player, Request};
use crate::agent::Agent;
use crate::book::Book;
use crate::engine::Options;
use crate::procedure::Action;
use crate::sitting::Sitting;

const DEFAULT_HASH_MEBIBYTES: u32 = 16;

/// The settings of `self` that are no limits.
#[derive(Clone, Debug, Default)]
pub struct Style {
    pub options: Options,
    pub book: Option<Arc<Book>>,
    /// Whether it takes the steps of a procedure at random, as a yardstick.
    pub opens_at_random: bool,
    pub is_greedy: bool,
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
            agent: Agent {
                is_greedy: style.is_greedy,
                ..Agent::new(options, style.book.clone(), 0)
            },
            control,
            opens_at_random: style.opens_at_random,
        }
    }
}

impl Player for Internal {
    fn control(&self) -> Control {
        self.control
    }

    fn begin(&mut self, sitting: &Sitting, seed: u64) -> Result<(), Fault> {
        self.agent.engine.prepare(sitting.rule().base(), sitting.board().size());
        self.agent.engine.clear();
        self.agent.random = Rng::with_seed(seed);
        Ok(())
    }

    fn decide(&mut self, Request { sitting, left, .. }: Request) -> Result<Vec<Action>, Fault> {
        match sitting {
            Sitting::Plain(contest) if self.opens_at_random && contest.is_opening() => {
                Ok(vec![contest.random_action(&mut self.agent.random)])
            }
            _ => match self.agent.decide(sitting, &self.control.limits(left)) {
                Ok(choice) => Ok(choice.actions),
                Err(error) => Err(Fault::Refusal(error.to_string())),
            },
        }
    }
}
