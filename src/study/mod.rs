//! What takes many searches: playing a whole game, reviewing one, and solving one.

pub mod player;
pub mod review;
pub mod solving;
