//! A playtest as one page, with a chart of each number's range by level.

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{at_level, extreme, figure, headline, not_found_in, reasons, span, summary, varying};
use crate::search::{Exploration, LevelRange, NumberRange, Trouble};

/// The width and the height of a chart, and its margins: left, right, top and bottom.
const CHART: (f64, f64, [f64; 4]) = (320.0, 150.0, [46.0, 10.0, 10.0, 22.0]);

/// The whole page. It needs no other file and no script.
pub fn page(found: &Exploration) -> String {
    let is_changed =
        |range: &&NumberRange| found.changes.is_some() && (range.has_moved() || range.by_the_book.is_none());
    let (moved, others): (Vec<_>, Vec<_>) = varying(found).partition(is_changed);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Playtest of " (found.books.join(" + ")) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { main {
                h1 { (headline(found)) }
                p { (summary(found)) }
                (troubles("Errors", &found.errors))
                (troubles("Dead ends", &found.dead_ends))
                @if let Some(changes) = &found.changes {
                    h2 { "What the house rules change" }
                    @for (lead, names) in [("Newly taken: ", &changes.newly_taken), ("No longer taken: ", &changes.no_longer_taken)] {
                        @if !names.is_empty() { p { b { (lead) } (names.join(", ")) } }
                    }
                    @for old in &changes.mended { p { b { "No longer met: " } (old.message) } }
                    @if moved.is_empty() { p { "No range moves." } } @else {
                        p.key { span.with {} " with the house rules " span.without {} " by the book" }
                        div.charts { @for range in &moved { (card(range, true)) } }
                    }
                }
                @if !others.is_empty() {
                    h2 { @if found.changes.is_some() { "Ranges that stay" } @else { "Ranges" } }
                    div.charts { @for range in &others { (card(range, false)) } }
                }
                @if !found.obstacles.is_empty() {
                    h2 { (not_found_in(found)) }
                    table {
                        thead { tr { th { "Entry" } th { "What stopped the nearest character" } } }
                        tbody { @for entry in &found.obstacles {
                            tr {
                                th scope="row" { (entry.label) " " small { (entry.kind) } }
                                td {
                                    (reasons(entry))
                                    @if let Some(first) = entry.reasons.first() { " " small { (first.place.file()) ":" (first.place.line()) } }
                                }
                            }
                        } }
                    }
                }
            } }
        }
    };
    page.into_string()
}

fn troubles(heading: &str, troubles: &[Trouble]) -> Markup {
    html! {
        @if !troubles.is_empty() { h2 { (heading) } }
        @for trouble in troubles {
            section.trouble {
                h3 { (trouble.diagnostic.message) @if trouble.is_new { " " small { "new with the house rules" } } }
                pre tabindex="0" { (trouble.diagnostic.draw(false)) }
                p { "This character meets it:" }
                pre tabindex="0" { (trouble.character) }
            }
        }
    }
}

fn card(range: &NumberRange, compares: bool) -> Markup {
    let before = range.by_the_book.as_deref().filter(|_| compares).unwrap_or_default();
    html! {
        figure {
            figcaption { (range.label) }
            (chart(range, before))
            dl { dt { "Highest" } dd { (extreme(&range.highest)) } dt { "Lowest" } dd { (extreme(&range.lowest)) } }
            details {
                summary { "Figures" }
                table {
                    tr { th { "Level" } th { "Range" } @if !before.is_empty() { th { "By the book" } } }
                    @for own in &range.levels {
                        tr {
                            td { (own.level.map_or("any".into(), |level| level.to_string())) }
                            td { (span(own)) }
                            @if !before.is_empty() { td { (at_level(before, own.level).map_or("—".into(), span)) } }
                        }
                    }
                }
            }
        }
    }
}

/// The band from the lowest to the highest value at each level, over that of the book.
fn chart(range: &NumberRange, before: &[LevelRange]) -> Markup {
    let ((width, height, [left, right, top, bottom]), all) = (CHART, || range.levels.iter().chain(before));
    let Some((low, high)) = all().map(|range| &range.low).min().zip(all().map(|range| &range.high).max()) else {
        return html! {};
    };
    let (first, last) = all().map(|range| range.level.unwrap_or(1)).minmax().into_option().unwrap_or((1, 1));
    let y = |value: &crate::Number| {
        let share = if low == high { 0.5 } else { (value.to_f64() - low.to_f64()) / (high.to_f64() - low.to_f64()) };
        height - bottom - share * (height - top - bottom)
    };
    // One level alone is drawn across the whole width.
    let xs = |range: &LevelRange| match f64::from(range.level.unwrap_or(1) - first) / f64::from(last - first) {
        _ if first == last => vec![left, width - right],
        share => vec![left + share * (width - left - right)],
    };
    let band = |ranges: &[LevelRange]| {
        let highs = ranges.iter().flat_map(|range| xs(range).into_iter().map(|x| (x, y(&range.high))));
        let lows = ranges.iter().flat_map(|range| xs(range).into_iter().map(|x| (x, y(&range.low)))).rev();
        highs.chain(lows).map(|(x, y)| format!("{x:.1},{y:.1}")).join(" ")
    };
    let described =
        format!("{} ranges from {} to {}", range.label, figure(&range.lowest.value), figure(&range.highest.value));
    html! {
        svg viewBox=(format!("0 0 {width} {height}")) role="img" aria-label=(described) {
            @for end in [low, high].into_iter().dedup() {
                line x1=(left) x2=(width - right) y1=(y(end)) y2=(y(end)) {}
                text x=(left - 5.0) y=(y(end) + 4.0) text-anchor="end" { (figure(end)) }
            }
            polygon.with points=(band(&range.levels)) {}
            @if !before.is_empty() { polygon.without points=(band(before)) {} }
            @if range.lowest.level.is_some() {
                text x=(left) y=(height - 5.0) { "level " (first) }
                @if first < last { text x=(width - right) y=(height - 5.0) text-anchor="end" { "level " (last) } }
            }
        }
    }
}
