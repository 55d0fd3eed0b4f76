//! The transposition table, shared by all threads without a lock.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::depth::PLY;
use crate::eval::{Score, StaticEvaluation, Swing};
use crate::position::board::Point;
use crate::support::memory;
use crate::support::pages::Pages;
use crate::support::prefetch::prefetch;

/// `check` is the hash combined with `data` by exclusive or. If two threads write a slot at once
/// and each leaves one word, the words no longer fit together, and the slot matches no position.
struct Slot {
    check: AtomicU64,
    data: AtomicU64,
}

type Bucket = [Slot; 4];
const _: () = assert!(size_of::<Bucket>() == 64);

const MIN_BYTES: usize = 1 << 16;
/// Above this size, mapping a new table is quicker than zeroing the old one.
const REMAP_BYTES: usize = 32 << 20;
/// A cautious guess at how fast the system zeroes new pages. A virtual machine did twice this.
const ZEROED_PER_SECOND: f64 = 128e6;
/// Depths are stored in quarters of a ply.
const DEPTH_STEP: i32 = PLY / 4;
/// An evaluation's value is stored in 12 bits, with this added. That holds odds of 25,000 to 1.
const VALUE_OFFSET: i32 = 1 << 11;
const NO_VALUE: u64 = (1 << 12) - 1;
const AGE_SHIFT: u32 = 59;
const AGES: u8 = 1 << (64 - AGE_SHIFT);

/// How a stored score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// Only the evaluation is known.
    None,
    Upper,
    Lower,
    Exact,
}

impl Bound {
    pub fn of(score: Score, alpha: Score, beta: Score) -> Self {
        match score {
            _ if score >= beta => Self::Lower,
            _ if score <= alpha => Self::Upper,
            _ => Self::Exact,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableEntry {
    pub best: Option<Point>,
    pub score: Score,
    pub evaluation: Option<StaticEvaluation>,
    pub depth: i32,
    pub bound: Bound,
    /// Whether the quick search has looked for a VCF here, and found none.
    pub no_vcf: bool,
}

impl TableEntry {
    pub const UNKNOWN: Self = Self {
        best: None,
        score: Score::DRAW,
        evaluation: None,
        depth: 0,
        bound: Bound::None,
        no_vcf: false,
    };

    pub fn is_at_least(&self, score: Score) -> bool {
        matches!(self.bound, Bound::Lower | Bound::Exact) && self.score >= score
    }

    pub fn is_at_most(&self, score: Score) -> bool {
        matches!(self.bound, Bound::Upper | Bound::Exact) && self.score <= score
    }

    pub fn proves_win(&self) -> bool {
        self.score.is_win() && self.is_at_least(self.score)
    }

    pub fn proves_loss(&self) -> bool {
        self.score.is_loss() && self.is_at_most(self.score)
    }

    /// Whether the entry answers a search of `depth` in this window. A proof holds at any depth.
    pub fn settles(&self, alpha: Score, beta: Score, depth: i32) -> bool {
        let deep = self.depth + DEPTH_STEP > depth;
        self.is_at_least(beta) && (deep || self.score.is_win())
            || self.is_at_most(alpha) && (deep || self.score.is_loss())
    }

    /// The result is never 0, because 0 marks an empty slot.
    fn pack(self, age: u8) -> u64 {
        let evaluation =
            self.evaluation.map_or(NO_VALUE << 16, |StaticEvaluation { value, rise, fall }| {
                let value = (value - Score::DRAW + VALUE_OFFSET).clamp(1, NO_VALUE as i32 - 1);
                (value as u64) << 16 | rise.to_bits() << 28 | fall.to_bits() << 55
            });
        u64::from(self.score.to_bits().cast_unsigned())
            | evaluation
            | (self.best.unwrap_or(Point::NOWHERE).index() as u64) << 32
            | ((self.depth / DEPTH_STEP).clamp(0, 1023) as u64) << 42
            | (self.bound as u64) << 52
            | u64::from(self.no_vcf) << 54
            | u64::from(age) << AGE_SHIFT
    }

    #[inline(always)]
    fn unpack(data: u64) -> Self {
        let (best, value) = (Point::from_index((data >> 32) as usize), data >> 16 & NO_VALUE);
        Self {
            best: (best != Point::NOWHERE).then_some(best),
            score: Score::from_bits(data as i16),
            evaluation: (value != NO_VALUE).then(|| StaticEvaluation {
                value: Score::DRAW + (value as i32 - VALUE_OFFSET),
                rise: Swing::from_bits(data >> 28),
                fall: Swing::from_bits(data >> 55),
            }),
            depth: (data >> 42 & 1023) as i32 * DEPTH_STEP,
            bound: match data >> 52 & 3 {
                0 => Bound::None,
                1 => Bound::Upper,
                2 => Bound::Lower,
                _ => Bound::Exact,
            },
            no_vcf: data >> 54 & 1 != 0,
        }
    }
}

pub struct Table {
    memory: Pages,
    age: u8,
    used: bool,
}

impl Table {
    /// A table of at most `bytes`, or of less if the system cannot give that much.
    pub fn new(bytes: usize) -> Self {
        let map = |bytes| Pages::new(bytes / size_of::<Bucket>() * size_of::<Bucket>());
        let mut sizes =
            memory::halves(bytes).take_while(|&bytes| bytes > MIN_BYTES).chain([MIN_BYTES]);
        let memory = sizes.find_map(map).expect("there is memory for the smallest hash table");
        Self { memory, age: 0, used: false }
    }

    #[inline(always)]
    fn buckets(&self) -> &[Bucket] {
        let count = self.memory.len() / size_of::<Bucket>();
        // SAFETY: the pages are ours, aligned for a slot, zeroed, and only ever seen as these atomics.
        unsafe { std::slice::from_raw_parts(self.memory.as_mut_ptr().cast(), count) }
    }

    #[inline(always)]
    fn bucket(&self, hash: u64) -> &Bucket {
        let buckets = self.buckets();
        &buckets[((u128::from(hash) * buckets.len() as u128) >> 64) as usize]
    }

    pub fn clear(&mut self) {
        self.age = 0;
        if !std::mem::take(&mut self.used) {
            return;
        }
        if self.memory.len() > REMAP_BYTES {
            // The old table is freed first, so that both are never in memory at once.
            let bytes = std::mem::replace(self, Self::new(0)).memory.len();
            *self = Self::new(bytes);
        } else {
            for slot in self.buckets().as_flattened() {
                slot.check.store(0, Relaxed);
                slot.data.store(0, Relaxed);
            }
        }
    }

    /// Lets the entries of earlier searches be replaced first. The search may last for `time`.
    pub fn begin_search(&mut self, time: Option<Duration>) {
        // Huge pages make probes quicker, because the processor then caches the addresses of the
        // whole table. But the first few probes make the system zero all of it, and that cannot be
        // interrupted. So we ask for them only if the search lasts longer than the zeroing.
        if time.is_none_or(|time| time.as_secs_f64() * ZEROED_PER_SECOND > self.memory.len() as f64)
        {
            self.memory.prefer_huge();
        }
        self.age = (self.age + 1) % AGES;
        self.used = true;
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(self.bucket(hash));
    }

    /// The entry of a position at `ply`, or [`TableEntry::UNKNOWN`].
    #[inline(always)]
    pub fn probe(&self, hash: u64, ply: usize) -> TableEntry {
        for slot in self.bucket(hash) {
            let data = slot.data.load(Relaxed);
            if slot.check.load(Relaxed) ^ data == hash && data != 0 {
                let entry = TableEntry::unpack(data);
                return TableEntry { score: entry.score.delayed(ply as i32), ..entry };
            }
        }
        TableEntry::UNKNOWN
    }

    /// The share of slots in use, from a sample.
    #[cfg(feature = "cli")]
    pub fn usage(&self) -> f64 {
        let slots = self.buckets().as_flattened();
        let sample = &slots[..slots.len().min(1 << 14)];
        sample.iter().filter(|slot| slot.data.load(Relaxed) != 0).count() as f64
            / sample.len() as f64
    }

    /// Each hash with its entry.
    #[cfg(feature = "cli")]
    pub fn export(&self) -> impl Iterator<Item = (u64, TableEntry)> {
        self.buckets().as_flattened().iter().filter_map(|slot| {
            let data = slot.data.load(Relaxed);
            (data != 0).then(|| (slot.check.load(Relaxed) ^ data, TableEntry::unpack(data)))
        })
    }

    /// Stores an entry that comes from outside a search.
    #[cfg(feature = "study")]
    pub fn import(&mut self, hash: u64, entry: TableEntry) {
        self.used = true;
        self.store(hash, 0, entry);
    }

    pub fn store(&self, hash: u64, ply: usize, mut entry: TableEntry) {
        entry.score = entry.score.delayed(-(ply as i32));
        let bucket = self.bucket(hash);
        let (mut victim, mut least_worth) = (&bucket[0], i32::MAX);
        for slot in bucket {
            let data = slot.data.load(Relaxed);
            let (old, age) =
                (TableEntry::unpack(data), self.age.wrapping_sub((data >> AGE_SHIFT) as u8) % AGES);
            if slot.check.load(Relaxed) ^ data == hash {
                (victim, entry) = (slot, merge(old, entry, age == 0));
                break;
            }
            let worth = if data == 0 { i32::MIN } else { old.depth - 4 * PLY * i32::from(age) };
            if worth < least_worth {
                (victim, least_worth) = (slot, worth);
            }
        }
        let data = entry.pack(self.age);
        victim.data.store(data, Relaxed);
        victim.check.store(hash ^ data, Relaxed);
    }
}

/// Chooses between two entries for one position. The new one wins, unless it is an estimate and
/// the old one is a proof or comes from a much deeper search, or the old one proves a quicker end.
fn merge(old: TableEntry, new: TableEntry, same_search: bool) -> TableEntry {
    let is_proof = |entry: TableEntry| entry.proves_win() || entry.proves_loss();
    let much_deeper = same_search && old.depth > new.depth + 2 * PLY && new.bound != Bound::Exact;
    let keeps_old = match is_proof(new) {
        true => is_proof(old) && old.score.plies_to_five() < new.score.plies_to_five(),
        false => is_proof(old) || much_deeper,
    };
    if keeps_old { old } else { TableEntry { best: new.best.or(old.best), ..new } }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_win_is_counted_from_where_it_is_read() {
        let mut table = Table::new(0);
        table.begin_search(None);
        let entry = TableEntry {
            best: "z26".parse().ok(),
            score: Score::win_in(9),
            evaluation: Some(StaticEvaluation {
                value: Score::estimate(-77),
                rise: Swing::of(300),
                fall: Swing::of(100),
            }),
            depth: 5 * PLY,
            bound: Bound::Lower,
            no_vcf: true,
        };
        table.store(0, 4, entry);
        assert_eq!(table.probe(0, 2), TableEntry { score: Score::win_in(7), ..entry });
        assert_eq!(table.probe(1, 2), TableEntry::UNKNOWN);
        table.store(0, 4, TableEntry { score: Score::DRAW, depth: 9 * PLY, ..entry });
        assert_eq!(table.probe(0, 4), entry, "an estimate does not displace a proof");
        table.store(0, 4, TableEntry { score: Score::win_in(11), bound: Bound::Exact, ..entry });
        assert_eq!(table.probe(0, 4), entry, "nor does a slower proof");
        table.store(0, 4, TableEntry { score: Score::win_in(7), ..entry });
        assert_eq!(table.probe(0, 4).score, Score::win_in(7));
        table.clear();
        assert_eq!(table.probe(0, 2), TableEntry::UNKNOWN);
    }
}
