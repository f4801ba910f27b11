//! What a search knows before it starts: what the books offer, and what is asked for.

use std::sync::OnceLock;

use itertools::Itertools;

use super::{
    aims::Aims,
    inputs::InputAt,
    reads::{Reads, terms_of},
};
use crate::{
    builder::{
        keys::InputOrChoice,
        order::{self, Stage},
    },
    order::Reorder,
    program::{Datum, DefinitionId, EntryId, KindId, Owner, Program, RequirementId, Role, Term, TermKind, Type},
    source::Span,
};

/// The books and the aims of one search. All its drafts share it.
pub(super) struct SearchSpace<'p> {
    pub program: &'p Program,
    pub aims: Aims,
    /// Whether it looks for the errors of the books, so that a character who meets one counts as legal.
    pub is_playtest: bool,
    /// Every input, in the book's order.
    pub inputs: Vec<(Stage, DefinitionId)>,
    /// The entries that a choice of the search may take.
    pub offered: Vec<EntryId>,
    /// For each entry, the choices of the search whose kind it is of.
    takers: Vec<Vec<DefinitionId>>,
    /// For each entry, those that its own formulas name, each as often as they do.
    mentions: Vec<Vec<EntryId>>,
    mentioned_by: Vec<Vec<EntryId>>,
    of_requirements: Vec<OnceLock<Reads>>,
    of_advice: Vec<OnceLock<Reads>>,
    of_definitions: Vec<OnceLock<Reads>>,
    of_ways: Vec<OnceLock<Reads>>,
    of_aims: OnceLock<Reads>,
}

impl<'p> SearchSpace<'p> {
    pub fn new(program: &'p Program, aims: Aims, is_playtest: bool) -> Self {
        let (choices, inputs): (Vec<_>, _) =
            order::inputs_and_choices(program).into_iter().partition(|(_, id)| program[*id].choice().is_some());
        let mut takers = vec![Vec::new(); program.entries.len()];
        // Only a playtest touches what belongs to play.
        for (_, choice) in choices.into_iter().filter(|(_, choice)| is_playtest || !program[*choice].in_play) {
            entries_of(program, choice).iter().for_each(|entry| takers[entry.0 as usize].push(choice));
        }
        let offered = program.ids().filter(|entry: &EntryId| !takers[entry.0 as usize].is_empty()).collect();
        let (mentions, mut mentioned_by) = (mentions(program), vec![Vec::new(); program.entries.len()]);
        for (entry, named) in program.ids().zip(&mentions) {
            named.iter().dedup().for_each(|named| mentioned_by[named.0 as usize].push(entry));
        }
        let [of_requirements, of_advice, of_definitions, of_ways] =
            [program.requirements.len(), program.advice.len(), program.definitions.len(), program.entries.len()]
                .map(|count| (0..count).map(|_| OnceLock::new()).collect());
        let of_aims = OnceLock::new();
        Self {
            program,
            aims,
            is_playtest,
            inputs,
            offered,
            takers,
            mentions,
            mentioned_by,
            of_requirements,
            of_advice,
            of_definitions,
            of_ways,
            of_aims,
        }
    }

    /// The choices that the search may make, and that may take an entry.
    pub fn takers(&self, entry: EntryId) -> impl Iterator<Item = DefinitionId> {
        self.takers.get(entry.0 as usize).into_iter().flatten().copied()
    }

    /// Whether there is such a choice.
    pub fn is_offered(&self, entry: EntryId) -> bool {
        self.takers(entry).next().is_some()
    }

    /// Whether one of those takes exactly one pick.
    pub fn is_single(&self, entry: EntryId) -> bool {
        self.takers(entry).any(|choice| must_be_made(self.program, choice))
    }

    /// How likely an entry is to matter to some formulas, by itself or as a pick of its choice.
    pub fn nearness(&self, reads: &Reads, entry: EntryId) -> f64 {
        reads.nearness(entry) + if self.takers(entry).any(|choice| reads.is_about(choice)) { 0.3 } else { 0.0 }
    }

    pub fn mentions(&self, entry: EntryId) -> &[EntryId] {
        &self.mentions[entry.0 as usize]
    }

    pub fn mentioned_by(&self, entry: EntryId) -> &[EntryId] {
        &self.mentioned_by[entry.0 as usize]
    }

    pub fn reads_of_requirement(&self, id: RequirementId) -> &Reads {
        self.of_requirements[id.0 as usize].get_or_init(|| Reads::of(self.program, self.terms_of_requirement(id), None))
    }

    fn terms_of_requirement(&self, id: RequirementId) -> impl Iterator<Item = &'p Term> + use<'p> {
        let requirement = &self.program[id];
        terms_of(&requirement.clause.generators).chain([&requirement.condition])
    }

    /// The requirements of an entry and of the choices that may take it.
    fn terms_of_way_to(&self, entry: EntryId) -> Vec<&'p Term> {
        let program = self.program;
        let of_choices = self.takers(entry).flat_map(|id| program[id].choice()).flat_map(|parts| &parts.requirements);
        let own = program.entries.get(entry.0 as usize).into_iter().flat_map(|entry| &entry.requirements);
        own.chain(of_choices).flat_map(|id| self.terms_of_requirement(*id)).collect()
    }

    /// What decides whether an entry can be taken: those requirements, and the budgets.
    pub fn reads_of_way_to(&self, entry: EntryId) -> &Reads {
        let budgets = self.takers(entry).flat_map(|id| self.program[id].choice()).map(|parts| parts.budget);
        self.of_ways[entry.0 as usize].get_or_init(|| Reads::of(self.program, self.terms_of_way_to(entry), budgets))
    }

    /// What decides whether the `warn` at this place speaks.
    pub fn reads_of_advice(&self, line: Span) -> Option<&Reads> {
        let (position, advice) = self.program.advice.iter().find_position(|advice| advice.clause.span == line)?;
        let terms = terms_of(&advice.clause.generators).chain(&advice.when);
        Some(self.of_advice[position].get_or_init(|| Reads::of(self.program, terms, None)))
    }

    /// What a value depends on. For a choice or an input, that is its `in`, its budget and its costs.
    pub fn reads_of_definition(&self, id: DefinitionId) -> &Reads {
        let program = self.program;
        self.of_definitions[id.0 as usize].get_or_init(|| {
            let allowed = program[id].extras.iter().flat_map(|extras| &extras.allowed);
            let allowed = allowed.filter_map(|(_, formula)| Some(&program[*formula].body.get()?.term));
            Reads::of(program, allowed, program[id].choice().map_or(vec![id], |parts| vec![parts.budget, parts.cost]))
        })
    }

    /// What the goal and the conditions depend on, with the requirements of the entries that the conditions name.
    pub fn reads_of_aims(&self) -> &Reads {
        self.of_aims.get_or_init(|| {
            let ways = self.aims.named_entries().into_iter().flat_map(|entry| self.terms_of_way_to(entry));
            Reads::of(self.program, self.aims.terms().chain(ways), None)
        })
    }

    /// The requirements of the `rule`s, each with its rule.
    pub fn standing_requirements(&self) -> impl Iterator<Item = (EntryId, RequirementId)> + use<'p> {
        let program = self.program;
        let rules = program[program.built_in.rule].entries.iter();
        rules.flat_map(move |rule| program[*rule].requirements.iter().map(move |id| (*rule, *id)))
    }

    /// The input that stands for the level, in a book without `levels`.
    pub fn level_input(&self) -> Option<InputAt> {
        let is_level = |(stage, id): &&(Stage, DefinitionId)| {
            *stage == Stage::Level && self.program.levels.is_none() && *self.program[*id].ty() == Type::Int
        };
        let &(_, definition) = self.inputs.iter().find(is_level)?;
        Some(InputAt { target: InputOrChoice { definition, whose: None }, step: 1 })
    }

    /// Whether an input is that one.
    pub fn is_level(&self, id: DefinitionId) -> bool {
        self.level_input().is_some_and(|input| input.target.definition == id)
    }

    /// The numeric inputs that every character has and that last, such as ability scores.
    pub fn lasting_numbers(&self) -> impl Iterator<Item = DefinitionId> {
        self.inputs.iter().filter_map(|&(stage, id)| {
            let input = &self.program[id];
            let lasts = matches!(stage, Stage::Input | Stage::InputOfAllEntries) && !input.in_play && !input.each_level;
            (lasts && is_number(input.ty())).then_some(id)
        })
    }
}

/// The entries of a choice's kind.
pub(super) fn entries_of(program: &Program, choice: DefinitionId) -> &[EntryId] {
    program[choice].ty().kind().map_or(&[], |kind| &program[kind].entries)
}

/// The entries that have the fields and the effects of an owner.
pub(super) fn entries_under<'a>(program: &'a Program, owner: &'a Owner) -> &'a [EntryId] {
    match owner {
        Owner::Entry(entry) => std::slice::from_ref(entry),
        Owner::Kind(kind) => &program[*kind].entries,
        Owner::Sheet | Owner::EveryKind => &[],
    }
}

/// Whether a choice is for entries of a kind. One that belongs to play is only if that counts.
pub(super) fn may_take(program: &Program, choice: DefinitionId, kind: KindId, counts_play: bool) -> bool {
    (counts_play || !program[choice].in_play)
        && program[choice].ty().kind().is_some_and(|own| program.descends(kind, own))
}

pub(super) fn is_number(ty: &Type) -> bool {
    matches!(ty, Type::Int | Type::Number)
}

/// Whether a choice takes exactly one pick.
pub(super) fn must_be_made(program: &Program, choice: DefinitionId) -> bool {
    matches!(program[choice].ty(), Type::Entry(..))
}

/// Whether a definition is a choice that takes exactly one pick at each level, as that of a class does.
pub(super) fn is_one_of_each_level(program: &Program, id: DefinitionId) -> bool {
    program[id].choice().is_some() && program[id].each_level && must_be_made(program, id)
}

/// Whether a definition is a choice that takes any number of picks.
pub(super) fn is_list_choice(program: &Program, id: DefinitionId) -> bool {
    program[id].choice().is_some() && program[id].ty().item().is_some()
}

/// Adds the entries that a formula names.
pub(super) fn add_named_entries(term: &Term, named: &mut Vec<EntryId>) {
    match &term.kind {
        TermKind::Pick(entry, _) => named.push(*entry),
        TermKind::Constant(value) => {
            named.extend(value.items().iter().filter_map(Datum::pick).map(|pick| EntryId(pick.0)))
        }
        _ => {}
    }
    term.for_each_part(|part, _| add_named_entries(part, named));
}

fn mentions(program: &Program) -> Vec<Vec<EntryId>> {
    let mut all = vec![Vec::new(); program.entries.len()];
    let mut note = |owner: Owner, term: &Term| {
        if let Owner::Entry(entry) = owner {
            add_named_entries(term, &mut all[entry.0 as usize]);
        }
    };
    for definition in program.definitions.iter().filter(|definition| matches!(definition.role, Role::Value)) {
        let overrides = definition.extras.iter().flat_map(|extras| &extras.overrides);
        let overrides = overrides.map(|(owner, formula)| (*owner, *formula));
        let own = definition.formula.map(|formula| (definition.owner, formula));
        for (owner, formula) in overrides.chain(own).chain(definition.amendments().iter().copied()) {
            program[formula].body.get().into_iter().for_each(|body| note(owner, &body.term));
        }
    }
    for effect in program.effects.iter() {
        let terms = effect.target.iter().map(|(target, _)| target).chain([&effect.amount]).chain(&effect.when);
        terms.for_each(|term| note(effect.clause.owner, term));
    }
    program.grants.iter().for_each(|grant| grant.picks.iter().for_each(|term| note(grant.clause.owner, term)));
    program.requirements.iter().for_each(|requirement| note(requirement.clause.owner, &requirement.condition));
    for named in &mut all {
        // An entry of a book that is only named lies past the end of the list.
        named.retain(|entry| (entry.0 as usize) < program.entries.len());
        named.reorder();
    }
    all
}
