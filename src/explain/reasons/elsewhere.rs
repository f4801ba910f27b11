//! Values that are read from another character's sheet. Their lines are made on that sheet, and say whose it is.

use std::{rc::Rc, sync::Arc};

use super::{
    Reasoner,
    data::Reason,
    derivation::{Derivation, Form, Scope, Shared},
    draft::{Below, Draft},
    phrases::Mentions,
    terms::{called, made},
    wording::name_in_words,
};
use crate::{
    eval::{Elsewhere, Provenance, Trace, WorldId},
    explain::house_rules,
    program::{Datum, Role},
};

/// A read of another sheet, with the words that this one needs for it.
pub(super) struct ReadElsewhere {
    read: Arc<Elsewhere>,
    /// "Vivi's Defense"
    pub words: String,
    /// For a yes-or-no value: that it is not so, and that it is.
    pub clauses: [String; 2],
}

impl Reasoner<'_, '_> {
    /// The derivation of a term that reads another sheet.
    pub(super) fn read_elsewhere(&mut self, read: &Arc<Elsewhere>, trace: &Trace, scope: &Scope) -> Option<Shared> {
        let whose = self.evaluator.label_of_world(read.world);
        let worded = self.on_sheet_of(read.world, |this| {
            if let Some(Provenance::Formula { definition, .. }) = read.trace.provenance {
                let words = format!("{} for {whose}", this.evaluator.program[definition].about.label());
                return Some((["no", "yes"].map(|answer| format!("{words} says {answer}")), words));
            }
            let there = this.derive_there(read)?;
            let words = match there.form {
                Form::Named(key, _) => format!("{whose}'s {}", this.label_of_value(key)),
                Form::Has(_, pick) => format!("Whether {whose} has {}", this.value_in_words(&Datum::Pick(pick))),
                _ => return None,
            };
            let mut clause = |truth| match there.key().and_then(|key| key.pick) {
                Some(_) => format!("{whose}'s {}", this.fact_in_words(&there, truth, &mut Mentions::default())),
                None => this.fact_in_words(&there, truth, &mut Mentions::default()),
            };
            Some(([clause(false), clause(true)], words))
        });
        let Some((clauses, words)) = worded else { return Some(made(Form::Constant, trace, scope)) };
        let described = made(Form::Described(words.clone(), Vec::new()), trace, scope);
        Some(described.changed(|it| it.elsewhere = Some(Rc::new(ReadElsewhere { read: read.clone(), words, clauses }))))
    }

    /// The reason for a line that reads another sheet, with what stands under it there.
    pub(super) fn reason_elsewhere(&mut self, read: &ReadElsewhere, draft: Draft, levels: usize) -> Option<Reason> {
        // Words, numbers and the place of the line are all that mean the same on the other sheet.
        let plain = Draft { below: Below::Lines(Vec::new()), is_optional: false, ..draft.clone() };
        let here = self.reason(plain, levels, "")?;
        if self.evaluator.are_others_private() {
            return Some(here);
        }
        let there = self.on_sheet_of(read.read.world, |this| {
            let derivation = this.derive_there(&read.read)?;
            let own = this.line(&derivation);
            let (below, detail) = match derivation.form {
                Form::Named(..) | Form::Has(..) if draft.detail.is_empty() => (own.below, own.detail),
                _ => (Below::Reasons(derivation), draft.detail.clone()),
            };
            let value = draft.value.clone().filter(|_| draft.is_amount()).or(own.value);
            this.reason(Draft { value, below, detail, span: own.span, house_rule: own.house_rule, ..draft }, levels, "")
        })?;
        Some(Reason { value: here.value, house_rule: there.house_rule.clone().or(here.house_rule), ..there })
    }

    /// The derivation of a read on the sheet where it was made.
    fn derive_there(&mut self, Elsewhere { world, trace }: &Elsewhere) -> Option<Shared> {
        let (program, step) = (self.evaluator.program, self.evaluator.step_of(*world));
        let Some(Provenance::Formula { definition, formula, frame, arguments }) = &trace.provenance else {
            return self.read(trace, &Scope::new(step, None));
        };
        let Role::Function(parameters) = &program[*definition].role else { return None };
        let mut scope = Scope::new(step, house_rules::of_formula(self.evaluator, *definition, *formula, None));
        for (argument, (about, _)) in arguments.iter().zip(parameters) {
            let given = Derivation::new(Ok(argument.clone()), Form::Constant, about.span, None);
            scope.locals.push(called(given, name_in_words(&about.name)));
        }
        Some(match program[*formula].body.get().filter(|body| !body.broken) {
            Some(body) => self.run(&body.term, *frame, arguments, &mut scope),
            None => made(Form::Constant, trace, &scope),
        })
    }

    /// Does something on the sheet of a world, without what is remembered by this sheet's numbers.
    fn on_sheet_of<T>(&mut self, world: WorldId, work: impl FnOnce(&mut Self) -> T) -> T {
        let back = self.evaluator.enter(world);
        let own = (
            std::mem::take(&mut self.names_for_copies),
            std::mem::take(&mut self.introduced),
            self.typed_formula.take(),
        );
        let result = work(self);
        (self.names_for_copies, self.introduced, self.typed_formula) = own;
        self.evaluator.enter(back);
        result
    }

    /// Something that another character has not given.
    pub(super) fn awaited_elsewhere_in_words(&mut self, number: u32) -> String {
        let (sheet, awaited) = self.evaluator.awaited_elsewhere(number);
        let world = self.evaluator.on_sheet(sheet, |evaluator| evaluator.now());
        format!(
            "{}'s {}",
            self.evaluator.character_label(sheet),
            self.on_sheet_of(world, |it| it.awaited_in_words(awaited))
        )
    }

    /// "you have" or "you do not have", of the character whose sheet is being explained.
    pub(super) fn you_have(&self, truth: bool) -> String {
        match (self.evaluator.label_of_other(), truth) {
            (None, true) => "you have".into(),
            (None, false) => "you do not have".into(),
            (Some(other), true) => format!("{other} has"),
            (Some(other), false) => format!("{other} does not have"),
        }
    }
}
