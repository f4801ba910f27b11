//! `do`, `expect said` and `expect refused`.

use itertools::Itertools;

use super::TestFailure;
use crate::{
    api::{Character, actions::Performed},
    diagnostic::{Code, Problem},
    eval::Throws,
    program::{ActionCall, Datum, Term, Test},
    source::Span,
    text::shorten,
};

impl Character {
    /// Does a test's action with its `throws`, both of which see so many `let` names.
    pub(super) fn do_in_test(
        &mut self,
        test: &Test,
        (call, throws, lets): (&ActionCall, Option<&Term>, usize),
        may_be_refused: bool,
    ) -> Result<Performed, Box<TestFailure>> {
        let failed = |message: &str| Problem::error(Code::Expectation, call.span, message);
        let given = self.in_script(&test.script, lets, |evaluator, frame, locals| {
            let results =
                throws.map(|term| evaluator.ask(frame.world, term.span, |this| this.run(term, frame, locals)).0);
            Ok((locals.to_vec(), results.transpose()?.unwrap_or(Datum::None)))
        });
        let given = given.flatten().map_err(|fault| self.failure(&fault, call.span));
        let whole = |result: &Datum| if let Datum::Int(whole) = result { Some(*whole) } else { None };
        let mut throws = Throws::given(given.iter().flat_map(|(_, results)| results.items()).filter_map(whole));
        let done = given.and_then(|(locals, _)| self.perform(call, &locals, &mut throws)).map_err(|error| {
            let problem = match throws.missing() {
                Some(_) => failed("This throws more often than the test says")
                    .help("Give the result of each `throw` in turn, as in `do Fire.cast() throws [7]`."),
                None => failed("This cannot be done"),
            };
            let mut failure = self.failed(problem, Vec::new());
            failure.diagnostics.extend(error.diagnostics);
            Box::new(failure)
        })?;
        let failure = match (&done.refusal, throws.too_many(call.span)) {
            (Some(refusal), _) if !may_be_refused => {
                let help =
                    "If it should be, write `expect refused \"…\"` on the next line, with some words of the reason.";
                self.failed(failed("This is refused").help(help), vec![refusal.clone()])
            }
            (None, Some(too_many)) => self.failed(Problem { code: Code::Expectation, ..too_many }, Vec::new()),
            _ => return Ok(done),
        };
        Err(Box::new(failure))
    }

    pub(super) fn expect_said(&self, done: &Performed, text: &str, span: Span) -> Option<TestFailure> {
        if done.said.iter().any(|said| said.to_lowercase().contains(&text.to_lowercase())) {
            return None;
        }
        let help = match done.said.as_slice() {
            [] if done.refusal.is_some() => "It was refused, and so said nothing.".to_owned(),
            [] => "It said nothing.".to_owned(),
            said => format!("It said:\n{}", said.iter().take(10).map(|said| shorten(said, 200)).join("\n")),
        };
        let problem = Problem::error(Code::Expectation, span, format!("The action did not say \"{text}\""));
        Some(self.failed(problem.help(help), Vec::new()))
    }

    pub(super) fn expect_refused(&self, done: &Performed, text: &str, span: Span) -> Option<TestFailure> {
        let message = match &done.refusal {
            Some(refusal) if self.mentions(refusal, text) => return None,
            Some(_) => format!("The refusal does not say \"{text}\""),
            None => "The action was not refused".to_owned(),
        };
        Some(self.failed(Problem::error(Code::Expectation, span, message), done.refusal.iter().cloned().collect()))
    }
}
