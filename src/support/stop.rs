//! Ending a search from outside.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A signal that ends a search, which still returns its best move. Clones share the signal.
#[derive(Clone, Default)]
pub struct Stop {
    is_raised: Arc<AtomicBool>,
    condition: Option<Arc<dyn Fn() -> bool + Send + Sync + RefUnwindSafe>>,
}

impl Stop {
    /// A signal that raises itself once `condition` holds, for a host that has no second thread.
    /// A search asks several times in a millisecond.
    pub fn when(condition: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static) -> Self {
        Self { condition: Some(Arc::new(condition)), ..Self::default() }
    }

    /// Ends the search that has this signal, or makes it end at once when it starts.
    pub fn raise(&self) {
        self.is_raised.store(true, Ordering::Relaxed);
    }

    /// Whether it has been raised.
    pub fn is_raised(&self) -> bool {
        if self.condition.as_ref().is_some_and(|holds| holds()) {
            self.raise();
        }
        self.is_raised.load(Ordering::Relaxed)
    }
}

impl fmt::Debug for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Stop").field(&self.is_raised).finish()
    }
}
