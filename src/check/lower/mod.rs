//! Checks one formula: resolves its names, works out its type and lowers it to a [`Term`].

mod actions;
mod advice;
mod built_in;
mod calls;
mod characters;
mod dice_doubts;
mod fields;
mod lists;
mod mismatch;
mod moments;
mod names;
mod narrow;
mod operators;
mod pools;
mod targets;

pub(crate) use actions::THROW;
pub(crate) use built_in::BUILT_IN_FUNCTIONS;
pub(super) use built_in::is_built_in_function;
use narrow::Narrowing;
pub(super) use operators::numeric_domain;
pub(super) use pools::gives_way;
use smol_str::SmolStr;

use super::{Checker, resolve::Resolver};
use crate::{
    check::finding::{ConstantPlace, Finding, FindingKind, FormulaFinding},
    dice::Dice,
    program::{BookId, Datum, DefinitionId, Owner, Program, Term, TermKind, Type},
    source::Span,
    syntax::{Expr, ExprKind, Name, Piece},
};

/// A term with its type.
pub(super) struct Typed {
    pub term: Term,
    pub ty: Type,
}

/// The state of checking one formula.
pub(super) struct Lower<'c, 'a> {
    pub checker: &'c mut Checker<'a>,
    pub program: &'a Program,
    pub book: BookId,
    /// Whose fields bare names may mean.
    pub holder: Owner,
    /// What the formula computes, unless it stands in a statement.
    pub definition: Option<DefinitionId>,
    pub locals: Vec<Local>,
    narrowings: Vec<Narrowing>,
    /// The definition that the formula amends, and how many parameters it has.
    pub amends: Option<(DefinitionId, usize)>,
    pub reads_previous: bool,
    /// Whether it has an error, or reads something whose type has one.
    pub broken: bool,
    /// What the formula is, if it may not read the sheet.
    pub constant: Option<ConstantPlace>,
    /// Whether a field wins over any value of the sheet, as it does in a section's column.
    pub fields_first: bool,
    /// Whether the formula is a cell of a grid.
    pub in_grid: bool,
    /// The action that the formula stands in, and which of its versions.
    pub action: Option<(crate::program::ActionId, usize)>,
    /// Whether `throw` may stand here.
    pub may_throw: bool,
    /// Whether an earlier line of the test is a `do`, or may have been meant as one.
    pub has_met_do: bool,
    in_chance: bool,
    /// Whether the formula is written inside `chance(…)`, also where dice cannot be compared.
    is_within_chance: bool,
}

/// A parameter, or a name bound by `let` or `for`.
pub(super) struct Local {
    name: SmolStr,
    ty: Type,
    /// Whether it was read since the nearest `per_level` began.
    read: bool,
    /// Where it is bound, unless it is built in.
    span: Option<Span>,
}

impl<'a> Checker<'a> {
    /// Starts on a formula.
    pub(super) fn lower(&mut self, book: BookId, holder: Owner) -> Lower<'_, 'a> {
        let (locals, narrowings, amends, constant) = Default::default();
        let (reads_previous, broken, fields_first, in_grid, in_chance) = Default::default();
        let program = self.program;
        Lower {
            checker: self,
            program,
            book,
            holder,
            definition: None,
            locals,
            narrowings,
            amends,
            reads_previous,
            broken,
            constant,
            fields_first,
            in_grid,
            action: None,
            may_throw: false,
            has_met_do: false,
            in_chance,
            is_within_chance: false,
        }
    }
}

impl Typed {
    pub fn new(span: Span, kind: TermKind, ty: Type) -> Self {
        Self { term: Term::new(span, kind), ty }
    }

    pub fn constant(span: Span, datum: impl Into<Datum>, ty: Type) -> Self {
        Self::new(span, TermKind::Constant(datum.into()), ty)
    }
}

impl<'a> Lower<'_, 'a> {
    /// Checks a formula. `hint` settles which entry a bare name means, and is not enforced.
    pub fn expression(&mut self, expression: &Expr, hint: Option<&Type>) -> Typed {
        let typed = crate::stack::deeper(|| self.unnarrowed(expression, hint));
        self.broken |= typed.ty == Type::Invalid;
        self.narrowed(typed)
    }

    /// Checks a formula that must serve as `ty`.
    pub fn expect(&mut self, expression: &Expr, ty: &Type) -> Term {
        let typed = self.expression(expression, Some(ty));
        self.coerce(typed, ty)
    }

    fn unnarrowed(&mut self, expression: &Expr, hint: Option<&Type>) -> Typed {
        let span = expression.span;
        match &expression.kind {
            ExprKind::Int(whole) => Typed::constant(span, Datum::Int(*whole), Type::Int),
            ExprKind::Number(number) => Typed::constant(span, number.clone(), Type::Number),
            ExprKind::Bool(truth) => Typed::constant(span, Datum::Bool(*truth), Type::Bool),
            ExprKind::None => Typed::constant(span, Datum::None, Type::Nothing.optional()),
            ExprKind::Text(pieces) => self.text(span, pieces),
            ExprKind::Dice { count, sides, keep, explodes } => {
                self.doubt_order_of_dice(span, *keep);
                let one = || Term::new(span, TermKind::Constant(Datum::Int(1)));
                let count = count.as_ref().map_or_else(one, |count| self.expect(count, &Type::Int));
                match count.kind {
                    TermKind::Constant(Datum::Int(count))
                        if let Ok(dice) = Dice::pool(count, *sides, *keep, *explodes) =>
                    {
                        Typed::constant(span, dice, Type::Dice)
                    }
                    _ => Typed::new(span, TermKind::Dice(Box::new(count), *sides, *keep, *explodes), Type::Dice),
                }
            }
            ExprKind::Name(text) => self.name(&Name { text: text.clone(), span }, hint, None),
            ExprKind::Qualified(names) => {
                let entry = self.resolver().kind(&names.0).and_then(|kind| self.resolver().entry(kind, &names.1));
                if let Some(entry) = entry { self.bare_entry(span, entry) } else { self.invalid(span) }
            }
            ExprKind::From(names) => self.character_from(span, &names.0, &names.1),
            ExprKind::This => self.this(span),
            ExprKind::It => self.it(span),
            ExprKind::Previous => self.previous(span, None),
            ExprKind::Group(inner) => self.expression(inner, hint),
            ExprKind::List(items) => self.list(span, items, hint),
            ExprKind::Conditional { item, condition } => self.conditional_item(span, item, condition, hint),
            ExprKind::Comprehension { item, clauses, key } => {
                self.comprehension(span, item, clauses, key.as_deref(), hint)
            }
            ExprKind::Field { owner, name, optional } => self.field(span, owner, name, *optional, hint),
            ExprKind::Index { owner, keys } => self.index(span, owner, keys),
            ExprKind::Call { callee, arguments } => self.call(span, callee, arguments, hint),
            ExprKind::Unary(operator, operand) => self.unary(span, *operator, operand),
            ExprKind::Chain { first, links } => self.chain(span, first, links, hint),
            ExprKind::Range(low, high) => self.range(span, low.as_deref(), high.as_deref()),
            ExprKind::If { branches, otherwise } => self.branches(span, branches, otherwise, hint),
            ExprKind::Let { name, value, body } => self.scoped(|this| {
                let value = this.expression(value, None);
                this.bind_name(name, value.ty);
                let body = this.expression(body, hint);
                Typed::new(span, TermKind::Let(Box::new(value.term), Box::new(body.term)), body.ty)
            }),
            ExprKind::Invalid => self.invalid(span),
        }
    }

    fn text(&mut self, span: Span, pieces: &[Piece]) -> Typed {
        let piece = |piece: &Piece| match piece {
            Piece::Plain(text) => Term::new(span, TermKind::Constant(Datum::text(text))),
            Piece::Formula(formula) => self.outside_chance(|this| this.expression(formula, None)).term,
        };
        match pieces {
            [] => Typed::constant(span, Datum::text(""), Type::Text),
            [Piece::Plain(text)] if text.len() <= crate::limit::Limit::TextBytes.maximum() => {
                Typed::constant(span, Datum::text(text), Type::Text)
            }
            _ => Typed::new(span, TermKind::Text(pieces.iter().map(piece).collect()), Type::Text),
        }
    }

    /// Runs `check`, and then forgets the locals it bound and what it learned about `none`.
    pub fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let (locals, narrowings) = (self.locals.len(), self.narrowings.len());
        let result = check(self);
        self.locals.truncate(locals);
        self.narrowings.truncate(narrowings);
        result
    }

    /// Runs `check` where dice cannot be compared, even inside `chance(…)`.
    fn outside_chance<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let was = std::mem::replace(&mut self.in_chance, false);
        let result = check(self);
        self.in_chance = was;
        result
    }

    /// Adds a local.
    pub fn bind(&mut self, name: &str, ty: Type) {
        self.locals.push(Local { name: name.into(), ty, read: false, span: None });
    }

    /// Adds a local that the formula names itself.
    pub fn bind_name(&mut self, name: &Name, ty: Type) {
        self.checker.report.refer_to_local(name.span, name.span, &ty);
        self.locals.push(Local { name: name.text.clone(), ty, read: false, span: Some(name.span) });
    }

    pub fn resolver(&mut self) -> Resolver<'a, '_> {
        Resolver { program: self.program, book: self.book, report: &mut self.checker.report }
    }

    /// The text of a part of the formula.
    pub fn source(&self, span: Span) -> &'a str {
        self.checker.sources.text(span)
    }

    /// Reports an error, and gives what stands in for the part that has it.
    pub fn fail(&mut self, mut finding: Finding) -> Typed {
        let span = finding.span;
        if matches!(finding.kind, FindingKind::Type(_) | FindingKind::Call(_)) && self.checker.report.worth_suggesting()
        {
            finding.likely_cause = self.hidden_field(span);
        }
        self.checker.report.add(finding);
        self.invalid(span)
    }

    /// What stands in for a part whose error is already reported.
    pub fn invalid(&mut self, span: Span) -> Typed {
        Typed { term: self.broken_term(span), ty: Type::Invalid }
    }

    /// The term of [`Self::invalid`].
    pub fn broken_term(&mut self, span: Span) -> Term {
        self.broken = true;
        Term::new(span, TermKind::Broken)
    }

    /// Reports a reading of the sheet where there is none to read; says whether it is allowed.
    fn may_read_sheet(&mut self, span: Span) -> bool {
        let Some(place) = self.constant else { return true };
        self.fail(FormulaFinding::ReadsSheet(place).at(span));
        false
    }
}
