//! Matches and tournaments between engines. docs/matches.md is their manual.

mod competitor;
mod definition;
mod entrant;
mod export;
mod external;
mod folder;
mod internal;
mod openings;
mod play;
mod process;
mod program;
mod repeats;
mod report;
mod runner;
mod standings;
mod statistics;
pub mod tuning;

pub use definition::{Conditions, Definition};
pub use entrant::Entrant;
pub use folder::{Folder, Parts};
pub use openings::{Demand, Openings};
pub use report::Report;
pub use runner::Runner;
pub use standings::Standings;
pub use statistics::Sprt;
