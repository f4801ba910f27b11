//! The lines of the items of a list or a sum, each by its name.

use itertools::Itertools;

use super::{
    Reasoner,
    derivation::{Condition, Form, Item, ItemName, Shared, ValueKey, is_amount},
    draft::{Below, Draft},
    phrases::{LONGEST_INLINE, Mentions},
    sharing::is_alike,
};
use crate::program::{Datum, PickId, Role};

impl Reasoner<'_, '_> {
    /// One line for each item of a list.
    pub(super) fn lines_of_items(&mut self, items: &[Item]) -> Vec<Draft> {
        let (mut lines, mut mentions) = (Vec::new(), Mentions::default());
        for (position, item) in items.iter().enumerate() {
            let (derivation, pick) = (&item.derivation, item.derivation.value.as_ref().ok().and_then(Datum::pick));
            // What put a pick into the list is the one thing to say of it.
            let with_every_test = derivation.changed(|copy| {
                for condition in &mut copy.conditions {
                    if let Condition::Test { is_routine, .. } = condition {
                        *is_routine = false;
                    }
                }
            });
            let is_amount = derivation.value.as_ref().is_ok_and(is_amount);
            lines.push(match (&item.name, pick) {
                (Some(name), _)
                    if pick.is_none_or(|pick| *name != ItemName::Pick(pick)) && is_amount == pick.is_none() =>
                {
                    self.line_of_item(name, derivation)
                }
                (_, None) if is_amount && self.plain(derivation).key().is_none() => {
                    let line = self.line_of_item(&ItemName::Words(ordinal(position + 1)), derivation);
                    if line.look.is_summed_up {
                        self.phrase(derivation, &mut mentions);
                    }
                    line
                }
                _ => {
                    let plain = self.plain_without_rivals(if pick.is_some() { &with_every_test } else { derivation });
                    let mut line = self.line(&plain);
                    if matches!(plain.form, Form::Constant) && (line.because.is_some() || items.len() > 1) {
                        line.detail.clear();
                    }
                    line
                }
            });
        }
        let shared =
            lines.into_iter().dedup_by_with_count(|one, other| is_alike(one, other) && one.subject == other.subject);
        let with_count = |(count, mut line): (usize, Draft)| {
            if count > 1 {
                line.detail += &format!(
                    "{}{count} times",
                    if line.subject.is_empty() && line.detail.is_empty() { "" } else { ", " }
                );
            }
            line
        };
        // What the numbers of a list are made of stands once, after them.
        let mentions = Mentions { sources: mentions.sources, ..Mentions::default() };
        let is_listed = |key| items.iter().any(|item| item.derivation.key() == Some(key));
        let mut sources = self.lines_of_mentions(&mentions);
        sources.retain(|line| !matches!(&line.below, Below::Reasons(source) if source.key().is_some_and(is_listed)));
        let made_of = (!sources.is_empty()).then(|| Draft {
            below: Below::Lines(sources),
            is_optional: true,
            ..Draft::remark("These are made from")
        });
        shared.map(with_count).chain(made_of).collect()
    }

    /// The line of an item, by its name.
    pub(super) fn line_of_item(&mut self, name: &ItemName, derivation: &Shared) -> Draft {
        let (subject, owner) =
            (self.name_of_item(name), if let ItemName::Pick(pick) = name { Some(*pick) } else { None });
        let mut inner = self.plain(derivation);
        if owner.is_none()
            && let Some(start) = inner.key().and_then(|key| self.formula_alone(key, &inner))
            && let start = self.plain(&start)
            && matches!(start.form, Form::Sum(_) | Form::Bound(_) | Form::Phrase(_))
        {
            inner = start.in_place_of(&inner);
        }
        if owner.is_none() && matches!(inner.form, Form::Sum(_)) {
            // The conditions of a sum stand under it, and not on each of many lines.
            let mut line = self.line_by_name(subject, None, &inner.changed(|copy| copy.conditions.clear()));
            line.below = Below::Reasons(inner.clone());
            return self.summed_up(line, &inner);
        }
        let line = self.line_by_name(subject, owner, &inner);
        self.summed_up(line, &inner)
    }

    /// Puts the arithmetic of an item on its own line, where that is short.
    fn summed_up(&mut self, mut line: Draft, inner: &Shared) -> Draft {
        let has_items = matches!(&inner.form, Form::Sum(items) if items.iter().any(|item| item.name.is_some()));
        if line.detail.is_empty()
            && inner.key().is_none()
            && inner.elsewhere.is_none()
            && !matches!(inner.form, Form::Constant)
            && !has_items
        {
            let mut mentions = Mentions::default();
            let words = self.operand(inner, false, &mut mentions);
            if words.chars().count() <= LONGEST_INLINE && inner.rivals.iter().all(|rival| rival.met_a_limit) {
                (line.detail, line.look.is_summed_up) = (format!(": {words}"), true);
                // The line stands for those under it, so it names their house rule too.
                let of_source = |source: &Shared| self.account(source.key()?, &source.value).house_rule;
                line.house_rule =
                    line.house_rule.or(mentions.house_rule).or_else(|| mentions.sources.iter().find_map(of_source));
            }
        }
        line
    }

    /// A line with this subject for a derivation. The label of a field of `owner` would say nothing more.
    pub(super) fn line_by_name(&mut self, subject: String, owner: Option<PickId>, derivation: &Shared) -> Draft {
        let is_own = |key: ValueKey| owner.is_some() && key.pick == owner;
        let has_rivals = derivation.rivals.iter().any(|rival| !rival.loser.is_nothing());
        self.introduced.extend(owner);
        let mut line = self.line(derivation);
        match derivation.key() {
            _ if !has_rivals && derivation.elsewhere.is_some() => {
                // "Vivi's Defense" says whose it is already.
                if line.subject.starts_with(&subject) {
                    return line;
                }
                line.detail = format!(": {}{}", line.subject, line.detail);
            }
            Some(key) if !has_rivals && is_own(key) => (line.detail, line.look.is_summed_up) = (String::new(), false),
            Some(ValueKey { definition, pick: Some(pick), .. })
                if !has_rivals && matches!(self.evaluator.program[definition].role, Role::Copies) =>
            {
                let counted = self.owner_in_words(pick);
                if counted != subject {
                    line.detail = format!(": {counted}{}", line.detail);
                }
            }
            Some(_) if !has_rivals => line.detail = format!(": {}{}", line.subject, line.detail),
            _ => {
                let unconditional = derivation.changed(|copy| copy.conditions.clear());
                let lines = if derivation.key().is_some() {
                    Below::Lines(self.lines_of(&unconditional))
                } else {
                    Below::Reasons(unconditional)
                };
                (line.detail, line.below, line.look.is_summed_up) = (String::new(), lines, false);
                line.because = self.conditions_in_words(&derivation.conditions).1;
            }
        }
        Draft { subject, ..line }
    }
}

fn ordinal(number: usize) -> String {
    let words = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth", "Ninth", "Tenth"];
    words.get(number - 1).map_or_else(|| format!("Number {number}"), |word| (*word).into())
}
