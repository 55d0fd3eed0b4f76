//! Zeroed memory for a large table, where nothing can be mapped.

use std::sync::atomic::AtomicU64;

/// All memory of a module must fit in 4 GiB, and it never gets any back.
const MOST_BYTES: usize = 1 << 30;

/// A cache line.
#[derive(Default)]
#[repr(align(64))]
struct Line {
    _words: [AtomicU64; 8],
}

pub struct Pages(Vec<Line>);

impl Pages {
    /// `None` if the host refuses.
    pub fn new(bytes: usize) -> Option<Self> {
        let (mut lines, count) = (Vec::new(), bytes / size_of::<Line>());
        lines.try_reserve_exact(count).ok()?;
        lines.resize_with(count, Line::default);
        Some(Self(lines))
    }

    pub fn can_have(bytes: usize) -> bool {
        bytes <= MOST_BYTES
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        size_of_val(&*self.0)
    }

    #[inline(always)]
    pub fn as_mut_ptr(&self) -> *mut u8 {
        self.0.as_ptr().cast_mut().cast()
    }

    pub fn prefer_huge(&self) {}
}
