//! Loops that every character would meet, and functions that call themselves.

use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Report, finding::DeclarationFinding};
use crate::{
    program::{DefinitionId, Effect, EntryId, KindId, Layer, LoopStep, Owner, Program, Role, Term, TermKind},
    source::Span,
    syntax::Operation,
};

/// How many values and fields of entries the search starts from.
const MOST_STARTS: usize = 500_000;

/// A value of the sheet or a field of an entry; with `base`, before its bonuses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    definition: DefinitionId,
    holder: Owner,
    base: bool,
}

/// Reports each loop once, and gives the definitions in them.
pub(super) fn report_loops(
    program: &Program,
    type_loops: &[Vec<DefinitionId>],
    report: &mut Report,
) -> FxHashSet<DefinitionId> {
    let mut looping = FxHashSet::default();
    let mut reported = FxHashSet::default();
    let mut found = |circle: &[(Node, Span)]| {
        let formula = |(node, _): &(Node, Span)| (node.definition, program.formula_for(node.definition, node.holder));
        let is_new = !circle.iter().any(|step| reported.contains(&formula(step)));
        reported.extend(circle.iter().map(formula));
        looping.extend(circle.iter().map(|(node, _)| node.definition));
        if is_new {
            let step = |&(node, reads_at): &(Node, Span)| LoopStep {
                definition: node.definition,
                name: node.name(program),
                reads_at,
            };
            let circle = program.circle(circle.iter().map(step).collect());
            let span = circle.span;
            report.add(DeclarationFinding::Loop(circle).at(span));
        }
    };
    let is_function = |id: &DefinitionId| matches!(program[*id].role, Role::Function(_));
    let functions =
        program.ids().filter(is_function).map(|definition| Node { definition, holder: Owner::Sheet, base: false });
    find_circles(functions, |node, reads| node.calls(program, reads), &mut found);
    // A loop among more values than these is still found, by the character that meets it.
    let mut effects = FxHashMap::default();
    let reads = |node: Node, reads: &mut _| {
        if program[node.definition].effects().is_empty() {
            return node.reads(program, &CertainEffects::default(), reads);
        }
        let effects = effects.entry(node.definition).or_insert_with(|| CertainEffects::on(program, node.definition));
        node.reads(program, effects, reads);
    };
    let is_inert = program.ids().map(|id| is_inert(program, id)).collect_vec();
    let starts = starts(program).take(MOST_STARTS).filter(|start| !is_inert[start.definition.0 as usize]);
    find_circles(starts, reads, &mut found);
    for circle in type_loops.iter().filter(|circle| !circle.iter().any(|id| looping.contains(id))) {
        report.add(DeclarationFinding::TypeDependsOnItself(circle[0]).at(program[circle[0]].about.span));
    }
    looping
}

/// Whether a definition has no effects and only constants as its formulas, as most columns of a catalogue do.
fn is_inert(program: &Program, id: DefinitionId) -> bool {
    let definition = &program[id];
    let others = definition
        .extras
        .iter()
        .flat_map(|extras| extras.overrides.values().chain(extras.amendments.iter().map(|(_, formula)| formula)));
    let mut bodies = definition.formula.iter().chain(others).filter_map(|formula| program[*formula].body.get());
    definition.effects().is_empty() && bodies.all(|body| matches!(body.term.kind, TermKind::Constant(_)))
}

/// Every value of the sheet, and every field of each entry, or of a kind that has none.
fn starts(program: &Program) -> impl Iterator<Item = Node> {
    program.ids().flat_map(|definition: DefinitionId| {
        let owner = program[definition].owner;
        let entries: &[EntryId] = if let Owner::Kind(kind) = owner { &program[kind].entries } else { &[] };
        let alone = (entries.is_empty() && owner != Owner::EveryKind).then_some(owner);
        entries.iter().map(|entry| Owner::Entry(*entry)).chain(alone).map(move |holder| Node {
            definition,
            holder,
            base: false,
        })
    })
}

/// Calls `found` with each circle that a search in depth closes: its nodes, each with where it reads the next.
pub(super) fn find_circles<N: Copy + Eq + Hash>(
    starts: impl Iterator<Item = N>,
    mut reads: impl FnMut(N, &mut Vec<(N, Span)>),
    found: &mut impl FnMut(&[(N, Span)]),
) {
    const DONE: usize = usize::MAX;
    const MOST_CIRCLES: usize = 1000;
    let mut depths = FxHashMap::<N, usize>::default();
    let (mut path, mut marks, mut waiting, mut circles) = (Vec::<(N, Span)>::new(), Vec::new(), Vec::new(), 0);
    for start in starts {
        waiting.push((start, Span::default()));
        while let Some((node, read_at)) = waiting.pop() {
            if let Some((_, reads_at)) = path.last_mut() {
                *reads_at = read_at;
            }
            match depths.get(&node) {
                Some(&DONE) => {}
                Some(&depth) => {
                    circles += 1;
                    if circles <= MOST_CIRCLES {
                        found(&path[depth..]);
                    }
                }
                None => {
                    let mark = waiting.len();
                    reads(node, &mut waiting);
                    // Most starts read nothing, and are not worth remembering.
                    if waiting.len() > mark || !path.is_empty() {
                        depths.insert(node, path.len());
                        path.push((node, read_at));
                        marks.push(mark);
                        waiting[mark..].reverse();
                    }
                }
            }
            while marks.pop_if(|mark| *mark == waiting.len()).is_some() {
                depths.extend(path.pop().map(|(node, _)| (node, DONE)));
            }
        }
    }
}

impl Node {
    fn name(self, program: &Program) -> String {
        let name = &program[self.definition].about.name;
        if let Owner::Entry(entry) = self.holder {
            format!("{}.{name}", program[entry].about.name)
        } else {
            name.to_string()
        }
    }

    /// The functions that this one may call.
    fn calls(self, program: &Program, calls: &mut Vec<(Node, Span)>) {
        fn collect(term: &Term, calls: &mut Vec<(Node, Span)>) {
            if let TermKind::Call(definition, _) = term.kind {
                calls.push((Node { definition, holder: Owner::Sheet, base: false }, term.span));
            }
            term.for_each_part(|part, _| collect(part, calls));
        }
        layers(program, self).for_each(|term| collect(term, calls));
    }

    /// What computing this always reads.
    fn reads(self, program: &Program, effects: &CertainEffects, reads: &mut Vec<(Node, Span)>) {
        let definition = &program[self.definition];
        if matches!(definition.role, Role::Value | Role::Name | Role::Budget | Role::Function(_))
            && !effects.may_replace
        {
            let mut below = Layer::MAX;
            while let Some((layer, formula)) = program.formula_under(self.definition, self.holder, below) {
                let goes_on = program[formula]
                    .body
                    .get()
                    .is_some_and(|body| always_read(program, &body.term, self.holder, reads));
                below = if goes_on { layer } else { 0 };
            }
        }
        for effect in effects.by_target.get(&self.holder).into_iter().flatten() {
            if !self.base || effect.operation <= Operation::RaiseBase {
                always_read(program, effect.when.as_ref().unwrap_or(&effect.amount), effect.clause.owner, reads);
            }
        }
    }
}

/// What is known of the effects on a definition without any character.
#[derive(Default)]
struct CertainEffects<'p> {
    /// Whether one of them may take its formula's place.
    may_replace: bool,
    /// Those that every character has, by the sheet or the entry that they aim at.
    by_target: FxHashMap<Owner, Vec<&'p Effect>>,
}

impl<'p> CertainEffects<'p> {
    fn on(program: &'p Program, definition: DefinitionId) -> Self {
        let mut certain = Self::default();
        let effects = program[definition].effects().iter().map(|effect| &program[*effect]);
        for effect in effects.filter(|effect| effect.clause.removed.get().is_none()) {
            certain.may_replace |= effect.operation == Operation::Replace;
            let (owner, entry) = (effect.clause.owner, effect.target.as_ref().map(|(entry, _)| entry));
            if matches!(owner, Owner::Entry(rule) if is_always_taken(program, rule, program.built_in.rule))
                && effect.clause.generators.is_empty()
                && let Some(target) = entry.map_or(Some(Owner::Sheet), |entry| known_holder(program, entry, owner))
            {
                certain.by_target.entry(target).or_default().push(effect);
            }
        }
        certain
    }
}

fn is_always_taken(program: &Program, entry: EntryId, rule: KindId) -> bool {
    program.descends(program[entry].kind, rule) && program[entry].removed.is_none()
}

/// The terms of the formula that counts, and of each that it builds on.
fn layers(program: &Program, node: Node) -> impl Iterator<Item = &Term> {
    let body = move |below| {
        let (layer, formula) = program.formula_under(node.definition, node.holder, below)?;
        Some((layer, program[formula].body.get()?))
    };
    let bodies =
        std::iter::successors(body(Layer::MAX), move |(layer, above)| above.reads_previous.then(|| body(*layer))?);
    bodies.map(|(_, body)| &body.term).collect_vec().into_iter()
}

/// Adds what a term always reads, and says whether `previous` is among that.
fn always_read(program: &Program, term: &Term, this: Owner, reads: &mut Vec<(Node, Span)>) -> bool {
    let mut reads_previous = matches!(term.kind, TermKind::Previous(_));
    term.for_each_part(|part, always| reads_previous |= always && always_read(program, part, this, reads));
    let (definition, holder, base) = match &term.kind {
        TermKind::Read(id) | TermKind::Call(id, _) => (id, Some(Owner::Sheet), false),
        TermKind::Field(owner, id) => (id, known_holder(program, owner, this), false),
        TermKind::Base(owner, id) => {
            (id, owner.as_ref().map_or(Some(Owner::Sheet), |owner| known_holder(program, owner, this)), true)
        }
        _ => return reads_previous,
    };
    reads.extend(holder.map(|holder| (Node { definition: *definition, holder, base }, term.span)));
    reads_previous
}

/// The entry that a term is for every character, if there is one.
fn known_holder(program: &Program, term: &Term, this: Owner) -> Option<Owner> {
    match &term.kind {
        TermKind::This => Some(this),
        TermKind::Field(owner, id) if matches!(program[*id].role, Role::Value) && program[*id].effects().is_empty() => {
            let (_, formula) = program.formula_for(*id, known_holder(program, owner, this)?)?;
            program[formula].body.get()?.term.constant_entry().map(Owner::Entry)
        }
        _ => term.constant_entry().map(Owner::Entry),
    }
}
