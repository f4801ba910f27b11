//! The sentences for requirements that fail.

use itertools::Itertools;

use super::Wording;
use crate::{
    diagnostic::{Code, Problem},
    eval::{Frame, Style, Trace},
    legality::{FailedRequirement, Occasion},
    program::{Datum, PickId, Term, TermKind},
    source::Span,
    suggest::enumeration,
    text::shorten,
    words::one_line,
};

/// The longest that a reason, or the list of what it read, may be.
const LONGEST_REASON: usize = 400;

/// What is said of a failed requirement, over all of its turns.
pub(super) struct WordedFailure {
    /// Its own message, or else its condition.
    pub reason: String,
    /// The same, with "it" where the message starts by naming the pick.
    pub reason_of_any_pick: String,
    /// Whether the reason is only the condition.
    pub quotes_condition: bool,
    /// The values that the condition read, as "Dex.score is 12".
    pub readings: Option<String>,
}

impl WordedFailure {
    /// The reason. One that only quotes the condition has the character's numbers too.
    pub fn with_readings(self) -> String {
        match self.readings.filter(|_| self.quotes_condition) {
            Some(readings) => format!("{} ({readings})", self.reason),
            None => self.reason,
        }
    }
}

impl Wording<'_, '_> {
    pub(super) fn unmet(&mut self, failure: &FailedRequirement, occasion: &Occasion, place: Span) -> Problem {
        let (program, name, pick) = (self.evaluator.program, &self.subject.name, self.label(failure.asked.pick));
        let error = |message: String| Problem::error(Code::Requirement, place, message);
        let problem = match occasion {
            Occasion::Taking(copy) => self.cannot_take(Code::Requirement, copy),
            Occasion::Circle { copy, others } => {
                let others = self.labels(others);
                self.cannot_take(Code::Requirement, copy).help(format!(
                    "It qualifies only through {others}, in a circle. One of them must qualify without the rest."
                ))
            }
            Occasion::Finished => error(format!("{name} breaks the rule {pick}")),
            Occasion::EachLevel(step) => error(format!("{name} breaks the rule {pick}{}", self.when(*step))),
            Occasion::GivingUp { step, choice, given_up } => {
                let (given_up, choice) = (self.labels(given_up), self.evaluator.slot_name(*choice));
                error(format!("{name} cannot give up {given_up}{}: {pick} depends on it", self.when(*step)))
                    .help(format!("Give up {pick} as well, or keep `{choice}` as it is."))
            }
        };
        let WordedFailure { reason, readings, .. } = self.failure(failure);
        let condition = program[failure.asked.requirement].condition.span;
        problem.note(reason).related(condition, readings.unwrap_or_else(|| "this does not hold".into()))
    }

    fn labels(&mut self, picks: &[PickId]) -> String {
        enumeration(picks.iter().map(|pick| self.label(*pick)).unique().collect_vec(), "and")
    }

    /// What a requirement says when it fails, and the values that it read.
    pub(super) fn failure(&mut self, FailedRequirement { asked, world, turns }: &FailedRequirement) -> WordedFailure {
        let requirement = &self.evaluator.program[asked.requirement];
        let (frame, condition) = (asked.setting(requirement, *world).0, &requirement.condition);
        let (mut reasons, mut of_any_pick, mut readings) = (Vec::new(), Vec::new(), Vec::new());
        let mut quotes_condition = true;
        for locals in turns {
            let (_, traces) = self.evaluator.traced(*world, condition.span, |this| this.run(condition, frame, locals));
            readings.extend(self.readings(&traces));
            let message = requirement.message.as_ref();
            let own = message.and_then(|message| self.words_of(message, frame, locals));
            quotes_condition &= own.is_none();
            let rest = message.zip(own.as_deref()).and_then(|(message, words)| {
                self.after_its_subject(message, words, asked.pick, frame, locals).map(|rest| format!("it {rest}"))
            });
            let reason =
                own.unwrap_or_else(|| format!("needs {}", one_line(self.evaluator.sources.text(condition.span))));
            of_any_pick.push(rest.unwrap_or_else(|| reason.clone()));
            reasons.push(reason);
        }
        let joined = |all: &[String]| all.iter().map(|one| shorten(one, LONGEST_REASON)).unique().join("; ");
        WordedFailure {
            reason: joined(&reasons),
            reason_of_any_pick: joined(&of_any_pick),
            quotes_condition,
            readings: (!readings.is_empty()).then(|| shorten(&joined(&readings), LONGEST_REASON).into_owned()),
        }
    }

    /// The rest of a message whose first word is a formula that names the pick, as in `"{it} is too heavy"`. Anywhere
    /// else in an author's sentence, no other word can safely take the name's place.
    fn after_its_subject<'w>(
        &mut self,
        message: &Term,
        words: &'w str,
        pick: PickId,
        frame: Frame,
        locals: &[Datum],
    ) -> Option<&'w str> {
        let TermKind::Text(pieces) = &message.kind else { return None };
        let first = pieces.first().filter(|first| !matches!(first.kind, TermKind::Constant(_)))?;
        let subject = self.words_of(first, frame, locals).filter(|subject| *subject == self.label(pick))?;
        words.strip_prefix(&subject)?.strip_prefix(' ')
    }

    fn words_of(&mut self, term: &Term, frame: Frame, locals: &[Datum]) -> Option<String> {
        let value = self.evaluator.ask(frame.world, term.span, |this| this.run(term, frame, locals)).0.ok()?;
        Some(self.evaluator.show(&value, Style::Words))
    }

    /// The first values that a condition read, if it read any that tell something.
    fn readings(&mut self, traces: &[Trace]) -> Option<String> {
        let sources = self.evaluator.sources;
        let is_telling = |trace: &&Trace| {
            trace.span.start < trace.span.end
                && !matches!((&trace.outcome, sources.text(trace.span)), (Err(_), _) | (_, "it"))
        };
        let telling = traces.iter().filter(is_telling).unique_by(|trace| sources.text(trace.span)).take(4);
        let mut readings = telling.filter_map(|trace| {
            let value = self.evaluator.brief(trace.outcome.as_ref().ok()?, Style::Code);
            Some(format!("{} is {}", shorten(&one_line(sources.text(trace.span)), 48), shorten(&value, 60)))
        });
        Some(readings.join(", ")).filter(|readings| !readings.is_empty())
    }
}
