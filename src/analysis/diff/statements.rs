//! All that some books say, as one flat list that can be compared with another.

use itertools::Itertools;

use crate::{
    order::Ordered,
    program::{
        ActionLine, ActionLineKind, ActionVersion, Clause, DefinitionId, EntryId, FormulaId, KeyRange, KindId, Owner,
        Program, Role,
    },
    source::Span,
    words::one_line,
};

/// One thing that a book says.
pub(super) struct Statement<'p> {
    /// What it is about, in the words of [`super::RuleChange::what`].
    pub what: &'static str,
    pub form: Form,
    pub owner: Owner,
    pub definition: Option<DefinitionId>,
    /// The name of a definition, a table or a section.
    pub name: &'p str,
    /// For a cell: its column and keys. For an action: all of it, on one line.
    pub address: String,
    pub text: &'p str,
    pub span: Span,
    /// The `remove` that takes it back.
    pub removed: Option<Span>,
}

/// The sorts of [`Statement`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Declaration,
    /// A `replace`, or the `levels`.
    Replacement,
    Formula,
    Allowed,
    Cell,
    /// One version of an action.
    Action,
    /// An effect, a grant, a requirement, a warning, or something that a section shows.
    Clause,
}

/// The statements of a program.
pub(super) fn of(program: &Program) -> Vec<Statement<'_>> {
    let mut all = Vec::new();
    for kind in program.ids::<KindId>() {
        let text = program[kind].parent.map_or("", |parent| &program[parent].about.name);
        all.push(Statement { text, ..new("kind", Form::Declaration, Owner::Kind(kind), program[kind].about.span) });
    }
    for id in program.ids::<EntryId>() {
        let (entry, owner) = (&program[id], Owner::Entry(id));
        all.push(Statement { removed: entry.removed, ..new("entry", Form::Declaration, owner, entry.about.span) });
        all.extend(entry.replaced.map(|span| new("entry", Form::Replacement, owner, span)));
    }
    for about in program.tables.iter().map(|table| &table.about) {
        all.push(Statement { name: &about.name, ..new("table", Form::Declaration, Owner::Sheet, about.span) });
    }
    program.ids().for_each(|id| of_definition(program, id, &mut all));
    let written =
        |what, form, owner, span| Statement { text: program.sources.text(span), ..new(what, form, owner, span) };
    let of_clause = |what, clause: &Clause| Statement {
        removed: clause.removed.get().copied(),
        ..written(what, Form::Clause, clause.owner, clause.span)
    };
    all.extend(program.effects.iter().map(|effect| of_clause("effect", &effect.clause)));
    all.extend(program.grants.iter().map(|grant| of_clause("grant", &grant.clause)));
    all.extend(program.advice.iter().map(|advice| of_clause("warning", &advice.clause)));
    let choices = program.definitions.iter().filter_map(|choice| Some((&choice.about.name, choice.choice()?)));
    let choices = choices.collect_vec();
    for id in program.ids() {
        let choice = choices.iter().find(|(_, choice)| choice.requirements.contains(&id));
        let name = choice.map_or("", |(name, _)| name);
        all.push(Statement { name, ..of_clause("requirement", &program[id].clause) });
    }
    for section in &program.sections {
        let name = &section.about.name;
        all.push(Statement { name, ..new("section", Form::Declaration, Owner::Sheet, section.about.span) });
        let buttons = section.buttons.iter().map(|(_, button)| button.span);
        let spans = section.terms().into_iter().map(|term| term.span).chain(buttons);
        all.extend(spans.map(|span| Statement { name, ..written("section", Form::Clause, Owner::Sheet, span) }));
    }
    for action in &program.actions {
        all.extend(action.versions.iter().map(|version| Statement {
            name: &action.about.name,
            address: action_in_one_line(program, version),
            ..new("action", Form::Action, version.owner, version.about.span)
        }));
    }
    all.extend(program.levels.iter().map(|levels| written("levels", Form::Replacement, Owner::Sheet, levels.span)));
    all
}

/// An `action` statement without its comments and its line breaks.
pub(super) fn action_in_one_line(program: &Program, version: &ActionVersion) -> String {
    fn block(program: &Program, span: Span, lines: &[ActionLine]) -> String {
        let Some(first) = lines.first() else { return one_line(program.sources.text(span)) };
        let line = |line: &ActionLine| match &line.kind {
            ActionLineKind::For(_, inside) => block(program, line.span, inside),
            _ => block(program, line.span, &[]),
        };
        let head = one_line(program.sources.text(Span { end: first.span.start, ..span }));
        format!("{head} {} }}", lines.iter().map(line).join("; "))
    }
    block(program, version.span, version.body.get().map_or(&[], |body| &body.lines))
}

fn new<'p>(what: &'static str, form: Form, owner: Owner, span: Span) -> Statement<'p> {
    Statement { what, form, owner, definition: None, name: "", address: String::new(), text: "", span, removed: None }
}

fn of_definition<'p>(program: &'p Program, id: DefinitionId, all: &mut Vec<Statement<'p>>) {
    let definition = &program[id];
    let what = match definition.role {
        Role::Input => "input",
        Role::Option => "option",
        Role::Choice(_) => "choice",
        Role::Function(_) => "function",
        Role::Column(..) => "table",
        _ if definition.owner == Owner::Sheet => "value",
        _ => "field",
    };
    let name = definition.table().map_or(&definition.about.name, |table| &program[table].about.name);
    let about = |form, owner, span| Statement { definition: Some(id), name, ..new(what, form, owner, span) };
    let of_formula = |form, (owner, formula): (Owner, FormulaId)| {
        let span = program[formula].span;
        Statement { text: program.sources.text(span), ..about(form, owner, span) }
    };
    match &definition.role {
        Role::Column(_, cases) => all.extend(cases.iter().map(|case| Statement {
            address: format!(
                "{} {}",
                definition.about.name,
                case.keys.iter().map(|key| in_words(program, key)).join(" ")
            ),
            ..of_formula(Form::Cell, (Owner::Sheet, case.formula))
        })),
        Role::Budget | Role::Spent(_) | Role::Cost(_) | Role::Level => {}
        _ => all.push(about(Form::Declaration, definition.owner, definition.about.span)),
    }
    all.extend(definition.formula.map(|formula| of_formula(Form::Formula, (definition.owner, formula))));
    if let Some(extras) = &definition.extras {
        let overrides = extras.overrides.iter().map(|(owner, formula)| (*owner, *formula));
        let formulas = overrides.ordered_by_key(|(_, formula)| *formula).chain(extras.amendments.iter().copied());
        all.extend(formulas.map(|formula| of_formula(Form::Formula, formula)));
        all.extend(extras.allowed.iter().map(|formula| of_formula(Form::Allowed, *formula)));
    }
}

fn in_words(program: &Program, key: &KeyRange) -> String {
    let entry = if let KeyRange::One(key) = key { key.pick() } else { None };
    let entry = entry.and_then(|entry| program.entries.get(entry.0 as usize));
    entry.map_or_else(|| format!("{key:?}"), |entry| entry.about.name.to_string())
}
