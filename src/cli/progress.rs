//! The bar that a long command shows. It draws itself only where standard error is a terminal.

use std::{
    sync::OnceLock,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};

/// Work that takes longer shows its progress.
const PATIENCE: Duration = Duration::from_millis(400);

/// Does some work, which tells how much of it is done. `template` is what stands beside the bar.
pub(super) fn with_bar<T>(template: &str, work: impl FnOnce(&(dyn Fn(u64, u64) + Sync)) -> T) -> T {
    let (start, bar) = (Instant::now(), OnceLock::new());
    let new_bar = |all| {
        let style = ProgressStyle::with_template(&format!("{{wide_bar}} {template}"));
        ProgressBar::new(all).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
    };
    let result = work(&|done, all| {
        if start.elapsed() > PATIENCE {
            bar.get_or_init(|| new_bar(all)).set_position(done);
        }
    });
    bar.get().inspect(|bar| bar.finish_and_clear());
    result
}
