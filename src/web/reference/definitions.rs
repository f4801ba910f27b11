//! Values, inputs, choices, functions, and the fields of kinds.

use itertools::Itertools;
use maud::{Markup, html};

use super::{Reference, clauses::AnyClause, code::in_both_forms, fact};
use crate::{
    eval::Supposition,
    program::{Choice, DefinitionId, Owner, Role, Symbol, Type},
};

impl Reference<'_> {
    /// A definition with its type, its formulas and the effects on it.
    pub(super) fn definition(&self, id: DefinitionId) -> Markup {
        let definition = &self.program[id];
        let content = html! {
            dl {
                @match &definition.role {
                    Role::Choice(choice) => (self.choice(id, choice, definition.owner)),
                    Role::Function(parameters) => {
                        @let parameters = parameters.iter().map(|(about, ty)| format!("{}: {}", about.name, self.program.type_name(ty)));
                        (fact("Call", html! { code {
                            (definition.about.name) "(" (parameters.format(", ").to_string()) "): " (self.program.type_name(definition.ty()))
                        } }))
                        (fact("Formula", self.formulas(id, definition.owner)))
                    }
                    Role::Input | Role::Option => (fact(role_in_words(&definition.role), self.given(id, definition.owner))),
                    _ => {
                        @let formulas = self.formulas(id, definition.owner);
                        @if formulas.0.is_empty() {
                            (fact("Each entry gives", self.type_of(definition.ty())))
                        } @else {
                            (fact("Value", self.fixed_value(id)))
                            (fact("Formula", formulas))
                        }
                    }
                }
                (fact("Changed by", self.effects_on(id)))
            }
        };
        self.article(Symbol::Definition(id), content)
    }

    /// A value of the sheet that needs no character, unless its formula says just that.
    fn fixed_value(&self, id: DefinitionId) -> Markup {
        let (definition, formula) = (&self.program[id], self.program.formula_for(id, Owner::Sheet));
        let value =
            (definition.owner == Owner::Sheet).then(|| self.printed(None, id, Supposition::default())).flatten();
        let (Some(value), Some(term)) = (value, formula.and_then(|(_, formula)| self.term(formula))) else {
            return html! {};
        };
        let is_said = definition.effects().is_empty() && self.spells_out(term, &self.words(&value, false));
        html! { @if !is_said { (self.value(&value, false)) } }
    }

    /// The type, the limits and the default of an input or an option.
    pub(super) fn given(&self, id: DefinitionId, holder: Owner) -> Markup {
        let default = self.formulas(id, holder);
        html! {
            (self.type_of(self.program[id].ty()))
            @if self.program[id].each_level { ", at each level" }
            @if self.program[id].each_pick { ", for each pick" }
            @if self.program[id].in_play { ", during play" }
            (self.allowed(id, holder))
            @if !default.0.is_empty() { div.default { span { "unless given: " } div { (default) } } }
        }
    }

    /// What a choice takes for `holder`, and at what cost.
    pub(super) fn choice(&self, id: DefinitionId, choice: &Choice, holder: Owner) -> Markup {
        let (program, definition) = (self.program, &self.program[id]);
        let amount = match definition.ty() {
            Type::List(_) => "any number of ",
            Type::Optional(_) => "at most one ",
            _ => "exactly one ",
        };
        html! {
            (fact("Choose", html! {
                (amount) (self.type_of(definition.ty().innermost()))
                @if definition.each_level { ", at each level" }
                @if definition.in_play { ", during play" }
                (self.allowed(id, holder))
            }))
            (fact("Budget", html! { (self.formulas(choice.budget, holder)) (self.effects_on(choice.budget)) }))
            (fact("Cost", self.formulas(choice.cost, holder)))
            (fact("Requires", html! {
                @for requirement in choice.requirements.iter().filter(|id| program.reaches(program[**id].clause.owner, holder)) { div { (self.clause(AnyClause::Requirement(&program[*requirement]), definition.about.book)) } }
            }))
        }
    }

    fn allowed(&self, id: DefinitionId, holder: Owner) -> Markup {
        html! {
            @if let Some(allowed) = self.program.allowed_for(id, holder).map(|formula| &self.program[formula]) {
                @let code = html! { ", out of " (self.code(allowed.span)) };
                @match allowed.body.get().and_then(|body| self.wording(holder).allowed(&body.term)) {
                    Some(words) => (in_both_forms(html! { ": " (words) }, code)),
                    None => (code),
                }
                @if allowed.book != self.program[id].about.book { (self.mark(allowed.book)) }
            }
        }
    }

    /// Each effect on a definition, after the entry or the kind that has it.
    fn effects_on(&self, id: DefinitionId) -> Markup {
        const MOST_OPEN: usize = 8;
        let effects = self.program[id].effects();
        let lines = html! {
            @for effect in effects.iter().map(|effect| &self.program[*effect]) {
                div {
                    @match effect.clause.owner {
                        Owner::Entry(entry) => { (self.link(Symbol::Entry(entry))) ": " }
                        Owner::Kind(kind) => { "each " (self.link(Symbol::Kind(kind))) ": " }
                        Owner::Sheet | Owner::EveryKind => {}
                    }
                    (self.clause(AnyClause::Effect(effect), self.program[id].about.book))
                }
            }
        };
        html! { @if effects.len() > MOST_OPEN { details { summary { (effects.len()) " effects" } (lines) } } @else { (lines) } }
    }

    fn type_of(&self, ty: &Type) -> Markup {
        match ty {
            Type::Entry(kind, _) => self.link(Symbol::Kind(*kind)),
            Type::List(item) => html! { "a list, each item " (self.type_of(item)) },
            Type::Optional(inner) => html! { (self.type_of(inner)) " or none" },
            Type::Int => html! { "a whole number" },
            Type::Number => html! { "a number" },
            Type::Bool => html! { "yes or no" },
            other => html! { (self.program.type_in_words(other)) },
        }
    }
}

/// What a definition is, in a word.
pub(super) fn role_in_words(role: &Role) -> &'static str {
    match role {
        Role::Input => "Input",
        Role::Option => "Option",
        Role::Choice(_) => "Choice",
        Role::Function(_) => "Function",
        _ => "Value",
    }
}
