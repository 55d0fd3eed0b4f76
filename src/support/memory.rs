//! Asking for no more memory than the system has.

use super::pages::Pages;

/// Left for all that is not a table: a failure to allocate that would end the process.
const HEADROOM: usize = 32 << 20;
/// So little is not worth asking about.
const TRIFLE: usize = 1 << 20;

/// All that is not a hash table: the program, and the tables and network rows of every rule.
#[cfg(feature = "cli")]
pub const FIXED_MEMORY: u64 = 22 << 20;
#[cfg(feature = "cli")]
pub const THREAD_MEMORY: u64 = 3 << 20;

/// What is left for hash tables in a process of `bytes`. If that is too small to hold the program
/// anyway, they get a quarter.
#[cfg(feature = "cli")]
pub fn for_tables(bytes: u64, threads: usize) -> usize {
    let spare = bytes.saturating_sub(FIXED_MEMORY + threads as u64 * THREAD_MEMORY);
    affordable(spare.max(bytes / 4).try_into().unwrap_or(usize::MAX))
}

/// Makes all threads allocate from one arena. Otherwise glibc reserves 64 MiB for each new thread,
/// which under a limit of address space can take all the headroom. Call it before any thread starts.
#[cfg(feature = "cli")]
pub fn share_one_arena() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointers, and only sets a parameter of the allocator, under its lock.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

/// `bytes`, halved until the system can give that much and more.
pub fn affordable(bytes: usize) -> usize {
    let is_given = |bytes: usize| Pages::can_have(bytes.saturating_add(HEADROOM));
    halves(bytes).find(|&bytes| bytes <= TRIFLE || is_given(bytes)).unwrap_or(0)
}

/// The sizes to ask for, one after another, when the system may refuse.
pub fn halves(bytes: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(bytes), |bytes| Some(bytes / 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(feature = "cli")]
    fn the_program_and_its_threads_count_against_a_limit() {
        assert_eq!([1, 4].map(|threads| for_tables(64 << 20, threads)), [39 << 20, 30 << 20]);
        assert_eq!(for_tables(8 << 20, 1), 2 << 20);
    }

    #[test]
    fn only_what_cannot_be_had_is_cut() {
        assert_eq!(affordable(8 << 20), 8 << 20);
        assert!((8 << 20..usize::MAX / 2).contains(&affordable(usize::MAX)));
    }
}
