//! Checking the file of a proof. A full one is checked on all threads, and a part at a time.

use std::io::Read;
use std::sync::Arc;

use rayon::prelude::*;

use crate::formats::full_proof::{self, Part, PlacedLemma, ProofReader};
use crate::formats::proof::ProofError;
use crate::position::board::{Cell, Colour, Point, Size};
use crate::position::game::Game;
use crate::position::rules::Rule;
use crate::proof::tree::Proof;
use crate::proof::verify::{Flaw, Outline, Thoroughness, verify};
use crate::support::files;

#[derive(Debug, thiserror::Error)]
pub enum CheckError {
    #[error(transparent)]
    Unreadable(#[from] ProofError),
    #[error(transparent)]
    Flawed(#[from] Flaw),
}

/// What a proof shows, and how many defences were tried.
pub struct Checked {
    pub game: Game,
    pub winner: Colour,
    pub defences: u64,
}

/// Takes either format. It runs on the current rayon pool.
pub fn check_any(
    mut file: impl Read + Send,
    thoroughness: Thoroughness,
) -> Result<Checked, CheckError> {
    let mut start = Vec::new();
    (&mut file).take(2).read_to_end(&mut start).map_err(ProofError::from)?;
    let file = start.chain(file);
    if full_proof::is_one(&start) {
        return check_lemmas(file, thoroughness);
    }
    let proof = Proof::from_json(&files::text(&files::read_all(file).map_err(ProofError::from)?))?;
    let defences = verify(&proof, thoroughness)?;
    let game =
        set_up(proof.rule, proof.size, [&proof.black, &proof.white, &proof.neutral], proof.side);
    Ok(Checked { game, winner: proof.side, defences })
}

fn set_up(rule: Rule, size: Size, stones: [&[Point]; 3], side: Colour) -> Game {
    let stones = stones.into_iter().zip([Cell::Black, Cell::White, Cell::Neutral]);
    let stones = stones.flat_map(|(points, cell)| points.iter().map(move |&point| (point, cell)));
    Game::set_up(rule, size, stones, side).expect("the stones have been checked")
}

fn check_lemmas(file: impl Read + Send, thoroughness: Thoroughness) -> Result<Checked, CheckError> {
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
    let game =
        set_up(theorem.rule, theorem.size, [&theorem.black, &theorem.white, &[]], theorem.side);
    Ok(Checked { game, winner: theorem.winner(), defences })
}
