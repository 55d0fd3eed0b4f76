//! A proof, as JSON and as SGF. docs/proofs.md gives the format.

use serde::{Deserialize, Serialize};

use crate::formats::record::{Builder, sgf};
use crate::position::board::Colour;
use crate::proof::tree::Proof;

const FORMAT: &str = "kagetsu-proof";
const VERSION: u32 = 1;
/// A tree repeats what a proof shares, and can be vastly larger.
const MOST_SGF_MOVES: usize = 5_000_000;

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    format: String,
    version: u32,
}

impl Header {
    pub fn new(version: u32) -> Self {
        Self { format: FORMAT.to_owned(), version }
    }

    pub fn check(&self, version: u32) -> Result<(), ProofError> {
        match self {
            _ if self.format != FORMAT => Err(ProofError::Foreign),
            _ if self.version != version => Err(ProofError::Version(self.version)),
            _ => Ok(()),
        }
    }
}

#[derive(Serialize)]
struct File<'a> {
    #[serde(flatten)]
    header: Header,
    #[serde(flatten)]
    proof: &'a Proof,
}

#[derive(Debug, thiserror::Error)]
pub enum ProofError {
    #[error("not a Kagetsu proof (one in SGF is for viewing only)")]
    Foreign,
    #[error(
        "the proof has format {0}, and this Kagetsu reads format 1, or format 2 if it is gzipped"
    )]
    Version(u32),
    #[error("the proof is damaged")]
    Damaged(#[from] serde_json::Error),
    #[error("the proof is damaged, or cannot be read")]
    Unreadable(#[from] std::io::Error),
    #[error("a line of the proof is longer than {} MiB", super::full_proof::MOST_LINE_MIB)]
    LongLine,
    #[error(
        "as SGF the proof would have over 5 million moves; give a name that does not end in .sgf"
    )]
    TooLarge,
}

impl Proof {
    pub fn from_json(text: &str) -> Result<Self, ProofError> {
        if !text.contains(FORMAT) {
            return Err(ProofError::Foreign);
        }
        // Only the first value is read, so that an unzipped proof of format 2 is known for one.
        Header::deserialize(&mut serde_json::Deserializer::from_str(text))?.check(VERSION)?;
        Ok(serde_json::from_str(text)?)
    }

    pub fn to_json(&self) -> String {
        let header = Header::new(VERSION);
        // A step to a line. No text in a proof is the user's, so this can match nothing else.
        serde_json::to_string(&File { header, proof: self })
            .expect("a proof is plain data")
            .replace("{\"play\"", "\n{\"play\"")
            + "\n"
    }

    pub fn to_sgf(&self) -> Result<String, ProofError> {
        let mut builder = Builder::new(self.size);
        (builder.record.rule, builder.record.first) = (Some(self.rule), self.side);
        for (colour, points) in [(Colour::Black, &self.black), (Colour::White, &self.white)] {
            points
                .iter()
                .for_each(|&point| builder.place(point, colour).expect("the stones are a game's"));
        }
        self.unfold(0, &mut builder)?;
        Ok(sgf::write(&builder.finish()))
    }

    fn unfold(&self, index: usize, builder: &mut Builder) -> Result<(), ProofError> {
        let step = &self.steps[index];
        builder.play(Some(step.play)).expect("a proof's moves are legal");
        let depth = builder.depth();
        let listed = step.defences.iter().map(|&(point, next)| (Some(point), next));
        for (defence, next) in listed.chain(step.otherwise.map(|next| (None, next))) {
            if builder.record.nodes.len() > MOST_SGF_MOVES {
                return Err(ProofError::TooLarge);
            }
            builder.back_to(depth);
            builder.play(defence).expect("a proof's moves are legal");
            if defence.is_none() {
                builder.note().say("Any other move");
            }
            self.unfold(next, builder)?;
        }
        Ok(())
    }
}
