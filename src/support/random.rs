//! Random numbers that do not depend on who draws them.

use fastrand::Rng;

/// The random numbers of one item, whichever thread or machine does it.
pub fn item_random(seed: u64, item: u32) -> Rng {
    Rng::with_seed(Rng::with_seed(seed).u64(..) ^ u64::from(item)).fork()
}
