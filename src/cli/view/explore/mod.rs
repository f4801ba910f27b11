//! What a playtest has found, as text and as a page.

mod page;
mod text;

use itertools::Itertools;
pub use page::page;
pub use text::text;

use crate::{
    Number,
    order::Ordered,
    search::{Exploration, Extreme, LevelRange, NeverTaken, NumberRange},
    words::counted,
};

/// "Fifth edition SRD: 2,000 legal characters of levels 1 to 20".
fn headline(found: &Exploration) -> String {
    let books = if found.books.is_empty() { "Playtest".into() } else { found.books.join(" + ") };
    let levels = found.level.map(|top| if top == 1 { " of level 1".into() } else { format!(" of levels 1 to {top}") });
    format!(
        "{books}: {}{}",
        counted(found.characters, "legal character", "legal characters"),
        levels.unwrap_or_default()
    )
}

/// "1 error, no dead ends, and 3 of 40 entries not taken."
fn summary(found: &Exploration) -> String {
    let count = |count: usize, one: &str| match count {
        0 => format!("no {one}s"),
        _ => counted(count as u64, one, &format!("{one}s")),
    };
    let entries = match found.never_taken.len() {
        0 => "every entry was taken".into(),
        untaken => format!("{untaken} of {} not taken", counted(found.offered as u64, "entry", "entries")),
    };
    format!(
        "Found {}, {}, and {entries}.",
        count(found.errors.len(), "error"),
        count(found.dead_ends.len(), "dead end")
    )
}

/// The heading of the entries that nobody took. It claims no more than was tried.
fn not_found_in(found: &Exploration) -> String {
    format!("Not found in {}", counted(found.characters, "character", "characters"))
}

/// The reasons that stopped an entry, in one line.
fn reasons(entry: &NeverTaken) -> String {
    match entry.reasons.iter().map(|reason| &reason.message).take(3).join("; ") {
        nothing if nothing.is_empty() => "no one requirement stopped it".into(),
        reasons => reasons,
    }
}

/// A number with at most two decimals.
fn figure(number: &Number) -> String {
    number.to_integer().map_or_else(|| number.to_decimal(2), |whole| whole.to_string())
}

/// "3 to 12", or "7".
fn span(range: &LevelRange) -> String {
    if range.low == range.high {
        figure(&range.low)
    } else {
        format!("{} to {}", figure(&range.low), figure(&range.high))
    }
}

/// "205 at level 20: Barbarian ×20, Hill Dwarf".
fn extreme(extreme: &Extreme) -> String {
    let level = extreme.level.map(|level| format!(" at level {level}")).unwrap_or_default();
    let picks = if extreme.picks.is_empty() { String::new() } else { format!(": {}", extreme.picks.join(", ")) };
    format!("{}{level}{picks}", figure(&extreme.value))
}

/// The numbers that are not the same for every character, or that the house rules move.
fn varying(found: &Exploration) -> impl Iterator<Item = &NumberRange> + Clone {
    found.ranges.iter().filter(|range| range.lowest.value != range.highest.value || range.has_moved())
}

/// At most so many of the levels that were seen, evenly spread from the first to the last.
fn some_levels(found: &Exploration, most: usize) -> Vec<Option<u16>> {
    let all =
        found.ranges.iter().flat_map(|range| &range.levels).map(|range| range.level).ordered().dedup().collect_vec();
    let at = |number: usize| all.get((number * all.len() / (most - 1)).max(1) - 1).copied();
    (0..most).filter_map(at).dedup().collect()
}

fn at_level(ranges: &[LevelRange], level: Option<u16>) -> Option<&LevelRange> {
    ranges.iter().find(|range| range.level == level)
}
