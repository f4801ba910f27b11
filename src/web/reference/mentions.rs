//! What names each declaration: the links that lead backwards.

use indexmap::{IndexMap, IndexSet};
use maud::{Markup, html};
use rustc_hash::FxHashMap;

use super::{Reference, with_commas};
use crate::{
    order::Reorder,
    program::{
        ActionBody, ActionId, ActionLineKind, Clause, Datum, DefinitionId, EntryId, Generator, KindId, Owner, Program,
        Role, Symbol, Term, TermKind, Type,
    },
};

/// The most mentions of one sort that are listed.
const MOST_LISTED: usize = 200;

/// For each declaration, those whose formulas name it.
#[derive(Default)]
pub(super) struct Mentions {
    by_symbol: FxHashMap<Symbol, IndexMap<Way, IndexSet<Symbol>>>,
    /// The kinds of which a character chooses one entry at each level.
    pub kinds_of_levels: Vec<KindId>,
    /// Those of which a character chooses exactly one.
    pub kinds_chosen_once: Vec<KindId>,
    pub choice_of_budget: FxHashMap<DefinitionId, DefinitionId>,
}

/// How one declaration names another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Way {
    /// As the value of this field, or among its items.
    Field(DefinitionId),
    Requirement,
    Grant,
    Target,
    /// As what an action sets.
    Action,
    Formula,
}

impl Mentions {
    pub fn new(program: &Program) -> Self {
        let mut mentions = Self::default();
        program.ids().for_each(|id| mentions.add_definition(program, id));
        for requirement in &program.requirements {
            mentions.add_clause(program, &requirement.clause, Way::Requirement, [&requirement.condition]);
        }
        for advice in &program.advice {
            mentions.add_clause(program, &advice.clause, Way::Formula, advice.when.iter().chain([&advice.message]));
        }
        for grant in &program.grants {
            mentions.add_clause(program, &grant.clause, Way::Grant, &grant.picks);
            mentions.add_clause(program, &grant.clause, Way::Formula, &grant.when);
        }
        for effect in &program.effects {
            mentions.add_clause(program, &effect.clause, Way::Target, effect.target.iter().map(|(target, _)| target));
            mentions.add_clause(program, &effect.clause, Way::Formula, effect.when.iter().chain([&effect.amount]));
            if let Some((bonus, by)) = effect.bonus.zip(symbol_of(effect.clause.owner)) {
                mentions.note(Symbol::Entry(bonus), Way::Formula, by);
            }
        }
        program.ids().for_each(|id| mentions.add_action(program, id));
        mentions
    }

    fn add_action(&mut self, program: &Program, id: ActionId) {
        let by = Symbol::Action(id);
        for line in program[id].versions.iter().filter_map(|version| version.body.get()).flat_map(ActionBody::all_lines)
        {
            match &line.kind {
                ActionLineKind::Set(_, setting) => self.note(Symbol::Definition(setting.input), Way::Action, by),
                ActionLineKind::Do(call) => self.note(Symbol::Action(call.action), Way::Formula, by),
                _ => {}
            }
            line.terms().into_iter().for_each(|term| self.add_term(program, term, Way::Formula, by));
        }
    }

    fn add_definition(&mut self, program: &Program, id: DefinitionId) {
        let definition = &program[id];
        let mut parts = vec![id];
        if let Some(choice) = definition.choice() {
            parts.extend([choice.budget, choice.cost]);
            for requirement in &choice.requirements {
                self.add_term(program, &program[*requirement].condition, Way::Requirement, Symbol::Definition(id));
            }
            if let (Type::Entry(kind, _), true) = (definition.ty().required(), definition.each_level) {
                self.kinds_of_levels.push(*kind);
            } else if let Type::Entry(kind, _) = definition.ty() {
                self.kinds_chosen_once.push(*kind);
            }
            self.choice_of_budget.insert(choice.budget, id);
        }
        let mut formulas = Vec::new();
        for part in parts.into_iter().map(|part| &program[part]) {
            formulas.extend(part.formula.map(|formula| (part.owner, formula)));
            for extras in part.extras.iter() {
                formulas.extend(extras.overrides.iter().map(|(owner, formula)| (*owner, *formula)));
                formulas.extend(extras.amendments.iter().chain(&extras.allowed));
            }
        }
        if let Role::Column(_, cases) = &definition.role {
            formulas.extend(cases.iter().map(|case| (Owner::Sheet, case.formula)));
        }
        formulas.reorder_by_key(|(_, formula)| *formula);
        for (holder, formula) in formulas {
            let Some(body) = program[formula].body.get() else { continue };
            let (way, by) = match (holder, definition.table()) {
                (Owner::Entry(entry), _) if definition.ty().kind().is_some() => (Way::Field(id), Symbol::Entry(entry)),
                (Owner::Entry(entry), _) => (Way::Formula, Symbol::Entry(entry)),
                (_, Some(table)) => (Way::Formula, Symbol::Table(table)),
                _ if matches!(definition.role, Role::Budget | Role::Cost(_)) => continue,
                _ => (Way::Formula, Symbol::Definition(id)),
            };
            self.add_term(program, &body.term, way, by);
        }
    }

    fn add_clause<'t>(
        &mut self,
        program: &Program,
        clause: &'t Clause,
        way: Way,
        terms: impl IntoIterator<Item = &'t Term>,
    ) {
        let Some(by) = symbol_of(clause.owner).filter(|_| clause.removed.get().is_none()) else { return };
        terms.into_iter().for_each(|term| self.add_term(program, term, way, by));
        for Generator::For(term) | Generator::If(term) in &clause.generators {
            self.add_term(program, term, Way::Formula, by);
        }
    }

    fn add_term(&mut self, program: &Program, term: &Term, way: Way, by: Symbol) {
        let reading = if way == Way::Requirement { way } else { Way::Formula };
        match &term.kind {
            TermKind::Constant(value) => {
                let entries = value.items().iter().filter_map(Datum::pick);
                entries.for_each(|pick| self.note(Symbol::Entry(EntryId(pick.0)), way, by));
            }
            TermKind::Pick(entry, _) => self.note(Symbol::Entry(*entry), way, by),
            TermKind::Read(id) | TermKind::Base(None, id) | TermKind::Call(id, _) => {
                self.note(Symbol::Definition(*id), reading, by);
            }
            TermKind::Lookup(column, _) if let Some(table) = program[*column].table() => {
                self.note(Symbol::Table(table), reading, by);
            }
            TermKind::RollOn(table) => self.note(Symbol::Table(*table), reading, by),
            _ => {}
        }
        // What is granted or changed is a list's items, but not the arguments of a pick or the parts of a condition.
        let is_passed_on = match term.kind {
            TermKind::List(_) | TermKind::Repeat(..) | TermKind::Conditional(..) => true,
            TermKind::Pick(..) | TermKind::Chain(..) => matches!(way, Way::Field(_)),
            _ => false,
        };
        let inner = if is_passed_on { way } else { reading };
        term.for_each_part(|part, _| crate::stack::deeper(|| self.add_term(program, part, inner, by)));
    }

    fn note(&mut self, named: Symbol, way: Way, by: Symbol) {
        if named != by {
            self.by_symbol.entry(named).or_default().entry(way).or_default().insert(by);
        }
    }
}

fn symbol_of(owner: Owner) -> Option<Symbol> {
    match owner {
        Owner::Entry(entry) => Some(Symbol::Entry(entry)),
        Owner::Kind(kind) => Some(Symbol::Kind(kind)),
        Owner::Sheet | Owner::EveryKind => None,
    }
}

impl Reference<'_> {
    /// Links to all that names a declaration.
    pub(super) fn mentions_of(&self, symbol: Symbol) -> Markup {
        let Some(ways) = self.mentions.by_symbol.get(&symbol) else { return html! {} };
        html! {
            dl.mentions { @for (way, all) in ways {
                dt { @match way {
                    Way::Field(field) => { "In “" (self.program[*field].about.label()) "” of" }
                    Way::Requirement => "Required by",
                    Way::Grant => "Granted by",
                    Way::Target => "Changed by",
                    Way::Action => "Set by",
                    Way::Formula => "Used by",
                } }
                dd {
                    (with_commas(all.iter().take(MOST_LISTED).map(|by| self.linked(*by, &self.full_label(*by)))))
                    @if all.len() > MOST_LISTED { " and " (all.len() - MOST_LISTED) " more" }
                }
            } }
        }
    }

    /// A declaration's label; a field's has that of its kind.
    pub(super) fn full_label(&self, symbol: Symbol) -> String {
        let label = self.program.about(symbol).label();
        match symbol {
            Symbol::Definition(id) if let Owner::Kind(kind) = self.program[id].owner => {
                format!("{label} ({})", self.program[kind].about.label())
            }
            Symbol::Action(id) if let Some(owner) = symbol_of(self.program[id].owner) => {
                format!("{label} ({})", self.program.about(owner).label())
            }
            _ => label,
        }
    }
}
