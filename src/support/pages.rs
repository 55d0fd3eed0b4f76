//! Zeroed memory for a large table. It is mapped rather than allocated, so its pages cost nothing
//! until they are first used.

use memmap2::{MmapMut, MmapRaw};

pub struct Pages(MmapRaw);

impl Pages {
    /// `None` if the system refuses.
    pub fn new(bytes: usize) -> Option<Self> {
        Some(Self(MmapMut::map_anon(bytes).ok()?.into()))
    }

    pub fn can_have(bytes: usize) -> bool {
        Self::new(bytes).is_some()
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn as_mut_ptr(&self) -> *mut u8 {
        self.0.as_mut_ptr()
    }

    pub fn prefer_huge(&self) {
        #[cfg(target_os = "linux")]
        self.0.advise(memmap2::Advice::HugePage).ok();
    }
}
