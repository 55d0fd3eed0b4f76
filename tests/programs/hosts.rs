//! What particular hosts send and expect.
