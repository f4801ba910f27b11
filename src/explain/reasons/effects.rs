//! The lines of a value with a label: where it starts, and then the effects on it.

use itertools::Itertools;

use super::{
    Reasoner,
    data::ReasonOperation,
    derivation::{Condition, Form, Item, Shared, ValueKey, is_amount, is_nothing},
    draft::{Below, Draft, combined},
    sums::is_a_starting_amount,
    values::{Account, other_name_for},
};
use crate::{
    eval::{Ledger, LedgerLine, Status},
    explain::effects::outranked_by,
    explain::house_rules,
    program::{Datum, Infix, Operation, Type},
};

impl Reasoner<'_, '_> {
    /// The lines under a value with a label.
    pub(super) fn lines_of_value(&mut self, key: ValueKey, read: &Shared) -> Vec<Draft> {
        let account = self.account(key, &read.value);
        if account.shown.is_empty() {
            return match (&account.start, &read.value) {
                (Some(start), _) if other_name_for(key, start).is_some() => {
                    crate::stack::deeper(|| self.lines_under(start))
                }
                (Some(start), _) => self.lines_of(start),
                (None, Err(fault)) => vec![Draft::remark(self.fault_in_words(fault))],
                (None, Ok(_)) => Vec::new(),
            };
        }
        let mut lines = account.start.as_ref().map(|start| self.lines_of_start(&account, start)).unwrap_or_default();
        let effects = account.shown.iter().map(|position| (self.line_of_effect(key, &account.ledger, *position), None));
        let effects = effects.collect_vec();
        lines.extend(self.shared_by_equals(effects).into_iter().map(|(line, _)| line));
        if lines.iter().all(|line| !line.counted) && read.value.is_ok() {
            let operation = if read.value == Ok(Datum::Int(0)) { ReasonOperation::Add } else { ReasonOperation::Set };
            let start = Draft::new("", read.value.clone().ok(), operation);
            lines.insert(0, Draft { detail: "to begin with".into(), span: Some(account.span), ..start });
        }
        self.note_what_was_changed(key, read, &mut lines);
        lines
    }

    /// The lines for where a value starts, which its effects go on from.
    fn lines_of_start(&mut self, account: &Account, start: &Shared) -> Vec<Draft> {
        let program = self.evaluator.program;
        let offers_more = |line: &&LedgerLine| {
            line.status == Status::Applied && program[line.effect].operation == Operation::RaiseBase
        };
        let better = account.ledger.lines.iter().find(offers_more).and_then(|line| line.amount.as_ref());
        let is_amount = start.value.as_ref().is_ok_and(is_amount);
        let mut lines = match &start.form {
            _ if start.is_nothing() && self.rivals_of_nothing(start).is_empty() => return Vec::new(),
            _ if start.value.is_err() => return self.lines_of(start),
            _ if is_amount && better.is_none() => {
                let mut lines = self.lines_of_sum(&[Item::unnamed(start.clone())]);
                lines.retain(|line| line.value != Some(Datum::Int(0)));
                lines
            }
            _ => {
                let plain = self.plain_without_rivals(start);
                let operation = if is_amount { ReasonOperation::Add } else { ReasonOperation::Set };
                vec![Draft { operation, ..self.line(&plain) }]
            }
        };
        if let [only] = lines.as_mut_slice()
            && (is_a_starting_amount(only) || (matches!(start.form, Form::Constant) && only.subject.is_empty()))
        {
            only.detail = account.origin.clone().unwrap_or_else(|| "to begin with".into());
            only.look.is_signed = false;
        }
        if let Some(better) = better {
            let because = format!("{} is higher, and only one starting value counts", self.value_in_words(better));
            lines.iter_mut().for_each(|line| (line.counted, line.because) = (false, Some(because.clone())));
        }
        lines
    }

    /// Says on a minimum or a maximum what the value would have been, and on the last factor that it is rounded.
    fn note_what_was_changed(&mut self, key: ValueKey, read: &Shared, lines: &mut [Draft]) {
        let is_whole = *self.evaluator.program[key.definition].ty().required() != Type::Number;
        let mut total = Some(Datum::Int(0)).filter(|_| read.value.is_ok());
        let mut counted = lines.iter_mut().filter(|line| line.counted && !line.look.is_remark).peekable();
        let mut has_fraction = false;
        while let Some(line) = counted.next() {
            total = match (line.operation, total.zip(line.value.clone())) {
                (ReasonOperation::Add, Some((total, amount))) => combined(Infix::Add, &total, &amount),
                (ReasonOperation::Raise | ReasonOperation::Cap, Some((total, limit))) if !is_nothing(&total) => {
                    let way = if line.operation == ReasonOperation::Cap { "down" } else { "up" };
                    line.detail += &format!(", {way} from {}", self.value_in_words(&total));
                    Some(limit).filter(|_| total.number().is_some())
                }
                (ReasonOperation::Set, _) => line.value.clone(),
                _ => None,
            };
            has_fraction |= line.operation == ReasonOperation::Multiply && matches!(line.value, Some(Datum::Number(_)));
            if is_whole && has_fraction && counted.peek().is_none_or(|next| next.operation != ReasonOperation::Multiply)
            {
                line.detail += ", rounded down";
                has_fraction = false;
            }
        }
    }

    fn line_of_effect(&mut self, target: ValueKey, ledger: &Ledger, position: usize) -> Draft {
        let (program, entry) = (self.evaluator.program, &ledger.lines[position]);
        let (effect, source) = (&program[entry.effect], entry.frame.this);
        let name = source.map(|pick| self.value_in_words(&Datum::Pick(pick))).unwrap_or_default();
        let (mut scope, mut conditions) = self.scope_of_effect(entry);
        let mut line = Draft::new(name.clone(), None, ReasonOperation::From);
        let (mut test, mut is_worked_out) = (None, false);
        if !matches!(entry.status, Status::Failed(_)) {
            let amount = self.run(&effect.amount, entry.frame, &entry.locals, &mut scope);
            if amount.value.is_err() && entry.amount.is_some() {
                self.note_failed_rerun();
            }
            let amount = self.plain(&amount);
            is_worked_out = !amount.is_fixed;
            line = self.line_by_name(name, source, &amount);
            // What a pick does to its own field is better known by what it adds.
            if source == target.pick && amount.key().is_some() && amount.rivals.is_empty() {
                line = self.line(&amount);
            }
            test = effect.when.as_ref().map(|when| self.run(when, entry.frame, &entry.locals, &mut scope));
        }
        if let Some(bonus) = effect.bonus.filter(|bonus| program[*bonus].about.label() != line.subject) {
            line.detail.insert_str(0, &format!(", {}", program[bonus].about.label()));
        }
        (line.span, line.house_rule) = (Some(effect.clause.span), scope.house_rule.or(line.house_rule));
        line = line.added(effect.operation == Operation::Subtract);
        line.operation = operation_of(effect.operation);
        let why_not = match &entry.status {
            Status::Applied => {
                // A fixed amount has no other reason than its condition.
                let is_routine = is_worked_out && test.as_ref().is_some_and(|test| self.only_asks_what_is_there(test));
                conditions.extend(test.map(|test| Condition::Test { test, is_routine }));
                line.also_because(self.conditions_in_words(&conditions).1);
                return self.with_how_factors_stack(line, ledger, entry);
            }
            Status::Inactive => match test.and_then(|test| self.opposite_in_words(&test)) {
                Some(opposite) => format!("only when {opposite}"),
                None => "the rules switch it off".into(),
            },
            Status::Outranked(winner) => {
                outranked_by(self.evaluator, entry, &ledger.lines[*winner]).unwrap_or_default()
            }
            Status::Needless(value) => format!("it is {} already", self.value_in_words(value)),
            Status::NothingToChange => "there is no value to change".into(),
            Status::Failed(fault) => self.fault_in_words(fault),
            Status::Removed(removal) => {
                (line.span, line.house_rule) = (Some(*removal), house_rules::of_removal(program, *removal));
                line.house_rule
                    .map_or("it is removed".into(), |book| format!("{} removes it", program[book].about.label()))
            }
        };
        if line.value.is_none() {
            line.below = Below::Lines(Vec::new());
        }
        Draft { counted: false, because: Some(why_not), ..line }
    }

    /// Says where the factors of one type add up, so that ×2 and ×3 make ×4.
    fn with_how_factors_stack(&mut self, mut line: Draft, ledger: &Ledger, entry: &LedgerLine) -> Draft {
        let (program, world) = (self.evaluator.program, entry.frame.world);
        let effect = &program[entry.effect];
        let is_alike = |other: &&LedgerLine| {
            let own = &program[other.effect];
            other.status == Status::Applied && (own.operation, own.bonus) == (Operation::Multiply, effect.bonus)
        };
        if let (Operation::Multiply, Some(bonus), 2..) =
            (effect.operation, effect.bonus, ledger.lines.iter().filter(is_alike).count())
        {
            let (field, span) = (program.built_in.factors, effect.clause.span);
            let (rule, _) =
                self.evaluator.ask(world, span, |evaluator| evaluator.value(world, field, Some(bonus.into()), span));
            if rule
                .ok()
                .and_then(|rule| rule.pick())
                .is_some_and(|rule| program[self.evaluator.entry_of(rule)].about.name == "Sum")
            {
                line.detail += " (such factors add up: ×2 and ×3 make ×4)";
            }
        }
        line
    }
}

fn operation_of(operation: Operation) -> ReasonOperation {
    match operation {
        Operation::Replace | Operation::RaiseBase => ReasonOperation::Set,
        Operation::Add | Operation::Subtract => ReasonOperation::Add,
        Operation::Multiply => ReasonOperation::Multiply,
        Operation::Raise => ReasonOperation::Raise,
        Operation::Cap => ReasonOperation::Cap,
    }
}
