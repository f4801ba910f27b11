//! The controls for a value of any type. Each has a `data-shape`, by which the page's script reads it.

use maud::{Markup, html};

use super::Scene;
use crate::{
    eval::{Frame, Style},
    program::{Datum, DefinitionId, EntryId, Owner, PickId, Term, TermKind, Type},
    web::serve::values::{self, entry_key},
};

/// The most items of a list that get a control each, and the most values that an `in` offers in a menu.
const MOST_ITEMS: usize = 200;

/// The input or option that a control is for, with the pick whose it is.
#[derive(Clone, Copy)]
struct Asked {
    definition: DefinitionId,
    this: Option<PickId>,
}

/// What an `in` says of a plain value.
enum Allowed {
    Between(Option<i64>, Option<i64>),
    OneOf(Vec<Datum>),
}

impl Scene<'_> {
    /// The controls for an input or an option. The first has this id.
    pub(super) fn editor(
        &mut self,
        definition: DefinitionId,
        this: Option<PickId>,
        value: Option<&Datum>,
        id: &str,
        label: &str,
    ) -> Markup {
        let ty = self.evaluator.program[definition].ty();
        let value = value.filter(|value| **value != Datum::None);
        if *ty == Type::Bool && value.is_some() {
            return html! {
                input id=(id) type="checkbox" data-shape="truth" checked[value == Some(&Datum::Bool(true))];
            };
        }
        self.control(Asked { definition, this }, ty, value, id, label)
    }

    /// A control for each option of a pick.
    pub(super) fn options(&mut self, pick: PickId, id: &str) -> Markup {
        let (program, pick) = (self.evaluator.program, values::canonical(&mut self.evaluator, pick));
        let arguments = self.evaluator.arguments_of(pick).to_vec();
        html! {
            @for (&option, argument) in program[self.evaluator.entry_of(pick)].options.iter().zip(&arguments) {
                @let about = &program[option].about;
                @let id = format!("{id}.{}", about.name);
                div.field.wide data-option=(about.name) {
                    label for=(id) { (about.label()) @if argument.is_none() { " " small { "needed" } } }
                    (self.editor(option, Some(pick), argument.as_ref(), &id, &about.label()))
                    @if let Some(doc) = &about.doc { p.faint { (super::prose(doc)) } }
                }
            }
        }
    }

    fn control(&mut self, asked: Asked, ty: &Type, value: Option<&Datum>, id: &str, label: &str) -> Markup {
        let written = value.map(|value| self.evaluator.show(value, Style::Words)).unwrap_or_default();
        let allowed = match ty.required() {
            Type::List(item) => return self.list(asked, item, value.map_or(&[], Datum::items), id, label),
            Type::Entry(kind, _) => {
                let entries = &self.evaluator.program[*kind].entries;
                return self.pick(asked, entries, value.and_then(Datum::pick), ty.is_optional(), id, label);
            }
            Type::Bool => Some(Allowed::OneOf(vec![Datum::Bool(true), Datum::Bool(false)])),
            _ => self.allowed(asked),
        };
        html! {
            @match (allowed, ty.required()) {
                (Some(Allowed::OneOf(all)), _) => select id=(id) aria-label=(label) data-shape="plain" {
                    option value="" { "—" }
                    @if value.is_some_and(|value| !all.contains(value)) {
                        option value=(written) selected { (written) }
                    }
                    @for one in &all {
                        option value=(self.evaluator.show(one, Style::Words)) selected[Some(one) == value] {
                            (self.evaluator.export(one, ty).to_words(false))
                        }
                    }
                },
                (allowed, Type::Int) => {
                    @let (low, high) = if let Some(Allowed::Between(low, high)) = allowed { (low, high) } else {
                        (None, None)
                    };
                    input id=(id) aria-label=(label) data-shape="plain" type="number" value=(written) min=[low]
                        max=[high];
                },
                // A browser drops the line break that starts a text area.
                (_, Type::Text) if written.contains('\n') => textarea id=(id) aria-label=(label) data-shape="plain" {
                    "\n" (written)
                },
                _ => input id=(id) aria-label=(label) data-shape="plain" autocomplete="off" value=(written);,
            }
        }
    }

    /// A control for each item, and an empty one that adds another.
    fn list(&mut self, asked: Asked, ty: &Type, items: &[Datum], id: &str, label: &str) -> Markup {
        if items.len() > MOST_ITEMS {
            let kept: serde_json::Value =
                items.iter().map(|item| values::sendable(&mut self.evaluator, item)).collect();
            return html! {
                p.faint data-shape="kept" data-value=(kept) { (items.len()) " items, to be changed in the file" }
            };
        }
        html! {
            div.items data-shape="list" {
                @for (position, item) in items.iter().map(Some).chain([None]).enumerate() {
                    @let own_id = if position == 0 { id.to_owned() } else { format!("{id}.{position}") };
                    @let own_label = format!("{label} {}", position + 1);
                    div.item.blank[item.is_none()] {
                        (self.control(asked, ty, item.filter(|item| **item != Datum::None), &own_id, &own_label))
                        @if item.is_some() {
                            button type="button" data-clear aria-label={ "Remove " (own_label) } { "×" }
                        }
                    }
                }
            }
        }
    }

    /// A menu of entries, the character's own first, and the options of the one that is chosen.
    fn pick(
        &mut self,
        asked: Asked,
        entries: &[EntryId],
        pick: Option<PickId>,
        is_optional: bool,
        id: &str,
        label: &str,
    ) -> Markup {
        let (program, world) = (self.evaluator.program, self.world);
        let (chosen, span) = (pick.map(|pick| self.evaluator.entry_of(pick)), program[asked.definition].about.span);
        let mut offered: Vec<_> = entries.iter().copied().filter(|entry| self.allows(asked, *entry)).collect();
        offered.extend(chosen.filter(|chosen| !offered.contains(chosen)));
        let kind = program[asked.definition].ty().kind().map_or(Owner::Sheet, Owner::Kind);
        let held = self.evaluator.ask(world, span, |evaluator| evaluator.held(world, kind, span)).0;
        let held: Vec<_> =
            held.iter().flat_map(|held| held.iter()).map(|one| self.evaluator.entry_of(one.pick)).collect();
        let barred: Vec<_> =
            offered.extract_if(.., |entry| self.barred.contains(&(asked.definition, *entry))).collect();
        let (own, rest): (Vec<_>, Vec<_>) =
            offered.iter().partition(|entry| held.contains(entry) && offered.len() > 12);
        let menu = |entries: &[EntryId]| {
            html! {
                @for entry in entries {
                    option value=(entry_key(program, *entry)) selected[Some(*entry) == chosen] {
                        (program[*entry].about.label())
                    }
                }
            }
        };
        let with_options = pick.filter(|pick| !program[self.evaluator.entry_of(*pick)].options.is_empty());
        html! {
            div.pick data-shape="pick" data-entry=[chosen.map(|entry| entry_key(program, entry))] {
                select id=(id) aria-label=(label) {
                    @if is_optional || pick.is_none() { option value="" { "—" } }
                    @if own.is_empty() { (menu(&rest)) } @else {
                        optgroup label="Taken" { (menu(&own)) }
                        optgroup label="Others" { (menu(&rest)) }
                    }
                    @if !barred.is_empty() { optgroup label="Against the rules at present" { (menu(&barred)) } }
                }
                @if let Some(pick) = with_options {
                    @let whole = values::canonical(&mut self.evaluator, pick);
                    @let lacks_one = self.evaluator.arguments_of(whole).contains(&None);
                    details.options open[lacks_one || !values::given_arguments(&mut self.evaluator, pick).is_empty()] {
                        summary { "Options" }
                        (self.options(pick, id))
                    }
                }
            }
        }
    }

    /// Whether an `in` lets an entry pass, or may yet.
    fn allows(&mut self, asked: Asked, entry: EntryId) -> bool {
        let (program, frame) = (self.evaluator.program, self.frame_of(asked));
        program.allowed_for(asked.definition, self.evaluator.holder_of(asked.this)).is_none_or(|formula| {
            let run = |evaluator: &mut crate::eval::Evaluator| evaluator.run_formula(formula, frame, &[entry.into()]);
            self.evaluator.ask(frame.world, program[formula].span, run).0 != Ok(Datum::Bool(false))
        })
    }

    fn allowed(&mut self, asked: Asked) -> Option<Allowed> {
        let (program, frame) = (self.evaluator.program, self.frame_of(asked));
        let formula = program.allowed_for(asked.definition, self.evaluator.holder_of(asked.this))?;
        let mut value_of = |term: &Term| {
            self.evaluator.ask(frame.world, term.span, |this| this.run(term, frame, &[Datum::None])).0.ok()
        };
        match &program[formula].body.get().filter(|body| !body.broken)?.term.kind {
            TermKind::Within(_, low, high, _) => {
                let [low, high] = [low, high].map(|end| value_of(end.as_deref()?)?.number()?.to_integer());
                Some(Allowed::Between(low, high))
            }
            TermKind::Chain(_, steps) => {
                let all = value_of(&steps.first()?.operand).filter(|all| all.items().len() <= MOST_ITEMS)?;
                Some(Allowed::OneOf(all.items().to_vec()))
            }
            _ => None,
        }
    }

    fn frame_of(&self, asked: Asked) -> Frame {
        Frame { this: asked.this, ..Frame::of_sheet(self.world) }
    }
}
