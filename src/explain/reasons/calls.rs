//! Derives calls: of a book's own functions, of `previous`, and of tables.

use itertools::Itertools;

use super::{
    Reasoner,
    derivation::{Derivation, Form, Phrase, Piece, Scope, Shared},
    terms::{called, made},
    wording::name_in_words,
};
use crate::{
    eval::{Frame, Provenance, Trace},
    explain::house_rules,
    program::{Datum, FormulaId, KeyRange, Role, Term},
};

impl Reasoner<'_, '_> {
    /// The body of a function, or of the formula that `previous` means, in the place of its call.
    pub(super) fn call(
        &mut self,
        arguments: &[Term],
        is_previous: bool,
        trace: &Trace,
        scope: &mut Scope,
    ) -> Option<Shared> {
        let program = self.evaluator.program;
        let Some(Provenance::Formula { definition, formula, frame, arguments: values }) = &trace.provenance else {
            return Some(made(Form::Constant, trace, scope));
        };
        let mut locals = self.each(arguments, &mut trace.parts.iter(), scope)?;
        if let Role::Function(parameters) = &program[*definition].role {
            let named =
                |(argument, (about, _)): (_, &(crate::program::About, _))| called(argument, name_in_words(&about.name));
            locals = locals.into_iter().zip(parameters).map(named).collect();
        }
        let own = house_rules::of_formula(self.evaluator, *definition, *formula, frame.this);
        let house_rule = if is_previous { own } else { own.or(scope.house_rule) };
        // The cell under this one sees the same keys.
        let seen = if program[*definition].table().is_some() { scope.locals.get(..values.len())? } else { &locals };
        let mut inner = Scope { locals: seen.to_vec(), step: scope.step, house_rule };
        let body = self.body(*formula, *frame, values, &mut inner)?;
        let about = &program[*definition].about;
        Some(match &body.form {
            Form::Constant if is_previous => body,
            _ if is_previous => called(body, scope.house_rule.map(|_| "By the book".into())),
            Form::Phrase(Phrase { is_mechanical: true, .. }) => match locals.as_slice() {
                // Moving a value by no steps leaves it as it is.
                [start, steps @ ..] if start.value == body.value && steps.iter().all(|step| step.is_nothing()) => {
                    start.clone()
                }
                _ => made(Form::Phrase(call_in_words(about.label(), &locals)), trace, scope),
            },
            // A text that was chosen by a number, as "1 hour" is, dresses that number.
            Form::Text(_) if body.bare().is_fixed && locals.iter().any(|local| !local.is_fixed) => {
                let words = Derivation::new(Ok(Datum::text("")), Form::Constant, trace.span, None);
                made(Form::Text(locals.into_iter().chain([words]).collect()), trace, scope)
            }
            Form::Constant if body.is_fixed => body,
            _ => called(body, about.label.as_ref().map(ToString::to_string)),
        })
    }

    /// Runs again a formula that had a value, and derives it.
    fn body(&mut self, formula: FormulaId, frame: Frame, arguments: &[Datum], scope: &mut Scope) -> Option<Shared> {
        let body = self.evaluator.program[formula].body.get()?;
        let derivation = self.run(&body.term, frame, arguments, scope);
        if derivation.value.is_err() {
            self.note_failed_rerun();
            return None;
        }
        Some(derivation)
    }

    /// A cell of a named table or of a grid.
    pub(super) fn cell(&mut self, keys: &[Term], trace: &Trace, scope: &mut Scope) -> Option<Shared> {
        let program = self.evaluator.program;
        let Provenance::Formula { definition, formula, frame, arguments } = trace.provenance.as_ref()? else {
            return None;
        };
        let (column, table) = (&program[*definition], &program[program[*definition].table()?]);
        let mut sources = self.each(keys, &mut trace.parts.iter(), scope)?;
        let house_rule = house_rules::of_formula(self.evaluator, *definition, *formula, None);
        let mut inner = Scope::new(scope.step, house_rule);
        inner.locals.clone_from(&sources);
        sources.retain(|key| !key.is_fixed);
        let content = self.body(*formula, *frame, arguments, &mut inner)?;
        sources.extend((!content.is_fixed).then_some(content));
        let mut words = table.about.label();
        for (side, key) in ["row", "column"].into_iter().zip(arguments) {
            words += &format!(", {side} {}", self.value_in_words(key));
        }
        if table.columns.len() > 1 {
            words = format!("{} in {words}", column.about.label());
        }
        let form = Form::Described(words, sources);
        Some(Derivation::new(trace.outcome.clone(), form, program[*formula].span, house_rule.or(scope.house_rule)))
    }

    /// A cell of an unnamed table.
    pub(super) fn row(
        &mut self,
        key: &Term,
        cases: &[(KeyRange, Term)],
        trace: &Trace,
        scope: &mut Scope,
    ) -> Option<Shared> {
        let Provenance::Row { value, .. } = trace.provenance.as_ref()? else { return None };
        let (parts, (_, cell)) = (&mut trace.parts.iter(), cases.iter().find(|(range, _)| range.holds(value))?);
        let (key, content) = (self.next(key, parts, scope)?, self.next(cell, parts, scope)?);
        let words = format!("the table's row for {}", self.words_for(&key));
        let sources = [key, content].into_iter().filter(|source| !source.is_fixed).collect();
        Some(Derivation::new(trace.outcome.clone(), Form::Described(words, sources), cell.span, scope.house_rule))
    }
}

/// A function's label with its arguments: "Stepped die, from Unarmed die (d4) and Sizes added 1".
fn call_in_words(label: String, arguments: &[Shared]) -> Phrase {
    let telling = arguments.iter().filter(|argument| !(argument.is_fixed && matches!(argument.form, Form::List(_))));
    let operands = Itertools::intersperse(telling.cloned().map(Piece::Operand), Piece::Words(" and "));
    let mut pieces = vec![Piece::Text(label)];
    pieces.extend(
        operands
            .enumerate()
            .flat_map(|(at, piece)| (at == 0).then_some(Piece::Words(", from ")).into_iter().chain([piece])),
    );
    Phrase { pieces, is_mechanical: true }
}
