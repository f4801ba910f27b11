//! The parts of a term.

use super::{Generator, Term, TermKind};
use crate::syntax::Infix;

impl Term {
    /// Calls `visit` with each direct part, and with whether computing this term always computes it, in the same step.
    pub fn for_each_part<'a>(&'a self, mut visit: impl FnMut(&'a Term, bool)) {
        self.visit_parts(&mut visit);
    }

    fn visit_parts<'a>(&'a self, visit: &mut dyn FnMut(&'a Term, bool)) {
        let mut all =
            |terms: &mut dyn Iterator<Item = &'a Term>, always: bool| terms.for_each(|term| visit(term, always));
        match &self.kind {
            TermKind::Constant(_)
            | TermKind::Local(_)
            | TermKind::This
            | TermKind::Character(_)
            | TermKind::Read(_)
            | TermKind::KindDefault(_)
            | TermKind::All(_)
            | TermKind::Taken(_)
            | TermKind::RollOn(_)
            | TermKind::Broken => {}
            TermKind::Field(part, _)
            | TermKind::IsKind(part, _)
            | TermKind::Dice(part, ..)
            | TermKind::Negate(_, part)
            | TermKind::Not(part) => visit(part, true),
            TermKind::OfCharacter(character, member) => {
                visit(character, true);
                member.arguments().iter().for_each(|argument| visit(argument, false));
            }
            TermKind::Base(owner, _) => all(&mut owner.as_deref().into_iter(), true),
            TermKind::Previous(parts)
            | TermKind::Call(_, parts)
            | TermKind::Lookup(_, parts)
            | TermKind::Builtin(_, parts)
            | TermKind::Text(parts)
            | TermKind::List(parts) => all(&mut parts.iter(), true),
            TermKind::Pick(_, arguments) => all(&mut arguments.iter().flatten(), true),
            TermKind::Repeat(left, right)
            | TermKind::Keyed(left, right)
            | TermKind::Range(left, right)
            | TermKind::Index(left, right)
            | TermKind::Let(left, right) => all(&mut [&**left, right].into_iter(), true),
            TermKind::Within(value, low, high, _) => {
                all(&mut [Some(&**value), low.as_deref(), high.as_deref()].into_iter().flatten(), true)
            }
            TermKind::Conditional(item, condition) => {
                visit(condition, true);
                visit(item, false);
            }
            TermKind::Match(key, cases) => {
                visit(key, true);
                cases.iter().for_each(|(_, cell)| visit(cell, false));
            }
            TermKind::Comprehension(item, generators)
            | TermKind::Roll(item, generators)
            | TermKind::Chance(item, generators) => {
                for (position, Generator::For(part) | Generator::If(part)) in generators.iter().enumerate() {
                    visit(part, position == 0);
                }
                visit(item, generators.is_empty());
            }
            TermKind::Chain(first, steps) => {
                visit(first, true);
                for step in steps {
                    visit(&step.operand, !matches!(step.operator, Infix::And | Infix::Or | Infix::Otherwise));
                }
            }
            TermKind::If(branches, otherwise) => {
                for (position, (condition, value)) in branches.iter().enumerate() {
                    visit(condition, position == 0);
                    visit(value, false);
                }
                visit(otherwise, false);
            }
            TermKind::PerLevel(closure) => visit(&closure.body, false),
            TermKind::Before(body) => visit(body, false),
            TermKind::Given(body, settings) => {
                all(&mut settings.iter().flat_map(|setting| setting.entry.iter().chain([&setting.value])), true);
                visit(body, false);
            }
        }
    }
}
