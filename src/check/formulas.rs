//! Checks the formulas of definitions, each once, and in the order in which their types need each other.

use super::{
    Checker,
    finding::{ConstantPlace, DeclarationFinding, FindingKind, FormulaFinding},
    lower::{Lower, Typed},
    pending::{PendingFormula, Source},
};
use crate::{
    limit::Limit,
    program::{Body, DefinitionId, FormulaId, Id, Role, Term, TermKind, Type},
};

impl<'a> Checker<'a> {
    /// Checks every formula, also those that nothing reads.
    pub(super) fn check_formulas(&mut self) {
        for id in self.program.ids() {
            self.type_of(id);
        }
        for formula in self.program.ids() {
            self.check_formula(formula, false);
        }
    }

    /// The type of a definition: its annotation's, or that of its first formula.
    pub(super) fn type_of(&mut self, id: DefinitionId) -> Type {
        let definition = &self.program[id];
        if let Some(ty) = definition.ty.get() {
            return ty.clone();
        }
        if let Some(start) = self.inferring.get_index_of(&id) {
            if self.type_loops.iter().all(|known| known[0] != id) && self.type_loops.len() < 100 {
                self.type_loops.push(self.inferring[start..].iter().copied().collect());
            }
            return Type::Invalid;
        }
        if let Err(limit) = Limit::Chain.check(self.inferring.len()) {
            let last = self.report.findings.last().map(|last| &last.kind);
            if !matches!(last, Some(FindingKind::Declaration(DeclarationFinding::ChainTooLong { .. }))) {
                let first = self.inferring[0];
                self.report.add(DeclarationFinding::ChainTooLong { first, limit }.at(self.program[first].about.span));
            }
            return Type::Invalid;
        }
        self.inferring.insert(id);
        let inferred = match (definition.table(), definition.formula) {
            (Some(table), _) => self.infer_column(table, id),
            (None, Some(formula)) => self.check_formula(formula, true),
            (None, None) => Type::Invalid,
        };
        self.inferring.pop();
        let ty =
            if *inferred.innermost() == Type::Nothing { self.needs_type(id, &inferred) } else { inferred.widened() };
        definition.ty.get_or_init(|| ty).clone()
    }

    fn needs_type(&mut self, id: DefinitionId, found: &Type) -> Type {
        let finding = DeclarationFinding::TypeUnknown { definition: id, is_list: found.item().is_some() };
        self.report.add(finding.at(self.program[id].about.span));
        Type::Invalid
    }

    /// Checks a formula unless that is done. With `infer`, its type is free and is given back.
    pub(super) fn check_formula(&mut self, id: FormulaId, infer: bool) -> Type {
        let Some(pending) = self.formulas.get_mut(id.position()).and_then(Option::take) else { return Type::Invalid };
        let expected = (!infer).then(|| self.type_of(pending.definition));
        self.check_pending(id, &pending, expected.as_ref())
    }

    /// Checks a formula that must serve as `expected`, if there is such a type, and gives its own type.
    pub(super) fn check_pending(
        &mut self,
        id: FormulaId,
        pending: &PendingFormula<'a>,
        expected: Option<&Type>,
    ) -> Type {
        let program = self.program;
        let mut lower = self.lower(program[id].book, pending.holder);
        lower.definition = Some(pending.definition);
        lower.bind_parameters(pending);
        lower.in_grid = program[pending.definition].table().is_some_and(|table| program[table].is_grid);
        lower.amends = pending.amends.then_some((pending.definition, lower.locals.len()));
        lower.bind_keys(pending);
        let (Typed { term, ty }, checked) = match &pending.source {
            Source::Expression(expression) => (lower.expression(expression, expected), false),
            Source::Function(function) => (lower.expression(&function.body, expected), false),
            Source::Allowed(allowed) => (lower.allowed(allowed, expected.unwrap_or(&Type::Invalid)), true),
            Source::Cell(cell) => (lower.cell(cell, expected), false),
            Source::Column(grid, column) => (lower.column(grid, *column, pending.definition, expected), true),
        };
        let term: Term = match expected.filter(|_| !checked) {
            Some(expected) => lower.coerce(Typed { term, ty: ty.clone() }, expected),
            None => term,
        };
        if pending.definition == program.built_in.name {
            lower.warn_of_own_name(&term);
        }
        let broken = lower.broken
            || (expected.is_none()
                && *ty.innermost() == Type::Nothing
                && program[pending.definition].table().is_none());
        let (reads_previous, reads_whole_key) = (lower.reads_previous, lower.reads_whole_key());
        program[id].body.get_or_init(|| Body { term, broken, reads_previous, reads_whole_key });
        ty
    }
}

impl Lower<'_, '_> {
    /// Warns wherever the formula of a `name` reads the name of the same pick.
    pub(super) fn warn_of_own_name(&mut self, term: &Term) {
        match &term.kind {
            TermKind::Field(owner, id) if *id == self.program.built_in.name && matches!(owner.kind, TermKind::This) => {
                self.checker.report.add(FormulaFinding::NameReadsItself.at(term.span));
            }
            TermKind::Before(_) | TermKind::Given(..) => {}
            _ => term.for_each_part(|part, _| crate::stack::deeper(|| self.warn_of_own_name(part))),
        }
    }

    fn bind_parameters(&mut self, pending: &PendingFormula) {
        let program = self.program;
        match (&program[pending.definition].role, &pending.source) {
            (_, Source::Allowed(_)) => {}
            (Role::Function(parameters), Source::Function(function)) => {
                for ((name, _), (_, ty)) in function.parameters.iter().zip(parameters) {
                    self.bind_name(name, ty.clone());
                }
            }
            (Role::Cost(choice), _) => {
                self.bind("it", program[*choice].ty().innermost().clone());
                self.bind("nth", Type::Int);
            }
            (Role::Option, _) => self.constant = Some(ConstantPlace::OptionDefault),
            _ => {}
        }
    }

    /// Makes room for the keys that a written cell is looked up by. `it` works out its type once it is read.
    fn bind_keys(&mut self, pending: &PendingFormula) {
        if self.program[pending.definition].table().is_some()
            && matches!(pending.source, Source::Cell(super::rows::CellRef::Written(_)))
        {
            (0..=usize::from(self.in_grid)).for_each(|_| self.bind("", Type::Invalid));
        }
    }

    /// Checks an `in`, as a condition on one item of a value of type `ty`.
    pub(super) fn allowed(&mut self, allowed: &crate::syntax::Expr, ty: &Type) -> Typed {
        let required = ty.required();
        self.bind("", required.item().unwrap_or(required).required().clone());
        let item =
            self.local_at(crate::source::Span { end: allowed.span.start, ..allowed.span }, self.locals.len() - 1);
        self.broken |= item.ty == Type::Invalid;
        self.membership(allowed.span, item, allowed, false)
    }
}
