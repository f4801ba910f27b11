//! The inputs and choices that a formula depends on, so that a problem with it can lead to them.

use rustc_hash::FxHashSet;

use crate::{
    builder::order::choices_of,
    program::{Builtin, DefinitionId, EntryId, KindId, Owner, Program, Role, Term, TermKind},
};

/// How many values deep a formula is followed.
const DEEPEST: usize = 8;

/// An input or a choice that a formula depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Cause {
    pub definition: DefinitionId,
    /// The entry whose field it is, if the formula names that.
    pub entry: Option<EntryId>,
    /// How many values lie between the formula and it.
    pub depth: usize,
    /// Whether it counts only through an effect on one of those.
    pub is_through_effect: bool,
}

/// Where in the search a term stands.
#[derive(Clone, Copy)]
struct Context {
    /// Whose formula it is.
    this: Owner,
    depth: usize,
    is_through_effect: bool,
}

/// What a formula of `this` depends on, in the order in which it reads them. A local name is taken for `local`.
pub(super) fn causes(program: &Program, term: &Term, this: Owner, local: Option<EntryId>) -> Vec<Cause> {
    let mut search = Search { program, local, followed: FxHashSet::default(), found: Vec::new() };
    search.term(term, Context { this, depth: 0, is_through_effect: false });
    search.found
}

struct Search<'a> {
    program: &'a Program,
    local: Option<EntryId>,
    followed: FxHashSet<(DefinitionId, Owner, bool)>,
    found: Vec<Cause>,
}

impl Search<'_> {
    fn term(&mut self, term: &Term, context: Context) {
        match &term.kind {
            TermKind::Read(id) | TermKind::Call(id, _) | TermKind::Base(None, id) => {
                self.definition(*id, Owner::Sheet, context);
            }
            TermKind::Field(owner, id) | TermKind::Base(Some(owner), id) => {
                let (declared, named) = (self.program[*id].owner, self.holder(owner, context));
                let holder = named.filter(|holder| self.program.reaches(declared, *holder));
                self.definition(*id, holder.unwrap_or(declared), context);
            }
            TermKind::Taken(kind) => self.takers_of(Owner::Kind(*kind), context),
            TermKind::Builtin(Builtin::Has | Builtin::PicksOf, parts) => {
                if let Some(holder) = parts.first().and_then(|part| self.holder(part, context)) {
                    self.takers_of(holder, context);
                }
            }
            _ => {}
        }
        term.for_each_part(|part, _| crate::stack::deeper(|| self.term(part, context)));
    }

    /// The entry that a term is, or else its kind, as far as that shows without computing it.
    fn holder(&self, term: &Term, context: Context) -> Option<Owner> {
        match &term.kind {
            TermKind::This => Some(context.this),
            TermKind::Pick(entry, _) => Some(Owner::Entry(*entry)),
            TermKind::Local(_) => self.local.filter(|_| context.depth == 0).map(Owner::Entry),
            TermKind::Read(id) | TermKind::Field(_, id) => self.program[*id].ty().kind().map(Owner::Kind),
            _ => term.constant_entry().map(Owner::Entry),
        }
    }

    fn definition(&mut self, id: DefinitionId, holder: Owner, context: Context) {
        let program = self.program;
        match program[id].role {
            Role::Input | Role::Choice(_) => self.note(id, holder, context),
            Role::Spent(choice) => self.note(choice, holder, context),
            Role::Copies | Role::Option => self.takers_of(holder, context),
            _ if context.depth < DEEPEST && self.followed.insert((id, holder, context.is_through_effect)) => {
                let inside = Context { this: holder, depth: context.depth + 1, ..context };
                let formulas = program.formula_under(id, holder, 1).map(|(_, formula)| formula).into_iter();
                for formula in formulas.chain(program[id].amendments().iter().map(|(_, formula)| *formula)) {
                    program[formula].body.get().into_iter().for_each(|body| self.term(&body.term, inside));
                }
                for effect in program[id].effects().iter().filter(|_| !context.is_through_effect) {
                    let (source, amount) = (program[*effect].clause.owner, &program[*effect].amount);
                    let inside = Context { this: source, is_through_effect: true, ..inside };
                    self.takers_of(source, inside);
                    self.term(amount, inside);
                }
            }
            _ => {}
        }
    }

    fn takers_of(&mut self, holder: Owner, context: Context) {
        let program = self.program;
        let kind: KindId = match holder {
            Owner::Kind(kind) => kind,
            Owner::Entry(entry) => program[entry].kind,
            Owner::Sheet | Owner::EveryKind => return,
        };
        choices_of(program, kind).for_each(|choice| self.note(choice, Owner::Sheet, context));
    }

    fn note(&mut self, definition: DefinitionId, holder: Owner, Context { depth, is_through_effect, .. }: Context) {
        let entry = if let Owner::Entry(entry) = holder { Some(entry) } else { None };
        self.found.push(Cause { definition, entry, depth, is_through_effect });
    }
}
