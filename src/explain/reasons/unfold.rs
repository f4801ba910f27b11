//! Works out what stands under each line, as deep as was asked for.

use super::{
    Reasoner,
    data::{Look, Reason, ReasonOperation},
    draft::{Below, Draft},
};
use crate::{limit::Limit, program::Type, source::Span};

/// With more levels than this still to go, the reasons of a value are given once, and then referred to.
const DEEPEST_REPEATED: usize = 6;

impl Reasoner<'_, '_> {
    /// These lines as reasons, with `levels` levels of lines in all. A condition that is `said` above is not repeated.
    pub(super) fn unfold(&mut self, drafts: Vec<Draft>, levels: usize, said: &str) -> Vec<Reason> {
        crate::stack::deeper(|| drafts.into_iter().filter_map(|draft| self.reason(draft, levels, said)).collect())
    }

    pub(super) fn reason(&mut self, draft: Draft, levels: usize, said: &str) -> Option<Reason> {
        if let Below::Elsewhere(read) = &draft.below {
            return self.reason_elsewhere(&read.clone(), draft, levels);
        }
        self.lines += 1;
        if let Err(limit) = Limit::Reasons.check(self.lines) {
            self.limit.get_or_insert(limit);
            return None;
        }
        let key = if let Below::Reasons(derivation) = &draft.below { derivation.key() } else { None };
        let mut below = self.lines_below(draft.below.clone(), draft.is_negated);
        if let [only] = below.as_slice()
            && (&only.subject, &only.detail, &only.value, &only.because)
                == (&draft.subject, &draft.detail, &draft.value, &draft.because)
            && only.counted
            && !matches!(only.below, Below::Elsewhere(_))
        {
            below = self.lines_below(only.below.clone(), only.is_negated);
        }
        // The one line that works out what is subtracted has the sign of the line above it.
        if let (true, Below::Reasons(_), [only]) = (draft.is_negated, &draft.below, below.as_mut_slice())
            && only.operation == ReasonOperation::From
            && only.counted
            && let subtracted = only.clone().added(true)
            && subtracted.value.is_some()
            && subtracted.value == draft.value
        {
            *only = Draft { detail: format!("{}, taken away", only.detail), ..subtracted };
        }
        let is_said = |because: &String| {
            draft.counted
                && !draft.look.is_remark
                && !self.shows_all
                && said.split(" and ").any(|clause| clause == because)
        };
        let because = draft.because.clone().filter(|because| !is_said(because));
        let said = draft.because.as_deref().filter(|_| draft.counted).unwrap_or(said);
        let has_reasons = below.iter().any(|line| !line.is_optional) || self.keeps_any(&below);
        if draft.is_optional && !has_reasons {
            return None;
        }
        let levels = levels.saturating_sub(1 + usize::from(draft.look.is_summed_up));
        let repeated = has_reasons && levels > DEEPEST_REPEATED && key.is_some_and(|key| !self.unfolded.insert(key));
        let program = self.evaluator.program;
        let ty = key.map_or(&Type::Nothing, |key| program[key.definition].ty());
        let ty = if draft.value.as_ref().is_some_and(|value| value.number().is_some()) && *ty.required() == Type::Dice {
            &Type::Nothing
        } else {
            ty
        };
        let detail =
            if draft.subject.is_empty() { draft.detail.trim_start_matches([',', ':', ' ']) } else { &draft.detail };
        let value = draft.value.map(|value| self.evaluator.export(&value, ty));
        let label = match format!("{}{detail}", draft.subject) {
            label if label.is_empty() => value.as_ref().map(|value| value.to_words(false)).unwrap_or_default(),
            label => label,
        };
        let has_a_place = |span: &Span| *span != Span::default() && Some(span.file) != self.typed_formula;
        Some(Reason {
            label,
            value,
            operation: draft.operation,
            counted: draft.counted,
            because,
            place: draft.span.filter(has_a_place).map(|span| self.evaluator.sources.place(span)),
            house_rule: draft.house_rule.map(|book| program[book].about.label()),
            repeated,
            has_more: has_reasons && levels == 0,
            look: Look { subject_length: draft.subject.len(), ..draft.look },
            reasons: if repeated || levels == 0 { Vec::new() } else { self.unfold(below, levels, said) },
        })
    }

    /// The lines under a line. Those of a sum that is subtracted change their signs, so that they still add up.
    fn lines_below(&mut self, below: Below, is_negated: bool) -> Vec<Draft> {
        let lines = match below {
            Below::Lines(lines) => lines,
            Below::Reasons(derivation) => self.lines_under(&derivation),
            // Those lines can be made only on their own sheet.
            Below::Elsewhere(_) => Vec::new(),
        };
        let is_added = |line: &Draft| line.operation == ReasonOperation::Add;
        if !is_negated || !lines.iter().filter(|line| line.counted && !line.look.is_remark).all(is_added) {
            return lines;
        }
        lines.into_iter().map(|line| if is_added(&line) { line.negated() } else { line }).collect()
    }

    /// Whether one of these optional lines has reasons of its own.
    fn keeps_any(&mut self, lines: &[Draft]) -> bool {
        lines.iter().any(|line| !self.lines_below(line.below.clone(), false).is_empty())
    }
}
