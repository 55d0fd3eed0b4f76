//! A Gomoku and Renju engine.
//!
//! ```
//! use kagetsu::{Engine, Game, Limits, Rule, Size};
//!
//! let mut game = Game::new(Rule::Renju, Size::default());
//! for point in ["h8", "h9", "i9"] {
//!     game.play(point.parse()?)?;
//! }
//! let analysis = Engine::default().search(&game, &Limits::nodes(10_000))?;
//! game.play(analysis.best_move())?;
//! println!("{game}\nWhite's score: {}", analysis.score());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Keep a game, and judge its moves | [`Game`] |
//! | Find a move | [`Engine::search`] within [`Limits`] |
//! | Watch a search, and end it early | [`Engine::search_with_progress`] and [`Stop`] |
//! | Prove a win | [`solve`] |
//!
//! The default feature `cli` holds the two programs. Without it, this is the engine alone.

// The programs use parts of the engine's layers that the library alone does not.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod board;
mod engine;
mod eval;
mod game;
mod level;
mod list;
mod memory;
mod prefetch;
mod prover;
mod rules;
mod search;
mod solver;
mod stop;
mod threats;

#[cfg(feature = "cli")]
mod agent;
#[cfg(feature = "cli")]
mod arena;
#[cfg(feature = "cli")]
mod as_text;
#[cfg(feature = "cli")]
mod book;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod drawing;
#[cfg(feature = "cli")]
mod files;
#[cfg(feature = "cli")]
mod opening;
#[cfg(feature = "cli")]
mod procedure;
#[cfg(feature = "cli")]
mod protocol;
#[cfg(feature = "cli")]
mod record;
#[cfg(feature = "cli")]
mod review;
#[cfg(feature = "cli")]
mod sealed;
#[cfg(feature = "cli")]
mod shard;
#[cfg(feature = "cli")]
mod sitting;
#[cfg(feature = "cli")]
mod terms;
#[cfg(feature = "cli")]
mod training;
#[cfg(feature = "cli")]
mod tricolour;

pub use board::{Cell, Colour, ParseColourError, ParsePointError, Point, Size, SizeError};
pub use engine::{Engine, Evaluation, Options};
pub use eval::Score;
pub use eval::network::{Network, NetworkError};
pub use game::{Game, MoveError, Outcome};
pub use rules::{Foul, ParseRuleError, Rule};
pub use search::{Analysis, Clock, Limits, Line};
pub use solver::{Mode, Solution, Verdict, solve};
pub use stop::Stop;
