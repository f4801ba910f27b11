//! One choice at one step: what it holds, and what is left to spend.

use indexmap::IndexMap;
use maud::{Markup, html};
use serde_json::{Value as Json, json};

use super::Scene;
use crate::{
    eval::{NOW, Style},
    program::{Datum, DefinitionId, EntryId, Owner, PickId, Type},
    web::serve::{editing::copies_of, values},
};

/// The copies of one pick that a choice has at a step.
pub(super) struct Holding {
    pub entry: EntryId,
    pub label: String,
    pub sendable: Json,
    /// How many this step chose.
    pub own: usize,
    /// How many are still there from earlier steps.
    pub earlier: usize,
    /// How many this step gave up.
    pub given_up: usize,
}

impl Scene<'_> {
    /// Whether a choice has a budget, known or not.
    pub(super) fn has_budget(&self, id: DefinitionId) -> bool {
        let program = self.evaluator.program;
        program[id].choice().is_some_and(|choice| program.formula_for(choice.budget, Owner::Sheet).is_some())
    }

    /// What a choice holds at this step, in the order in which it was first chosen.
    pub(super) fn holdings(&mut self, id: DefinitionId) -> Vec<Holding> {
        let (step, is_each_level) = (self.step, self.evaluator.program[id].each_level);
        let mut all = IndexMap::<PickId, Holding>::new();
        for copy in copies_of(&self.evaluator, id).filter(|copy| !is_each_level || copy.step() == step) {
            let is_given_up = matches!(copy.until, Some((until, Some(_))) if until == step);
            if !copy.is_held_at(step) && !is_given_up {
                continue;
            }
            let holding = all.entry(copy.canonical).or_insert_with(|| Holding {
                entry: copy.entry,
                label: self.evaluator.brief(&Datum::Pick(copy.pick), Style::Words),
                sendable: values::sendable(&mut self.evaluator, &Datum::Pick(copy.pick)),
                own: 0,
                earlier: 0,
                given_up: 0,
            });
            *match () {
                () if is_given_up => &mut holding.given_up,
                () if copy.step() == step => &mut holding.own,
                () => &mut holding.earlier,
            } += 1;
        }
        all.into_values().collect()
    }

    /// A choice with its picks, and the button that opens its list.
    pub(super) fn choice(&mut self, id: DefinitionId) -> Markup {
        let definition = &self.evaluator.program[id];
        let (name, label, holdings) = (definition.about.name.as_str(), definition.about.label(), self.holdings(id));
        let (is_list, balance) = (definition.ty().item().is_some(), self.balance(id, self.step));
        let is_empty = holdings.iter().all(|holding| holding.own + holding.earlier == 0);
        let verb = if is_list {
            "Add"
        } else if is_empty {
            "Choose"
        } else {
            "Change"
        };
        let is_wanted = is_empty && matches!(definition.ty(), Type::Entry(..));
        let earlier = || holdings.iter().filter(|holding| holding.earlier > 0);
        html! {
            section.choice.single[!is_list] id={ "choice-" (name) } aria-label=(label) {
                h3 title=[&definition.about.doc] { (label) }
                @if let Some(balance) = balance { (balance) }
                button.opener.primary[is_wanted] id={ "open-" (name) }
                    data-view=(json!({ "choice": name, "draft": null }))
                    aria-label={ (verb) " " (label) } { (verb) "…" }
                ul.picks {
                    @for holding in &holdings {
                        @if holding.own > 0 { (self.chip(id, holding, holding.own, true)) }
                        @if holding.earlier > 0 && !is_list { (self.chip(id, holding, 1, false)) }
                        @if holding.given_up > 0 {
                            li.given-up {
                                span { "Given up: " (holding.label) (times(holding.given_up)) }
                                button data-change=(json!({ "do": "take", "choice": name, "pick": holding.sendable }))
                                    aria-label={ "Keep " (holding.label) } { "↺" }
                            }
                        }
                    }
                }
                @if is_list && earlier().next().is_some() {
                    details.earlier id={ "earlier-" (name) } {
                        summary {
                            (earlier().count()) @if self.step == NOW { " from the levels" } @else {
                                " from earlier levels"
                            }
                        }
                        ul.picks { @for holding in earlier() { (self.chip(id, holding, holding.earlier, false)) } }
                    }
                }
            }
        }
    }

    fn chip(&self, id: DefinitionId, holding: &Holding, copies: usize, is_own: bool) -> Markup {
        let program = self.evaluator.program;
        let (name, pick) = (program[id].about.name.as_str(), &holding.sendable);
        let can_go = is_own || (holding.own == 0 && !matches!(program[id].ty(), Type::Entry(..)));
        let verb = if is_own { "Remove" } else { "Give up" };
        html! {
            li.own[is_own] {
                @if is_own && !program[holding.entry].options.is_empty() {
                    button.name data-view=(json!({ "choice": name, "draft": { "pick": pick, "replaces": pick } }))
                        aria-label={ "Options of " (holding.label) } { (holding.label) (times(copies)) }
                } @else {
                    span { (holding.label) (times(copies)) }
                }
                @if can_go {
                    button data-change=(json!({ "do": "drop", "choice": name, "pick": pick })) title=(verb)
                        aria-label={ (verb) @if copies > 1 { " one" } " " (holding.label) } {
                            @if copies > 1 { "−" } @else { "×" }
                        }
                }
            }
        }
    }
}

fn times(copies: usize) -> Markup {
    html! { @if copies > 1 { " " b { "×" (copies) } } }
}
