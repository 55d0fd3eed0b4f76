//! The solver's bounded table.

use ahash::AHashMap;

pub trait Remembered {
    /// The memory that the entry owns outside the table.
    fn heap_bytes(&self) -> usize {
        0
    }

    /// How much would be lost by forgetting the entry, from 0 to 63.
    fn worth(&self) -> u32;
}

/// It starts small, so that an easy problem stays in the cache. When it is full it forgets the half
/// that took the least work.
pub struct BoundedTable<T> {
    entries: AHashMap<u64, T>,
    most_entries: usize,
    heap_bytes: usize,
    most_heap_bytes: usize,
}

impl<T: Remembered> BoundedTable<T> {
    /// `heap_per_entry` is what an entry is expected to own.
    pub fn new(bytes: usize, heap_per_entry: usize) -> Self {
        // The map has a power of two of slots, and while it grows, the old half is still there.
        // Under half are filled, or it would grow again to be rid of the marks of removed entries.
        let slot = (size_of::<(u64, T)>() + 1) * 3 / 2;
        let slots = 1 << (bytes / (slot + heap_per_entry * 2 / 5)).max(1024).ilog2();
        let most_heap_bytes = bytes.saturating_sub(slots * slot).max(1 << 16);
        Self {
            entries: AHashMap::new(),
            most_entries: slots * 2 / 5,
            heap_bytes: 0,
            most_heap_bytes,
        }
    }

    #[inline(always)]
    pub fn get(&self, hash: u64) -> Option<&T> {
        self.entries.get(&hash)
    }

    pub fn remove(&mut self, hash: u64) -> Option<T> {
        self.entries.remove(&hash).inspect(|entry| self.heap_bytes -= entry.heap_bytes())
    }

    pub fn insert(&mut self, hash: u64, entry: T) {
        if self.entries.len() >= self.most_entries || self.heap_bytes >= self.most_heap_bytes {
            self.forget_half();
        }
        self.heap_bytes += entry.heap_bytes();
        if let Some(old) = self.entries.insert(hash, entry) {
            self.heap_bytes -= old.heap_bytes();
        }
    }

    pub fn retain(&mut self, keep: impl Fn(u64, &T) -> bool) {
        self.entries.retain(|&hash, entry| keep(hash, entry));
        self.heap_bytes = self.entries.values().map(T::heap_bytes).sum();
    }

    #[cold]
    fn forget_half(&mut self) {
        // Bits of the hash split equal worths, in the same way in every run.
        let rank = |hash: u64, entry: &T| {
            (entry.worth().min(63) * 16) as usize + (hash >> 20) as usize % 16
        };
        let mut counts = [0; 64 * 16];
        self.entries.iter().for_each(|(&hash, entry)| counts[rank(hash, entry)] += 1);
        let mut left = self.entries.len() / 2;
        let median = counts
            .iter()
            .take_while(|&&count| left.checked_sub(count).inspect(|&rest| left = rest).is_some())
            .count();
        self.retain(|hash, entry| rank(hash, entry) > median);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Remembered for u32 {
        fn worth(&self) -> u32 {
            *self
        }
    }

    #[test]
    fn it_stays_within_its_bytes_and_keeps_what_was_costly() {
        let (mut memory, mut random) = (BoundedTable::new(1 << 18, 0), fastrand::Rng::with_seed(1));
        memory.insert(7, 40);
        for _ in 0..100_000 {
            memory.insert(random.u64(..), random.u32(..3));
            assert!(memory.entries.capacity() * 8 / 7 * 17 * 3 / 2 <= 1 << 18);
        }
        assert_eq!(memory.get(7), Some(&40));
    }
}
