//! A network's parameters, and their file. docs/training.md gives the format.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::features::FACTORS;
use super::layout::{HEAD_PARAMETERS, VIEW};
use crate::support::envelope::{Envelope, EnvelopeError};

const ENVELOPE: Envelope = Envelope { magic: b"KGTSUNET", version: VERSION, name: "network" };
const VERSION: u32 = 1;
const LENGTH: usize = Envelope::HEADER_BYTES + FACTORS * VIEW + 2 * HEAD_PARAMETERS;

/// Why a network file was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NetworkError {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is some other kind of file.
    #[error("not a Kagetsu network")]
    Foreign,
    /// A later Kagetsu wrote it.
    #[error("the network has format {0}, and this Kagetsu reads format {VERSION}")]
    Version(u32),
    /// It is cut short, or has bytes after its end.
    #[error("the network is damaged: it is not {LENGTH} bytes long")]
    Length,
    /// Its content has changed since it was written.
    #[error("the network is damaged: its checksum is wrong")]
    Checksum,
}

/// All parameters, in the fixed point of [`super::layout`].
#[derive(Clone, PartialEq, Eq)]
pub struct Weights {
    pub factors: Vec<[i8; VIEW]>,
    pub heads: Vec<i16>,
}

impl Weights {
    pub fn load(path: &Path) -> Result<Self, NetworkError> {
        let mut bytes = Vec::new();
        File::open(path)?.take(LENGTH as u64 + 1).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let body = match ENVELOPE.open(bytes) {
            Err(EnvelopeError::Foreign(_)) => return Err(NetworkError::Foreign),
            Err(EnvelopeError::Version { found, .. }) => return Err(NetworkError::Version(found)),
            _ if bytes.len() != LENGTH => return Err(NetworkError::Length),
            body => body.map_err(|_| NetworkError::Checksum)?,
        };
        let (factors, heads) = body.split_at(FACTORS * VIEW);
        Ok(Self {
            factors: factors.as_chunks().0.iter().map(|row| row.map(u8::cast_signed)).collect(),
            heads: heads.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect(),
        })
    }

    #[cfg(feature = "cli")]
    pub fn to_bytes(&self) -> Vec<u8> {
        ENVELOPE.wrap(&self.body())
    }

    pub fn checksum(&self) -> u32 {
        crc32fast::hash(&self.body())
    }

    fn body(&self) -> Vec<u8> {
        let factors = self.factors.as_flattened().iter().map(|factor| factor.cast_unsigned());
        factors.chain(self.heads.iter().flat_map(|weight| weight.to_le_bytes())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::network::Network;

    #[test]
    fn a_file_reads_back_whole() {
        let network = Network::embedded();
        assert!(Weights::from_bytes(&network.weights().to_bytes()).unwrap() == *network.weights());
    }

    #[test]
    fn each_kind_of_damage_is_named() {
        let refusal = |damage: fn(&mut Vec<u8>)| {
            let mut bytes = Network::embedded().weights().to_bytes();
            damage(&mut bytes);
            Weights::from_bytes(&bytes).err().unwrap()
        };
        assert!(matches!(refusal(Vec::clear), NetworkError::Foreign));
        assert!(matches!(refusal(|bytes| bytes[0] = b'P'), NetworkError::Foreign));
        assert!(matches!(refusal(|bytes| bytes[8] = 9), NetworkError::Version(9)));
        assert!(matches!(refusal(|bytes| bytes.truncate(10)), NetworkError::Length));
        assert!(matches!(refusal(|bytes| bytes.push(0)), NetworkError::Length));
        assert!(matches!(refusal(|bytes| bytes[5000] ^= 1), NetworkError::Checksum));
    }
}
