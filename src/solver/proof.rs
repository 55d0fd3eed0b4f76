//! A proof, as JSON and as SGF. docs/solver.md gives the format.

use serde::{Deserialize, Serialize};

use crate::board::{Cell, Colour, Point, Size};
use crate::game::Game;
use crate::rules::Rule;
use crate::sgf;

const FORMAT: &str = "kagetsu-proof";
const VERSION: u32 = 1;
/// A tree repeats what a proof shares, and can be vastly larger.
const MOST_SGF_BYTES: usize = 64 << 20;

/// One move of the attacker's, and what follows each defence. A defence needs nothing to follow it
/// if the attacker can then make five.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub play: Point,
    /// Each with the number of the step that answers it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub defences: Vec<(Point, usize)>,
    /// The step that answers all other defences: the threat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub otherwise: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proof {
    #[serde(flatten)]
    header: Header,
    pub rule: Rule,
    pub size: Size,
    pub black: Vec<Point>,
    pub white: Vec<Point>,
    pub neutral: Vec<Point>,
    /// The attacker, who is to move.
    pub side: Colour,
    /// The proof starts with the first.
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Debug, thiserror::Error)]
pub enum ProofError {
    #[error("not a Kagetsu proof (one in SGF is for viewing only)")]
    Foreign,
    #[error("the proof has format {0}, and this Kagetsu reads format {VERSION}")]
    Version(u32),
    #[error("the proof is damaged: {0}")]
    Damaged(#[from] serde_json::Error),
    #[error("as SGF the proof would be over 64 MiB; give a name that does not end in .sgf")]
    TooLarge,
}

impl Proof {
    pub fn new(game: &Game, steps: Vec<Step>) -> Self {
        let points = |cell| game.board().points_holding(cell).into_iter().collect();
        Self {
            header: Header { format: FORMAT.to_owned(), version: VERSION },
            rule: game.rule(),
            size: game.size(),
            black: points(Cell::Black),
            white: points(Cell::White),
            neutral: points(Cell::Neutral),
            side: game.side_to_move(),
            steps,
        }
    }

    pub fn from_json(text: &str) -> Result<Self, ProofError> {
        if !text.contains(FORMAT) {
            return Err(ProofError::Foreign);
        }
        match serde_json::from_str::<Header>(text)? {
            header if header.format != FORMAT => Err(ProofError::Foreign),
            Header { version: VERSION, .. } => Ok(serde_json::from_str(text)?),
            header => Err(ProofError::Version(header.version)),
        }
    }

    pub fn to_json(&self) -> String {
        // A step to a line. No text in a proof is the user's, so this can match nothing else.
        serde_json::to_string(self)
            .expect("a proof is plain data")
            .replace("{\"play\"", "\n{\"play\"")
            + "\n"
    }

    pub fn to_sgf(&self) -> Result<String, ProofError> {
        let mut text = format!("(;{}", sgf::header(self.rule, self.size));
        for (property, points) in [("AB", &self.black), ("AW", &self.white)] {
            if !points.is_empty() {
                text += property;
                text.extend(
                    points.iter().map(|&point| format!("[{}]", sgf::point(self.size, point))),
                );
            }
        }
        text += &format!("PL[{}]", sgf::colour(self.side));
        self.write_step(0, &mut text)?;
        Ok(text + ")\n")
    }

    fn write_step(&self, index: usize, text: &mut String) -> Result<(), ProofError> {
        let (step, defender) = (&self.steps[index], sgf::colour(!self.side));
        *text += &format!("\n;{}[{}]", sgf::colour(self.side), sgf::point(self.size, step.play));
        let listed = step
            .defences
            .iter()
            .map(|&(point, next)| (format!(";{defender}[{}]", sgf::point(self.size, point)), next));
        let others = step.otherwise.map(|next| (format!(";{defender}[]C[Any other move]"), next));
        let variations: Vec<_> = listed.chain(others).collect();
        let [open, close] = if variations.len() > 1 { ["(", ")"] } else { ["", ""] };
        for (node, next) in variations {
            if text.len() > MOST_SGF_BYTES {
                return Err(ProofError::TooLarge);
            }
            *text += &(open.to_owned() + &node);
            self.write_step(next, text)?;
            *text += close;
        }
        Ok(())
    }
}
