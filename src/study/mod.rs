//! What takes many searches: playing a whole game, and reviewing one.

pub mod player;
pub mod review;
