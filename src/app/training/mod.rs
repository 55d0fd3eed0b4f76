//! Making networks: self-play, its records, and the trainer. docs/training.md gives the recipe.

mod dataset;
mod float;
mod gradient;
mod muon;
mod optimiser;
mod parameters;
pub mod record;
mod relabel;
mod scale_fit;
pub mod selfplay;
pub mod tables;
#[cfg(test)]
mod tests;
mod trainer;

pub use dataset::Dataset;
pub use trainer::{Schedule, Trainer};
