//! The shared log on the game master's screen, and what came of her last deed.

use itertools::Itertools;
use maud::{Markup, html};
use serde_json::json;

use crate::{
    builder::play::Report,
    web::{
        live::{Role, page::play::report::report},
        party::{ServedParty, deeds::Outcome},
    },
};

/// How many entries the screen lists. A character's own sheet has all.
const MOST_LISTED: usize = 40;

/// The latest entries, the newest first.
pub(super) fn log(party: &ServedParty) -> Markup {
    let latest = party.journal.with_log(|log| log.iter().rev().take(MOST_LISTED).cloned().collect_vec());
    html! {
        aside #shared-log aria-label="Log" tabindex="0" {
            h2 { "Log" }
            ol {
                @for entry in &latest {
                    @let is_hidden = party.shared_at.is_some() && !entry.is_open && !entry.report.throws.is_empty();
                    li.of-a-player[entry.sender.role == Role::Player] id={ "logged-" (entry.time) } data-local {
                        h3 {
                            span { b { (entry.character) } " " (entry.report.title) @if is_hidden { " " small { "hidden" } } }
                            time data-time=(entry.time) {}
                        }
                        (report(&entry.report))
                    }
                }
            }
            @if latest.is_empty() { p.faint { "Rolls and actions will be listed here." } }
        }
    }
}

/// One line for each character of a deed. If the deed's `request` is given, it can be undone.
pub(in crate::web::party) fn outcomes(all: &[Outcome], request: Option<&str>) -> Markup {
    let entries = || all.iter().filter_map(|outcome| outcome.entry.as_ref().ok()?.as_ref());
    let changed = entries().filter(|entry| entry.is_a_change).map(|entry| &entry.sender.seat).collect_vec();
    let whole = entries().map(|entry| entry.report.title.as_str()).all_equal_value().ok();
    // Those who get different arguments still share the action's name.
    let title = whole.or_else(|| entries().filter_map(|it| it.report.title.split(" (").next()).all_equal_value().ok());
    html! {
        @if let Some(title) = title { h2 { (title) } }
        ul {
            @for Outcome { seat, entry } in all {
                li {
                    b { (seat.title()) } " "
                    @match entry {
                        Ok(Some(entry)) => span {
                            @if title.is_none() { (entry.report.title) ". " }
                            (in_brief(&entry.report))
                        },
                        Ok(None) => span.faint { "Done." },
                        Err(refused) => span.bad { (refused.message) },
                    }
                }
            }
        }
        p.buttons {
            @if let Some(request) = request.filter(|_| !changed.is_empty()) {
                button #undo data-deed=(json!({ "do": "undo", "request": request, "of": changed })) { "Undo" }
            }
            button #close-outcome { "Close" }
        }
    }
}

fn in_brief(report: &Report) -> Markup {
    html! {
        @if let Some(refusal) = &report.refusal { span.bad { "Refused. " (refusal) } }
        @else if let Some(change) = report.changes.first() { (change.label) " " (change.old) " → " b { (change.new) } " " }
        @for throw in &report.throws { b.total { (throw.total) } " " span.faint { (throw.working) } " " }
        @if !report.said.is_empty() { i { (report.said.join(" ")) } }
    }
}
