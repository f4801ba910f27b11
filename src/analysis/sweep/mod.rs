//! Computes formulas over a grid of changes to a character.

mod data;
mod plan;
mod point;

use std::sync::atomic::{AtomicUsize, Ordering};

pub use data::{SweepAxis, SweepColumn, SweepMark, SweepMarkKind, SweepRow, SweepTable};
use itertools::Itertools;
use plan::Plan;
use point::Worker;

use crate::{Character, Error};

/// A question about many versions of a character: what `rules sweep` asks.
///
/// ```
/// use rules::{Loader, MemoryFiles, Sweep, Value};
///
/// let files = MemoryFiles::new().with("game.rules", "input score: Int = 10\nbonus_to_hit = score // 2 - 5");
/// let character = Loader::new(&files).load("game.rules")?.blank_character();
/// let table = Sweep::new(character).value("bonus_to_hit").over("score = 8..18").run()?;
/// assert_eq!(table.rows[10].values, [Some(Value::Int(4))]);
/// # Ok::<(), rules::Error>(())
/// ```
#[derive(Clone)]
pub struct Sweep {
    characters: Vec<(Option<String>, Character)>,
    formulas: Vec<String>,
    axes: Vec<String>,
}

impl Sweep {
    /// A sweep of this character.
    pub fn new(character: Character) -> Self {
        Self { characters: vec![(None, character)], formulas: Vec::new(), axes: Vec::new() }
    }

    /// Puts the figures of another character beside it, usually the same one under house rules.
    #[must_use]
    pub fn beside(mut self, name: &str, character: Character) -> Self {
        self.characters.push((Some(name.into()), character));
        self
    }

    /// Adds a formula to compute at each point.
    #[must_use]
    pub fn value(mut self, formula: &str) -> Self {
        self.formulas.push(formula.into());
        self
    }

    /// Adds an axis to the grid, such as `Str.base = 8..18` or `gear += all(weapon)`. Each item of the list is set as
    /// [`Character::set`] does. In a book with levels, `level` acts as [`Character::go_to_level`].
    #[must_use]
    pub fn over(mut self, line: &str) -> Self {
        self.axes.push(line.into());
        self
    }

    /// Computes every point: on all cores with the feature `parallel`, and with the same result without it.
    ///
    /// # Errors
    /// A formula or an axis has an error for every one of the characters, or the grid is past its limit. What goes
    /// wrong at a point is a [`SweepMark`] in its row.
    pub fn run(self) -> Result<SweepTable, Error> {
        self.run_with_progress(|_, _| ())
    }

    /// Like [`Self::run`]. Any thread may call `progress`, with how many points are done and how many there are.
    ///
    /// # Errors
    /// As for [`Self::run`].
    pub fn run_with_progress(self, progress: impl Fn(usize, usize) + Sync) -> Result<SweepTable, Error> {
        let plan = Plan::new(self)?;
        // Neighbouring points differ little, so a worker takes a run of them and computes only what has changed.
        let run = (plan.points / 256).clamp(1, 64);
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = || {
            let mut worker = None;
            let starts = std::iter::repeat_with(|| next.fetch_add(run, Ordering::Relaxed));
            let rows_from = |start: usize| {
                let worker = worker.get_or_insert_with(|| Worker::new(&plan));
                let rows = (start..plan.points.min(start + run)).map(|point| worker.row(point)).collect_vec();
                progress(done.fetch_add(rows.len(), Ordering::Relaxed) + rows.len(), plan.points);
                (start, rows)
            };
            starts.take_while(|start| *start < plan.points).map(rows_from).collect_vec()
        };
        #[cfg(feature = "parallel")]
        let runs = rayon::broadcast(|_| work());
        #[cfg(not(feature = "parallel"))]
        let runs = [work()];
        let rows = runs.into_iter().kmerge_by(|one, other| one.0 < other.0).flat_map(|(_, rows)| rows).collect();
        Ok(plan.into_table(rows))
    }
}
