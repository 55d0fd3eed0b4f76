//! The study board, without its server or its browser. docs/board.md is the manual.
//!
//! The page sends requests to a [`Session`], which answers each at once with a view, and never
//! searches. It gives orders to a [`Thinker`], which runs elsewhere and reports back. Both are
//! plain state machines, so a host can put them on threads or in web workers.

mod book_view;
mod job;
mod position_view;
mod refusal;
mod request;
mod session;
mod shelf;
#[cfg(test)]
mod tests;
mod thinker;
mod work;

pub use job::{Order, Report};
pub use refusal::Refusal;
pub use session::{MOST_FILE_BYTES, MOST_REQUEST_BYTES, Output, Session};
pub use shelf::Store;
pub use thinker::Thinker;
pub use work::Reading;
