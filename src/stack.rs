//! Room for deep recursion: chains of values are far longer than a thread's stack allows.

/// Runs `work`, on a new piece of stack if this one is nearly full.
#[inline]
pub(crate) fn deeper<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(512 << 10, 8 << 20, work)
}
