//! What the referee asks of an engine.

use std::time::Duration;

use crate::games::TimeControl;
use crate::games::any_game::AnyGame;
use crate::games::procedure::Action;

/// Why an engine forfeits a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// With the end of its standard error, if it wrote any.
    #[error("it crashed or quit{}", and_said(.0))]
    Crash(Option<String>),
    /// With what it did when it was sent the command.
    #[error("it does not know the command {command} ({reaction})")]
    Unknown { command: String, reaction: String },
    #[error("it could not be started: {0}")]
    Start(String),
    #[error("it refused the game: {0}")]
    Refusal(String),
    /// With its last error message, if it sent one.
    #[error("it did not answer in time{}", and_said(.0))]
    Late(Option<String>),
    #[error("it flooded its output")]
    Flood,
    #[error("it played an illegal move: {0}")]
    Illegal(String),
}

fn and_said(words: &Option<String>) -> String {
    words.as_ref().map_or(String::new(), |words| format!(", and said: {words}"))
}

/// One request to move.
#[derive(Clone, Copy)]
pub struct MoveRequest<'a> {
    pub any_game: &'a AnyGame,
    /// The player's game clock.
    pub left: Option<Duration>,
    /// When an answer is too late, tolerance included.
    pub allowed: Option<Duration>,
}

pub trait Competitor: Send {
    fn control(&self) -> TimeControl;

    /// Forgets all earlier games. `seed` decides whatever the player does at random.
    fn begin(&mut self, any_game: &AnyGame, seed: u64) -> Result<(), Fault>;

    /// Waits until the player can take a request. Its clock is not running yet.
    fn rest(&self) {}

    /// At least one action. Its points are on the board, but it may be illegal.
    fn decide(&mut self, request: MoveRequest) -> Result<Vec<Action>, Fault>;

    /// Follows a fault, after which the player's state is not to be trusted.
    fn restart(&mut self) {}
}
