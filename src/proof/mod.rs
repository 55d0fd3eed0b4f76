//! Finding forced wins, writing them out as proofs, and checking those.
//!
//! A VCF (victory by continuous fours) has two searches: a quick one for the leaves of the main
//! search, and a complete one. A VCT (victory by continuous threats) is found by df-pn. A win that
//! needs quiet moves is made of lemmas, which the `study` layer strings together.

mod dfpn;
mod extraction;
mod failures;
#[cfg(feature = "study")]
pub mod lemma;
mod limits;
mod mode;
mod moves;
mod numbers;
mod priors;
mod prover;
mod quick_vcf;
#[cfg(feature = "study")]
pub mod refuter;
mod sketch;
mod table;
pub mod tree;
mod vcf;
#[cfg(feature = "study")]
pub mod verify;
#[cfg(feature = "study")]
mod zone;

pub use extraction::Extraction;
pub use limits::{LimitReached, ProofLimits};
pub use mode::{Mode, ParseModeError};
pub use priors::PriorSchedule;
pub use prover::{ProofTables, Prover};
pub use quick_vcf::{Win, find_vcf, vcf_threat};
