//! Runs jobs on every core, and gives their results in order.

/// The result of each job. No job may depend on another, so that the number of cores changes nothing.
pub(super) fn each<T: Send, U: Send>(jobs: Vec<T>, run: impl Fn(T) -> U + Sync + Send) -> Vec<U> {
    #[cfg(feature = "parallel")]
    return rayon::iter::ParallelIterator::collect(rayon::iter::ParallelIterator::map(
        rayon::iter::IndexedParallelIterator::with_max_len(rayon::iter::IntoParallelIterator::into_par_iter(jobs), 1),
        run,
    ));
    #[cfg(not(feature = "parallel"))]
    jobs.into_iter().map(run).collect()
}

/// Is told how much of a search is done, out of how much.
pub(crate) type Progress<'p> = &'p (dyn Fn(u64, u64) + Sync);
