//! Effects, grants, requirements and advice.

use itertools::Itertools;

use super::{
    Checker,
    finding::{StatementFinding, TypeFinding},
    lower::Lower,
    pending::PendingClause,
};
use crate::{
    order::Ordered,
    program::{
        Advice, Clause, DefinitionId, Effect, EntryId, Generator, Grant, Owner, Program, Requirement, Role, Term,
        TermKind, Type,
    },
    source::Span,
    syntax::{self, EffectDecl, Expr, Member, MemberKind, Operation},
};

/// The checked clauses of all books, in declared order.
#[derive(Default)]
pub(super) struct Clauses {
    effects: Vec<(Effect, bool)>,
    /// Each with the types of what it grants.
    grants: Vec<(Grant, Vec<Type>)>,
    requirements: Vec<(Requirement, bool)>,
    advice: Vec<Advice>,
    removals: Vec<Removal>,
}

/// `remove require`, or `remove effect` with its target.
struct Removal {
    at: Clause,
    choice: Option<DefinitionId>,
    target: Option<(DefinitionId, Option<Term>)>,
}

impl<'a> Checker<'a> {
    pub(super) fn check_clauses(&mut self, pending: &[PendingClause<'a>]) -> Clauses {
        let mut clauses = Clauses::default();
        for clause in pending.iter().ordered_by_key(|clause| (clause.book, clause.member.span)) {
            self.check_member(clause, clause.member, &mut Vec::new(), &mut clauses);
        }
        for removal in &clauses.removals {
            if clauses.remove(removal, self.program) == 0 && !self.program[removal.at.book].incomplete {
                let is_effect = removal.target.is_some();
                self.report.add(StatementFinding::NothingToRemove { is_effect }.at(removal.at.span));
            }
        }
        clauses
    }

    /// Checks a statement that stands inside the `for` blocks `around`.
    fn check_member(
        &mut self,
        pending: &PendingClause,
        member: &'a Member,
        around: &mut Vec<&'a [syntax::Clause]>,
        clauses: &mut Clauses,
    ) {
        let mut lower = self.lower(pending.book, pending.owner);
        if let Some(choice) = pending.choice {
            lower.bind("it", lower.program[choice].ty().innermost().clone());
        }
        // The blocks around are checked again for each statement in them, and were reported on once.
        let report = std::mem::take(&mut lower.checker.report);
        let generators: Vec<Generator> = around.iter().flat_map(|block| lower.generators(block, false)).collect();
        lower.checker.report = report;
        let clause = Clause {
            owner: pending.owner,
            span: member.span,
            book: pending.book,
            generators,
            removed: Default::default(),
        };
        match &member.kind {
            MemberKind::For { clauses: block, body } => {
                lower.generators(block, false);
                around.push(block);
                body.iter().for_each(|member| self.check_member(pending, member, around, clauses));
                around.pop();
            }
            MemberKind::Require { each_level, condition, message } => {
                let condition = lower.condition(condition);
                let message = message.as_ref().map(|message| {
                    lower.assume(&condition, false);
                    lower.expect(message, &Type::Text)
                });
                let requirement =
                    Requirement { clause, choice: pending.choice, each_level: *each_level, condition, message };
                clauses.requirements.extend((!lower.broken).then_some((requirement, pending.amends)));
            }
            MemberKind::RemoveRequire | MemberKind::RemoveEffect(_) if !pending.amends || !around.is_empty() => {
                lower.fail(StatementFinding::RemoveOutsideAmend.at(member.span));
            }
            MemberKind::RemoveRequire => {
                clauses.removals.push(Removal { at: clause, choice: pending.choice, target: None })
            }
            MemberKind::Effect(_)
            | MemberKind::Grant { .. }
            | MemberKind::Warn { .. }
            | MemberKind::RemoveEffect(_)
            | MemberKind::Columns(_)
            | MemberKind::Choice(..)
                if pending.choice.is_some() =>
            {
                lower.fail(StatementFinding::NotInChoice.at(member.span));
            }
            MemberKind::RemoveEffect(target) => {
                if let Some(target) = lower.target(target, true) {
                    let target = Some((target.definition, target.entry.map(|(entry, _)| entry)));
                    clauses.removals.push(Removal { at: clause, choice: None, target });
                }
            }
            MemberKind::Effect(effect) => {
                clauses.effects.extend(lower.effect(clause, effect).map(|effect| (effect, pending.amends)))
            }
            MemberKind::Grant { picks, when } => {
                let when = lower.when(when.as_ref());
                let (picks, types) = picks.iter().map(|pick| lower.granted(pick)).unzip();
                clauses.grants.extend((!lower.broken).then_some((Grant { clause, picks, when }, types)));
            }
            MemberKind::Warn { message, when } => {
                let when = lower.when(when.as_ref());
                let message = lower.expect(message, &Type::Text);
                clauses.advice.extend((!lower.broken).then_some(Advice { clause, message, when }));
            }
            MemberKind::Value(_) | MemberKind::Columns(_) | MemberKind::Choice(..) => {
                lower.fail(StatementFinding::NotInForBlock.at(member.span));
            }
            MemberKind::Action(..) => drop(lower.fail(super::finding::ActionFinding::Misplaced.at(member.span))),
            MemberKind::Broken(_) => {}
        }
    }
}

impl Lower<'_, '_> {
    fn when(&mut self, when: Option<&Expr>) -> Option<Term> {
        let condition = self.condition(when?);
        self.assume(&condition, true);
        Some(condition)
    }

    fn granted(&mut self, pick: &Expr) -> (Term, Type) {
        let typed = self.item(pick, None);
        if !matches!(typed.ty.innermost(), Type::Entry(..) | Type::Invalid | Type::Nothing) || typed.ty.depth() > 1 {
            self.fail(TypeFinding::GrantsNoEntry(typed.ty.clone()).at(pick.span));
        } else if self.is_another_characters_pick(&typed) {
            self.fail(super::finding::CharacterFinding::Taken.at(pick.span));
        }
        let repeats = matches!(typed.term.kind, TermKind::Repeat(..));
        (if repeats { Term::new(pick.span, TermKind::List(vec![typed.term])) } else { typed.term }, typed.ty)
    }

    /// Checks an effect. One with an error stays, so that its target has no value rather than a wrong one.
    fn effect(&mut self, mut clause: Clause, effect: &EffectDecl) -> Option<Effect> {
        let mut when = self.when(effect.when.as_ref());
        let bonus = effect.bonus.as_ref().and_then(|name| {
            let kind = self.program.built_in.bonus;
            self.resolver().entry(kind, name).or_else(|| self.invalid(name.span).term.constant_entry())
        });
        let Some(mut target) = self
            .target(&effect.target, true)
            .filter(|target| self.may_be_affected(target.definition, effect.target.span))
        else {
            self.expression(&effect.amount, None);
            return None;
        };
        if let Some(name) = &effect.bonus
            && !matches!(effect.operation, Operation::Add | Operation::Subtract | Operation::Multiply)
        {
            self.fail(StatementFinding::BonusTypeOnOtherEffect.at(name.span));
        }
        let mut amount = self.amount(effect, &target.ty);
        if target.definition == self.program.built_in.name
            && target.entry.as_ref().is_some_and(|(entry, _)| matches!(entry.kind, TermKind::This))
        {
            self.warn_of_own_name(&amount);
        }
        if self.broken {
            (amount, when) = (self.broken_term(clause.span), None);
            clause.generators.clear();
            if let Some((entry, _)) = &mut target.entry
                && !matches!(entry.kind, TermKind::Constant(_) | TermKind::This)
            {
                *entry = self.broken_term(entry.span);
            }
        }
        Some(Effect {
            clause,
            operation: effect.operation,
            definition: target.definition,
            target: target.entry,
            amount,
            bonus,
            when,
        })
    }

    fn may_be_affected(&mut self, id: DefinitionId, span: Span) -> bool {
        let is_fixed =
            matches!(self.program[id].role, Role::Copies | Role::Choice(_) | Role::Level | Role::Option | Role::Entry);
        if is_fixed {
            self.fail(StatementFinding::Unchangeable(id).at(span));
        }
        !is_fixed
    }

    fn amount(&mut self, effect: &EffectDecl, target: &Type) -> Term {
        let ty = target.required();
        let is_numeric = matches!(ty, Type::Int | Type::Number | Type::Dice | Type::Invalid);
        self.broken |= *ty == Type::Invalid;
        match (effect.operation, ty) {
            (Operation::Replace, _) => self.expect(&effect.amount, target),
            (Operation::Add, Type::List(_)) if effect.bonus.is_none() => self.one_or_many(&effect.amount, ty),
            (Operation::Multiply, _) if is_numeric => self.expect(&effect.amount, &Type::Number),
            (Operation::RaiseBase | Operation::Raise | Operation::Cap, Type::Entry(..)) => {
                self.expect(&effect.amount, ty)
            }
            _ if is_numeric => self.expect(&effect.amount, ty),
            _ => self.fail(TypeFinding::EffectOnNoNumber(ty.clone()).at(effect.target.span)).term,
        }
    }
}

impl Clauses {
    /// Marks what a `remove` drops, and counts it.
    fn remove(&self, removal: &Removal, program: &Program) -> usize {
        let at = &removal.at;
        let is_earlier = |clause: &Clause, amends: bool| {
            clause.owner == at.owner
                && (clause.book < at.book || (clause.book == at.book && (!amends || clause.span < at.span)))
        };
        let dropped = match &removal.target {
            None => {
                let own = self
                    .requirements
                    .iter()
                    .filter(|(own, amends)| own.choice == removal.choice && is_earlier(&own.clause, *amends));
                own.map(|(requirement, ..)| &requirement.clause).collect_vec()
            }
            Some((definition, entry)) => {
                let spelling = |term: &Term| program.sources.text(term.span).split_whitespace().collect::<String>();
                let same_entry = |effect: &Effect| match (entry, &effect.target) {
                    (Some(entry), Some((other, _))) => match (&entry.kind, &other.kind) {
                        (TermKind::Constant(entry), TermKind::Constant(other)) => entry == other,
                        (TermKind::This, TermKind::This) => true,
                        _ => spelling(entry) == spelling(other),
                    },
                    _ => true,
                };
                let own = self
                    .effects
                    .iter()
                    .filter(|(effect, amends)| effect.definition == *definition && is_earlier(&effect.clause, *amends));
                own.filter(|(effect, _)| same_entry(effect)).map(|(effect, _)| &effect.clause).collect_vec()
            }
        };
        dropped.iter().for_each(|clause| _ = clause.removed.set(at.span));
        dropped.len()
    }

    /// Puts the clauses into the program, indexed by their targets and by the entries that have them.
    pub(super) fn store(self, program: &mut Program) {
        let holders = |program: &Program, clause: &Clause| -> Vec<EntryId> {
            match clause.owner {
                _ if clause.removed.get().is_some() => Vec::new(),
                Owner::Entry(entry) => vec![entry],
                Owner::Kind(kind) => program[kind].entries.clone(),
                Owner::Sheet | Owner::EveryKind => Vec::new(),
            }
        };
        program.advice = self.advice.into();
        for (effect, _) in self.effects {
            let (holders, target) = (holders(program, &effect.clause), effect.definition);
            let id = program.add(effect);
            program[target].extras_mut().effects.push(id);
            holders.into_iter().for_each(|entry| program[entry].effects.push(id));
        }
        for (grant, types) in self.grants {
            let holders = holders(program, &grant.clause);
            let id = program.add(grant);
            holders.into_iter().for_each(|entry| program[entry].grants.push(id));
            types.iter().for_each(|ty| mark_grantable(program, ty));
        }
        let owned = program.definitions.iter().filter(|choice| choice.each_pick && choice.choice().is_some());
        for ty in owned.map(|choice| choice.ty().clone()).collect_vec() {
            mark_grantable(program, &ty);
        }
        for (requirement, _) in self.requirements {
            let (choice, stays) = (requirement.choice, requirement.clause.removed.get().is_none());
            let holders = if choice.is_some() { Vec::new() } else { holders(program, &requirement.clause) };
            let id = program.add(requirement);
            holders.into_iter().for_each(|entry| program[entry].requirements.push(id));
            if let Some(Role::Choice(choice)) = choice.filter(|_| stays).map(|choice| &mut program[choice].role) {
                choice.requirements.push(id);
            }
        }
    }
}

/// Marks the entries that a value of this type can be, so that all others need not wait for the rounds of grants.
fn mark_grantable(program: &mut Program, ty: &Type) {
    let Type::Entry(kind, entry) = *ty.innermost() else { return };
    for entry in entry.map_or_else(|| program[kind].entries.clone(), |entry| vec![entry]) {
        if !std::mem::replace(&mut program[entry].grantable, true) {
            program
                .lineage(program[entry].kind)
                .collect_vec()
                .into_iter()
                .for_each(|kind| program[kind].grantable = true);
        }
    }
}
