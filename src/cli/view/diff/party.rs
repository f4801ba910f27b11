//! What house rules do to a party: who gains, who loses and who becomes illegal, and then each one's differences.

use std::cmp::Ordering;

use itertools::Itertools;

use super::Page;
use crate::{
    Change, Diff, ValueChange,
    analysis::diff::wording::label,
    cli::view::{prose::wrapped, style, table},
};

/// How many changes a cell of the summary names.
const MOST_NAMED: usize = 3;

/// The rules once, the summary, and the sheet of each one who is affected. All the rest too if `all` is wanted.
pub fn text(name: &str, diffs: &[&Diff], all: bool, width: usize) -> String {
    let page = Page { width, all };
    let rules = diffs.iter().flat_map(|diff| &diff.rules).unique_by(|rule| (&rule.name, &rule.what, &rule.cause));
    let added = diffs.iter().flat_map(|diff| diff.after.books.iter().filter(|book| !diff.before.books.contains(book)));
    let title = [name].into_iter().chain(added.unique().map(String::as_str)).join(" + ");
    let header = ["Character", "Higher", "Lower", "Legal"].map(String::from);
    let summary = table::lay_out(Some(&header), &diffs.iter().map(|diff| summary(diff)).collect_vec(), width);
    let mut blocks = vec![wrapped("", &title, 0, width, style::title)];
    let parts =
        vec![("Rules".into(), page.rules(&rules.cloned().collect_vec())), ("Who gains and who loses".into(), summary)];
    blocks.extend(page.headed(parts));
    for diff in diffs {
        let own = page.headed(page.of_the_character(diff, all));
        if !own.is_empty() || diff.incomplete.is_some() {
            blocks.push(page.title(&diff.before, &diff.after));
            blocks.extend(own);
            blocks.extend(diff.incomplete.as_ref().map(|_| vec![style::bad(super::INCOMPLETE)]));
        }
    }
    if !all {
        blocks.push(vec![style::faint("`--all` also lists what the sheets do not show.")]);
    }
    blocks.iter().map(|lines| lines.join("\n")).join("\n\n")
}

fn summary(diff: &Diff) -> Vec<String> {
    let moved = |direction| {
        let changes = diff.shown_values_that_go(direction).collect_vec();
        let more = changes.len().checked_sub(MOST_NAMED + 1).map(|more| format!("{} more", more + 1));
        let named = changes.iter().take(MOST_NAMED).map(|change| with_its_step(change)).chain(more).join(", ");
        if named.is_empty() { "—".into() } else { named }
    };
    let has_new_error = diff.errors.iter().any(|one| one.change == Change::Added && one.error.is_error());
    let legal = match (diff.before.legal, diff.after.legal) {
        (true, true) => "yes",
        (true, false) => "no longer",
        (false, true) => "now yes",
        (false, false) if has_new_error => "no, and worse",
        (false, false) => "no, as before",
    };
    vec![diff.after.title.clone(), moved(Ordering::Greater), moved(Ordering::Less), legal.into()]
}

/// "Defense -2", or the label alone of what is no whole number.
fn with_its_step(change: &ValueChange) -> String {
    match (&change.before, &change.after) {
        (Some(crate::Value::Int(before)), Some(crate::Value::Int(after))) => {
            format!("{} {:+}", label(change), i128::from(*after) - i128::from(*before))
        }
        _ => label(change),
    }
}
