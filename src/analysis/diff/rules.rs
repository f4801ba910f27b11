//! What one side's books say and the other's do not.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    AFTER, BEFORE, Cause, Change, RuleChange, Side,
    statements::{self, Form, Statement},
    twins::{Twins, match_up, owner_key},
};
use crate::{
    order::Ordered,
    program::{Owner, Program},
    source::Span,
    text::shorten,
    words::one_line,
};

/// The differences of the books.
pub(super) struct RuleDifferences {
    pub changes: Vec<RuleChange>,
    /// For each side: where it says something of its own, and the line that is to blame for that. This is the place
    /// itself, or the other side's `remove` or `replace`.
    pub marks: [FxHashMap<Span, Cause>; 2],
}

/// Compares what two programs say.
pub(super) fn compare(programs: [&Program; 2], twins: &Twins) -> RuleDifferences {
    let split = |program| statements::of(program).into_iter().partition::<Vec<_>, _>(|one| one.removed.is_none());
    let [(before, removed_before), (after, removed_after)] = programs.map(split);
    let (all, removed) = ([before, after], [removed_before, removed_after]);
    let matches = match_up([BEFORE, AFTER].map(|side| all[side].iter().map(|one| key(programs[side], one)).collect()));
    let own = [BEFORE, AFTER].map(|side| {
        all[side].iter().zip(&matches[side]).filter(|(_, twin)| twin.is_none()).map(|(one, _)| one).collect_vec()
    });
    let (mut marks, mut listed) = (<[FxHashMap<Span, Cause>; 2]>::default(), Vec::new());
    let books = Books { programs, twins };
    for side in [AFTER, BEFORE] {
        let other = 1 - side;
        let removals: FxHashMap<_, _> =
            removed[other].iter().map(|one| (removal_key(programs[other], one), one.removed)).collect();
        let declared = own[side].iter().filter(|one| one.form == Form::Declaration && one.owner == Owner::Sheet);
        let declared: FxHashSet<_> = declared.map(|one| (one.what, one.name)).collect();
        for statement in &own[side] {
            let removal = removals.get(&removal_key(programs[side], statement)).copied().flatten();
            let replacement = books.replacement(side, statement.owner);
            let cause = match removal.or(replacement) {
                Some(span) => cause_at(programs[other], span),
                None => cause_at(programs[side], statement.span),
            };
            marks[other].extend(removal.map(|span| (span, cause.clone())));
            marks[side].insert(statement.span, cause.clone());
            let is_part_of_more = replacement.is_some()
                || books.is_part_of_more(side, statement)
                || (statement.form != Form::Declaration && declared.contains(&(statement.what, statement.name)))
                || (statement.what == "requirement" && declared.contains(&("choice", statement.name)));
            if removal.is_some() || !is_part_of_more {
                listed.push(books.describe(side, statement, cause));
            }
        }
    }
    // A formula that differs is met on both sides, and a row once for each of its cells.
    let identity = |one: &RuleChange| match one.change {
        Change::Changed if one.what != "table" => (one.what.clone(), one.name.clone(), one.before.clone(), None),
        _ => (
            one.what.clone(),
            one.name.clone(),
            one.before.clone().or(one.after.clone()),
            Some(one.cause.place.to_string()),
        ),
    };
    let changes = listed.into_iter().unique_by(|one| (identity(one), one.after.clone()));
    let changes = changes.ordered_by_key(|one| (one.cause.place.file().to_owned(), one.cause.place.range.start));
    RuleDifferences { changes: changes.collect(), marks }
}

type Key<'s> = (&'static str, Form, (&'s str, &'s str), &'s str, &'s str, &'s str);

fn key<'s>(program: &'s Program, one: &'s Statement) -> Key<'s> {
    (one.what, one.form, owner_key(program, one.owner), one.name, &one.address, one.text)
}

/// A removed requirement no longer knows its choice.
fn removal_key<'s>(program: &'s Program, one: &'s Statement) -> Key<'s> {
    (one.what, one.form, owner_key(program, one.owner), "", "", one.text)
}

fn cause_at(program: &Program, span: Span) -> Cause {
    let book = program.books.iter().find(|book| book.files.contains(&span.file));
    // A spreadsheet is no file of a book, but its formulas are.
    let by_formula = || program.formulas.iter().find(|one| one.span.file == span.file).map(|one| &program[one.book]);
    Cause {
        book: book.or_else(by_formula).map(|book| book.about.label()).unwrap_or_default(),
        place: program.sources.place(span),
    }
}

struct Books<'b> {
    programs: [&'b Program; 2],
    twins: &'b Twins,
}

impl Books<'_> {
    /// The other side's `replace` of an entry that this side leaves alone.
    fn replacement(&self, side: Side, owner: Owner) -> Option<Span> {
        let Owner::Entry(entry) = owner else { return None };
        self.programs[1 - side][self.twins.entry(side, entry)?]
            .replaced
            .filter(|_| self.programs[side][entry].replaced.is_none())
    }

    /// Whether a statement belongs to something that is listed as a whole.
    fn is_part_of_more(&self, side: Side, statement: &Statement) -> bool {
        if matches!(statement.what, "kind" | "entry") {
            return false;
        }
        let is_new = |id| self.twins.definition(side, id).is_none();
        self.twins.owner(side, statement.owner).is_none_or(|twin| self.replacement(1 - side, twin).is_some())
            || (matches!(statement.form, Form::Formula | Form::Allowed) && statement.definition.is_some_and(is_new))
    }

    /// What the other side does for the action that a statement is about.
    fn other_action(&self, side: Side, statement: &Statement) -> Option<String> {
        let (other, holder) = (self.programs[1 - side], self.twins.owner(side, statement.owner)?);
        let (_, action) = *other.nearest(other.top(), &other.actions_named(holder, statement.name)).first()?;
        let version = *other.versions_for(action, holder).first()?;
        Some(statements::action_in_one_line(other, &other[action].versions[version]))
    }

    fn describe(&self, side: Side, statement: &Statement, cause: Cause) -> RuleChange {
        let (program, other) = (self.programs[side], self.programs[1 - side]);
        let (kind, entry) = owner_key(program, statement.owner);
        let owner = if entry.is_empty() { kind } else { entry };
        let twin = statement.definition.and_then(|id| self.twins.definition(side, id));
        let twin = twin.zip(self.twins.owner(side, statement.owner));
        let text_of = |program: &Program, formula: crate::program::FormulaId| {
            one_line(program.sources.text(program[formula].span))
        };
        let own = Some(one_line(statement.text));
        let (own, theirs) = match statement.form {
            Form::Declaration => {
                let formula = statement.definition.and_then(|id| program[id].formula);
                (formula.map(|formula| text_of(program, formula)), None)
            }
            Form::Formula => {
                (own, twin.and_then(|(id, owner)| other.formula_for(id, owner)).map(|(_, one)| text_of(other, one)))
            }
            Form::Allowed => {
                let theirs = twin.and_then(|(id, owner)| other.allowed_for(id, owner)).map(|one| text_of(other, one));
                [own, theirs].map(|text| text.map(|text| format!("in {text}"))).into()
            }
            Form::Cell => (Some(line_at(program, statement.span)), None),
            Form::Replacement if statement.what == "levels" => {
                (own, other.levels.as_ref().map(|levels| one_line(other.sources.text(levels.span))))
            }
            Form::Replacement => (None, None),
            Form::Clause => (own, None),
            Form::Action => (Some(statement.address.clone()), self.other_action(side, statement)),
        };
        let change = match statement.form {
            Form::Action if theirs.is_none() => {
                if side == AFTER {
                    Change::Added
                } else {
                    Change::Removed
                }
            }
            Form::Declaration | Form::Clause if side == AFTER => Change::Added,
            Form::Declaration | Form::Clause => Change::Removed,
            _ => Change::Changed,
        };
        let [own, theirs] = [own, theirs].map(|text| text.map(|text| shorten(&text, 1000).into_owned()));
        let (before, after) = if side == AFTER { (theirs, own) } else { (own, theirs) };
        RuleChange {
            change,
            what: statement.what.into(),
            name: [owner, statement.name].iter().filter(|part| !part.is_empty()).join("."),
            kind: (statement.what == "entry").then(|| kind.into()),
            before,
            after,
            cause,
        }
    }
}

/// The row in which a cell stands, without its padding.
fn line_at(program: &Program, span: Span) -> String {
    let (text, range) = (&program.sources.file(span.file).text, span.range());
    let start = text[..range.start].rfind(['\n', '\r']).map_or(0, |end| end + 1);
    text[start..].split(['\n', '\r']).next().unwrap_or_default().split_whitespace().join(" ")
}
