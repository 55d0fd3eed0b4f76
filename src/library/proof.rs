//! Proofs as files.

use std::io::{self, Read};

use crate::engine::Options;
use crate::engine::solver::{Solution, solve_within};
use crate::position::board::Colour;
use crate::position::game::{Game, MoveError};
use crate::proof::Mode;
use crate::proof::verify::Thoroughness;
use crate::search::Limits;
use crate::study::solving::checking::{CheckError, check_any};
use crate::support::stop::Stop;

/// What a proof shows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proven {
    /// The position, as a set-up.
    pub game: Game,
    /// Who wins it against every defence.
    pub winner: Colour,
}

/// Why a file proves nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProofError {
    /// It is no proof, or is damaged.
    #[error("{0}")]
    Unreadable(String),
    /// It has a gap or a bad move. The text names the line.
    #[error("the proof fails: {0}")]
    Flawed(String),
    /// The check did not come to its end.
    #[error("the check was stopped")]
    Stopped,
}

/// As [`solve`](crate::solve), and for a win also gives the file of its proof.
///
/// ```
/// use kagetsu::{Colour, Limits, Mode, Options, Record, Stop, prove, verify};
///
/// let game = Record::read(b"h8 h9 i9 a1 j8 a15", None, None)?.records[0].game()?;
/// let (_, proof) = prove(game.game(), Mode::Vct, &Options::default(), &Limits::default())?;
/// assert_eq!(verify(proof.unwrap().as_slice(), &Stop::default())?.winner, Colour::Black);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn prove(
    game: &Game,
    mode: Mode,
    options: &Options,
    limits: &Limits,
) -> Result<(Solution, Option<Vec<u8>>), MoveError> {
    let mut solution = solve_within(game, mode, (options, limits), true)?;
    let file = solution.proof.take().map(|proof| proof.to_json().into_bytes());
    Ok((solution, file))
}

/// Checks a proof of either format against every legal defence, on the current rayon pool. It trusts
/// nothing but the referee.
pub fn verify(file: impl Read + Send, stop: &Stop) -> Result<Proven, ProofError> {
    match check_any(Stoppable(file, stop), Thoroughness::Zones) {
        Err(_) if stop.is_raised() => Err(ProofError::Stopped),
        Ok(checked) => Ok(Proven { game: checked.game, winner: checked.winner }),
        Err(CheckError::Unreadable(error)) => Err(ProofError::Unreadable(error.to_string())),
        Err(CheckError::Flawed(flaw)) => Err(ProofError::Flawed(flaw.to_string())),
    }
}

/// A file that ends in an error once it is not wanted.
struct Stoppable<'a, R>(R, &'a Stop);

impl<R: Read> Read for Stoppable<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.is_raised() { Err(io::ErrorKind::Other.into()) } else { self.0.read(buffer) }
    }
}
