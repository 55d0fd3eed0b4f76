//! The envelope of our binary files: eight letters, a version, a checksum, and the body.

pub struct Envelope {
    pub magic: &'static [u8; 8],
    pub version: u32,
    /// What users call such a file.
    pub name: &'static str,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum EnvelopeError {
    #[error("not a Kagetsu {0}")]
    Foreign(&'static str),
    #[error("the {name} has format {found}, and this Kagetsu reads format {known}")]
    Version { name: &'static str, found: u32, known: u32 },
    #[error("the {0} is damaged")]
    Damaged(&'static str),
}

impl Envelope {
    pub const HEADER_BYTES: usize = 16;

    #[cfg(feature = "study")]
    pub fn wrap(&self, body: &[u8]) -> Vec<u8> {
        let checksum = crc32fast::hash(body).to_le_bytes();
        [&self.magic[..], &self.version.to_le_bytes(), &checksum, body].concat()
    }

    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8], EnvelopeError> {
        let rest = bytes.strip_prefix(self.magic).ok_or(EnvelopeError::Foreign(self.name))?;
        let (&version, rest) = rest.split_first_chunk().ok_or(self.damaged())?;
        let (name, found, known) = (self.name, u32::from_le_bytes(version), self.version);
        if found != known {
            return Err(EnvelopeError::Version { name, found, known });
        }
        let (&checksum, body) = rest.split_first_chunk().ok_or(self.damaged())?;
        (u32::from_le_bytes(checksum) == crc32fast::hash(body))
            .then_some(body)
            .ok_or(self.damaged())
    }

    pub fn damaged(&self) -> EnvelopeError {
        EnvelopeError::Damaged(self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_change_and_every_cut_is_noticed() {
        let format = Envelope { magic: b"KGTSUXXX", version: 1, name: "file" };
        let bytes = format.wrap(b"body");
        assert_eq!(format.open(&bytes), Ok(&b"body"[..]));
        for index in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[index] ^= 2;
            let expected = match index {
                0..8 => "not a Kagetsu file",
                8..12 => "and this Kagetsu reads format 1",
                _ => "the file is damaged",
            };
            assert!(format.open(&changed).unwrap_err().to_string().ends_with(expected));
            assert!(format.open(&bytes[..index]).is_err());
        }
    }
}
