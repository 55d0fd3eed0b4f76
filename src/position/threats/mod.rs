//! The fast rules: line patterns, the threats that they add up to, and what must answer them.
//!
//! Each empty point has a [`Code`] for each of its four lines. Tables made from the rule turn a
//! code into a [`Shape`], and four shapes into a [`Threat`]. A [`Position`] keeps all of these
//! current as moves are made and undone.

mod code;
mod defence;
mod foul;
mod hash;
mod index;
mod neighbours;
mod position;
mod shape;
mod tables;
#[cfg(test)]
pub mod tests;
mod threat;

pub use code::{Code, Half};
pub use defence::{Forced, Replies};
pub use hash::hash_of;
#[cfg(feature = "study")]
pub use hash::{WHITE_TO_MOVE, stone_key};
pub use neighbours::Neighbours;
pub use position::Position;
pub use shape::{Shape, Shapes, Steps};
pub use tables::Tables;
pub use threat::Threat;
