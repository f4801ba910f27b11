//! Every place where a name is declared or used, and what it means there.

use crate::{
    order::Reorder,
    program::{DefinitionId, Program, Role, Symbol, Type},
    source::Span,
};

/// One name in the text.
pub(super) struct Occurrence {
    pub span: Span,
    pub meaning: Meaning,
    /// Where what it means is declared; empty for a built-in field.
    pub declared_at: Span,
}

/// What a name means.
pub(super) enum Meaning {
    Symbol(Symbol),
    Local(Type),
}

impl Occurrence {
    pub fn is_declaration(&self) -> bool {
        self.span == self.declared_at
    }

    /// What it means, unless that is a local.
    pub fn symbol(&self) -> Option<Symbol> {
        if let Meaning::Symbol(symbol) = self.meaning { Some(symbol) } else { None }
    }
}

/// The names of a program, by place, each once.
pub(super) fn occurrences(program: &Program) -> Vec<Occurrence> {
    let declared = declarations(program).map(|symbol| (program.about(symbol).span, symbol));
    let symbols = declared.chain(program.references()).map(|(span, symbol)| Occurrence {
        span,
        meaning: Meaning::Symbol(symbol),
        declared_at: program.about(symbol).span,
    });
    let locals = program.editing.iter().flat_map(|notes| &notes.locals).map(|local| Occurrence {
        span: local.span,
        meaning: Meaning::Local(local.ty.clone()),
        declared_at: local.bound_at,
    });
    let mut all: Vec<_> = symbols.chain(locals).filter(|name| name.span.start < name.span.end).collect();
    all.reorder_by_key(|name| name.span);
    all.dedup_by_key(|name| name.span);
    all
}

/// Everything that the books declare under a name of its own.
pub(super) fn declarations(program: &Program) -> impl Iterator<Item = Symbol> {
    let is_named = |id: &DefinitionId| match program[*id].role {
        Role::Budget | Role::Spent(_) | Role::Cost(_) | Role::Level => false,
        Role::Column(table, _) => !program[table].is_grid,
        _ => true,
    };
    (program.ids().map(Symbol::Kind))
        .chain(program.ids().map(Symbol::Entry))
        .chain(program.ids().filter(is_named).map(Symbol::Definition))
        .chain(program.ids().map(Symbol::Table))
        .chain(program.ids().map(Symbol::Section))
        .chain(program.ids().map(Symbol::Action))
        .chain(program.ids().map(Symbol::Character))
}
