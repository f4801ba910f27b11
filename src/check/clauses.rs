//! Effects, grants and requirements.

use itertools::Itertools;

use super::{Checker, lower::Lower, pending::PendingClause};
use crate::{
    diagnostic::{Code, Problem},
    program::{
        Clause, DefinitionId, Effect, EntryId, Generator, Grant, Owner, Program, Requirement, Role, Term, TermKind,
        Type,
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
    /// Each with its choice.
    requirements: Vec<(Requirement, Option<DefinitionId>, bool)>,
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
        for clause in pending.iter().sorted_by_key(|clause| (clause.book, clause.member.span)) {
            self.check_member(clause, clause.member, &mut Vec::new(), &mut clauses);
        }
        for removal in &clauses.removals {
            if clauses.remove(removal, self.program) == 0 && !self.program[removal.at.book].incomplete {
                let what = if removal.target.is_some() { "effect on this value" } else { "requirement" };
                let problem =
                    Problem::warning(Code::NotAllowed, removal.at.span, format!("There is no {what} to remove"));
                self.report.add(problem.help("`remove` drops only what this very kind, entry or choice declares."));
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
        let misplaced = |message: &str, help: &str| Problem::error(Code::NotAllowed, member.span, message).help(help);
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
                let requirement = Requirement { clause, each_level: *each_level, condition, message };
                clauses.requirements.extend((!lower.broken).then_some((requirement, pending.choice, pending.amends)));
            }
            MemberKind::RemoveRequire | MemberKind::RemoveEffect(_) if !pending.amends || !around.is_empty() => {
                lower.fail(misplaced(
                    "`remove` stands directly inside an `amend`",
                    "Here, just delete the line that you do not want.",
                ));
            }
            MemberKind::RemoveRequire => {
                clauses.removals.push(Removal { at: clause, choice: pending.choice, target: None })
            }
            MemberKind::Effect(_) | MemberKind::Grant { .. } | MemberKind::RemoveEffect(_) | MemberKind::Columns(_)
                if pending.choice.is_some() =>
            {
                lower.fail(misplaced(
                    "This cannot stand in a choice",
                    "A choice has `budget`, `cost` and `require`. Effects stand in an entry, a kind or a `rule`.",
                ));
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
            MemberKind::Value(_) | MemberKind::Columns(_) => {
                lower.fail(misplaced(
                    "A `for` block repeats effects and requirements only",
                    "To change a value, write an effect such as `x += 1` or `x := 1`.",
                ));
            }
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
            let problem = Problem::error(Code::TypeMismatch, pick.span, "Only entries can be granted");
            self.fail(problem.note(format!("this is {}", self.program.type_in_words(&typed.ty))));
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
            self.fail(
                Problem::error(Code::NotAllowed, name.span, "Only `+=`, `-=` and `*=` have a type of bonus")
                    .help("Leave out `as …`."),
            );
        }
        let mut amount = self.amount(effect, &target.ty);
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
        let help = match self.program[id].role {
            Role::Copies | Role::Choice(_) => "To take a pick for the character, write `grant`.",
            Role::Level => "Declare a value of your own, such as `caster_level = level`, and change that.",
            Role::Option | Role::Entry => "It says which pick this is. Declare a field that reads it, and change that.",
            _ => return true,
        };
        self.fail(
            Problem::error(Code::NotAllowed, span, format!("No effect can change `{}`", self.quote(span))).help(help),
        );
        false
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
            _ => {
                let text = self.quote(effect.target.span);
                let message = format!("This effect needs a number, and `{text}` is {}", self.program.type_in_words(ty));
                let problem = Problem::error(Code::TypeMismatch, effect.target.span, message);
                self.fail(problem.help(format!("To replace it, write `{text} := …`."))).term
            }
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
                    .filter(|(own, choice, amends)| *choice == removal.choice && is_earlier(&own.clause, *amends));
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
        for (requirement, choice, _) in self.requirements {
            let (holders, stays) = (holders(program, &requirement.clause), requirement.clause.removed.get().is_none());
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
