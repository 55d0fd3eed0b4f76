//! Asking for no more memory than the system has.

use memmap2::MmapMut;

/// Left for all that is not a table: a failure to allocate that would end the process.
const HEADROOM: usize = 32 << 20;
/// So little is not worth asking about.
const TRIFLE: usize = 1 << 20;

/// `bytes`, halved until the system can give that much and more.
pub fn affordable(mut bytes: usize) -> usize {
    while bytes > TRIFLE && MmapMut::map_anon(bytes.saturating_add(HEADROOM)).is_err() {
        bytes /= 2;
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_cannot_be_had_is_cut() {
        assert_eq!(affordable(8 << 20), 8 << 20);
        assert!((8 << 20..usize::MAX / 2).contains(&affordable(usize::MAX)));
    }
}
