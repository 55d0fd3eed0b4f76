//! Games, openings, proofs and diagrams as bytes.

pub mod coloured_record;
pub mod diagram;
pub mod full_proof;
pub mod game_record;
mod json;
pub mod openings;
pub mod procedure_record;
pub mod proof;
pub mod record;
