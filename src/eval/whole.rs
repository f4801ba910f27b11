//! A short cut for the commonest formulas: whole-number arithmetic on values of the sheet. It keeps its numbers in
//! registers, where the interpreter moves values through memory. It reads what the interpreter would, in the same
//! order, and gives up at anything else, errors included; the interpreter then starts over.
//!
//! It halves the time of a change in the benchmark of 10,000 rules. A property test holds the two equal.

use super::{Evaluator, WorldId, compare::test_of};
use crate::program::{Builtin, Datum, DefinitionId, Domain, Infix, Role, Term, TermKind, whole_arithmetic};

impl Evaluator<'_> {
    /// A value of the sheet, if it has one formula, no effects, and is plain whole-number arithmetic.
    #[inline]
    pub(super) fn whole_value(&mut self, world: WorldId, id: DefinitionId) -> Option<i64> {
        let definition = &self.program[id];
        let formula =
            definition.formula.filter(|_| matches!(definition.role, Role::Value) && definition.extras.is_none())?;
        let body = self.program[formula].body.get().filter(|body| !body.broken && self.graph.is_the_sheet(world))?;
        self.whole_term(&body.term, world)
    }

    #[inline(always)]
    fn whole_term(&mut self, term: &Term, world: WorldId) -> Option<i64> {
        match &term.kind {
            TermKind::Constant(Datum::Int(whole)) => Some(*whole),
            TermKind::Read(id) => self.read_whole(world, *id, term.span),
            _ => crate::stack::nested(|| self.whole_compound(term, world)),
        }
    }

    fn whole_compound(&mut self, term: &Term, world: WorldId) -> Option<i64> {
        match &term.kind {
            TermKind::Chain(first, steps) if steps.iter().all(|step| step.domain == Domain::Int) => {
                let mut total = self.whole_term(first, world)?;
                for step in steps {
                    total = whole_arithmetic(step.operator, total, self.whole_term(&step.operand, world)?).ok()?;
                }
                Some(total)
            }
            TermKind::Builtin(function @ (Builtin::Min(Domain::Int) | Builtin::Max(Domain::Int)), arguments)
                if arguments.len() > 1 =>
            {
                let mut best = self.whole_term(&arguments[0], world)?;
                for argument in &arguments[1..] {
                    let other = self.whole_term(argument, world)?;
                    best = if matches!(function, Builtin::Min(_)) { best.min(other) } else { best.max(other) };
                }
                Some(best)
            }
            TermKind::If(branches, otherwise) => {
                for (condition, value) in branches {
                    if self.whole_comparison(condition, world)? {
                        return self.whole_term(value, world);
                    }
                }
                self.whole_term(otherwise, world)
            }
            _ => None,
        }
    }

    fn whole_comparison(&mut self, condition: &Term, world: WorldId) -> Option<bool> {
        use Infix::{AtLeast, AtMost, Equal, Greater, Less, NotEqual};
        let TermKind::Chain(left, steps) = &condition.kind else { return None };
        let [step] = steps.as_slice() else { return None };
        matches!(step.operator, Equal | NotEqual | Less | AtMost | Greater | AtLeast).then_some(())?;
        let left = self.whole_term(left, world)?;
        Some(test_of(step.operator)(left.cmp(&self.whole_term(&step.operand, world)?)))
    }
}
