//! What the feature `study` promises to other programs. These types wrap those of the layers below,
//! which are then free to change.

mod procedure;
mod proof;
mod record;
mod review;
#[cfg(test)]
mod tests;

pub use procedure::{ActionError, Player, ProcedureGame};
pub use proof::{ProofError, Proven, prove, verify};
pub use record::{Reading, Record, RecordError};
pub use review::Review;

pub use crate::formats::record::{Format, ParseFormatError, Written};
pub use crate::games::procedure::{Action, ParseActionError, Procedure, ProcedureError};
pub use crate::study::review::Blame;
