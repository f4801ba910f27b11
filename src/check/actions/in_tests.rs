//! The lines of a test that do an action, or ask what came of it.

use crate::{
    check::{
        finding::{ActionFinding, StatementFinding},
        lower::Lower,
    },
    program::{Expectation, Type, When},
    source::Span,
    syntax::{Expr, ExprKind, Line, LineKind},
};

impl Lower<'_, '_> {
    /// Checks `do`, `expect said` or `expect refused`, which sees so many `let` names, and adds it to a test's lines.
    pub(in crate::check) fn action_in_test(
        &mut self,
        line: &Line,
        when: &When,
        lets: usize,
        earlier: Option<&mut Vec<(Span, Expectation)>>,
    ) {
        let (span, is_do) = (line.span, matches!(line.kind, LineKind::Do { .. }));
        let misplaced = match earlier {
            None if is_do => ActionFinding::DoOutsideTest.at(span),
            None => StatementFinding::ExpectOutsideTest.at(span),
            Some(_) if matches!(when, When::Levels(_)) && is_do => ActionFinding::DoInLevel.at(span),
            Some(_) if matches!(when, When::Levels(_)) => StatementFinding::ExpectInLevel.at(span),
            Some(earlier) if is_do || self.has_met_do => {
                earlier.extend(self.expectation_of_action(&line.kind, lets).map(|it| (span, it)));
                return;
            }
            Some(_) => ActionFinding::NothingDone.at(span),
        };
        self.has_met_do |= is_do;
        self.fail(misplaced);
    }

    fn expectation_of_action(&mut self, line: &LineKind, lets: usize) -> Option<Expectation> {
        match line {
            LineKind::Do { call, throws } => {
                (self.constant, self.has_met_do) = (None, true);
                let call = self.action_call(call);
                let throws = throws.as_ref().map(|throws| self.one_or_many(throws, &Type::Int.list()));
                Some(Expectation::Done { call: call?, throws, lets })
            }
            LineKind::ExpectSaid(text) => Some(Expectation::Said(text.clone())),
            LineKind::ExpectRefused(text) => Some(Expectation::Refused(text.clone())),
            _ => None,
        }
    }

    /// Reports a bare `said`, `refused` or `warned` after `expect` that names no value, and says whether this is one.
    pub(in crate::check) fn lacks_its_text(&mut self, expected: &Expr) -> bool {
        let ExprKind::Name(word) = &expected.kind else { return false };
        let lacks = ["said", "refused", "warned"].contains(&word.as_str())
            && !self.is_local(word)
            && self.program.names.values.get(word).is_empty();
        if lacks {
            self.fail(ActionFinding::WithoutText.at(expected.span));
        }
        lacks
    }
}
