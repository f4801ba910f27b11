//! Lists, ranges, `for` and `if`.

use super::{Lower, Typed};
use crate::{
    check::finding::{Alternatives, FormulaFinding, TypeFinding},
    limit::Limit,
    program::{Generator, Term, TermKind, Type},
    source::Span,
    syntax::{Clause, Expr, ExprKind, Infix},
};

impl Lower<'_, '_> {
    pub(super) fn list(&mut self, span: Span, items: &[Expr], hint: Option<&Type>) -> Typed {
        let hint = hint.map(|hint| hint.required().item().unwrap_or(hint));
        let mut terms: Vec<Option<Term>> = items.iter().map(|_| None).collect();
        let mut ty = Type::Nothing;
        // Names that several kinds hold come last, and take the kind of the other items.
        for doubtful in [false, true] {
            for (item, term) in items.iter().zip(&mut terms) {
                if term.is_none() && (doubtful || hint.is_some() || !self.needs_hint(item)) {
                    let typed = self.item(item, hint.or(Some(&ty.widened())));
                    ty = match hint
                        .filter(|hint| hint.kind().is_some() && self.program.common_type(&ty, &typed.ty).is_none())
                    {
                        Some(hint) if !self.program.serves(&typed.ty, hint) => {
                            self.fail(self.mismatch(&typed, hint)).ty
                        }
                        _ => self.unite(&ty, &typed, Alternatives::Items),
                    };
                    *term = Some(typed.term);
                }
            }
        }
        self.listed(span, TermKind::List(terms.into_iter().flatten().collect()), ty)
    }

    fn listed(&mut self, span: Span, kind: TermKind, item: Type) -> Typed {
        match Limit::Nesting.check(item.depth() + 1) {
            Ok(()) => Typed::new(span, kind, item.list()),
            Err(limit) => self.fail(FormulaFinding::ListsTooDeep(limit).at(span)),
        }
    }

    /// Checks an item of a list, where `Entry * 3` stands for that entry three times.
    pub fn item(&mut self, item: &Expr, hint: Option<&Type>) -> Typed {
        let ExprKind::Chain { first, links } = &item.kind else { return self.expression(item, hint) };
        if links.iter().any(|link| link.operator != Infix::Multiply) {
            return self.expression(item, hint);
        }
        let first = self.expression(first, hint);
        if let [link] = &links[..]
            && first.ty == Type::Int
            && hint.is_none_or(|hint| *hint == Type::Nothing || hint.innermost().kind().is_some())
            && self.names_a_pick(&link.operand)
        {
            let finding = FormulaFinding::CountBeforeEntry { count: first.term.span, entry: link.operand.span };
            return self.fail(finding.at(item.span));
        }
        if !matches!(first.ty, Type::Entry(..)) {
            return self.arithmetic(item.span, first, links, hint);
        }
        let count = self.expression(&links[0].operand, None);
        let count = self.arithmetic(count.term.span.to(item.span), count, &links[1..], None);
        let count = self.coerce(count, &Type::Int);
        Typed::new(item.span, TermKind::Repeat(Box::new(first.term), Box::new(count)), first.ty)
    }

    /// Checks what stands for a list of type `ty`: a list, or a single item.
    pub fn one_or_many(&mut self, expression: &Expr, ty: &Type) -> Term {
        let takes_many = matches!(ty, Type::List(_) | Type::Invalid);
        let typed = if takes_many { self.item(expression, Some(ty)) } else { self.expression(expression, Some(ty)) };
        match ty.item() {
            Some(item) if !self.program.serves(&typed.ty, ty) && typed.ty.required().depth() < ty.depth() => {
                Term::new(expression.span, TermKind::List(vec![self.coerce(typed, item)]))
            }
            _ => self.coerce(typed, ty),
        }
    }

    /// Checks `item when condition`. What the condition tests is known in the item.
    pub(super) fn conditional_item(&mut self, span: Span, item: &Expr, condition: &Expr, hint: Option<&Type>) -> Typed {
        self.scoped(|this| {
            let condition = this.condition(condition);
            this.assume(&condition, true);
            let item = this.item(item, hint);
            Typed::new(span, TermKind::Conditional(Box::new(item.term), Box::new(condition)), item.ty)
        })
    }

    pub(super) fn comprehension(
        &mut self,
        span: Span,
        item: &Expr,
        clauses: &[Clause],
        key: Option<&Expr>,
        hint: Option<&Type>,
    ) -> Typed {
        let (generators, mut item, key) = self.scoped(|this| {
            let generators = this.generators(clauses, false);
            let item = this.item(item, hint.and_then(|hint| hint.required().item()));
            (generators, item, key.map(|key| this.outside_chance(|this| this.sort_key(key))))
        });
        if let Some(key) = key {
            item.term = Term::new(item.term.span, TermKind::Keyed(Box::new(item.term), Box::new(key)));
        }
        self.listed(span, TermKind::Comprehension(Box::new(item.term), generators), item.ty)
    }

    /// Checks the key after `by`. Each place of a written list is compared only with itself, so their types may differ.
    fn sort_key(&mut self, key: &Expr) -> Term {
        fn has_order(ty: &Type) -> bool {
            ty.item().map_or(!matches!(ty, Type::Optional(_) | Type::Dice), has_order)
        }
        let mut ordered = |key: &Expr| match self.expression(key, None) {
            typed if has_order(&typed.ty) => typed.term,
            typed => self.fail(TypeFinding::KeyWithoutOrder(typed.ty).at(key.span)).term,
        };
        match &key.kind {
            ExprKind::List(places)
                if !places.iter().any(|place| matches!(place.kind, ExprKind::Conditional { .. })) =>
            {
                Term::new(key.span, TermKind::List(places.iter().map(ordered).collect()))
            }
            _ => ordered(key),
        }
    }

    /// Checks `for` and `if` clauses, and binds their names until the scope ends. With `rolls`, they run over dice.
    pub fn generators(&mut self, clauses: &[Clause], rolls: bool) -> Vec<Generator> {
        let generator = |clause: &Clause| match clause {
            Clause::If(condition) => {
                let condition = self.condition(condition);
                self.assume(&condition, true);
                Generator::If(condition)
            }
            Clause::For(name, dice) if rolls && let Some(pool) = self.pool(dice) => {
                self.bind_name(name, Type::Int.list());
                Generator::For(pool)
            }
            Clause::For(name, dice) if rolls => {
                let dice = self.outside_chance(|this| this.expect(dice, &Type::Dice));
                self.bind_name(name, Type::Int);
                Generator::For(dice)
            }
            Clause::For(name, list) => {
                let list = self.outside_chance(|this| this.expression(list, None));
                let ty = match &list.ty {
                    Type::Optional(inner) if inner.item().is_none() => (**inner).clone(),
                    // An optional list is one item, which the evaluator could not tell from that list's own items.
                    Type::Optional(inner) => {
                        self.bind_name(name, (**inner).clone());
                        return Generator::For(Term::new(
                            list.term.span,
                            TermKind::Builtin(crate::program::Builtin::Present, vec![list.term]),
                        ));
                    }
                    _ => self.item_type(&list),
                };
                self.bind_name(name, ty);
                Generator::For(list.term)
            }
        };
        clauses.iter().map(generator).collect()
    }

    /// The type of the items of what must be a list.
    pub fn item_type(&mut self, list: &Typed) -> Type {
        let finding = match &list.ty {
            Type::List(item) => return (**item).clone(),
            Type::Invalid | Type::Nothing => return list.ty.clone(),
            Type::Optional(inner) if inner.item().is_some() => {
                TypeFinding::MaybeNone { field: None, ty: (**inner).clone() }
            }
            other => TypeFinding::NotAList(other.clone()),
        };
        self.fail(finding.at(list.term.span)).ty
    }

    pub(super) fn range(&mut self, span: Span, low: Option<&Expr>, high: Option<&Expr>) -> Typed {
        let Some((low, high)) = low.zip(high) else {
            return self.fail(TypeFinding::OpenRange.at(span));
        };
        let [low, high] = [low, high].map(|end| Box::new(self.expect(end, &Type::Int)));
        Typed::new(span, TermKind::Range(low, high), Type::Int.list())
    }

    pub(super) fn branches(
        &mut self,
        span: Span,
        branches: &[(Expr, Expr)],
        otherwise: &Expr,
        hint: Option<&Type>,
    ) -> Typed {
        self.scoped(|this| {
            let (mut ty, mut by_chance) = (Type::Nothing, false);
            let mut value = |this: &mut Self, value: &Expr| {
                let typed = this.expression(value, hint.or(Some(&ty.widened())));
                ty = this.unite(&ty, &typed, Alternatives::Branches);
                typed.term
            };
            let branches = branches.iter().map(|(condition, then)| {
                let condition = this.truth(condition);
                by_chance |= condition.ty == Type::Event;
                let then = this.scoped(|this| {
                    this.assume(&condition.term, true);
                    value(this, then)
                });
                this.assume(&condition.term, false);
                (condition.term, then)
            });
            let branches = branches.collect();
            let otherwise = value(this, otherwise);
            if by_chance && !this.program.serves(&ty, &Type::Event) {
                return this.fail(TypeFinding::IfOnDice.at(span));
            }
            Typed::new(span, TermKind::If(branches, Box::new(otherwise)), if by_chance { Type::Event } else { ty })
        })
    }

    /// Checks a condition that, inside `chance(…)`, may be one on dice.
    pub(super) fn truth(&mut self, condition: &Expr) -> Typed {
        let typed = self.expression(condition, None);
        if typed.ty == Type::Event { typed } else { Typed { term: self.coerce(typed, &Type::Bool), ty: Type::Bool } }
    }
}
