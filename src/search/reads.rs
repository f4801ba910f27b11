//! All that a formula may depend on, found in the book's text without computing anything.

use std::collections::BTreeMap;

use crate::{
    order::Reorder,
    program::{Builtin, DefinitionId, EntryId, Generator, GrantId, Owner, Program, Role, Term, TermKind},
};

/// How many values lie between a formula and something that it depends on.
type Distance = u16;

/// The distance of what a formula does not depend on.
const UNREAD: Distance = Distance::MAX;

/// How much further away something is that counts only through an effect or a grant.
const THROUGH_AN_EFFECT: Distance = 3;

/// What some formulas may depend on. It may name too much, and never too little.
pub(super) struct Reads {
    definitions: Vec<Distance>,
    /// The entries of which it matters whether they are taken.
    entries: Vec<Distance>,
    /// Whether they count copies of picks that are only known when they are computed.
    counts_any_pick: bool,
    /// Whether they read another character, who may read anything back.
    reads_others: bool,
}

impl Reads {
    /// What these formulas and these definitions depend on.
    pub fn of<'p>(
        program: &'p Program,
        terms: impl IntoIterator<Item = &'p Term>,
        definitions: impl IntoIterator<Item = DefinitionId>,
    ) -> Self {
        let reads = Self {
            definitions: vec![UNREAD; program.definitions.len()],
            entries: vec![UNREAD; program.entries.len()],
            counts_any_pick: false,
            reads_others: false,
        };
        let mut walk = Walk { program, reads, waiting: BTreeMap::new(), has_met_grants: false };
        terms.into_iter().for_each(|term| walk.term(term, 0));
        definitions.into_iter().for_each(|id| walk.waiting.entry(0).or_default().push(id));
        while let Some((distance, definitions)) = walk.waiting.pop_first() {
            definitions.into_iter().for_each(|id| walk.definition(id, distance));
        }
        walk.reads
    }

    /// Whether a definition may matter.
    pub fn has(&self, id: DefinitionId) -> bool {
        self.reads_others || self.definitions[id.0 as usize] != UNREAD
    }

    /// Whether the formulas are plainly about a definition: they read it through few values, and through no effect.
    pub fn is_about(&self, id: DefinitionId) -> bool {
        self.definitions[id.0 as usize] < THROUGH_AN_EFFECT
    }

    /// Whether they are plainly about which entries like this one are taken.
    pub fn is_about_entry(&self, entry: EntryId) -> bool {
        self.entries[entry.0 as usize] < THROUGH_AN_EFFECT
    }

    /// Whether it may matter that this choice takes this entry.
    pub fn may_notice(&self, choice: DefinitionId, entry: EntryId) -> bool {
        self.counts_any_pick || self.has(choice) || self.entries[entry.0 as usize] != UNREAD
    }

    /// How likely an entry is to matter, from 0 to 1.
    pub fn nearness(&self, entry: EntryId) -> f64 {
        match self.entries[entry.0 as usize] {
            UNREAD => 0.0,
            distance => 1.0 / f64::from(distance.saturating_sub(THROUGH_AN_EFFECT) + 1).powi(2),
        }
    }
}

/// The formulas of these `for` blocks.
pub(super) fn terms_of(generators: &[Generator]) -> impl Iterator<Item = &Term> {
    generators.iter().map(|(Generator::For(term) | Generator::If(term))| term)
}

struct Walk<'p> {
    program: &'p Program,
    reads: Reads,
    waiting: BTreeMap<Distance, Vec<DefinitionId>>,
    has_met_grants: bool,
}

impl Walk<'_> {
    fn term(&mut self, term: &Term, distance: Distance) {
        match &term.kind {
            TermKind::Field(owner, id) if matches!(self.program[*id].role, Role::Copies) => self.count(owner, distance),
            TermKind::Builtin(Builtin::Has | Builtin::PicksOf, parts) => {
                parts.iter().for_each(|part| self.count(part, distance));
            }
            TermKind::Read(id)
            | TermKind::Field(_, id)
            | TermKind::Base(_, id)
            | TermKind::Call(id, _)
            | TermKind::Lookup(id, _) => self.waiting.entry(distance).or_default().push(*id),
            TermKind::Taken(kind) => self.owner(Owner::Kind(*kind), distance),
            TermKind::OfCharacter(..) => self.reads.reads_others = true,
            _ => {}
        }
        term.for_each_part(|part, _| crate::stack::deeper(|| self.term(part, distance)));
    }

    /// Notes that the copies of a pick are counted.
    fn count(&mut self, pick: &Term, distance: Distance) {
        match (&pick.kind, pick.constant_entry()) {
            (&TermKind::Pick(entry, _), _) | (_, Some(entry)) => self.owner(Owner::Entry(entry), distance),
            _ => {
                self.reads.counts_any_pick = true;
                self.grants(distance);
            }
        }
    }

    fn owner(&mut self, owner: Owner, distance: Distance) {
        let program = self.program;
        for entry in super::space::entries_under(program, &owner) {
            let Some(known) = self.reads.entries.get_mut(entry.0 as usize) else { continue };
            *known = distance.min(*known);
            if program[*entry].grantable {
                self.grants(distance);
            }
        }
    }

    /// Notes all that may bring a pick, once a pick that can be brought matters.
    fn grants(&mut self, distance: Distance) {
        if std::mem::replace(&mut self.has_met_grants, true) {
            return;
        }
        let (program, distance) = (self.program, further(distance, 2 * THROUGH_AN_EFFECT));
        for grant in program.ids().map(|id: GrantId| &program[id]) {
            let terms = grant.picks.iter().chain(&grant.when).chain(terms_of(&grant.clause.generators));
            terms.for_each(|term| self.term(term, distance));
        }
        for entry in program.ids().filter(|entry: &EntryId| program[*entry].brings_picks()) {
            self.owner(Owner::Entry(entry), distance);
        }
    }

    fn definition(&mut self, id: DefinitionId, distance: Distance) {
        match self.reads.definitions.get_mut(id.0 as usize) {
            Some(known @ &mut UNREAD) => *known = distance,
            _ => return,
        }
        let (program, next) = (self.program, further(distance, 1));
        let definition = &program[id];
        let mut formulas = Vec::from_iter(definition.formula);
        formulas.extend(definition.extras.iter().flat_map(|extras| extras.overrides.values()));
        formulas.extend(definition.amendments().iter().map(|(_, formula)| formula));
        match &definition.role {
            Role::Column(_, cases) => formulas.extend(cases.iter().map(|case| case.formula)),
            Role::Spent(choice) => {
                let cost = program[*choice].choice().map(|parts| parts.cost);
                self.waiting.entry(next).or_default().extend([*choice].into_iter().chain(cost));
            }
            Role::Choice(_) => self.owner(definition.owner, next),
            _ => {}
        }
        formulas.reorder();
        formulas.iter().filter_map(|formula| program[*formula].body.get()).for_each(|body| self.term(&body.term, next));
        for effect in definition.effects().iter().map(|effect| &program[*effect]) {
            let distance = further(distance, THROUGH_AN_EFFECT);
            self.owner(effect.clause.owner, distance);
            let terms = effect.target.iter().map(|(target, _)| target).chain([&effect.amount]).chain(&effect.when);
            terms.chain(terms_of(&effect.clause.generators)).for_each(|term| self.term(term, distance));
        }
    }
}

fn further(distance: Distance, by: Distance) -> Distance {
    distance.saturating_add(by).min(UNREAD - 1)
}
