//! A playtest for the terminal. What needs mending comes last, where it stays in sight.

use itertools::Itertools;

use super::{at_level, extreme, headline, not_found_in, reasons, some_levels, span, summary, varying};
use crate::{
    cli::view::{style, table},
    order::Reorder,
    search::{Exploration, LevelRange, NumberRange, Trouble},
    text::printable,
};

/// How many untaken entries are listed. JSON and the page have them all.
const MOST_LISTED: usize = 40;

/// The whole report.
pub fn text(found: &Exploration, width: usize) -> String {
    let mut parts = vec![style::title(&printable(&headline(found)))];
    let mut add = |heading: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            parts.push(format!("{}\n{}", style::heading(heading), lines.join("\n")));
        }
    };
    match &found.changes {
        None => {
            add("Ranges", ranges(found, width));
            add("Behind the extremes", extremes(varying(found), width));
        }
        Some(changes) => {
            let moved = found.ranges.iter().filter(|range| range.has_moved() || range.by_the_book.is_none());
            add("Ranges that the house rules move", moves(found, moved.clone(), width));
            add("Behind their extremes", extremes(moved, width));
            add("Newly taken", names(&changes.newly_taken, width));
            add("No longer taken", names(&changes.no_longer_taken, width));
            let mended =
                changes.mended.iter().map(|old| format!("{} ({}:{})", old.message, old.place.file(), old.place.line()));
            add("No longer met", mended.map(|line| format!("  {}", printable(&line))).collect());
        }
    }
    add(&not_found_in(found), never_taken(found, width));
    add("Dead ends", found.dead_ends.iter().map(trouble).collect());
    add("Errors", found.errors.iter().map(trouble).collect());
    let is_fine = found.errors.is_empty() && found.dead_ends.is_empty() && found.characters > 0;
    parts.push(if is_fine { style::good(&summary(found)) } else { style::bad(&summary(found)) });
    parts.join("\n\n")
}

fn header(levels: &[Option<u16>]) -> Vec<String> {
    let levels = levels.iter().map(|level| level.map_or("range".into(), |level| format!("level {level}")));
    [String::new()].into_iter().chain(levels).collect()
}

fn row(label: String, ranges: &[LevelRange], levels: &[Option<u16>]) -> Vec<String> {
    [label].into_iter().chain(levels.iter().map(|level| at_level(ranges, *level).map_or("—".into(), span))).collect()
}

fn ranges(found: &Exploration, width: usize) -> Vec<String> {
    let levels = some_levels(found, if width < 100 { 3 } else { 5 });
    let rows = varying(found).map(|range| row(range.label.clone(), &range.levels, &levels)).collect_vec();
    if rows.is_empty() { Vec::new() } else { table::lay_out(Some(&header(&levels)), &rows, width) }
}

fn moves<'f>(found: &Exploration, moved: impl Iterator<Item = &'f NumberRange> + Clone, width: usize) -> Vec<String> {
    let mut levels = some_levels(found, 3);
    // A range may move at only a few levels, and then the first of those is shown too.
    for range in moved.clone() {
        let moves_at = |level: &Option<u16>| {
            let before = range.by_the_book.as_ref().and_then(|ranges| at_level(ranges, *level));
            before.zip(at_level(&range.levels, *level)).is_some_and(|(before, after)| before != after)
        };
        if !levels.iter().any(moves_at) && levels.len() < 6 {
            levels.extend(range.levels.iter().map(|range| range.level).find(moves_at));
        }
    }
    levels.reorder();
    let rows = moved.flat_map(|range| {
        let before = range.by_the_book.as_ref().map(|ranges| row("  by the book".into(), ranges, &levels));
        [row(range.label.clone(), &range.levels, &levels)].into_iter().chain(before)
    });
    match rows.collect_vec() {
        rows if rows.is_empty() => vec!["  None.".into()],
        rows => table::lay_out(Some(&header(&levels)), &rows, width),
    }
}

fn extremes<'f>(ranges: impl Iterator<Item = &'f NumberRange>, width: usize) -> Vec<String> {
    let explained = ranges.filter(|range| !(range.lowest.picks.is_empty() && range.highest.picks.is_empty()));
    let rows = explained.flat_map(|range| {
        [
            vec![range.label.clone(), "highest".into(), extreme(&range.highest)],
            vec![String::new(), "lowest".into(), extreme(&range.lowest)],
        ]
    });
    table::lay_out(None, &rows.collect_vec(), width)
}

fn names(names: &[String], width: usize) -> Vec<String> {
    if names.is_empty() { Vec::new() } else { table::lay_out(None, &[vec![names.join(", ")]], width) }
}

fn never_taken(found: &Exploration, width: usize) -> Vec<String> {
    let rows = found.obstacles.iter().take(MOST_LISTED).map(|entry| {
        let place = entry.reasons.first().map(|reason| format!(" ({}:{})", reason.place.file(), reason.place.line()));
        vec![entry.name.clone(), reasons(entry) + &place.unwrap_or_default()]
    });
    let mut lines = table::lay_out(None, &rows.collect_vec(), width);
    if let Some(more @ 1..) = found.obstacles.len().checked_sub(MOST_LISTED) {
        lines.push(style::faint(&format!("  … and {more} more. `--format json` lists them all.")));
    }
    lines
}

fn trouble(trouble: &Trouble) -> String {
    let lead =
        if trouble.is_new { "New with the house rules. This character meets it:" } else { "This character meets it:" };
    let character =
        trouble.character.lines().map(|line| format!("    {}", printable(line)).trim_end().to_owned()).join("\n");
    format!("{}\n  {lead}\n\n{character}\n", trouble.diagnostic.draw(true))
}
