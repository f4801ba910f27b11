//! The searchable list of what a choice can take.

use itertools::Itertools;
use maud::{Markup, html};
use serde_json::json;

use super::{Scene, choice::Holding, prose};
use crate::{
    Candidate, Character, Code, Refusal, Value,
    eval::{NOW, Step},
    program::{DefinitionId, EntryId, Program},
    web::{house_rule_mark, serve::values},
};

/// Every entry that a choice might take at a step, those with the fewest obstacles first.
pub(super) fn list(character: &mut Character, step: Step, choice: DefinitionId) -> Markup {
    let (candidates, subject) = (character.candidates_at(choice, step), character.subject.clone());
    let mut scene = Scene::new(character.evaluator(), &subject, step);
    let (program, holdings) = (scene.evaluator.program, scene.holdings(choice));
    let about = &program[choice].about;
    let shows_costs =
        candidates.iter().any(|(_, candidate)| candidate.cost.as_ref().is_some_and(|cost| *cost != Value::Int(1)));
    let is_writable =
        |entry: EntryId| values::entry_named(program, &values::entry_key(program, entry), None) == Some(entry);
    let rows = candidates.iter().filter(|(entry, _)| is_writable(*entry)).sorted_by_key(|(entry, candidate)| {
        let obstacles = candidate.reasons.iter().filter(|reason| reason.code != Code::OverBudget).count();
        if holdings.iter().any(|holding| holding.entry == *entry && holding.own > 0) { 0 } else { obstacles }
    });
    html! {
        section.overlay id={ "list-" (about.name) "-" (step) } aria-labelledby="overlay-title"
            data-opener={ "open-" (about.name) } {
            header {
                (title(program, &about.label(), step))
                @if let Some(balance) = scene.balance(choice, step) { (balance) }
                button #close-overlay.primary data-view=(json!({ "choice": null })) { "Done" }
                input #search type="search" data-local placeholder="Search" aria-label={ "Search " (about.label()) }
                    autocomplete="off";
            }
            div.scroller {
                @if let Some(doc) = &about.doc { p.faint { (prose(doc)) } }
                ul #candidates {
                    @for (entry, candidate) in rows { (scene.row(choice, *entry, candidate, &holdings, shows_costs)) }
                }
                p #no-match.faint hidden { "Nothing here has those words." }
            }
        }
    }
}

/// The heading of a list or of a pick's options.
pub(super) fn title(program: &Program, label: &str, step: Step) -> Markup {
    html! {
        h2 #overlay-title {
            (label)
            @if program.levels.is_some() { " " small { @if step == NOW { "now" } @else { "level " (step) } } }
        }
    }
}

impl Scene<'_> {
    fn row(
        &mut self,
        choice: DefinitionId,
        entry: EntryId,
        candidate: &Candidate,
        holdings: &[Holding],
        shows_cost: bool,
    ) -> Markup {
        let program = self.evaluator.program;
        let (definition, about, key) = (&program[choice], &program[entry].about, values::entry_key(program, entry));
        let (name, is_list, label) = (definition.about.name.as_str(), definition.ty().item().is_some(), about.label());
        let held =
            holdings.iter().filter(|holding| holding.entry == entry && holding.own + holding.earlier > 0).collect_vec();
        let (own, has_options) = (held.iter().map(|holding| holding.own).sum::<usize>(), !candidate.options.is_empty());
        let is_current = !is_list && !held.is_empty() && !has_options;
        let needs_options = candidate.options.iter().any(|option| option.required);
        let pick = json!({ "entry": key });
        let (take, after) =
            (json!({ "do": "take", "choice": name, "pick": pick }), (!is_list).then(|| json!({ "choice": null })));
        let to_draft = json!({ "draft": { "pick": pick, "from_list": true } });
        // What is taken and only cannot be taken again needs no excuse.
        let is_telling = |reason: &&Refusal| {
            !is_current && (own == 0 || !matches!(reason.code, Code::TooManyCopies | Code::OverBudget))
        };
        let reasons = candidate.reasons.iter().filter(is_telling).collect_vec();
        let kind = Some(program[entry].kind).filter(|kind| Some(*kind) != definition.ty().kind());
        let book = Some(&program[about.book]).filter(|book| book.is_house_rule);
        let is_at_most = candidate.reasons.iter().any(|reason| reason.code == Code::TooManyCopies);
        // A rule may ask for several copies at once, and then bars the first alone.
        let may_need_several = is_list
            && !has_options
            && reasons.iter().any(|reason| reason.code == Code::Requirement)
            && self.is_repeatable(entry);
        let with_options = held.iter().filter(|holding| has_options && is_list && holding.own > 0);
        let can_take = candidate.available && !is_current;
        html! {
            li.barred[!reasons.is_empty()].held[own > 0 || is_current] id={ "row-" (key) } {
                div.about {
                    span.title {
                        b.name { (label) }
                        @if let Some(kind) = kind { " " small { (program[kind].about.label()) } }
                    }
                    @if let Some(book) = book { " " (house_rule_mark(&book.about.label())) }
                    @if let Some(cost) = candidate.cost.as_ref().filter(|_| shows_cost) {
                        " " span.cost { "costs " (cost) }
                    }
                    @if is_list && candidate.copies > own as i64 { " " span.cost { "has " (candidate.copies) } }
                    @if let Some(description) = &candidate.description { p { (prose(description)) } }
                    (self.facts(entry, None))
                }
                div.actions {
                    @if let Some(holding) = held.first().filter(|_| own > 0 && is_list && !has_options) {
                        (counter(name, holding, &key, own > 1 || !is_at_most))
                    } @else if may_need_several {
                        input id={ "count-" (key) } type="number" min="0" placeholder="0"
                            aria-label={ "Copies of " (label) }
                            data-count=(json!({ "do": "count", "choice": name, "pick": pick }));
                    }
                    button.take id={ "take-" (key) } aria-disabled=(!can_take) aria-describedby={ "reasons-" (key) }
                        data-change=[(!needs_options).then_some(&take)]
                            data-view=[if needs_options { Some(&to_draft) } else { after.as_ref() }]
                        aria-label={ "Take " (label) } {
                        @if is_current { "Chosen" } @else if is_list { "+" } @else { "Take" }
                    }
                }
                div.reasons id={ "reasons-" (key) } {
                    @for (turn, holding) in with_options.enumerate() {
                        div.actions {
                            span { (holding.label) } (counter(name, holding, &format!("{key}-{turn}"), true))
                        }
                    }
                    @for reason in reasons.iter().take(3) { p.bad { (refusal(reason)) } }
                    @if has_options && !needs_options {
                        button.link id={ "options-" (key) } data-view=(to_draft)
                            aria-label={ "Take " (label) " with options" } { "With options…" }
                    } @else if !reasons.is_empty() {
                        button.link.anyway id={ "anyway-" (key) } data-change=[(!needs_options).then_some(&take)]
                            data-view=[if needs_options { Some(&to_draft) } else { after.as_ref() }]
                                data-focus={ "take-" (key) }
                            aria-label={ "Take " (label) " anyway" } { "Take anyway" }
                    }
                }
            }
        }
    }
}

/// How many copies of a pick this step chooses, with a button for one less.
fn counter(choice: &str, holding: &Holding, id: &str, can_be_typed: bool) -> Markup {
    let change = |deed| json!({ "do": deed, "choice": choice, "pick": holding.sendable });
    html! {
        button id={ "drop-" (id) } data-change=(change("drop")) aria-label={ "Remove " (holding.label) } { "−" }
        @if can_be_typed {
            input id={ "count-" (id) } type="number" min="0" value=(holding.own) data-count=(change("count"))
                aria-label={ "Copies of " (holding.label) };
        }
    }
}

fn refusal(reason: &Refusal) -> String {
    let mut letters = reason.message.chars();
    let message = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>();
    let breaks = reason.breaks.as_ref().map(|other| format!("Would break {other}: ")).unwrap_or_default();
    let facts = reason.facts.as_ref().filter(|_| reason.quotes_condition).map(|facts| format!(" ({facts})"));
    format!("{breaks}{message}{}", facts.unwrap_or_default()).replace('`', "")
}
