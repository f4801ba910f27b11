//! The words on the line of a value with a label, which say where it comes from.

use itertools::Itertools;

use super::{
    Reasoner,
    derivation::{Form, Shared, ValueKey},
    draft::{Below, Draft},
    phrases::Mentions,
    values::other_name_for,
    wording::lower_case,
};
use crate::{
    program::{Owner, Role},
    words::with_article,
};

impl Reasoner<'_, '_> {
    /// Makes a line that of a value with a label.
    pub(super) fn name_line(&mut self, line: &mut Draft, key: ValueKey, read: &Shared) {
        let account = self.account(key, &read.value);
        line.subject = self.label_of_operand(read);
        line.below = Below::Reasons(read.bare());
        if line.house_rule.is_none() {
            (line.span, line.house_rule) = (Some(account.span), account.house_rule);
        }
        let is_level = matches!(self.evaluator.program[key.definition].role, Role::Level);
        if let Err(fault) = &read.value {
            line.detail = format!(": {}", self.fault_in_words(fault));
        } else if let Some(origin) = self.origin_handed_on(key, read).filter(|_| !is_level) {
            line.detail = format!(", {origin}");
        } else if let Some(source) = self.only_source_in_words(key, read) {
            (line.detail, line.look.is_summed_up) = (format!(", from {source}"), true);
        }
    }

    /// Where a value comes from that has no formula to speak of.
    pub(super) fn origin_in_words(&mut self, key: ValueKey, read: &Shared) -> String {
        let (program, account) = (self.evaluator.program, self.account(key, &read.value));
        if let Some(origin) = self.origin_handed_on(key, read).or_else(|| account.origin.clone()) {
            return origin;
        }
        if let Err(fault) = &read.value {
            return self.fault_in_words(fault);
        }
        if read.is_nothing() && !program[key.definition].effects().is_empty() {
            return "nothing adds to it".into();
        }
        let Some(pick) = key.pick else { return "as the rules give it".into() };
        let (definition, entry) = (&program[key.definition], self.evaluator.entry_of(pick));
        let is_own = definition.owner == Owner::Entry(entry)
            || definition.extras.as_ref().is_some_and(|extras| extras.overrides.contains_key(&Owner::Entry(entry)));
        match read.value {
            _ if is_own => format!("as the rules give it for {}", program[entry].about.label()),
            _ if read.is_nothing() => format!("the rules give nothing for {}", program[entry].about.label()),
            _ => format!("as the rules give it for {}", with_article(&self.kind_in_words(program[entry].kind))),
        }
    }

    /// How the character gave a value, also where the value is only another name for what the character gave.
    pub(super) fn origin_handed_on(&mut self, key: ValueKey, read: &Shared) -> Option<String> {
        let start = self.formula_alone(key, read)?;
        let own = self.account(key, &read.value).origin.clone();
        own.or_else(|| crate::stack::deeper(|| self.origin_handed_on(other_name_for(key, &start)?, &start)))
    }

    /// "a score of 8", for a field that is computed from one other field of its pick and from nothing else.
    fn only_source_in_words(&mut self, key: ValueKey, read: &Shared) -> Option<String> {
        let start = self.formula_alone(key, read).filter(|start| matches!(start.form, Form::Sum(_)))?;
        let mut mentions = Mentions::default();
        self.phrase(&start, &mut mentions);
        let source = mentions.sources.into_iter().exactly_one().ok()?;
        let field =
            source.key().filter(|field| field.pick == key.pick && key.pick.is_some() && field.world == key.world)?;
        let definition = &self.evaluator.program[field.definition];
        let (label, value) = (lower_case(&definition.about.label()), self.value_in_words(source.value.as_ref().ok()?));
        let is_countable = !label.ends_with('s') && !label.contains(' ');
        (is_countable && source.value != read.value).then(|| format!("{} of {value}", with_article(&label)))
    }
}
