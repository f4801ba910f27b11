//! Which lines of a book are a house rule's. A book that is loaded on top of the game is one throughout. Any other
//! book that uses a game is one only where it changes that game: what it declares for itself is its own.

use crate::{
    eval::Evaluator,
    program::{BookId, DefinitionId, Effect, FormulaId, Owner, PickId, Program},
    source::Span,
};

/// The house rule that wrote this formula of a definition, for this pick if it is a field.
pub(super) fn of_formula(
    evaluator: &Evaluator,
    definition: DefinitionId,
    formula: FormulaId,
    pick: Option<PickId>,
) -> Option<BookId> {
    let program = evaluator.program;
    let entry = pick.map(|pick| program[evaluator.entry_of(pick)].about.book);
    unless_its_own(program, program[formula].book, [Some(program[definition].about.book), entry])
}

/// The house rule that wrote an effect.
pub(super) fn of_effect(program: &Program, effect: &Effect) -> Option<BookId> {
    let kind = match effect.clause.owner {
        Owner::Kind(kind) => Some(kind),
        Owner::Entry(entry) => Some(program[entry].kind),
        Owner::Sheet | Owner::EveryKind => None,
    };
    let declarers = [Some(program[effect.definition].about.book), kind.map(|kind| program[kind].about.book)];
    unless_its_own(program, effect.clause.book, declarers)
}

/// The house rule in which a `remove` stands.
pub(super) fn of_removal(program: &Program, removal: Span) -> Option<BookId> {
    let book = program.ids().find(|book: &BookId| program[*book].files.contains(&removal.file))?;
    unless_its_own(program, book, [None, None])
}

fn unless_its_own(program: &Program, book: BookId, declarers: [Option<BookId>; 2]) -> Option<BookId> {
    (program[book].is_on_top || (program[book].is_house_rule && !declarers.contains(&Some(book)))).then_some(book)
}
