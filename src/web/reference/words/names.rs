//! Values, fields, entries and locals by their labels.

use maud::{Markup, html};

use super::{Grip, Wording};
use crate::{
    explain::reasons::lower_case,
    program::{Datum, DefinitionId, EntryId, KindId, Member, Role, Symbol, Term, TermKind},
    source::Span,
    web::reference::with_commas,
};

impl Wording<'_, '_> {
    /// A value of the sheet, or a field of `owner`.
    pub fn target(&self, owner: Option<&Term>, id: DefinitionId) -> Markup {
        let (reference, program) = (self.reference, self.reference.program);
        let other = owner.filter(|owner| !matches!(owner.kind, TermKind::This));
        let label = match program[id].role {
            Role::Copies => return self.copies(other),
            Role::Name | Role::Entry if let Some(other) = other => return self.part(other, Grip::Name),
            Role::Name => return html! { "its name" },
            Role::Entry => return html! { "this entry" },
            Role::Spent(choice) => return html! { "what is spent on " (self.target(owner, choice)) },
            Role::Budget if let Some(choice) = reference.mentions.choice_of_budget.get(&id) => {
                return html! { "the budget of " (self.target(owner, *choice)) };
            }
            _ => program[id].about.label(),
        };
        let Some(other) = other else { return reference.linked(Symbol::Definition(id), &label) };
        let apostrophe = match program.sources.text(other.span) {
            _ if other.constant_entry().is_some() => " ",
            "it" => "s ",
            _ => "’s ",
        };
        html! { (self.part(other, Grip::Name)) (apostrophe) (reference.linked(Symbol::Definition(id), &lower_case(&label))) }
    }

    /// How often another entry is taken, or the holder itself.
    fn copies(&self, other: Option<&Term>) -> Markup {
        let holder = other.map_or(Some(self.holder), |other| other.constant_entry().map(crate::program::Owner::Entry));
        let counts_levels = holder.is_some_and(|holder| self.reference.kind_of_levels(holder).is_some());
        html! {
            @match (other, counts_levels) {
                (None, true) => "your level in it",
                (None, false) => "the times you have it",
                (Some(other), true) => { "your " (self.part(other, Grip::Name)) " level" }
                (Some(other), false) => { "the times you have " (self.part(other, Grip::Name)) }
            }
        }
    }

    /// A constant. A number is written as its book has it, so that `5%` stays a percentage.
    pub(super) fn constant(&self, term: &Term, value: &Datum) -> Markup {
        let written = self.reference.program.sources.text(term.span);
        let is_number = !written.is_empty() && written.chars().all(|it| it.is_ascii_digit() || "+./%".contains(it));
        html! {
            @match value {
                Datum::Pick(pick) => (self.reference.link(Symbol::Entry(EntryId(pick.0)))),
                Datum::Text(text) => { "“" (text.as_str()) "”" }
                Datum::Bool(truth) => (if *truth { "yes" } else { "no" }),
                _ if value.items().is_empty() => "nothing",
                _ if is_number => (written),
                _ => (self.reference.words(value, false)),
            }
        }
    }

    pub(super) fn pick<'t>(&self, entry: EntryId, arguments: impl Iterator<Item = &'t Term>) -> Markup {
        let arguments = with_commas(arguments.map(|argument| self.part(argument, Grip::Phrase)));
        html! { (self.reference.link(Symbol::Entry(entry))) @if !arguments.0.is_empty() { " (" (arguments) ")" } }
    }

    pub(super) fn kind(&self, kind: KindId) -> Markup {
        self.reference.linked(Symbol::Kind(kind), &lower_case(&self.reference.program[kind].about.label()))
    }

    pub(super) fn of_character(&self, character: &Term, member: &Member) -> Markup {
        let label = |id: &DefinitionId| lower_case(&self.reference.program[*id].about.label());
        html! {
            (self.part(character, Grip::Name)) "’s "
            @match member {
                Member::Name => "name",
                Member::Value(id) => (label(id)),
                Member::Base(id) => { (label(id)) " before bonuses" }
                Member::Entry(entry, _) => (self.pick(*entry, member.arguments().iter())),
                Member::Call(id, arguments) => { (label(id)) @if !arguments.is_empty() { " (for " (self.listed(arguments, "and")) ")" } }
            }
        }
    }

    /// The name at a place, which a checked formula has no longer.
    pub(super) fn local(&self, span: Span) -> Markup {
        html! { var { (self.reference.program.sources.text(span).replace('_', " ")) } }
    }

    /// The local of the `let` or the `for` that has this formula.
    pub fn bound_before(&self, term: &Term) -> Markup {
        self.binding_before(term).map_or(html! { "one" }, |span| self.local(span))
    }

    pub(super) fn is_bound_before(&self, local: &Term, term: &Term) -> bool {
        let text = |span| self.reference.program.sources.text(span);
        self.binding_before(term).is_some_and(|binding| text(binding) == text(local.span))
    }

    fn binding_before(&self, term: &Term) -> Option<Span> {
        let bindings = &self.reference.bindings;
        let before = bindings.partition_point(|it| (it.file, it.start) < (term.span.file, term.span.start));
        bindings[..before].last().copied().filter(|binding| binding.file == term.span.file)
    }
}
