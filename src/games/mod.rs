//! The games beyond plain five-in-a-row: opening procedures, three colours, and clocks.

pub mod any_game;
mod ending;
pub mod notation;
pub mod opening;
pub mod procedure;
mod side;
pub mod terms;
mod time_control;
pub mod timeline;
pub mod tricolour;

pub use ending::Ending;
pub use side::Side;
pub use time_control::{GameClock, TimeControl};
