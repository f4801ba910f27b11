//! Every value of one character that is compared, each once.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smol_str::SmolStr;

use crate::{
    eval::{Evaluator, Outcome, Style},
    program::{Datum, DefinitionId, Owner, Part, PickId, Role, SectionId, Shown, TermKind, Type},
    sheet::{LineScope, lines_of, visible_sections},
    words::one_line,
};

/// The names of a kind, of a pick or a row's item, and of a value or its formula. The sheet's own have only the last.
pub(super) type Address = [SmolStr; 3];

/// The readings of a character, those of its sections first.
pub(super) type Readings<'p> = IndexMap<Address, Reading<'p>, FxBuildHasher>;

/// One value.
pub(super) struct Reading<'p> {
    pub outcome: Outcome,
    pub ty: &'p Type,
    /// Its pick, or its row's item.
    pub item: Option<Datum>,
    /// The value or the field, unless it is some other formula of a section.
    pub definition: Option<DefinitionId>,
    pub shown: Option<(SectionId, &'p Shown)>,
    /// The label of its table, if a `for` block makes that.
    pub table: Option<SmolStr>,
    /// What such a formula sees.
    pub scope: LineScope,
}

/// Reads the sections, the sheet's values, and the fields of entries: of all, or else of those that are the
/// character's own by being taken or by having inputs.
pub(super) fn of<'p>(evaluator: &mut Evaluator<'p>, whole_catalogue: bool) -> Readings<'p> {
    let (program, world) = (evaluator.program, evaluator.now());
    let mut reader = Reader { evaluator, readings: Readings::default(), table: None };
    for id in visible_sections(program) {
        for (part, scope) in lines_of(reader.evaluator, &program[id], &program[id].layout, &mut Vec::new()) {
            reader.part(id, &program[id].parts[part], &scope);
        }
    }
    for id in program.sheet_values() {
        reader.value(&Default::default(), id, None, None);
    }
    for slot in reader.evaluator.slots(world) {
        let Some(choice) = program[slot.choice].choice().filter(|_| reader.evaluator.has_budget(slot)) else {
            continue;
        };
        let whose = slot.owner.map(|owner| reader.names_of(&Datum::Pick(owner))).unwrap_or_default();
        [choice.budget, choice.spent].into_iter().for_each(|part| reader.value(&whose, part, slot.owner, None));
    }
    for entry in program.ids().filter(|entry: &crate::program::EntryId| program[*entry].removed.is_none()) {
        let (owner, span) = (Owner::Entry(entry), program[entry].about.span);
        let is_compared = |field: &DefinitionId| match program[*field].role {
            Role::Value | Role::Input | Role::Name => !program[*field].private,
            Role::Copies => whole_catalogue && program[entry].grantable,
            _ => false,
        };
        let mut fields = program.fields_of(owner).into_iter().filter(is_compared).collect_vec();
        // Of two fields with one name, the later hides the earlier.
        fields = fields.into_iter().rev().unique_by(|field| &program[*field].about.name).collect();
        let held = reader.evaluator.ask(world, span, |evaluator| evaluator.held(world, owner, span)).0;
        let held = held.iter().flat_map(|held| held.iter()).map(|holding| holding.pick).collect_vec();
        let has_inputs = fields.iter().any(|field| matches!(program[*field].role, Role::Input));
        for pick in (whole_catalogue || has_inputs).then_some(entry.into()).into_iter().chain(held) {
            let whose = reader.names_of(&Datum::Pick(pick));
            fields.iter().rev().for_each(|field| reader.value(&whose, *field, Some(pick), None));
        }
    }
    reader.readings
}

struct Reader<'e, 'p> {
    evaluator: &'e mut Evaluator<'p>,
    readings: Readings<'p>,
    /// The label of the table that is being read, if a `for` block makes that.
    table: Option<SmolStr>,
}

impl<'p> Reader<'_, 'p> {
    fn part(&mut self, section: SectionId, part: &'p Part, scope: &LineScope) {
        match part {
            Part::Values(values) => values.iter().for_each(|value| self.shown(section, value, scope)),
            Part::Table(list, columns) => {
                self.shown(section, list, scope);
                let title = list.title.as_ref().filter(|_| list.bound_names > 0);
                let title = title.and_then(|title| scope.run(self.evaluator, title).ok());
                self.table = title.map(|title| self.evaluator.show(&title, Style::Words).into());
                for item in scope.run(self.evaluator, &list.term).iter().flat_map(Datum::items).unique() {
                    let row = scope.with_row(item);
                    columns.iter().for_each(|column| self.shown(section, column, &row));
                }
                self.table = None;
            }
        }
    }

    /// Reads a value or a column, and then its maximum.
    fn shown(&mut self, section: SectionId, shown: &'p Shown, scope: &LineScope) {
        let plain = match &shown.term.kind {
            TermKind::Read(id) => Some((*id, None)),
            TermKind::Field(owner, id) => match owner.kind {
                TermKind::This => scope.item().and_then(Datum::pick),
                TermKind::Local(position) => scope.locals.get(position).and_then(Datum::pick),
                _ => owner.constant_entry().map(PickId::from),
            }
            .map(|pick| (*id, Some(pick))),
            _ => None,
        };
        if let Some((id, pick)) = plain {
            let whose = pick.map(|pick| self.names_of(&Datum::Pick(pick))).unwrap_or_default();
            self.value(&whose, id, pick, Some((section, shown)));
        } else {
            self.formula(section, shown, scope);
        }
        // A plain number would be its own label.
        if let Some(maximum) = shown.maximum.as_ref().filter(|it| !matches!(it.term.kind, TermKind::Constant(_))) {
            self.shown(section, maximum, scope);
        }
    }

    /// Reads a formula for its row's item, or else for the innermost name of the `for` blocks around it.
    fn formula(&mut self, section: SectionId, shown: &'p Shown, scope: &LineScope) {
        let names = scope.locals.iter().map(|local| self.names_of(local)).collect_vec();
        let kind = names.last().map(|[kind, _]| kind.clone()).unwrap_or_default();
        let whose = names.iter().map(|[_, name]| name).join(", ").into();
        let address = [kind, whose, one_line(self.evaluator.sources.text(shown.term.span)).into()];
        self.readings.entry(address).or_insert_with(|| Reading {
            outcome: scope.run(self.evaluator, &shown.term),
            ty: &shown.ty,
            item: scope.locals.last().cloned(),
            definition: None,
            shown: Some((section, shown)),
            table: self.table.clone(),
            scope: scope.clone(),
        });
    }

    fn value(
        &mut self,
        [kind, whose]: &[SmolStr; 2],
        id: DefinitionId,
        pick: Option<PickId>,
        shown: Option<(SectionId, &'p Shown)>,
    ) {
        let (definition, world) = (&self.evaluator.program[id], self.evaluator.now());
        let span = definition.about.span;
        self.readings.entry([kind.clone(), whose.clone(), definition.about.name.clone()]).or_insert_with(|| Reading {
            outcome: self.evaluator.ask(world, span, |evaluator| evaluator.value(world, id, pick, span)).0,
            ty: definition.ty(),
            item: pick.map(Datum::Pick),
            definition: Some(id),
            shown,
            table: self.table.clone(),
            scope: LineScope::default(),
        });
    }

    fn names_of(&mut self, item: &Datum) -> [SmolStr; 2] {
        let program = self.evaluator.program;
        if let Some(whose) = self.evaluator.whose_pick(item) {
            return [SmolStr::default(), format!("{whose}.{}", self.evaluator.show(item, Style::Code)).into()];
        }
        let kind = item.pick().map(|pick| program[program[self.evaluator.entry_of(pick)].kind].about.name.clone());
        [kind.unwrap_or_default(), self.evaluator.show(item, Style::Code).into()]
    }
}
