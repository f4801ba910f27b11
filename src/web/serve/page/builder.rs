//! Every input and choice at one step, those that matter there first.

use maud::{Markup, html};
use serde_json::json;

use super::{Scene, prose, troubles::Trouble};
use crate::{
    Number,
    eval::{Frame, NOW},
    program::{Datum, DefinitionId, EntryId, KindId, Owner, Part, PickId, Program, Role, Term, TermKind, Type},
    web::serve::{editing::copies_of, values::Slot},
};

/// An input of so few entries is shown for all of them, taken or not.
const FEW_ENTRIES: usize = 12;

/// An input of more entries than this is shown only for those that the character has to do with.
const MANY_ENTRIES: usize = 100;

/// The controls of a step, in the order in which they are shown.
#[derive(Default)]
struct Shelves {
    of_all_entries: Vec<Markup>,
    single_choices: Vec<Markup>,
    level_choices: Vec<Markup>,
    each_level: Vec<Markup>,
    budgets: Vec<Markup>,
    list_choices: Vec<Markup>,
    of_taken_entries: Vec<Markup>,
    inputs: Vec<Markup>,
}

impl Scene<'_> {
    /// The controls that belong to this step, and folded away all the others.
    pub(super) fn builder(&mut self, troubles: &[Trouble]) -> Markup {
        let (program, step) = (self.evaluator.program, self.step);
        let is_troubled =
            |slot| troubles.iter().any(|trouble| trouble.slot == Some(slot) && trouble.step == Some(step));
        let mut shelves = [Shelves::default(), Shelves::default()];
        let is_here = |id: &DefinitionId| !(program[*id].each_level && step == NOW);
        for id in in_order_of_the_sheet(program).into_iter().filter(is_here) {
            let (definition, slot) = (&program[id], Slot { definition: id, entry: None });
            if definition.choice().is_some() {
                let shelves = &mut shelves[usize::from(self.choice_matters(id) || is_troubled(slot))];
                let shelf = match definition.ty() {
                    Type::Entry(..) if definition.each_level => &mut shelves.level_choices,
                    Type::Entry(..) => &mut shelves.single_choices,
                    _ if self.has_budget(id) => &mut shelves.budgets,
                    _ => &mut shelves.list_choices,
                };
                shelf.push(self.choice(id));
            } else {
                let matters = definition.each_level || step == 1 || step == NOW || self.sets(slot) || is_troubled(slot);
                let shelves = &mut shelves[usize::from(matters)];
                let field = self.field(slot, &slot.label(program));
                if definition.each_level { &mut shelves.each_level } else { &mut shelves.inputs }.push(field);
            }
        }
        let of_entries =
            |id: &DefinitionId| matches!(program[*id].role, Role::Input) && program[*id].owner != Owner::Sheet;
        for id in program.ids().filter(of_entries).filter(is_here) {
            for (matters, entries) in self.entries_with(id, is_troubled) {
                let shelves = &mut shelves[usize::from(matters)];
                let is_basic = matches!(program[id].owner, Owner::Kind(kind) if is_had_by_all(program, kind));
                if is_basic { &mut shelves.of_all_entries } else { &mut shelves.of_taken_entries }
                    .push(self.fields_of_entries(id, &entries, matters));
            }
        }
        let [others, own] = shelves.map(Shelves::markup);
        html! {
            div #builder {
                @if step == 1 {
                    div.fields #named { div.field.wide {
                        label for="name" { "Name" }
                        input #name value=(self.subject.name) maxlength="200" autocomplete="off" data-rename;
                    } }
                }
                div #own { (own) }
                @if !others.0.is_empty() {
                    details #others {
                        summary {
                            @match step {
                                NOW => "What is usually settled at a level",
                                1 => "Everything else",
                                level => { "Change something else from level " (level) " on" }
                            }
                        }
                        (others)
                    }
                }
            }
        }
    }

    /// Whether a player is likely to look for a choice at this step.
    fn choice_matters(&mut self, id: DefinitionId) -> bool {
        let (definition, step) = (&self.evaluator.program[id], self.step);
        let mut copies = copies_of(&self.evaluator, id);
        if definition.each_level
            || copies.any(|copy| copy.step() == step || copy.until.is_some_and(|end| end.0 == step))
        {
            return true;
        }
        match (definition.ty(), self.has_budget(id)) {
            (Type::Entry(..), _) => step == 1,
            (_, false) => step == 1 || step == NOW,
            (_, true) => step != NOW && self.balance(id, step).is_none_or(|balance| balance.left != Number::from(0)),
        }
    }

    /// Whether a line of this step sets an input.
    fn sets(&self, slot: Slot) -> bool {
        let sets = self.evaluator.history.inputs.get(&(slot.definition, slot.entry));
        sets.is_some_and(|sets| sets.iter().any(|set| set.step.max(1) == self.step))
    }

    /// The entries for which an input is shown, by whether it matters at this step.
    fn entries_with(&mut self, id: DefinitionId, is_troubled: impl Fn(Slot) -> bool) -> Vec<(bool, Vec<EntryId>)> {
        let (program, step, world) = (self.evaluator.program, self.step, self.world);
        let (definition, before) = (&program[id], self.evaluator.history.step_before(step));
        let all = match &definition.owner {
            Owner::Kind(kind) => program[*kind].entries.as_slice(),
            Owner::Entry(entry) if program[*entry].removed.is_none() => std::slice::from_ref(entry),
            _ => &[],
        };

        let is_had_by_all_entries = matches!(definition.owner, Owner::Kind(kind) if is_had_by_all(program, kind));
        let before = before.map(|before| self.evaluator.at_step(before));
        let mut groups = [Vec::new(), Vec::new()];
        for &entry in all {
            let (slot, span) = (Slot { definition: id, entry: Some(entry) }, definition.about.span);
            let mut is_taken_in = |world| {
                self.evaluator
                    .ask(world, span, |evaluator| evaluator.copies(world, entry.into(), span))
                    .0
                    .is_ok_and(|copies| copies > 0)
            };
            let (is_taken, was_taken) = (is_taken_in(world), before.is_some_and(is_taken_in));

            let matters = match is_had_by_all_entries {
                true => all.len() <= FEW_ENTRIES && (step == 1 || definition.each_level),
                false => is_taken && (definition.each_level || !was_taken || step == NOW),
            };
            let matters = matters || self.sets(slot) || is_troubled(slot);
            if matters
                || is_taken
                || all.len() <= MANY_ENTRIES
                || self.evaluator.history.inputs.contains_key(&(id, Some(entry)))
            {
                groups[usize::from(matters)].push(entry);
            }
        }
        [false, true].into_iter().zip(groups).filter(|(_, entries)| !entries.is_empty()).collect()
    }

    fn fields_of_entries(&mut self, id: DefinitionId, entries: &[EntryId], matters: bool) -> Markup {
        let program = self.evaluator.program;
        let (about, slot) = (&program[id].about, |entry: &EntryId| Slot { definition: id, entry: Some(*entry) });
        let group = format!("group-{}-{matters}", id.0);
        let Owner::Kind(kind) = program[id].owner else {
            return html! {
                div.fields id=(group) {
                    @for slot in entries.iter().map(slot) { (self.field(slot, &slot.label(program))) }
                }
            };
        };
        html! {
            fieldset.group id=(group) {
                legend { (crate::words::label_with_owner(&program[kind].about.label(), &about.label())) }
                @if let Some(doc) = &about.doc { p.faint { (prose(doc)) } }
                div.fields.narrow {
                    @for entry in entries { (self.field(slot(entry), &program[*entry].about.label())) }
                }
            }
        }
    }

    /// An input with its label, showing what the character gives or else its default.
    fn field(&mut self, slot: Slot, label: &str) -> Markup {
        let (program, world) = (self.evaluator.program, self.world);
        let (definition, this) = (&program[slot.definition], slot.entry.map(PickId::from));
        let set = self.evaluator.history.input(slot.definition, slot.entry, self.step, definition.each_level);
        let value = match (set, program.formula_for(slot.definition, self.evaluator.holder_of(this))) {
            (Some(set), _) => set.value.clone().ok(),
            (None, Some((layer, formula))) => {
                let (default, _) = self.evaluator.ask(world, definition.about.span, |evaluator| {
                    let this = this.map(|entry| evaluator.concrete(entry)).transpose()?;
                    evaluator.run_formula(formula, Frame::of_layer(world, this, slot.definition, layer), &[])
                });
                default.ok()
            }
            (None, None) => definition.ty().is_optional().then_some(Datum::None),
        };
        let (key, is_set) = (slot.key(program), self.sets(slot));
        let (id, is_wide) =
            (format!("input-{key}"), !matches!(definition.ty().required(), Type::Int | Type::Number | Type::Dice));
        let doc = definition.about.doc.as_ref().filter(|_| !matches!(definition.owner, Owner::Kind(_)));
        html! {
            div.field.wide[is_wide].given[is_set]
                id={ "field-" (key) } data-input=(key) title=[doc.filter(|_| !is_wide)] {
                label for=(id) { (label) }
                (self.editor(slot.definition, this, value.as_ref(), &id, label))
                @if let Some(doc) = doc.filter(|_| is_wide) { p.faint { (prose(doc)) } }
                @if is_set {
                    button.reset id={ "reset-" (key) } tabindex="-1"
                        data-change=(json!({ "do": "reset", "input": key }))
                        data-focus=(id) aria-label={ "Reset " (slot.label(program)) } title="Reset" { "↺" }
                }
            }
        }
    }
}

/// The sheet's inputs and choices: first those that its sections show, in that order, and then the rest.
fn in_order_of_the_sheet(program: &Program) -> Vec<DefinitionId> {
    let parts = program.sections.iter().flat_map(|section| &section.parts);
    let shown = parts.flat_map(|part| match part {
        Part::Values(values) => values.as_slice(),
        Part::Table(list, _) => std::slice::from_ref(list),
    });
    let shown: Vec<_> = shown.filter_map(|shown| shown.definition).collect();
    let is_given = |id: &DefinitionId| matches!(program[*id].role, Role::Input | Role::Choice(_));
    let mut all: Vec<_> = program.sheet_values().filter(is_given).collect();
    all.sort_by_cached_key(|id| shown.iter().position(|shown| shown == id).unwrap_or(usize::MAX));
    all
}

/// Whether every character has all entries of a kind, as it has all abilities: the sheet lists them all, or nothing
/// takes one.
fn is_had_by_all(program: &Program, kind: KindId) -> bool {
    let is_related = |other: KindId| program.descends(kind, other) || program.descends(other, kind);
    let mut tables = program.sections.iter().flat_map(|section| &section.parts);
    let is_listed = tables.any(|part| matches!(part, Part::Table(list, _) if reads_all(&list.term, kind)));
    let mut choices = program.definitions.iter().filter(|definition| definition.choice().is_some());
    is_listed || !(program[kind].grantable || choices.any(|choice| choice.ty().kind().is_some_and(is_related)))
}

fn reads_all(term: &Term, kind: KindId) -> bool {
    let mut found = matches!(term.kind, TermKind::All(listed) if listed == kind);
    term.for_each_part(|part, _| found |= reads_all(part, kind));
    found
}

impl Shelves {
    fn markup(self) -> Markup {
        let first = [self.of_all_entries, self.single_choices, self.level_choices];
        html! {
            @for control in first.iter().flatten() { (control) }
            @if !self.each_level.is_empty() { div.fields.rolled { @for field in &self.each_level { (field) } } }
            @for control in self.budgets.iter().chain(&self.list_choices).chain(&self.of_taken_entries) { (control) }
            @if !self.inputs.is_empty() { div.fields.details { @for field in &self.inputs { (field) } } }
        }
    }
}
