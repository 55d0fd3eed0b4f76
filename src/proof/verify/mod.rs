//! Checks a proof with the slow referee. It uses nothing of `threats`, and nothing of the solver.

mod checker;
mod flaw;
mod lemmas;
mod start;

pub use checker::Thoroughness;
pub use flaw::Flaw;
pub use lemmas::{Outline, Theorem};

use super::tree::Proof;
use checker::Checker;

/// Returns how many defences were tried.
pub fn verify(proof: &Proof, thoroughness: Thoroughness) -> Result<u64, Flaw> {
    let stones = [&proof.black[..], &proof.white, &proof.neutral];
    let board = start::board(proof.rule, proof.size, stones)?;
    Checker::new((proof.rule, proof.side), (board, &[]), &proof.steps, thoroughness).check_steps()
}
