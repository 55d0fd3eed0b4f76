//! Checking the file of a full proof, on all threads and a part at a time.

use std::io::Read;
use std::sync::Arc;

use rayon::prelude::*;

use crate::formats::full_proof::{Part, PlacedLemma, ProofReader};
use crate::formats::proof::ProofError;
use crate::proof::verify::{Flaw, Outline, Theorem, Thoroughness};

#[derive(Debug, thiserror::Error)]
pub enum CheckError {
    #[error(transparent)]
    Unreadable(#[from] ProofError),
    #[error(transparent)]
    Flawed(#[from] Flaw),
}

/// Runs on the current rayon pool. Returns what is proven, and how many defences were tried.
pub fn check_proof(
    file: impl Read + Send,
    thoroughness: Thoroughness,
) -> Result<(Theorem, u64), CheckError> {
    let (theorem, parts) = ProofReader::new(file)?;
    let mut outline = Outline::new(&theorem);
    let mut add = |part: Part| {
        part.lemmas.iter().try_for_each(|it| outline.add(&it.line, &it.lemma))?;
        Ok::<_, CheckError>(Arc::new(part))
    };
    let lemmas = parts.flat_map(|part| match part.map_err(CheckError::from).and_then(&mut add) {
        Ok(part) => (0..part.lemmas.len()).map(|index| Ok((part.clone(), index))).collect(),
        Err(error) => vec![Err(error)],
    });
    let check = |lemma: Result<(Arc<Part>, usize), CheckError>| {
        let (part, index) = lemma?;
        let PlacedLemma { line, lemma } = &part.lemmas[index];
        Ok::<_, CheckError>(theorem.check(line, (lemma, &part.steps), thoroughness)?)
    };
    let defences = lemmas.par_bridge().map(check).try_reduce(|| 0, |sum, more| Ok(sum + more))?;
    outline.conclude()?;
    Ok((theorem, defences))
}
