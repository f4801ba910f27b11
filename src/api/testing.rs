//! Runs `test` blocks.

mod actions;

use serde::Serialize;

use super::{Character, Rulebook, actions::Performed};
use crate::{
    diagnostic::{Code, Diagnostic, Problem},
    eval::{Fault, ScriptLayer, Style},
    explain::{Depth, Explanation, explain},
    program::{Datum, Expectation, Term, TermKind, Test, Type},
    sheet::Contents,
    source::{Place, Span},
    syntax::Infix,
};

/// What came of one `test`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TestResult {
    /// Its title.
    pub title: String,
    /// Where it stands.
    #[serde(flatten)]
    pub place: Place,
    /// Its `expect` lines that do not hold, and the `do` line that stopped it; none if it passed.
    pub failures: Vec<TestFailure>,
}

/// An `expect` line that does not hold.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TestFailure {
    /// The line's own error, and then those that caused it.
    pub diagnostics: Vec<Diagnostic>,
    /// For a comparison, why its left side is what it is.
    pub explanation: Option<Explanation>,
}

impl Rulebook {
    /// Runs the tests of the target, and not those of the books that it uses.
    pub fn test(&self) -> Vec<TestResult> {
        let own = self.program().tests.iter().filter(|test| self.is_own(test.book, test.span));
        own.map(|test| TestResult {
            title: test.title.to_string(),
            place: self.program().sources.place(test.span),
            failures: self.run(test),
        })
        .collect()
    }

    pub(crate) fn run(&self, test: &Test) -> Vec<TestFailure> {
        let mut character = Character::new(self.clone(), test.character);
        if test.broken || test.character.is_some_and(|id| self.program()[id].script.broken) {
            return vec![character.failed(
                Problem::error(Code::Expectation, test.span, "This test has an error, and cannot run"),
                Vec::new(),
            )];
        }
        character.subject.span = Some(test.span);
        character.add_layer(ScriptLayer { script: test.script.clone(), always_applies: true });
        let (mut judged, mut last_done, mut failures) = (None, None, Vec::new());
        for (position, (span, expectation)) in test.expectations.iter().enumerate() {
            let Expectation::Done { call, throws, lets } = expectation else {
                failures.extend(character.check(test, *span, expectation, &mut judged, last_done.as_ref()));
                continue;
            };
            let may_be_refused = matches!(test.expectations.get(position + 1), Some((_, Expectation::Refused(_))));
            match character.do_in_test(test, (call, throws.as_ref(), *lets), may_be_refused) {
                Ok(done) => (judged, last_done) = (None, Some(done)),
                // The lines after it are about a character that never came to be.
                Err(failure) => return failures.into_iter().chain([*failure]).collect(),
            }
        }
        failures
    }
}

impl Character {
    /// Why an `expect` line does not hold, if it does not. `judged` keeps the verdict on the character as it is.
    fn check(
        &mut self,
        test: &Test,
        span: Span,
        expectation: &Expectation,
        judged: &mut Option<(Contents, Vec<Problem>)>,
        last_done: Option<&Performed>,
    ) -> Option<TestFailure> {
        match expectation {
            Expectation::Done { .. } => None,
            Expectation::Said(text) => self.expect_said(last_done?, text, span),
            Expectation::Refused(text) => self.expect_refused(last_done?, text, span),
            Expectation::Holds(condition, lets) => self.expect(test, condition, *lets),
            Expectation::Warned(text) => {
                let problems = &judged.get_or_insert_with(|| self.judged()).1;
                let warnings: Vec<_> = problems.iter().filter(|it| it.code == Code::Advice).cloned().collect();
                let problem = Problem::error(Code::Expectation, span, format!("No `warn` says \"{text}\""));
                (!warnings.iter().any(|warning| self.mentions(warning, text))).then(|| self.failed(problem, warnings))
            }
            Expectation::Legal | Expectation::Illegal(_) => {
                let (contents, problems) = judged.get_or_insert_with(|| self.judged());
                let errors: Vec<_> = problems.iter().filter(|problem| problem.is_error()).cloned().collect();
                let message = match expectation {
                    Expectation::Illegal(text) if errors.iter().any(|error| self.mentions(error, text)) => {
                        return None;
                    }
                    Expectation::Illegal(_) if errors.is_empty() => "The character is legal".to_owned(),
                    Expectation::Illegal(text) => format!("No error of the character says \"{text}\""),
                    _ if contents.faults.contains(&Fault::Broken) && errors.is_empty() => {
                        "The book has an error".to_owned()
                    }
                    _ if errors.is_empty() => return None,
                    _ => "The character is not legal".to_owned(),
                };
                Some(self.failed(Problem::error(Code::Expectation, span, message), errors))
            }
        }
    }

    fn failed(&self, own: Problem, causes: Vec<Problem>) -> TestFailure {
        TestFailure {
            diagnostics: [own].iter().chain(&causes).map(|problem| problem.locate(self.sources())).collect(),
            explanation: None,
        }
    }

    /// Whether an error's message or failed condition contains a text, in any letter case.
    fn mentions(&self, error: &Problem, text: &str) -> bool {
        let condition = error
            .related
            .first()
            .filter(|_| error.code == Code::Requirement)
            .map(|(span, _)| self.sources().text(*span));
        [&error.message, &error.note, condition.unwrap_or_default()]
            .iter()
            .any(|said| said.to_lowercase().contains(&text.to_lowercase()))
    }

    fn expect(&mut self, test: &Test, condition: &Term, lets: usize) -> Option<TestFailure> {
        let span = condition.span;
        let outcome = self.in_script(&test.script, lets, |evaluator, frame, locals| {
            let (outcome, traces) =
                evaluator.traced(frame.world, span, |evaluator| evaluator.run(condition, frame, locals));
            if outcome? == Datum::Bool(true) {
                return Ok(None);
            }
            let problem = Problem::error(Code::Expectation, span, "This does not hold");
            let TermKind::Chain(left, steps) = &condition.kind else {
                return Ok(Some((problem.note(evaluator.with_numbers(span, &traces)), None)));
            };
            let [step] = steps.as_slice() else {
                return Ok(Some((problem.note(evaluator.with_numbers(span, &traces)), None)));
            };
            if matches!(step.operator, Infix::And | Infix::Or | Infix::Otherwise) {
                return Ok(Some((problem.note(evaluator.with_numbers(span, &traces)), None)));
            }
            let (explanation, left) = explain(evaluator, left, &Type::Nothing, frame, locals, Depth::default());
            let right = evaluator.ask(frame.world, span, |evaluator| evaluator.run(&step.operand, frame, locals)).0?;
            let [left, right] =
                [left?, right].map(|side| crate::text::shorten(&evaluator.show(&side, Style::Code), 2000).into_owned());
            Ok(Some((problem.help(format!("left:  {left}\nright: {right}")), Some(explanation))))
        });
        match outcome.flatten() {
            Ok(verdict) => {
                verdict.map(|(problem, explanation)| TestFailure { explanation, ..self.failed(problem, Vec::new()) })
            }
            Err(fault) => {
                let mut failure =
                    self.failed(Problem::error(Code::Expectation, span, "This cannot be computed"), Vec::new());
                failure.diagnostics.extend(self.failure(&fault, span).diagnostics);
                Some(failure)
            }
        }
    }
}
