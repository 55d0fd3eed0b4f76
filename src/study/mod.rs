//! What takes many searches: playing a whole game, reviewing one, solving one, and the study board.

pub mod board;
pub mod player;
pub mod review;
pub mod solving;
pub mod web;
