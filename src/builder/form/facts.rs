//! What a book's sheet would say about an entry, to describe it before it is taken.

use itertools::Itertools;

use super::CharacterAtStep;
use crate::{
    eval::Frame,
    program::{Datum, DefinitionId, EntryId, Infix, Part, Program, Role, Shown, Step, Term, TermKind, Type},
    text::shorten,
};

/// What the sheet's tables would show of an entry.
#[derive(Default)]
pub(crate) struct EntryFacts {
    /// The long values, which speak for themselves.
    pub sentences: Vec<String>,
    /// The short ones, each after its label.
    pub figures: Vec<(String, String)>,
}

impl CharacterAtStep<'_> {
    /// Whether a character may have more than one copy of an entry's picks.
    pub(super) fn is_repeatable(&mut self, entry: EntryId) -> bool {
        crate::legality::most_copies(&mut self.evaluator, self.world, entry.into()).is_none_or(|most| most > 1)
    }

    /// Whether a requirement of an entry or of its choice sets a minimum for a count of its copies.
    pub(super) fn requires_copies(&self, choice: DefinitionId, entry: EntryId) -> bool {
        fn sets_a_minimum(program: &Program, term: &Term) -> bool {
            let is_at_least = |steps: &[Step]| matches!(steps, [only] if only.operator == Infix::AtLeast);
            let mut found =
                matches!(&term.kind, TermKind::Chain(own, rest) if is_at_least(rest) && is_own_count(program, own));
            term.for_each_part(|part, _| found |= sets_a_minimum(program, part));
            found
        }
        let program = self.evaluator.program;
        let of_choice = program[choice].choice().into_iter().flat_map(|parts| &parts.requirements);
        of_choice.chain(&program[entry].requirements).any(|id| sets_a_minimum(program, &program[*id].condition))
    }

    /// What the sheet's tables would show of an entry, or of this pick of it.
    pub(super) fn facts(&mut self, entry: EntryId, pick: Option<Datum>) -> EntryFacts {
        let (program, world, item) = (self.evaluator.program, self.world, pick.unwrap_or_else(|| entry.into()));
        let tables = program.sections.iter().flat_map(|section| &section.parts).filter_map(|part| match part {
            Part::Table(list, columns)
                if list.bound_names == 0 && program.serves(&program.entry_type(entry), list.ty.item()?) =>
            {
                Some(columns)
            }
            _ => None,
        });

        let columns =
            tables.flatten().filter(|column| !counts_copies(program, column)).unique_by(|column| &column.label);
        let facts = columns.filter_map(|column| {
            let frame = Frame { this: item.pick(), ..Frame::of_sheet(world) };
            let run = |evaluator: &mut crate::eval::Evaluator| {
                evaluator.run(&column.term, frame, std::slice::from_ref(&item))
            };
            let value = self.evaluator.ask(world, column.term.span, run).0.ok()?;
            let is_blank = value.items().is_empty() || matches!(value, Datum::Int(0) | Datum::Bool(false));
            let words = self.evaluator.export(&value, &column.ty).in_notation(column.notation);
            (!is_blank && !words.is_empty()).then(|| (column.label.to_string(), shorten(&words, 400).into_owned()))
        });
        let (sentences, figures): (Vec<_>, Vec<_>) = facts.partition(|(_, words)| words.len() > 30);
        EntryFacts { sentences: sentences.into_iter().map(|(_, words)| words).collect(), figures }
    }
}

/// Whether a term is the `copies` of the pick that is asked about, or a field of it that counts them.
fn is_own_count(program: &Program, term: &Term) -> bool {
    let TermKind::Field(owner, id) = &term.kind else { return false };
    let formula = program[*id].formula.and_then(|formula| program[formula].body.get());
    matches!(owner.kind, TermKind::This | TermKind::Local(_))
        && reads_copies(program, formula.map_or(term, |body| &body.term))
}

fn reads_copies(program: &Program, term: &Term) -> bool {
    let mut found = matches!(term.kind, TermKind::Field(_, id) if matches!(program[id].role, Role::Copies));
    term.for_each_part(|part, _| found |= reads_copies(program, part));
    found
}

/// Whether a column is a count that mostly says how often its entry is taken.
fn counts_copies(program: &Program, column: &Shown) -> bool {
    let formula = column.definition.and_then(|id| program[program[id].formula?].body.get());
    column.ty == Type::Int && reads_copies(program, formula.map_or(&column.term, |body| &body.term))
}
