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
//! | Play below full strength | A [`Level`] in the [`Options`] |
//! | Ask the network alone | [`Engine::policy`] |
//!
//! With no feature, this is the engine alone. The feature `study` adds what follows, and `cli`,
//! which is the default, adds the two programs too.
//!
//! | To | Use |
//! |---|---|
//! | Read and write game files | `Record` |
//! | Play under an opening rule | `ProcedureGame` and `Player` |
//! | Find the mistakes of a game | `Review` |
//! | Write a proof, and check one | `prove` and `verify` |

// The layers. Each may use only those that are named before it.
mod support;

mod position;

mod eval;

mod proof;

mod search;

mod engine;

// These are public for the programs and the benchmarks. They may change in any release.
#[cfg(feature = "study")]
#[doc(hidden)]
pub mod games;

#[cfg(feature = "study")]
#[doc(hidden)]
pub mod formats;

#[cfg(feature = "study")]
#[doc(hidden)]
pub mod book;

#[cfg(feature = "study")]
#[doc(hidden)]
pub mod study;

#[cfg(feature = "study")]
mod library;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod app;

pub use engine::level::{Level, LevelError};
pub use engine::solver::{Solution, Verdict, solve};
pub use engine::{Engine, Evaluation, Options};
pub use eval::Score;
pub use eval::network::{Network, NetworkError};
#[cfg(feature = "study")]
pub use library::*;
pub use position::board::{
    Cell, Colour, ParseColourError, ParsePointError, Point, Size, SizeError,
};
pub use position::game::{Game, MoveError, Outcome};
pub use position::rules::{Foul, ParseRuleError, Rule};
pub use proof::{Mode, ParseModeError};
pub use search::{Analysis, Clock, Limits, Line};
pub use support::stop::Stop;
