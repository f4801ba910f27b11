//! The searchable list of what a choice can take.

use maud::{Markup, html};
use serde_json::json;

use crate::{
    ChoiceShape,
    builder::{
        NOW, Step,
        form::{CandidateList, CandidateRow, ChoiceControl, EntryFacts, HeldPick},
    },
    web::{house_rule_mark, prose},
};

/// Every entry that a choice might take at a step.
pub(super) fn list(CandidateList { choice, rows, unlisted }: &CandidateList, step: Step, has_levels: bool) -> Markup {
    html! {
        section.overlay id={ "list-" (choice.key) "-" (step) } aria-labelledby="overlay-title"
            data-opener={ "open-" (choice.key) } {
            header {
                (title(&choice.label, has_levels.then_some(step)))
                @if let Some(budget) = &choice.budget { (budget) }
                button #close-overlay.primary data-view=(json!({ "choice": null })) { "Done" }
                input #search type="search" data-local placeholder="Search" aria-label={ "Search " (choice.label) }
                    autocomplete="off";
            }
            div.scroller {
                @if let Some(description) = &choice.description { p.faint { (prose(description)) } }
                @if let Some(reason) = unlisted { p.bad role="alert" { (reason) } }
                ul #candidates {
                    @for candidate in rows { (row(choice, candidate)) }
                }
                p #no-match.faint hidden { "Nothing here has those words." }
            }
        }
    }
}

/// The heading of a list or of a pick's options, with its step in a book that has levels.
pub(super) fn title(label: &str, step: Option<Step>) -> Markup {
    html! {
        h2 #overlay-title {
            (label)
            @if let Some(step) = step { " " small { @if step == NOW { "now" } @else { "level " (step) } } }
        }
    }
}

impl maud::Render for EntryFacts {
    fn render(&self) -> Markup {
        html! {
            @for sentence in &self.sentences { p { (sentence) } }
            @if !self.figures.is_empty() {
                p.facts { @for (label, words) in &self.figures { span { (label) " " b { (words) } } " " } }
            }
        }
    }
}

fn row(choice: &ChoiceControl, row: &CandidateRow) -> Markup {
    let (CandidateRow { key, label, reasons, .. }, name) = (row, choice.key.as_str());
    let (is_list, own, pick) = (choice.shape == ChoiceShape::List, row.own_copies(), json!({ "entry": key }));
    let to_draft = json!({ "draft": { "pick": pick, "from_list": true } });
    let (take, after_taking) = match row.needs_options {
        true => (None, Some(to_draft.clone())),
        false => {
            (Some(json!({ "do": "take", "choice": name, "pick": pick })), (!is_list).then(|| json!({ "choice": null })))
        }
    };
    let with_options = row.held.iter().filter(|held| row.has_options && is_list && held.own > 0);
    html! {
        li.barred[!reasons.is_empty()].held[own > 0 || row.is_current] id={ "row-" (key) } {
            div.about {
                span.title {
                    b.name { (label) }
                    @if let Some(kind) = &row.kind { " " small { (kind) } }
                }
                @if let Some(book) = &row.house_rule { " " (house_rule_mark(book)) }
                @if let Some(cost) = &row.cost { " " span.cost { "costs " (cost) } }
                @if is_list && row.copies > own as i64 { " " span.cost { "has " (row.copies) } }
                @if let Some(description) = &row.description { p { (prose(description)) } }
                (row.facts)
            }
            div.actions {
                @if let Some(held) = row.held.first().filter(|_| own > 0 && is_list && !row.has_options) {
                    (counter(name, held, key, own > 1 || !row.is_at_most))
                } @else if row.may_need_several {
                    input id={ "count-" (key) } type="number" min="0" placeholder="0"
                        aria-label={ "Copies of " (label) }
                        data-count=(json!({ "do": "count", "choice": name, "pick": pick }));
                }
                button.take id={ "take-" (key) } aria-disabled=(!row.can_take) aria-describedby={ "reasons-" (key) }
                    data-change=[&take] data-view=[&after_taking] aria-label={ "Take " (label) } {
                    @if row.is_current { "Chosen" } @else if is_list { "+" } @else { "Take" }
                }
            }
            div.reasons id={ "reasons-" (key) } {
                @for (turn, held) in with_options.enumerate() {
                    div.actions { span { (held.label) } (counter(name, held, &format!("{key}-{turn}"), true)) }
                }
                @for reason in reasons.iter().take(3) { p.bad { (reason) } }
                @if row.has_options && !row.needs_options {
                    button.link id={ "options-" (key) } data-view=(to_draft)
                        aria-label={ "Take " (label) " with options" } { "With options…" }
                } @else if !reasons.is_empty() {
                    button.link.anyway id={ "anyway-" (key) } data-change=[&take] data-view=[&after_taking]
                        data-focus={ "take-" (key) } aria-label={ "Take " (label) " anyway" } { "Take anyway" }
                }
            }
        }
    }
}

/// How many copies of a pick this step chooses, with a button for one less.
fn counter(choice: &str, held: &HeldPick, id: &str, can_be_typed: bool) -> Markup {
    let change = |deed| json!({ "do": deed, "choice": choice, "pick": held.pick });
    html! {
        button id={ "drop-" (id) } data-change=(change("drop")) aria-label={ "Remove " (held.label) } { "−" }
        @if can_be_typed {
            input id={ "count-" (id) } type="number" min="0" value=(held.own) data-count=(change("count"))
                aria-label={ "Copies of " (held.label) };
        }
    }
}
