//! The searchable list of what a choice can take.

use itertools::Itertools;
use maud::{Markup, html};
use serde_json::json;

use super::{checklist::beside, choice::spending};
use crate::{
    ChoiceShape,
    builder::{
        NOW, Step,
        form::{CandidateList, CandidateRow, ChoiceControl, EntryFacts, Filter, HeldPick, Standing, StepForm, amount},
    },
    web::{house_rule_mark, prose},
};

/// A list of so few rows needs no search.
const FEW_ROWS: usize = 6;

/// Every entry that a choice might take at a step.
pub(super) fn list(CandidateList { choice, rows, filters, unlisted }: &CandidateList, at: &StepForm) -> Markup {
    let (step, is_exhausted) = (at.step, !rows.iter().any(|row| row.can_take) && unlisted.is_none());
    let has_more_to_spend = at.checklist.to_do().any(|task| task.can_be_left() && task.is_at(step, &choice.key));
    html! {
        section.overlay id={ "list-" (choice.key) "-" (step) } aria-labelledby="overlay-title"
            data-opener={ "open-" (choice.key) } {
            header {
                div.heading { (title(&choice.full_label, at.levels.as_ref().map(|_| step))) (spending(choice)) }
                button #close-overlay data-view=(json!({ "choice": null })) { "Done" }
                (later_levels(choice, step))
                input #search.few[rows.len() <= FEW_ROWS] type="search" data-local placeholder="Search"
                    aria-label={ "Search " (choice.full_label) } autocomplete="off";
                @if !filters.is_empty() { div #filters data-local { @for one in filters { (filter(one)) } } }
            }
            div.scroller {
                @if let Some(description) = &choice.description { p.faint { (prose(description)) } }
                @if let Some(reason) = unlisted { p.bad role="alert" { (reason) } }
                ul #candidates {
                    @for (turn, candidate) in rows.iter().enumerate() {
                        @let filtered = filters.iter().map(|filter| filter.rows[turn].iter().join(",")).join(" ");
                        (row(choice, candidate, filtered))
                    }
                }
                p #no-match.faint hidden { "Nothing here matches." }
            }
            footer {
                @if is_exhausted && has_more_to_spend { p #exhausted { "Nothing more can be taken for what is left." } }
                (beside(&at.checklist, step, &[&choice.key], true))
            }
        }
    }
}

/// For one pick at each level, the menu that says up to which level it is taken.
pub(super) fn later_levels(choice: &ChoiceControl, step: Step) -> Markup {
    html! {
        @if let Some((through, last)) = choice.later_levels {
            label #range data-local {
                "Take it from level " (step) " to "
                select #through aria-label="Up to level" {
                    @for level in step..=last { option selected[level == through] { (level) } }
                }
            }
        }
    }
}

fn filter(filter: &Filter) -> Markup {
    html! {
        select aria-label={ "Filter by " (filter.label) } {
            option value="" { (filter.label) }
            @for (position, value) in filter.values.iter().enumerate() {
                option value=(position) { (filter.label) ": " (value) }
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

/// A candidate. `filtered` has the positions of its values in each filter.
fn row(choice: &ChoiceControl, row: &CandidateRow, filtered: String) -> Markup {
    let (CandidateRow { key, label, reasons, .. }, name) = (row, choice.key.as_str());
    let (is_list, own, pick) = (choice.shape == ChoiceShape::List, row.own_copies(), &row.pick);
    let to_draft = json!({ "draft": { "pick": pick, "copies": row.least_copies, "from_list": true } });
    let asks_for_options = row.needs_options || (row.has_options && row.least_copies.is_some());
    let (take, after_taking) = match asks_for_options {
        true => (None, Some(to_draft.clone())),
        false => (
            Some(json!({ "do": "take", "choice": name, "pick": pick, "copies": row.least_copies })),
            (!is_list).then(|| json!({ "choice": null })),
        ),
    };
    let reasons_id = format!("reasons-{}", key.replace(char::is_whitespace, "_"));
    // The pick of this level can be taken again for a range of levels.
    let can_take = row.can_take || (row.is_current && choice.later_levels.is_some());
    html! {
        li.barred[row.standing != Standing::Legal].held[own > 0 || row.is_current] id={ "row-" (key) }
            data-filtered=(filtered) {
            div.about {
                span.title {
                    b.name { (label) }
                    @if let Some(kind) = &row.kind { " " small { (kind) } }
                }
                @if let Some(book) = &row.house_rule { " " (house_rule_mark(book)) }
                @if let Some((least, most)) = row.costs.first().zip(row.costs.last()) {
                    " " span.cost {
                        "costs " (amount(least))
                        @if least < most { " to " (amount(most)) }
                        @if row.least_copies.is_some() { " each" }
                    }
                }
                @if let Some(copies) = row.least_copies { " " span.cost { "at least " (copies) } }
                @if is_list && row.copies > own as i64 { " " span.cost { "has " (row.copies) } }
                @if let Some(description) = &row.description { p { (prose(description)) } }
                (row.facts)
            }
            div.actions {
                @if let Some(held) = row.held.as_ref().filter(|_| own > 0 && is_list) {
                    (counter(name, held, key, own > 1 || !row.is_at_most))
                } @else if row.may_need_several && row.least_copies.is_none() {
                    input id={ "count-" (key) } type="number" min="0" placeholder="0"
                        aria-label={ "Copies of " (label) }
                        data-count=(json!({ "do": "count", "choice": name, "pick": pick }));
                }
                button.take id={ "take-" (key) } aria-disabled=(!can_take) aria-describedby=(reasons_id)
                    data-change=[&take] data-view=[&after_taking] aria-label={ "Take " (label) } {
                    @if row.is_current { "Chosen" }
                    @else if is_list { "+" @if let Some(copies) = row.least_copies { (copies) } }
                    @else { "Take" }
                }
            }
            div.reasons id=(reasons_id) {
                @for reason in reasons.iter().take(3) { p.bad[row.standing > Standing::TooDear] { @if own > 0 && is_list { "For one more: " } (reason) } }
                @if row.has_options && !asks_for_options {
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
            input id={ "count-" (id) } type="number" inputmode="numeric" min="0" value=(held.own)
                data-count=(change("count")) aria-label={ "Copies of " (held.label) };
        }
    }
}
