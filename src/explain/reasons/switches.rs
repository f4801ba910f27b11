//! Which effects are worth showing, and the scope in which their formulas are derived.

use itertools::Itertools;

use super::{
    Reasoner,
    conditions::Instead,
    derivation::{Condition, Form, Scope, is_nothing},
};
use crate::{
    eval::{Ledger, LedgerLine, Status},
    explain::house_rules,
    program::{Datum, Generator, Infix, Operation, Role, Setting, Term, TermKind},
};

impl Reasoner<'_, '_> {
    /// The positions of the effects that change a value, are outranked, or are one switch away.
    pub(super) fn effects_worth_showing(&mut self, ledger: &Ledger) -> Vec<usize> {
        let program = self.evaluator.program;
        let is_worth_showing = |line: &LedgerLine| {
            let changes_nothing = line.amount.as_ref().is_some_and(|amount| match program[line.effect].operation {
                Operation::Add | Operation::Subtract => is_nothing(amount),
                Operation::Multiply => *amount == Datum::Int(1),
                _ => false,
            });
            match line.status {
                Status::Applied | Status::Outranked(_) | Status::NothingToChange => !changes_nothing,
                Status::Removed(_) | Status::Failed(_) => true,
                Status::Needless(_) => self.shows_all,
                Status::Inactive => self.shows_all || self.is_one_switch_away(line),
            }
        };
        ledger.lines.iter().positions(is_worth_showing).collect()
    }

    /// Whether an effect that is off would count if one yes-or-no input, one choice or one pick were otherwise.
    fn is_one_switch_away(&mut self, line: &LedgerLine) -> bool {
        let program = self.evaluator.program;
        let Some(when) = &program[line.effect].when else { return false };
        let mut scope = self.scope_of_effect(line).0;
        let test = self.run(when, line.frame, &line.locals, &mut scope);
        let is_whole_test = !matches!(test.form, Form::Junction(Infix::And, _));
        self.facts(&test).iter().any(|fact| match &fact.form {
            Form::Has(..) => is_whole_test,
            Form::Comparison(Infix::Equal | Infix::NotEqual | Infix::Is | Infix::In, left, right) => {
                is_whole_test
                    && [left, right].into_iter().any(|side| {
                        side.value.as_ref().is_ok_and(|value| value.number().is_none())
                            && self.is_given_by_the_character(side)
                    })
            }
            Form::Named(key, _) if matches!(program[key.definition].role, Role::Input) => {
                let constant = |value| Term::new(when.span, TermKind::Constant(value));
                let entry = key.pick.map(|pick| constant(Datum::Pick(pick)));
                let setting = Setting { entry, input: key.definition, value: constant(Datum::Bool(!fact.holds())) };
                self.evaluator.holds_if_set(when, line.frame, &line.locals, setting)
            }
            _ => false,
        })
    }

    /// The scope of an effect's formulas, and the tests of the `for` blocks around it.
    pub(super) fn scope_of_effect(&mut self, line: &LedgerLine) -> (Scope, Vec<Condition>) {
        let (program, mut conditions) = (self.evaluator.program, Vec::new());
        let effect = &program[line.effect];
        let mut scope = Scope::new(self.evaluator.step_of(line.frame.world), house_rules::of_effect(program, effect));
        for generator in &effect.clause.generators {
            let (Generator::For(term) | Generator::If(term), bound) = (generator, scope.locals.len());
            match (generator, line.locals.get(bound)) {
                (Generator::If(_), _) => {
                    let test = self.run(term, line.frame, &line.locals[..bound], &mut scope);
                    let is_routine = self.goes_without_saying(&test, Instead::Zero);
                    conditions.push(Condition::Test { test, is_routine });
                }
                (Generator::For(_), Some(local)) => {
                    let list =
                        local.pick().is_none().then(|| self.run(term, line.frame, &line.locals[..bound], &mut scope));
                    let items = list.and_then(|list| self.items_of(&list)).unwrap_or_default();
                    match items.into_iter().find(|item| item.derivation.value.as_ref() == Ok(local)) {
                        Some(item) if !matches!(item.derivation.form, Form::Described(..)) => {
                            scope.locals.push(item.derivation)
                        }
                        _ => scope.bind_constants(std::slice::from_ref(local), term.span),
                    }
                }
                (Generator::For(_), None) => break,
            }
        }
        (scope, conditions)
    }
}
