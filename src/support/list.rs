//! A list that is filtered without branches.

use std::ops::{Deref, DerefMut};

/// It holds fewer than `N` items. `N` is a power of two, so that writing needs no check.
#[derive(Clone)]
pub struct List<T, const N: usize> {
    length: usize,
    items: [T; N],
}

impl<T: Copy, const N: usize> List<T, N> {
    /// An empty list; `filler` is never read.
    #[inline(always)]
    pub fn new(filler: T) -> Self {
        Self { length: 0, items: [filler; N] }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.length = 0;
    }

    /// Which items are wanted is seldom predictable, so each is written, and the next overwrites it
    /// if it was not.
    #[inline(always)]
    pub fn push_if(&mut self, item: T, is_wanted: bool) {
        let length = self.length;
        self.items[length % N] = item;
        self.length = length + usize::from(is_wanted);
        debug_assert!(self.length < N);
    }
}

impl<T, const N: usize> Deref for List<T, N> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.length % N]
    }
}

impl<T, const N: usize> DerefMut for List<T, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.length % N]
    }
}
