//! Records what a formula reads while it is computed, for explanations and for messages with numbers in them.

use std::sync::Arc;

use super::{Evaluator, Frame, Outcome, Style, WorldId};
use crate::{
    program::{Builtin, Closure, Datum, DefinitionId, FormulaId, PickId, Setting, Term, TermKind},
    source::Span,
    words::one_line,
};

/// How many reads of one formula are recorded. The formula is computed in full all the same.
const MOST_TRACES: usize = 2000;

/// How many parts of one term are recorded where every term is. A term with more keeps its value alone.
const MOST_PARTS: usize = 50_000;

/// A part of a formula that stands for a value from elsewhere, or any part where every term is recorded.
#[derive(Clone, Debug)]
pub(crate) struct Trace {
    pub span: Span,
    pub outcome: Outcome,
    /// Where to look for more about it.
    pub provenance: Option<Provenance>,
    /// What it read itself, such as a call's arguments.
    pub parts: Vec<Trace>,
    /// Whether parts were left out, in it or after it, because there were too many.
    pub is_cut_short: bool,
}

/// Where a value comes from, with all that is needed to compute it once more.
#[derive(Clone, Debug)]
pub(crate) enum Provenance {
    Value {
        world: WorldId,
        definition: DefinitionId,
        pick: Option<PickId>,
        base: bool,
    },
    /// A function's body, the formula that `previous` means, or a table's cell with its keys as `arguments`.
    Formula {
        definition: DefinitionId,
        formula: FormulaId,
        frame: Frame,
        arguments: Vec<Datum>,
    },
    Levels {
        closure: Arc<Closure>,
        frame: Frame,
        locals: Vec<Datum>,
        worlds: Vec<WorldId>,
    },
    /// The row of an unnamed table: the first header, its value, and the cell.
    Row {
        key: Span,
        value: Datum,
        cell: Span,
    },
    Has {
        world: WorldId,
        pick: PickId,
    },
    Elsewhere(Arc<Elsewhere>),
}

/// A read of another character's sheet.
#[derive(Debug)]
pub(crate) struct Elsewhere {
    pub world: WorldId,
    /// The read as that sheet would record it. Its spans, picks and definitions mean something only there.
    pub trace: Trace,
}

/// What the term being computed has recorded so far.
#[derive(Default)]
pub(super) struct Recorder {
    traces: Vec<Trace>,
    provenance: Option<Provenance>,
    count: usize,
    /// Whether every term is recorded, and not only those that read something.
    every_term: bool,
}

impl Evaluator<'_> {
    /// Answers a question as [`Self::ask`] does, and gives what its formulas read.
    pub fn traced(
        &mut self,
        world: WorldId,
        span: Span,
        question: impl FnOnce(&mut Self) -> Outcome,
    ) -> (Outcome, Vec<Trace>) {
        let outer = self.recorder.replace(Recorder::default());
        let (outcome, _) = self.ask(world, span, question);
        (outcome, std::mem::replace(&mut self.recorder, outer).unwrap_or_default().traces)
    }

    /// Runs a term with these locals, and records every part of it in the order in which it was computed.
    pub fn traced_in_full(&mut self, term: &Term, frame: Frame, locals: &[Datum]) -> Trace {
        let outer = self.recorder.replace(Recorder { every_term: true, ..Recorder::default() });
        let (outcome, _) = self.ask(frame.world, term.span, |evaluator| evaluator.run(term, frame, locals));
        let whole = std::mem::replace(&mut self.recorder, outer).unwrap_or_default().traces.pop();
        whole.unwrap_or(Trace { span: term.span, outcome, provenance: None, parts: Vec::new(), is_cut_short: false })
    }

    /// Whether a condition would hold if one input were set otherwise.
    pub fn holds_if_set(&mut self, condition: &Term, frame: Frame, locals: &[Datum], setting: Setting) -> bool {
        let (outcome, _) = self.ask(frame.world, condition.span, |evaluator| {
            let base = evaluator.locals.len();
            evaluator.locals.extend_from_slice(locals);
            evaluator.given(condition, &[setting], Frame { base, ..frame }, condition.span)
        });
        outcome == Ok(Datum::Bool(true))
    }

    /// Says where the value of the term being recorded comes from.
    #[inline]
    pub(super) fn provenance(&mut self, provenance: impl FnOnce() -> Provenance) {
        if let Some(recorder) = &mut self.recorder {
            recorder.provenance = Some(provenance());
        }
    }

    /// Says that the term being recorded has read another sheet, with this outcome there.
    pub(super) fn note_as_elsewhere(&mut self, world: WorldId, span: Span, outcome: &Outcome) {
        if let Some(recorder) = &mut self.recorder
            && let provenance @ Some(_) = recorder.provenance.take()
        {
            let trace = Trace { span, outcome: outcome.clone(), provenance, parts: Vec::new(), is_cut_short: false };
            recorder.provenance = Some(Provenance::Elsewhere(Arc::new(Elsewhere { world, trace })));
        }
    }

    #[cold]
    pub(super) fn recorded(&mut self, term: &Term, frame: Frame) -> Outcome {
        use TermKind as Kind;
        if self.recorder.as_ref().is_some_and(|recorder| recorder.every_term) {
            return self.recorded_with_every_part(term, frame);
        }
        let is_plain = matches!(
            term.kind,
            Kind::Constant(_)
                | Kind::This
                | Kind::Character(_)
                | Kind::Chain(..)
                | Kind::If(..)
                | Kind::Let(..)
                | Kind::Negate(..)
                | Kind::Not(_)
                | Kind::List(_)
                | Kind::Range(..)
                | Kind::Within(..)
                | Kind::Repeat(..)
                | Kind::Text(_)
                | Kind::Dice(..)
                | Kind::Pick(..)
                | Kind::IsKind(..)
                | Kind::Index(..)
                | Kind::All(_)
                | Kind::KindDefault(_)
                | Kind::Broken
        );
        let is_plain_function = matches!(term.kind, Kind::Builtin(function, _) if !matches!(
            function,
            Builtin::Has | Builtin::PicksOf | Builtin::DiceMin | Builtin::DiceMax | Builtin::DiceMean | Builtin::DiceCount | Builtin::DiceSides
                | Builtin::DiceAlone | Builtin::DiceFlat
        ));
        let Some(recorder) = self.recorder.as_mut().filter(|_| !is_plain && !is_plain_function) else {
            return crate::stack::deeper(|| self.compute(term, frame));
        };
        let earlier = std::mem::take(&mut recorder.traces);
        let outcome = crate::stack::deeper(|| self.compute(term, frame));
        if let Some(recorder) = &mut self.recorder {
            let parts = std::mem::replace(&mut recorder.traces, earlier);
            let provenance = recorder.provenance.take();
            recorder.count += 1;
            if recorder.count <= MOST_TRACES || !parts.is_empty() {
                let outcome = outcome.clone();
                recorder.traces.push(Trace { span: term.span, outcome, provenance, parts, is_cut_short: false });
            } else if let Some(last) = recorder.traces.last_mut() {
                last.is_cut_short = true;
            }
        }
        outcome
    }

    fn recorded_with_every_part(&mut self, term: &Term, frame: Frame) -> Outcome {
        let outer = self.recorder.replace(Recorder { every_term: true, ..Recorder::default() });
        let outcome = crate::stack::deeper(|| self.compute(term, frame));
        let Recorder { traces, provenance, count, .. } =
            std::mem::replace(&mut self.recorder, outer).unwrap_or_default();
        let is_cut_short = count > MOST_PARTS;
        let (parts, count) = if is_cut_short { (Vec::new(), 0) } else { (traces, count) };
        if let Some(recorder) = self.recorder.as_mut().filter(|recorder| recorder.count <= MOST_PARTS) {
            recorder.count += count + 1;
            recorder.traces.push(Trace { span: term.span, outcome: outcome.clone(), provenance, parts, is_cut_short });
        }
        outcome
    }

    /// The text at `span` with the values of its traces put in.
    pub fn with_numbers(&mut self, span: Span, traces: &[Trace]) -> String {
        let source = &self.sources.file(span.file).text;
        let mut inside: Vec<_> =
            traces.iter().filter(|trace| span.contains(trace.span) && trace.span.start < trace.span.end).collect();
        inside.sort_by_key(|trace| trace.span);
        let (mut text, mut written) = (String::new(), span.range().start);
        for trace in inside {
            let Some(between) = source.get(written..trace.span.range().start) else { continue };
            let value = match &trace.outcome {
                Ok(value) => self.brief(value, Style::Code),
                Err(_) => "?".into(),
            };
            let touches_operator = |rest: &str| rest.starts_with(['^', '*', '/', '.']);
            let is_compound =
                matches!(trace.outcome, Ok(Datum::Number(_) | Datum::Dice(_))) && value.contains([' ', '/']);
            let (before, after) = (between.trim_end(), source[trace.span.range().end..span.range().end].trim_start());
            let wrap = (value.starts_with('-') && (before.ends_with(['-', '+', '^']) || after.starts_with('^')))
                || (is_compound && (before.ends_with(['^', '*', '/', '-']) || touches_operator(after)));
            text.push_str(between);
            text.push_str(&if wrap { format!("({value})") } else { value });
            written = trace.span.range().end;
        }
        one_line(&(text + &source[written..span.range().end]))
    }
}
