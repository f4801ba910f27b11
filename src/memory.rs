//! Frees large things without making anybody wait.

/// Drops a value on another thread, where there are threads.
pub(crate) fn drop_aside<T: Send + 'static>(value: T) {
    #[cfg(feature = "parallel")]
    rayon::spawn(move || drop(value));
    #[cfg(not(feature = "parallel"))]
    drop(value);
}
