//! What came of a roll, an action or a change in play, in a player's words.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    api::ActionOutcome,
    builder::{Builder, Edit, EditError, cell_ids::cells_of},
    dice::{Rolled, RolledDie},
    load::Files,
    order::Ordered,
    text::shorten,
};

/// How many lines of one sort, and how many dice of one throw, a report keeps.
const MOST_LINES: usize = 60;

/// The most characters of one line.
const LONGEST_LINE: usize = 600;

/// One thing that has happened in play. It holds only words and numbers, so it outlasts any change of the books.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub(crate) struct Report {
    pub title: String,
    /// Why it did not happen.
    pub refusal: Option<String>,
    pub throws: Vec<ReportedThrow>,
    pub said: Vec<String>,
    /// What the sheet shows differently, and then what else was set.
    pub changes: Vec<ReportedChange>,
    /// The errors and the advice that the character did not have before.
    pub problems: Vec<String>,
    /// For a roll, the id of its cell.
    pub cell: Option<String>,
}

/// Dice that were thrown.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub(crate) struct ReportedThrow {
    /// The roll, such as `2d6 + 1`.
    pub dice: String,
    pub total: i64,
    /// The roll with the dice put in, such as `[6, 2] + 1`.
    pub working: String,
    /// Each die; none if the player threw her own.
    pub faces: Vec<ReportedDie>,
}

/// One die of a throw.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub(crate) struct ReportedDie {
    pub sides: i64,
    /// What it showed, with what it exploded to.
    pub shown: i64,
    pub is_kept: bool,
    /// Whether it is one of those that are counted, as successes are.
    pub is_counted: bool,
}

/// A value that has changed.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub(crate) struct ReportedChange {
    pub label: String,
    pub old: String,
    pub new: String,
    /// Whether it is only what the book notes down, while other changes tell what comes of that.
    pub is_detail: bool,
}

impl Report {
    /// A report that has only these words, with a capital letter.
    pub fn titled(words: &str) -> Self {
        let mut letters = words.chars();
        let title = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        Self { title, ..Self::default() }
    }

    /// The report of an action.
    pub(super) fn of_action(title: String, outcome: &ActionOutcome) -> Self {
        let changes = outcome.changes.iter().ordered_by_key(|change| (!change.is_on_the_sheet, change.is_set));
        let has_effects = outcome.changes.iter().any(|change| change.is_on_the_sheet);
        let changes = changes.map(|it| ReportedChange {
            is_detail: !it.is_on_the_sheet && has_effects,
            ..ReportedChange::new(&it.label, &it.old_text, &it.new_text)
        });
        let problems = outcome.diagnostics.iter().filter(|_| outcome.refusal.is_none());
        Self {
            title,
            refusal: outcome.refusal.as_deref().map(line),
            throws: outcome.throws.iter().take(MOST_LINES).map(ReportedThrow::of).collect(),
            said: outcome.said.iter().take(MOST_LINES).map(|words| line(words)).collect(),
            changes: changes.unique_by(|change| change.label.to_lowercase()).take(MOST_LINES).collect(),
            problems: problems.take(MOST_LINES).map(|problem| line(&problem.message)).collect(),
            cell: None,
        }
    }
}

impl ReportedThrow {
    /// A throw in words. One without single dice is the player's own.
    pub(super) fn of(rolled: &Rolled) -> Self {
        let die = |die: &RolledDie| ReportedDie {
            sides: die.sides,
            shown: die.total(),
            is_kept: die.kept,
            is_counted: die.counted,
        };
        let (flat, is_own) = (rolled.roll.flat(), rolled.dice.is_empty() && rolled.roll.as_constant().is_none());
        let own = || match (rolled.total.saturating_sub(flat), flat) {
            _ if !rolled.roll.is_plain_sum() => "with your own dice".into(),
            (shown, 0) => format!("your {shown}"),
            (shown, ..0) => format!("your {shown} - {}", flat.unsigned_abs()),
            (shown, _) => format!("your {shown} + {flat}"),
        };
        Self {
            dice: rolled.roll.in_brief(false),
            total: rolled.total,
            working: if is_own { own() } else { line(&rolled.working) },
            faces: rolled.dice.iter().take(MOST_LINES).map(die).collect(),
        }
    }
}

impl ReportedChange {
    /// A meter whose maximum stays is told as "47" and "35 of 47".
    fn new(label: &str, old: &str, new: &str) -> Self {
        let old = match (old.split_once(" of "), new.split_once(" of ")) {
            (Some((amount, maximum)), Some((_, same))) if maximum == same && amount.parse::<f64>().is_ok() => amount,
            _ => old,
        };
        Self { label: line(label), old: line(old), new: line(new), is_detail: false }
    }
}

impl Builder {
    /// Makes an edit *now*, as a part of play, and tells what it has changed.
    pub fn apply_in_play(&mut self, files: &dyn Files, edit: &Edit) -> Result<Report, EditError> {
        let (step, text) = (self.step_of(None), self.text().to_owned());
        let shown = cells_of(self.sheet()).into_iter().map(|it| (it.id, it.cell.text.clone()));
        let before: FxHashMap<_, _> = shown.collect();
        let known = self.sheet().diagnostics.iter().map(|it| it.message.clone()).collect_vec();
        let deed = self.deed(edit, step).in_play();
        let report = Report::titled(&deed.words);
        self.apply_as(files, edit, step, deed)?;
        if self.text() == text {
            return Ok(report);
        }
        let changes = cells_of(self.sheet()).into_iter().filter_map(|it| {
            let old = before.get(&it.id).filter(|old| **old != it.cell.text)?;
            Some(ReportedChange::new(&it.label(), old, &it.cell.text))
        });
        let problems = self.sheet().diagnostics.iter().filter(|it| it.is_error() && !known.contains(&it.message));
        Ok(Report {
            changes: changes.take(MOST_LINES).collect(),
            problems: problems.take(MOST_LINES).map(|problem| line(&problem.message)).collect(),
            ..report
        })
    }
}

fn line(words: &str) -> String {
    shorten(words, LONGEST_LINE).into_owned()
}
