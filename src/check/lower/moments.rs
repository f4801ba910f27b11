//! The built-in forms that compute their argument in a way of their own: at other levels, with other inputs, before
//! its effects, or over every outcome of a roll.

use std::sync::Arc;

use super::{Lower, Typed};
use crate::{
    check::{
        declare::needs_levels,
        finding::{CallFinding, FormulaFinding, LevelUse, Sought},
    },
    program::{Closure, Member, Role, Setting, TermKind, Type},
    source::Span,
    syntax::{Argument, Expr, ExprKind},
};

impl Lower<'_, '_> {
    pub(super) fn per_level(&mut self, span: Span, value: &Expr, hint: Option<&Type>) -> Typed {
        let was_read: Vec<_> = self.locals.iter_mut().map(|local| std::mem::take(&mut local.read)).collect();
        let body = self.elsewhere(|this| this.expression(value, hint.and_then(Type::item)));
        let captured =
            self.locals.iter().enumerate().filter(|(_, local)| local.read).map(|(position, _)| position).collect();
        self.locals.iter_mut().zip(was_read).for_each(|(local, was_read)| local.read |= was_read);
        self.of_the_past(
            span,
            LevelUse::PerLevel,
            TermKind::PerLevel(Arc::new(Closure { body: body.term, captured })),
            body.ty.list(),
        )
    }

    pub(super) fn before(&mut self, span: Span, value: &Expr, hint: Option<&Type>) -> Typed {
        let body = self.elsewhere(|this| this.expression(value, hint));
        self.of_the_past(span, LevelUse::Before, TermKind::Before(Box::new(body.term)), body.ty)
    }

    fn of_the_past(&mut self, span: Span, used: LevelUse, kind: TermKind, ty: Type) -> Typed {
        match needs_levels(self.program, span, used) {
            Some(finding) => self.fail(finding),
            None if self.program.levels.is_none() || (self.broken && self.constant.is_some()) => self.invalid(span),
            None => self.of_the_character(span, kind, ty),
        }
    }

    pub(super) fn given(&mut self, span: Span, value: &Expr, settings: &[Argument], hint: Option<&Type>) -> Typed {
        let body = self.elsewhere(|this| this.expression(value, hint));
        let mut checked = Vec::new();
        for setting in settings {
            let Some(name) = &setting.name else { return self.wrong_arguments(span, "given") };
            let Some(target) = self.target(name, false) else { continue };
            if !matches!(self.program[target.definition].role, Role::Input) {
                self.fail(FormulaFinding::GivenNoInput(target.definition).at(name.span));
                continue;
            }
            let value = self.outside_chance(|this| this.one_or_many(&setting.value, &target.ty));
            let setting = Setting { entry: target.entry.map(|(entry, _)| entry), input: target.definition, value };
            self.warn_if_shared(&setting, &[], name.span);
            checked.push(setting);
        }
        self.of_the_character(span, TermKind::Given(Box::new(body.term), checked), body.ty)
    }

    pub(super) fn base(&mut self, span: Span, value: &Expr) -> Typed {
        let Typed { term, ty } = self.expression(value, None);
        match term.kind {
            // What is known of the finished value is not known of its base.
            TermKind::Read(id) => Typed::new(span, TermKind::Base(None, id), self.checker.type_of(id)),
            TermKind::Field(owner, id) if !matches!(self.program[id].role, Role::Entry) => {
                let declared = self.checker.type_of(id);
                Typed::new(
                    span,
                    TermKind::Base(Some(owner), id),
                    if ty.is_optional() { declared.optional() } else { declared },
                )
            }
            TermKind::OfCharacter(character, member) if let Member::Value(id) = *member => {
                let declared = self.checker.type_of(id);
                let ty = if ty.is_optional() { declared.optional() } else { declared };
                Typed::new(span, TermKind::OfCharacter(character, Member::Base(id).into()), ty)
            }
            TermKind::Broken => self.invalid(span),
            _ => self.fail(CallFinding::BaseOfNoValue.at(value.span)),
        }
    }

    pub(super) fn roll(&mut self, span: Span, roll: &Expr) -> Typed {
        let (item, clauses) = match &roll.kind {
            ExprKind::Comprehension { key: Some(key), .. } => {
                return self.fail(FormulaFinding::OrderOfRolls.at(key.span));
            }
            ExprKind::Comprehension { item, clauses, .. } => (item, clauses),
            _ => return self.fail(CallFinding::RollWithoutName.at(span)),
        };
        self.scoped(|this| {
            let generators = this.generators(clauses, true);
            let item = this.outside_chance(|this| this.expect(item, &Type::Dice));
            Typed::new(span, TermKind::Roll(Box::new(item), generators), Type::Dice)
        })
    }

    pub(super) fn chance(&mut self, span: Span, condition: &Expr) -> Typed {
        let (condition, clauses) = match &condition.kind {
            ExprKind::Comprehension { key: Some(key), .. } => {
                return self.fail(FormulaFinding::OrderOfRolls.at(key.span));
            }
            ExprKind::Comprehension { item, clauses, .. } => (&**item, clauses.as_slice()),
            _ => (condition, [].as_slice()),
        };
        self.scoped(|this| {
            let generators = this.generators(clauses, true);
            let was = (this.in_chance, this.is_within_chance);
            (this.in_chance, this.is_within_chance) = (true, true);
            let condition = this.truth(condition).term;
            (this.in_chance, this.is_within_chance) = was;
            Typed::new(span, TermKind::Chance(Box::new(condition), generators), Type::Number)
        })
    }

    pub(super) fn roll_on(&mut self, span: Span, table: &Expr) -> Typed {
        let ExprKind::Name(text) = &table.kind else { return self.wrong_arguments(span, "roll_on") };
        let (tables, name) = (&self.program.names.tables, crate::syntax::Name { text: text.clone(), span: table.span });
        let Some(id) = self.resolver().require(tables, &name, crate::program::Symbol::Table, Sought::RandomTable)
        else {
            return self.invalid(span);
        };
        if !self.checker.is_random(id) {
            return self.fail(CallFinding::NotARandomTable(id).at(table.span));
        }
        Typed::new(span, TermKind::RollOn(id), Type::Text)
    }
}
