//! Arithmetic, comparisons and logic.

use super::{Lower, Typed};
use crate::{
    check::finding::{Alternatives, DiceFinding, Finding, FormulaFinding, TypeFinding},
    program::{Datum, Domain, Step, Symbol, Term, TermKind, Type},
    source::Span,
    syntax::{Expr, ExprKind, Infix, Link, Name, Prefix},
};

impl Lower<'_, '_> {
    pub(super) fn unary(&mut self, span: Span, operator: Prefix, operand: &Expr) -> Typed {
        if operator == Prefix::Not {
            let operand = self.truth(operand);
            return Typed::new(span, TermKind::Not(Box::new(operand.term)), operand.ty);
        }
        let operand = self.expression(operand, None);
        let Some(domain) = numeric_domain(&operand.ty) else {
            return self.fail(self.mismatch(&operand, &Type::Number));
        };
        let is_constant = matches!(operand.term.kind, TermKind::Constant(_));
        if operator == Prefix::Plus {
            return Typed {
                term: Term { span: if is_constant { span } else { operand.term.span }, ..operand.term },
                ty: operand.ty,
            };
        }
        let negated = Typed::new(span, TermKind::Negate(domain, Box::new(operand.term)), operand.ty);
        match is_constant.then(|| negated.term.folded()).flatten() {
            Some(constant) => Typed::constant(span, constant, negated.ty),
            None => negated,
        }
    }

    pub(super) fn chain(&mut self, span: Span, first: &Expr, links: &[Link], hint: Option<&Type>) -> Typed {
        let Some(link) = links.first() else { return self.expression(first, hint) };
        match link.operator {
            Infix::And | Infix::Or => self.logic(span, first, links),
            Infix::Otherwise => self.fallbacks(span, first, links, hint),
            Infix::Is => self.is(span, first, link),
            Infix::In if self.needs_hint(first) => {
                let list = self.expression(&link.operand, None);
                let value = self.expression(first, Some(&list.ty));
                self.in_list(span, value, list)
            }
            Infix::In => {
                let value = self.expression(first, None);
                self.membership(span, value, &link.operand, true)
            }
            Infix::Equal | Infix::NotEqual | Infix::Less | Infix::AtMost | Infix::Greater | Infix::AtLeast => {
                self.comparison(span, first, link)
            }
            _ => {
                let first = self.expression(first, hint);
                self.arithmetic(span, first, links, hint)
            }
        }
    }

    /// Applies arithmetic operators to a first operand that is already checked.
    pub(super) fn arithmetic(&mut self, span: Span, first: Typed, links: &[Link], hint: Option<&Type>) -> Typed {
        if links.is_empty() {
            return first;
        }
        let (mut ty, mut left) = (first.ty, first.term.span);
        let mut steps = Vec::with_capacity(links.len());
        for link in links {
            let operand = self.expression(&link.operand, hint.or(ty.item().map(|_| &ty)));
            let (domain, result) = self
                .operation(link.operator, &ty, &operand.ty)
                .unwrap_or_else(|| (Domain::Other, self.fail(self.wrong_operands(link, (left, &ty), &operand)).ty));
            (ty, left) = (result, span.to(link.operand.span));
            steps.push(Step { operator: link.operator, domain, operand: operand.term });
        }
        Typed::new(span, TermKind::Chain(Box::new(first.term), steps), ty)
    }

    /// What an arithmetic operator works on and what it gives, if it takes these operands.
    fn operation(&self, operator: Infix, left: &Type, right: &Type) -> Option<(Domain, Type)> {
        use Domain::{Dice, Int, Number};
        if [left, right].contains(&&Type::Invalid) {
            return Some((Domain::Other, Type::Invalid));
        }
        if let (Infix::Add, Type::List(_), Type::List(_)) = (operator, left, right) {
            return Some((Domain::List, self.program.common_type(left, right)?));
        }
        Some(match (operator, numeric_domain(left)?, numeric_domain(right)?) {
            (Infix::Divide, Int | Number, Int | Number) | (Infix::Power, Number, Int) => (Number, Type::Number),
            (_, Int, Int) => (Int, Type::Int),
            (Infix::Divide | Infix::Power, ..) => return None,
            (Infix::FloorDivide, Int | Number, Int | Number) => (Number, Type::Int),
            (_, Int | Number, Int | Number) => (Number, Type::Number),
            (_, Dice, Int) | (Infix::Add | Infix::Subtract | Infix::Multiply, Int | Dice, Dice) => (Dice, Type::Dice),
            _ => return None,
        })
    }

    fn wrong_operands(&self, link: &Link, (left_span, left): (Span, &Type), right: &Typed) -> Finding {
        let operator = link.operator;
        let stand_in = |span, ty: &Type| Typed::new(span, TermKind::Broken, ty.clone());
        let usable = |ty: &Type| *ty.required() != Type::Nothing;
        if usable(left) && usable(&right.ty) && self.operation(operator, left.required(), right.ty.required()).is_some()
        {
            let (span, ty) = if left.is_optional() { (left_span, left) } else { (right.term.span, &right.ty) };
            return TypeFinding::MaybeNone { field: None, ty: ty.clone() }.at(span);
        }
        match (left, operator, &right.ty) {
            (Type::Int | Type::Number | Type::Dice, Infix::Power | Infix::Add | Infix::Subtract, Type::Number) => {
                self.mismatch(right, &Type::Int)
            }
            (Type::Number, Infix::Add | Infix::Subtract, Type::Dice) => {
                self.mismatch(&stand_in(left_span, left), &Type::Int)
            }
            _ => {
                let odd = if numeric_domain(left).is_none() {
                    stand_in(left_span, left)
                } else {
                    stand_in(right.term.span, &right.ty)
                };
                let culprit = Box::new(self.mismatch(&odd, &Type::Number));
                TypeFinding::WrongOperands {
                    operator,
                    sign: link.span,
                    left: left.clone(),
                    right: right.ty.clone(),
                    culprit,
                }
                .at(left_span.to(link.operand.span))
            }
        }
    }

    fn logic(&mut self, span: Span, first: &Expr, links: &[Link]) -> Typed {
        self.scoped(|this| {
            let goes_on_when = links[0].operator == Infix::And;
            let mut ty = Type::Bool;
            let mut operand = |expression: &Expr| {
                let typed = this.truth(expression);
                this.assume(&typed.term, goes_on_when);
                ty = if typed.ty == Type::Event { Type::Event } else { ty.clone() };
                typed.term
            };
            let first = Box::new(operand(first));
            let step =
                |link: &Link| Step { operator: link.operator, domain: Domain::Other, operand: operand(&link.operand) };
            let steps = links.iter().map(step).collect();
            Typed::new(span, TermKind::Chain(first, steps), ty)
        })
    }

    fn fallbacks(&mut self, span: Span, first: &Expr, links: &[Link], hint: Option<&Type>) -> Typed {
        let Typed { term, mut ty } = self.expression(first, hint);
        let step = |link: &Link| {
            let operand = self.expression(&link.operand, hint.or(Some(&ty.widened())));
            ty = self.unite(ty.required(), &operand, Alternatives::Fallbacks);
            Step { operator: Infix::Otherwise, domain: Domain::Other, operand: operand.term }
        };
        let steps = links.iter().map(step).collect();
        Typed::new(span, TermKind::Chain(Box::new(term), steps), ty)
    }

    fn comparison(&mut self, span: Span, left: &Expr, link: &Link) -> Typed {
        match self.meant_successes(left, link) {
            Some(doubt) if self.in_chance => self.checker.report.add(doubt.at(span)),
            Some(mistake) => return self.fail(mistake.at(span)),
            None => {}
        }
        let (left, right) = if self.needs_hint(left) {
            let right = self.expression(&link.operand, None);
            (self.expression(left, Some(&right.ty)), right)
        } else {
            let left = self.expression(left, None);
            let right = self.expression(&link.operand, Some(&left.ty));
            (left, right)
        };
        let on_dice = [&left.ty, &right.ty].contains(&&Type::Dice);
        let numeric = numeric_domain(&left.ty).and(numeric_domain(&right.ty)).is_some();
        let (domain, ty) = if on_dice && numeric && self.in_chance {
            (Domain::Event, Type::Event)
        } else {
            (Domain::Other, Type::Bool)
        };
        if domain != Domain::Event
            && let Some(finding) = self.incomparable(span, link.operator, &left, &right)
        {
            return self.fail(finding);
        }
        if domain != Domain::Event {
            self.refuse_roll_against_number(span, &left, &right.ty);
            self.refuse_roll_against_number(span, &right, &left.ty);
        }
        let steps = vec![Step { operator: link.operator, domain, operand: right.term }];
        Typed::new(span, TermKind::Chain(Box::new(left.term), steps), ty)
    }

    /// Refuses `d20 == 20`, which compares odds and so has the same answer for every character.
    fn refuse_roll_against_number(&mut self, span: Span, roll: &Typed, other: &Type) {
        if roll.ty == Type::Dice && *other == Type::Int && matches!(roll.term.folded(), Some(Datum::Dice(_))) {
            self.fail(FormulaFinding::RollIsNeverNumber.at(span));
        } else if self.is_within_chance
            && (&roll.ty, other) == (&Type::Dice, &Type::Int)
            && matches!(roll.term.kind, TermKind::Local(_))
        {
            self.checker.report.add(DiceFinding::ComparesOddsInChance.at(span));
        }
    }

    /// The error, if two values cannot be compared by this operator.
    pub(super) fn incomparable(&self, span: Span, operator: Infix, left: &Typed, right: &Typed) -> Option<Finding> {
        let equality = matches!(operator, Infix::Equal | Infix::NotEqual | Infix::In);
        let inner = [left.ty.innermost(), right.ty.innermost()];
        if inner.contains(&&Type::Invalid) {
            return None;
        }
        if inner.contains(&&Type::Dice) {
            let is_by_odds = equality && !self.in_chance;
            let both_dice = inner[0] == inner[1];
            if inner.contains(&&Type::Number)
                || (inner.contains(&&Type::Int) && !is_by_odds)
                || (both_dice && !is_by_odds && !matches!(operator, Infix::Equal | Infix::NotEqual))
            {
                return Some(TypeFinding::ComparesDice.at(span));
            }
        }
        let common = self.program.common_type(&left.ty, &right.ty).filter(|ty| *ty.innermost() != Type::Event);
        let is_ordered =
            |ty: &Type| matches!(ty, Type::Int | Type::Number | Type::Text | Type::Entry(..) | Type::Nothing);
        match common {
            Some(common) if equality || is_ordered(&common) => None,
            Some(common) if is_ordered(common.required()) && !inner.contains(&&Type::Nothing) => {
                let optional = if left.ty.is_optional() { left } else { right };
                Some(TypeFinding::MaybeNone { field: None, ty: common }.at(optional.term.span))
            }
            Some(_) => Some(TypeFinding::ComparesUnordered { left: left.ty.clone(), right: right.ty.clone() }.at(span)),
            None => {
                let (odd, other) = if matches!(left.ty, Type::Entry(..) | Type::List(_)) && right.ty != Type::Text {
                    (left, right)
                } else {
                    (right, left)
                };
                if let Some((list, item)) = [(left, right), (right, left)].into_iter().find(|(list, item)| {
                    list.ty.item().is_some_and(|ty| self.program.serves(&item.ty, ty)) && operator != Infix::In
                }) {
                    let (left, right, list, item) = (left.ty.clone(), right.ty.clone(), list.term.span, item.term.span);
                    return Some(TypeFinding::ComparesListWithItem { left, right, list, item, equality }.at(span));
                }
                let culprit = Box::new(self.mismatch(odd, &other.ty));
                Some(TypeFinding::ComparesUnlike { left: left.ty.clone(), right: right.ty.clone(), culprit }.at(span))
            }
        }
    }

    /// Checks `value in allowed`. With `whole`, a range holds whole numbers only.
    pub fn membership(&mut self, span: Span, value: Typed, allowed: &Expr, whole: bool) -> Typed {
        let mut inner = allowed;
        while let ExprKind::Group(grouped) = &inner.kind {
            inner = grouped;
        }
        let ExprKind::Range(low, high) = &inner.kind else {
            let list = self.expression(allowed, Some(&value.ty.widened().list()));
            return self.in_list(span, value, list);
        };
        let end_type = if whole || value.ty == Type::Int { Type::Int } else { Type::Number };
        let [low, high] = [low, high].map(|end| end.as_ref().map(|end| Box::new(self.expect(end, &end_type))));
        let ty = if self.in_chance && value.ty == Type::Dice { Type::Event } else { Type::Bool };
        let number = Typed::new(allowed.span, TermKind::Broken, Type::Int);
        if ty == Type::Bool && *value.ty.innermost() == Type::Dice {
            return self.fail(TypeFinding::ComparesDice.at(span));
        }
        match self.incomparable(span, Infix::In, &value, &number).filter(|_| ty == Type::Bool) {
            Some(finding) => self.fail(finding),
            None => Typed::new(span, TermKind::Within(Box::new(value.term), low, high, whole), ty),
        }
    }

    fn in_list(&mut self, span: Span, value: Typed, list: Typed) -> Typed {
        let item = Typed::new(list.term.span, TermKind::Broken, self.item_type(&list));
        let by_chance = self.in_chance && value.ty == Type::Dice && item.ty == Type::Int;
        let (domain, ty) = if by_chance { (Domain::Event, Type::Event) } else { (Domain::Other, Type::Bool) };
        if !by_chance {
            if let Some(finding) = self.incomparable(span, Infix::In, &value, &item) {
                return self.fail(finding);
            }
            self.refuse_roll_against_number(span, &value, &item.ty);
        }
        Typed::new(
            span,
            TermKind::Chain(Box::new(value.term), vec![Step { operator: Infix::In, domain, operand: list.term }]),
            ty,
        )
    }

    fn is(&mut self, span: Span, left: &Expr, link: &Link) -> Typed {
        let kind = match &link.operand.kind {
            ExprKind::None => {
                return self.comparison(
                    span,
                    left,
                    &Link { operator: Infix::Equal, span: link.span, operand: link.operand.clone() },
                );
            }
            ExprKind::Name(text) if !self.is_local(text) => {
                let (kinds, name) = (&self.program.names.kinds, Name { text: text.clone(), span: link.operand.span });
                self.resolver().find(kinds, &name, Symbol::Kind)
            }
            _ => None,
        };
        let left = self.expression(left, kind.map(|kind| Type::Entry(kind, None)).as_ref());
        if !matches!(left.ty.required(), Type::Entry(..) | Type::Invalid | Type::Nothing) {
            return self.fail(TypeFinding::IsOnNoEntry(left.ty).at(link.span));
        }
        let right = match kind {
            Some(kind) => Typed::constant(link.operand.span, Datum::None, Type::Entry(kind, None)),
            None => self.expression(&link.operand, Some(&left.ty)),
        };
        if let Some(finding) = self
            .incomparable(span, Infix::Equal, &left, &right)
            .filter(|_| kind.is_none() || left.term.constant_entry().is_none())
        {
            return self.fail(finding);
        }
        let step = Step { operator: Infix::Is, domain: Domain::Other, operand: right.term };
        let left = Box::new(left.term);
        Typed::new(
            span,
            if let Some(kind) = kind { TermKind::IsKind(left, kind) } else { TermKind::Chain(left, vec![step]) },
            Type::Bool,
        )
    }
}

/// What arithmetic on this type works on.
pub(in crate::check) fn numeric_domain(ty: &Type) -> Option<Domain> {
    match ty {
        Type::Int | Type::Nothing | Type::Invalid => Some(Domain::Int),
        Type::Number => Some(Domain::Number),
        Type::Dice => Some(Domain::Dice),
        _ => None,
    }
}
