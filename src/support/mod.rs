//! Small tools that know nothing of the game.

pub mod envelope;
#[cfg(feature = "study")]
pub mod files;
pub mod list;
#[cfg(feature = "study")]
pub mod lock;
pub mod memory;
#[cfg_attr(target_family = "wasm", path = "pages_wasm.rs")]
pub mod pages;
pub mod prefetch;
#[cfg(feature = "study")]
pub mod random;
#[cfg(feature = "study")]
pub mod shard;
pub mod stop;
