//! The control that suits a value of any type.

use rustc_hash::FxHashSet;

use super::{CharacterAtStep, description};
use crate::{
    builder::{FormValue, keys::entry_key, values},
    eval::{Frame, Style},
    program::{Datum, DefinitionId, EntryId, Owner, PickId, Term, TermKind, Type},
};

/// The most items of a list that get a control each, and the most values that an `in` offers in a menu.
const MOST_ITEMS: usize = 200;

/// The input or option that a control is for, with the pick whose it is.
#[derive(Clone, Copy)]
struct EditedValue {
    definition: DefinitionId,
    this: Option<PickId>,
}

/// What an `in` says of a plain value.
enum Allowed {
    Between(Option<i64>, Option<i64>),
    OneOf(Vec<Datum>),
}

/// How a value is shown and changed.
pub(crate) enum Editor {
    /// Yes or no.
    Switch(bool),
    /// One of a few plain values, or none.
    Menu(Vec<MenuItem>),
    /// A whole number, with the least and the most that are allowed.
    WholeNumber {
        written: String,
        low: Option<i64>,
        high: Option<i64>,
    },
    /// A text, a fraction or a roll.
    Typed {
        written: String,
        has_lines: bool,
    },
    /// An editor for each item, and an empty one that adds another.
    List {
        items: Vec<Editor>,
        next: Box<Editor>,
    },
    /// A list that is too long to be changed in a form.
    LongList(Vec<FormValue>),
    Pick(PickEditor),
}

impl Editor {
    /// Whether it is for a number that can only be what it is, as the spent charges of a thing without any.
    pub(super) fn allows_one_number(&self) -> bool {
        matches!(self, Self::WholeNumber { written, low: Some(low), high } if *high == Some(*low) && *written == low.to_string())
    }
}

/// One line of a menu.
pub(crate) struct MenuItem {
    /// What an edit calls it: a typed value, or an entry's key.
    pub value: String,
    pub label: String,
    pub is_selected: bool,
}

/// A menu of entries, and the options of the one that is selected.
pub(crate) struct PickEditor {
    /// The key of the selected entry.
    pub entry: Option<String>,
    /// Whether the menu may show no entry.
    pub can_be_empty: bool,
    /// In a long menu, the entries that the character has.
    pub taken: Vec<MenuItem>,
    pub others: Vec<MenuItem>,
    /// The entries with which the drafted pick would break a rule.
    pub barred: Vec<MenuItem>,
    pub options: Vec<OptionControl>,
    /// Whether an option lacks its argument or differs from its default.
    pub options_matter: bool,
}

/// One option of a pick.
pub(crate) struct OptionControl {
    pub name: String,
    pub label: String,
    pub description: Option<String>,
    /// Whether it has neither an argument nor a default.
    pub is_missing: bool,
    pub editor: Editor,
}

impl CharacterAtStep<'_> {
    /// The editor of an input or an option that has this value.
    pub(super) fn editor(&mut self, definition: DefinitionId, this: Option<PickId>, value: Option<&Datum>) -> Editor {
        match (self.evaluator.program[definition].ty(), value) {
            (Type::Bool, Some(Datum::Bool(truth))) => Editor::Switch(*truth),
            (ty, _) => self.editor_of_type(EditedValue { definition, this }, ty, value),
        }
    }

    /// A control for each option of a pick.
    pub(super) fn options(&mut self, pick: PickId) -> Vec<OptionControl> {
        let (program, pick) = (self.evaluator.program, values::canonical(&mut self.evaluator, pick));
        let (entry, arguments) = (self.evaluator.entry_of(pick), self.evaluator.arguments_of(pick).to_vec());
        let control = |(&option, argument): (&DefinitionId, Option<Datum>)| OptionControl {
            name: program[option].about.name.to_string(),
            label: program[option].about.label(),
            description: description(&program[option].about),
            is_missing: argument.is_none(),
            editor: self.editor(option, Some(pick), argument.as_ref()),
        };
        program[entry].options.iter().zip(arguments).map(control).collect()
    }

    fn editor_of_type(&mut self, edited: EditedValue, ty: &Type, value: Option<&Datum>) -> Editor {
        let value = value.filter(|value| **value != Datum::None);
        let allowed = match ty.required() {
            Type::List(item) => return self.list_editor(edited, item, value.map_or(&[], Datum::items)),
            Type::Entry(kind, _) => {
                let entries = &self.evaluator.program[*kind].entries;
                return Editor::Pick(self.pick_editor(edited, entries, value.and_then(Datum::pick), ty.is_optional()));
            }
            Type::Bool => Some(Allowed::OneOf(vec![Datum::Bool(true), Datum::Bool(false)])),
            Type::Character(books) => Some(Allowed::OneOf(self.evaluator.characters_using(books))),
            _ => self.allowed(edited),
        };
        let style = if matches!(ty.required(), Type::Character(_)) { Style::Code } else { Style::Words };
        let written = value.map(|value| self.evaluator.show(value, style)).unwrap_or_default();
        match (allowed, ty.required()) {
            (Some(Allowed::OneOf(all)), _) => {
                let outside = value.filter(|value| !all.contains(value));
                let outside = outside.map(|_| MenuItem { value: written.clone(), label: written, is_selected: true });
                let item = |one: &Datum| MenuItem {
                    value: self.evaluator.show(one, style),
                    label: self.evaluator.export(one, ty).to_words(false),
                    is_selected: Some(one) == value,
                };
                Editor::Menu(outside.into_iter().chain(all.iter().map(item)).collect())
            }
            (Some(Allowed::Between(low, high)), Type::Int) => Editor::WholeNumber { written, low, high },
            (None, Type::Int) => Editor::WholeNumber { written, low: None, high: None },
            _ => Editor::Typed { has_lines: written.contains('\n'), written },
        }
    }

    fn list_editor(&mut self, edited: EditedValue, ty: &Type, items: &[Datum]) -> Editor {
        if items.len() > MOST_ITEMS {
            return Editor::LongList(items.iter().map(|item| values::form_value(&mut self.evaluator, item)).collect());
        }
        let items = items.iter().map(|item| self.editor_of_type(edited, ty, Some(item))).collect();
        Editor::List { items, next: Box::new(self.editor_of_type(edited, ty, None)) }
    }

    fn pick_editor(
        &mut self,
        edited: EditedValue,
        entries: &[EntryId],
        pick: Option<PickId>,
        is_optional: bool,
    ) -> PickEditor {
        let (program, world) = (self.evaluator.program, self.world);
        let (chosen, span) = (pick.map(|pick| self.evaluator.entry_of(pick)), program[edited.definition].about.span);
        let mut offered: Vec<_> = entries.iter().copied().filter(|entry| self.allows(edited, *entry)).collect();
        offered.extend(chosen.filter(|chosen| !offered.contains(chosen)));
        let kind = program[edited.definition].ty().kind().map_or(Owner::Sheet, Owner::Kind);
        let held = self.evaluator.ask(world, span, |evaluator| evaluator.held(world, kind, span)).0;
        let held: FxHashSet<_> =
            held.iter().flat_map(|held| held.iter()).map(|one| self.evaluator.entry_of(one.pick)).collect();
        let barred: Vec<_> =
            offered.extract_if(.., |entry| self.barred.contains(&(edited.definition, *entry))).collect();
        let (own, rest): (Vec<_>, Vec<_>) =
            offered.iter().partition(|entry| held.contains(entry) && offered.len() > 12);
        let item = |entry: EntryId| MenuItem {
            value: entry_key(program, entry),
            label: program[entry].about.label(),
            is_selected: Some(entry) == chosen,
        };
        let [taken, others, barred] = [own, rest, barred].map(|entries| entries.into_iter().map(item).collect());
        let options = pick.map(|pick| self.options(pick)).unwrap_or_default();
        let options_matter = options.iter().any(|option| option.is_missing)
            || pick.is_some_and(|pick| !values::given_arguments(&mut self.evaluator, pick).is_empty());
        let (entry, can_be_empty) = (chosen.map(|entry| entry_key(program, entry)), is_optional || pick.is_none());
        PickEditor { entry, can_be_empty, taken, others, barred, options, options_matter }
    }

    /// Whether an `in` lets an entry pass, or may yet.
    fn allows(&mut self, edited: EditedValue, entry: EntryId) -> bool {
        let (program, frame) = (self.evaluator.program, self.frame_of(edited));
        program.allowed_for(edited.definition, self.evaluator.holder_of(edited.this)).is_none_or(|formula| {
            let run = |evaluator: &mut crate::eval::Evaluator| evaluator.run_formula(formula, frame, &[entry.into()]);
            self.evaluator.ask(frame.world, program[formula].span, run).0 != Ok(Datum::Bool(false))
        })
    }

    fn allowed(&mut self, edited: EditedValue) -> Option<Allowed> {
        let (program, frame) = (self.evaluator.program, self.frame_of(edited));
        let formula = program.allowed_for(edited.definition, self.evaluator.holder_of(edited.this))?;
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

    fn frame_of(&self, edited: EditedValue) -> Frame {
        Frame { this: edited.this, ..Frame::of_sheet(self.world) }
    }
}
