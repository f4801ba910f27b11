//! Amendments that clash with each other, change a type, or throw an entry's own formula away.

use itertools::Itertools;

use super::{
    Report,
    finding::{AmendmentFinding, Finding},
};
use crate::{
    order::Ordered,
    program::{BookId, DefinitionId, EntryId, FormulaId, KeyRange, Owner, Program, Type},
    source::Span,
};

/// A change that one book makes to one formula, type, cell or entry.
pub(super) struct Amendment {
    pub thing: AmendedThing,
    pub book: BookId,
    pub span: Span,
    /// Whether it keeps what was there, whatever its formula says.
    pub builds_on_previous: bool,
    /// Its formula, which keeps what was there if it reads `previous`.
    pub formula: Option<FormulaId>,
}

/// What an [`Amendment`] changes.
#[derive(Clone, PartialEq)]
pub(super) enum AmendedThing {
    Formula(DefinitionId, Owner),
    Allowed(DefinitionId, Owner),
    Cell(DefinitionId, Vec<KeyRange>),
    /// The definition has this type.
    Type(DefinitionId, Type),
    Body(EntryId),
    Levels,
}

impl Amendment {
    /// A claim that takes the place of what was there.
    pub fn outright(thing: AmendedThing, book: BookId, span: Span) -> Self {
        Self { thing, book, span, builds_on_previous: false, formula: None }
    }

    fn keeps_previous(&self, program: &Program) -> bool {
        let body = self.formula.and_then(|formula| program[formula].body.get());
        self.builds_on_previous || body.is_some_and(|body| body.reads_previous || body.broken)
    }

    /// Whether this has its say on what `other` is about.
    fn covers(&self, other: &Self, program: &Program) -> bool {
        match (&self.thing, &other.thing) {
            (AmendedThing::Formula(_, own), AmendedThing::Formula(_, theirs))
            | (AmendedThing::Allowed(_, own), AmendedThing::Allowed(_, theirs)) => program.reaches(*own, *theirs),
            (AmendedThing::Cell(_, own), AmendedThing::Cell(_, theirs)) => {
                own.iter().zip(theirs).all(|(own, theirs)| own.overlaps(theirs))
            }
            (own, theirs) => own == theirs,
        }
    }
}

/// Reports what is wrong with the books' amendments.
pub(super) fn report_clashes(program: &Program, amendments_made: &[Amendment], report: &mut Report) {
    let subject = |amendment: &&Amendment| match amendment.thing {
        AmendedThing::Formula(id, _)
        | AmendedThing::Allowed(id, _)
        | AmendedThing::Cell(id, _)
        | AmendedThing::Type(id, _) => (Some(id), None),
        AmendedThing::Body(entry) => (None, Some(entry)),
        AmendedThing::Levels => (None, None),
    };
    let mut reported = rustc_hash::FxHashSet::default();
    for (_, rivals) in &amendments_made.iter().ordered_by_key(subject).chunk_by(subject) {
        let rivals = rivals.collect_vec();
        for (position, amendment) in rivals.iter().enumerate() {
            let finding = match &amendment.thing {
                AmendedThing::Type(id, written) => changed_type(program, *id, written, amendment.span),
                _ if amendment.keeps_previous(program) => None,
                _ => clash(program, amendment, &rivals[..position], &rivals).or_else(|| discarded(program, amendment)),
            };
            // Two amendments of one table clash once, however many cells they share.
            let is_new = |_: &Finding| match &amendment.thing {
                AmendedThing::Cell(id, _) => reported.insert((amendment.book, program[*id].table())),
                _ => true,
            };
            report.findings.extend(finding.filter(is_new));
        }
    }
}

fn changed_type(program: &Program, id: DefinitionId, written: &Type, span: Span) -> Option<Finding> {
    let ty = program[id].ty();
    (ty != written && *ty != Type::Invalid).then(|| AmendmentFinding::ChangesType(id).at(span))
}

fn clash(program: &Program, amendment: &Amendment, earlier: &[&Amendment], all: &[&Amendment]) -> Option<Finding> {
    let is_cell = matches!(amendment.thing, AmendedThing::Cell(..));
    let twice =
        |other: &Amendment| other.book == amendment.book && other.thing == amendment.thing && !other.builds_on_previous;
    if let Some(first) = earlier.iter().take_while(|_| !is_cell).find(|other| twice(other)) {
        return Some(AmendmentFinding::Twice { thing: amendment.thing.clone(), first: first.span }.at(amendment.span));
    }
    let settled = |other: &Amendment| {
        let uses_both = |book| program.sees(book, amendment.book) && program.sees(book, other.book);
        all.iter().any(|third| uses_both(third.book) && third.covers(other, program))
    };
    let strangers = earlier.iter().rev().skip_while(|other| other.book == amendment.book);
    let mut strangers = strangers.filter(|other| !program.sees(amendment.book, other.book));
    let other = strangers.find(|other| amendment.covers(other, program) && !settled(other))?;
    let conflict = AmendmentFinding::Conflict {
        thing: amendment.thing.clone(),
        later: amendment.book,
        first: other.book,
        other: other.span,
        has_formula: amendment.formula.is_some(),
    };
    Some(conflict.at(amendment.span))
}

/// Warns of an `amend kind` that takes the place of an entry's own formula.
fn discarded(program: &Program, amendment: &Amendment) -> Option<Finding> {
    let AmendedThing::Formula(id, owner @ Owner::Kind(_)) = amendment.thing else { return None };
    let extras = program[id].extras.as_ref()?;
    let earlier = extras.amendments.iter().take_while(|(_, formula)| Some(*formula) != amendment.formula);
    let own = extras.overrides.iter().map(|(holder, formula)| (*holder, *formula)).chain(earlier.copied());
    let own = own.filter_map(|(holder, formula)| match holder {
        Owner::Entry(entry) if program.reaches(owner, holder) && program[entry].removed.is_none() => {
            Some((entry, formula))
        }
        _ => None,
    });
    let is_formula =
        |formula: FormulaId| program[formula].body.get().is_some_and(|body| !body.term.is_plain_constant());
    let lost = own.filter(|(_, formula)| is_formula(*formula)).ordered().collect_vec();
    let entries = lost.iter().map(|(entry, _)| *entry).dedup().collect();
    Some(AmendmentFinding::Discards { field: id, entries, formula: lost.first()?.1 }.at(amendment.span))
}
