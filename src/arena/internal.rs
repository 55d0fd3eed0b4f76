//! Kagetsu as a player in the runner's own process.

use fastrand::Rng;

use super::Control;
use super::player::{Fault, Player, Request};
use crate::engine::{Engine, Options};
use crate::game::{Game, MoveError};
use crate::opening::swap2::{self, Decision};

const DEFAULT_HASH_MEBIBYTES: u32 = 16;

pub struct Internal {
    engine: Engine,
    control: Control,
    random: Rng,
}

impl Internal {
    pub fn new(options: &Options, control: Control) -> Self {
        let threads = control.threads.unwrap_or(1);
        let hash_bytes = (control.hash_mebibytes.unwrap_or(DEFAULT_HASH_MEBIBYTES) as usize)
            .saturating_mul(1 << 20);
        let engine = Engine::new(Options { threads, hash_bytes, ..options.clone() });
        Self { engine, control, random: Rng::with_seed(0) }
    }

    fn think(
        &mut self,
        Request { game, is_swap2, left, .. }: Request,
    ) -> Result<Decision, MoveError> {
        let (engine, limits) = (&mut self.engine, &self.control.limits(left));
        match is_swap2 {
            true if game.moves().is_empty() => Ok(Decision::Place(swap2::propose(
                engine,
                game.rule(),
                game.size(),
                limits,
                &mut self.random,
            ))),
            true => swap2::choose(engine, game, limits),
            false => Ok(Decision::Place(vec![engine.search(game, limits)?.best_move()])),
        }
    }
}

impl Player for Internal {
    fn control(&self) -> Control {
        self.control
    }

    fn begin(&mut self, game: &Game, seed: u64) -> Result<(), Fault> {
        self.engine.prepare(game.rule(), game.size());
        self.engine.clear();
        self.random = Rng::with_seed(seed);
        Ok(())
    }

    fn decide(&mut self, request: Request) -> Result<Decision, Fault> {
        self.think(request).map_err(|error| Fault::Refusal(error.to_string()))
    }
}
