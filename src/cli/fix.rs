//! Makes the edits that can only be what the author meant.

use std::io;

use itertools::Itertools;
use serde::Serialize;

use super::refusal::unreplaced;
use crate::disk::atomic;
use crate::{
    Diagnostic, Fix, Place, load::is_rule_file, order::Ordered, source::Origin, text::printable, text::shorten,
};

/// An edit that was made. Its place is in the text as it was before.
#[derive(Serialize)]
pub(super) struct Change {
    #[serde(flatten)]
    place: Place,
    old: String,
    new: String,
}

/// Applies the certain fixes of these diagnostics to the rule files that `is_own` accepts. Gives what was changed, and
/// an error for each file that could not be.
pub(super) fn apply(diagnostics: &[Diagnostic], is_own: impl Fn(&Origin) -> bool) -> (Vec<Change>, Vec<Diagnostic>) {
    let may_change = |origin: &Origin| matches!(origin, Origin::Disk(path) if is_rule_file(path)) && is_own(origin);
    let fixes = diagnostics.iter().filter_map(|diagnostic| diagnostic.fix.as_ref());
    let fixes = fixes.filter(|fix| fix.certain && may_change(&fix.place.source.origin)).unique();
    let fixes = fixes.ordered_by_key(|fix| (&fix.place.source.origin, fix.place.range.start, fix.place.range.end));
    let (mut changes, mut errors) = (Vec::new(), Vec::new());
    for (_, of_file) in &fixes.chunk_by(|fix| &fix.place.source.origin) {
        let apart = without_overlaps(&of_file.collect_vec());
        let Some(first) = apart.first() else { continue };
        match rewrite(&first.place, &apart) {
            Ok(()) => changes.extend(apart.into_iter().map(Change::of)),
            Err(error) => errors.extend(unreplaced(first.place.file(), &error).diagnostics),
        }
    }
    (changes, errors)
}

/// Of fixes in their order, those that touch no earlier one. Two that disagree about one place are both left out.
fn without_overlaps<'a>(fixes: &[&'a Fix]) -> Vec<&'a Fix> {
    let agreed = fixes.chunk_by(|one, other| one.place == other.place).filter(|rivals| rivals.len() == 1);
    let mut free_from = 0;
    let is_free = |fix: &&Fix| {
        let is_free = fix.place.range.start >= free_from;
        free_from = free_from.max(fix.place.range.end + 1);
        is_free
    };
    agreed.flatten().copied().filter(is_free).collect()
}

/// Saves the file of a place with these fixes made.
fn rewrite(place: &Place, fixes: &[&Fix]) -> io::Result<()> {
    let (path, old) = (place.source.origin.path(), &place.source.text);
    let (mut new, mut copied) = (String::new(), 0);
    for fix in fixes {
        new += &old[copied..fix.place.range.start];
        new += &fix.replacement;
        copied = fix.place.range.end;
    }
    atomic::replace(path, old, &(new + &old[copied..]))
}

impl Change {
    fn of(fix: &Fix) -> Self {
        Self { place: fix.place.clone(), old: fix.place.text().into(), new: fix.replacement.clone() }
    }

    /// The change in one line.
    pub fn describe(&self) -> String {
        let what = match (shorten(self.old.trim(), 60), shorten(self.new.trim(), 60)) {
            (old, new) if old.is_empty() => format!("added `{new}`"),
            (old, new) if new.is_empty() => format!("removed `{old}`"),
            (old, new) => format!("`{old}` is now `{new}`"),
        };
        printable(&format!("Fixed {}: {what}", self.place)).into_owned()
    }
}
