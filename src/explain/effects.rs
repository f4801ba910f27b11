//! The lines of a ledger, in words.

use super::{EffectExplanation, Explainer, leading};
use crate::{
    eval::{Evaluator, Ledger, LedgerLine, Status, Style, signed},
    program::{Datum, Operation, TermKind, Type},
    words::one_line,
};

impl Explainer<'_, '_> {
    pub(super) fn effects(&mut self, ledger: &Ledger, ty: &Type, depth: usize) -> Vec<EffectExplanation> {
        ledger.lines.iter().map(|line| self.effect(line, ledger, ty, depth)).collect()
    }

    fn effect(&mut self, line: &LedgerLine, ledger: &Ledger, ty: &Type, depth: usize) -> EffectExplanation {
        let program = self.evaluator.program;
        let (effect, world) = (&program[line.effect], line.frame.world);
        let (span, source) = (effect.amount.span, line.frame.this.map_or(Datum::None, Datum::Pick));
        let has_locals =
            !matches!(line.status, Status::Failed(_)) || effect.clause.generators.is_empty() || !line.locals.is_empty();
        // An effect that is off was never asked for its amount; what it would be is still worth showing.
        let (amount, traces) = match has_locals {
            true => {
                self.evaluator.traced(world, span, |evaluator| evaluator.run(&effect.amount, line.frame, &line.locals))
            }
            false => (Err(crate::eval::Fault::Broken), Vec::new()),
        };
        let is_constant = matches!(effect.amount.kind, TermKind::Constant(_) | TermKind::Broken) || traces.is_empty();
        let ty = if effect.operation == Operation::Multiply { &Type::Number } else { ty };
        let applied = line.status == Status::Applied;
        EffectExplanation {
            source: self.evaluator.show(&source, Style::Code),
            label: self.evaluator.brief(&source, Style::Words),
            operation: operator(effect.operation).into(),
            amount: amount.ok().map(|amount| self.evaluator.export(&amount, ty)),
            formula: (!is_constant).then(|| one_line(self.evaluator.sources.text(span))),
            numbers: (!is_constant).then(|| self.evaluator.with_numbers(span, &traces)),
            bonus: effect.bonus.map(|bonus| program[bonus].about.name.to_string()),
            applied,
            reason: self.reason(line, ledger),
            place: self.evaluator.sources.place(effect.clause.span),
            house_rule: super::house_rules::of_effect(program, effect).map(|book| program[book].about.label()),
            inputs: if applied { self.inputs(leading(&traces), world, depth.saturating_sub(1)) } else { Vec::new() },
        }
    }

    fn reason(&mut self, line: &LedgerLine, ledger: &Ledger) -> Option<String> {
        let program = self.evaluator.program;
        let effect = &program[line.effect];
        Some(match &line.status {
            Status::Applied => return None,
            Status::Inactive => {
                format!("only when {}", one_line(self.evaluator.sources.text(effect.when.as_ref()?.span)))
            }
            Status::NothingToChange => "there is no value to change".into(),
            Status::Needless(value) => format!("it is {} already", self.evaluator.brief(value, Style::Words)),
            Status::Removed(removal) => format!("removed at {}", self.evaluator.sources.place(*removal)),
            Status::Failed(fault) => self.fault_in_words(fault),
            Status::Outranked(winner) => outranked_by(self.evaluator, line, &ledger.lines[*winner])?,
        })
    }
}

/// Why one effect counts in place of another: "Blinka's +3 is higher".
pub(super) fn outranked_by(evaluator: &mut Evaluator, line: &LedgerLine, winner: &LedgerLine) -> Option<String> {
    let (program, effect) = (evaluator.program, &evaluator.program[line.effect]);
    let (operation, amount) = (program[winner.effect].operation, winner.amount.as_ref()?);
    let text = evaluator.brief(amount, Style::Words);
    let text = match operation {
        Operation::Add => signed(text),
        Operation::Subtract => {
            text.strip_prefix('-').map_or_else(|| format!("-{text}"), |positive| format!("+{positive}"))
        }
        Operation::Multiply => format!("×{text}"),
        _ => text,
    };
    let verdict = match operation {
        _ if line.amount.as_ref() == Some(amount) && operation == effect.operation => "is the same, and counts once",
        Operation::Add | Operation::Subtract if text.starts_with('-') => "is worse",
        Operation::Cap => "is lower",
        _ => "is higher",
    };
    Some(format!("{}'s {text} {verdict}", evaluator.brief(&Datum::Pick(winner.frame.this?), Style::Words)))
}

fn operator(operation: Operation) -> &'static str {
    match operation {
        Operation::Replace => ":=",
        Operation::RaiseBase => "raise base",
        Operation::Add => "+=",
        Operation::Subtract => "-=",
        Operation::Multiply => "*=",
        Operation::Raise => "raise",
        Operation::Cap => "cap",
    }
}
