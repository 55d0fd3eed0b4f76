//! The positions in which no VCF was found.
//!
//! A long search mostly waits for these lookups, so each is one cache line that can be prefetched.

use crate::support::prefetch::prefetch;

const SLOTS: usize = 5;
/// The mean number of entries in a bucket at which the table grows.
const CROWDED: usize = 3;
const FEWEST_BUCKETS: usize = 16;

/// How far a line of fours may still stray. A later pass counts as more, whatever is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Credit {
    /// What a four that costs nothing restores it to.
    pub full: u8,
    pub left: u8,
}

impl Credit {
    /// It never runs out, and marks a position that has no VCF at all.
    pub const ENDLESS: Self = Self::of(u8::MAX);

    pub const fn of(full: u8) -> Self {
        Self { full, left: full }
    }

    pub fn less(self, cost: u8) -> Option<Self> {
        Some(Self { left: self.left.checked_sub(cost)?, ..self })
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct FailureBucket {
    hashes: [u64; SLOTS],
    credits: [Credit; SLOTS],
    /// The bits in the count of nodes that each failure took; 0 marks a free slot.
    worths: [u8; SLOTS],
}

impl FailureBucket {
    const EMPTY: Self = Self { hashes: [0; _], credits: [Credit::of(0); _], worths: [0; _] };

    /// Without a branch, which could not be predicted.
    #[inline(always)]
    fn find(&self, hash: u64) -> Option<usize> {
        let add = |bits: u32, &other| bits << 1 | u32::from(other == hash);
        let slot = self.hashes.iter().rev().fold(0, add).trailing_zeros() as usize;
        (slot < SLOTS && self.worths[slot] != 0).then_some(slot)
    }
}

/// It starts small, so that an easy problem stays in the cache. A full bucket forgets the failure
/// that took the least work.
pub struct Failures {
    /// A power of two of them.
    buckets: Vec<FailureBucket>,
    most_buckets: usize,
    count: usize,
}

impl Failures {
    pub fn new(bytes: usize) -> Self {
        // While it grows, the old half is still there.
        let most_buckets = bytes / 3 * 2 / size_of::<FailureBucket>();
        Self { buckets: vec![FailureBucket::EMPTY; FEWEST_BUCKETS], most_buckets, count: 0 }
    }

    #[inline(always)]
    fn index(&self, hash: u64) -> usize {
        hash as usize & (self.buckets.len() - 1)
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(&self.buckets[self.index(hash)]);
    }

    /// The credit with which this position last failed.
    #[inline(always)]
    pub fn get(&self, hash: u64) -> Option<Credit> {
        let bucket = &self.buckets[self.index(hash)];
        bucket.find(hash).map(|slot| bucket.credits[slot])
    }

    pub fn insert(&mut self, hash: u64, credit: Credit, nodes: u64) {
        let buckets = self.buckets.len();
        if self.count >= CROWDED * buckets && 2 * buckets <= self.most_buckets {
            self.grow();
        }
        self.put(hash, credit, (nodes + 1).ilog2() as u8 + 1);
    }

    /// Keeps only the failures that hold whatever the credit stands for.
    pub fn keep_final(&mut self) {
        for bucket in &mut self.buckets {
            for slot in 0..SLOTS {
                if bucket.worths[slot] != 0 && bucket.credits[slot] != Credit::ENDLESS {
                    (bucket.hashes[slot], bucket.worths[slot]) = (0, 0);
                    self.count -= 1;
                }
            }
        }
    }

    #[inline(always)]
    fn put(&mut self, hash: u64, credit: Credit, worth: u8) {
        let index = self.index(hash);
        let bucket = &mut self.buckets[index];
        let cheapest = (0..SLOTS).min_by_key(|&slot| bucket.worths[slot]);
        let slot = bucket.find(hash).or(cheapest).expect("a bucket has slots");
        self.count += usize::from(bucket.worths[slot] == 0);
        (bucket.hashes[slot], bucket.credits[slot], bucket.worths[slot]) = (hash, credit, worth);
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![FailureBucket::EMPTY; 2 * self.buckets.len()];
        self.count = 0;
        for bucket in std::mem::replace(&mut self.buckets, larger) {
            for slot in (0..SLOTS).filter(|&slot| bucket.worths[slot] != 0) {
                self.put(bucket.hashes[slot], bucket.credits[slot], bucket.worths[slot]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use ahash::AHashMap;

    use super::*;

    #[test]
    fn it_agrees_with_a_map_but_for_what_it_forgets() {
        let (mut failures, mut map) = (Failures::new(1 << 20), AHashMap::new());
        let mut random = fastrand::Rng::with_seed(1);
        let hashes: Vec<u64> = (0..5000).map(|_| random.u64(..)).collect();
        for _ in 0..8000 {
            let (hash, credit) = (hashes[random.usize(..5000)], Credit::of(random.u8(250..)));
            failures.insert(hash, credit, random.u64(..100));
            map.insert(hash, credit);
        }
        for _ in 0..2 {
            let known = hashes.iter().filter_map(|hash| Some((hash, failures.get(*hash)?)));
            let count = known.inspect(|(hash, credit)| assert_eq!(map[*hash], *credit)).count();
            assert!(count == failures.count && count * 10 > map.len() * 9, "{count}");
            failures.keep_final();
            map.retain(|_, credit| *credit == Credit::ENDLESS);
        }
    }

    #[test]
    fn it_stays_within_its_bytes_and_keeps_what_was_costly() {
        let (mut failures, mut random) = (Failures::new(1 << 16), fastrand::Rng::with_seed(1));
        failures.insert(7, Credit::ENDLESS, 1000);
        (0..50_000).for_each(|_| failures.insert(random.u64(..), Credit::of(2), random.u64(..9)));
        assert_eq!(size_of_val(&failures.buckets[..]), 1 << 15);
        assert_eq!(failures.get(7), Some(Credit::ENDLESS));
    }
}
