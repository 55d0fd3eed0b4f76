//! A proof that is made of lemmas: lines of JSON, gzipped. docs/proofs.md gives the format.

use std::io::{self, BufRead, BufReader, Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::proof::{Header, ProofError};
use crate::position::board::Point;
use crate::proof::lemma::{Lemma, Refutation, Steps};
use crate::proof::tree::ProofStep;
use crate::proof::verify::Theorem;

const VERSION: u32 = 2;
const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];
/// A part is closed once it has so many steps, or lemmas and defences.
const PART_SIZE: usize = 100_000;
pub(super) const MOST_LINE_MIB: u64 = 64;

#[derive(Serialize, Deserialize)]
struct Head {
    #[serde(flatten)]
    header: Header,
    #[serde(flatten)]
    theorem: Theorem,
}

/// Some lemmas, and the steps that they share.
#[derive(Default, Serialize, Deserialize)]
pub struct Part {
    pub steps: Vec<ProofStep>,
    pub lemmas: Vec<PlacedLemma>,
}

#[derive(Serialize, Deserialize)]
pub struct PlacedLemma {
    /// Moves that lead to its position.
    pub line: Vec<Option<Point>>,
    #[serde(flatten)]
    pub lemma: Lemma,
}

/// Whether a file that begins so may be such a proof.
pub fn is_one(start: &[u8]) -> bool {
    start.starts_with(GZIP_MAGIC)
}

pub struct ProofWriter<W: Write> {
    out: GzEncoder<W>,
    steps: Steps,
    lemmas: Vec<PlacedLemma>,
    answers: usize,
}

impl<W: Write> ProofWriter<W> {
    pub fn new(theorem: &Theorem, out: W) -> io::Result<Self> {
        let out = GzEncoder::new(out, Compression::default());
        let mut writer = Self { out, steps: Steps::default(), lemmas: Vec::new(), answers: 0 };
        writer.write_line(&Head { header: Header::new(VERSION), theorem: theorem.clone() })?;
        Ok(writer)
    }

    /// A lemma must come after those that it links to.
    pub fn add(&mut self, line: &[Option<Point>], refutation: &Refutation) -> io::Result<()> {
        let lemma = self.steps.adopt(&refutation.lemma, &refutation.steps);
        self.answers += 1 + lemma.defences.len() + lemma.links.len();
        self.lemmas.push(PlacedLemma { line: line.to_vec(), lemma });
        let is_full = self.steps.all.len().max(self.answers) >= PART_SIZE;
        if is_full { self.close_part() } else { Ok(()) }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.close_part()?;
        self.out.finish()?.flush()
    }

    fn close_part(&mut self) -> io::Result<()> {
        let (steps, lemmas) =
            (std::mem::take(&mut self.steps).all, std::mem::take(&mut self.lemmas));
        self.answers = 0;
        if lemmas.is_empty() { Ok(()) } else { self.write_line(&Part { steps, lemmas }) }
    }

    fn write_line(&mut self, value: &impl Serialize) -> io::Result<()> {
        self.out.write_all(&serde_json::to_vec(value)?)?;
        self.out.write_all(b"\n")
    }
}

/// Gives the parts of a proof, one at a time.
pub struct ProofReader<R: Read>(BufReader<GzDecoder<R>>);

impl<R: Read> ProofReader<R> {
    pub fn new(file: R) -> Result<(Theorem, Self), ProofError> {
        let mut reader = Self(BufReader::new(GzDecoder::new(file)));
        if !reader.0.fill_buf()?.starts_with(b"{") {
            return Err(ProofError::Foreign);
        }
        let head: serde_json::Value = reader.read_line()?.ok_or(ProofError::Foreign)?;
        Header::deserialize(&head).map_err(|_| ProofError::Foreign)?.check(VERSION)?;
        Ok((Theorem::deserialize(&head)?, reader))
    }

    fn read_line<T: DeserializeOwned>(&mut self) -> Result<Option<T>, ProofError> {
        let mut line = Vec::new();
        match (&mut self.0).take(MOST_LINE_MIB << 20).read_until(b'\n', &mut line)? {
            0 => Ok(None),
            length if length as u64 == MOST_LINE_MIB << 20 => Err(ProofError::LongLine),
            _ => Ok(Some(serde_json::from_slice(&line)?)),
        }
    }
}

impl<R: Read> Iterator for ProofReader<R> {
    type Item = Result<Part, ProofError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_line().transpose()
    }
}
