//! The lines of a sum or a list: one for each term or item, where equal neighbours share one.

use itertools::Itertools;

use super::{
    Reasoner,
    data::ReasonOperation,
    derivation::{Condition, Form, Item, ItemName, Rival, Shared},
    draft::{Below, Draft},
    sharing::{TermLine, in_groups},
};
use crate::{program::Datum, suggest::enumeration};

/// The words for a constant that has no name.
pub(super) const FIXED_AMOUNT: &str = "a fixed amount";

impl Reasoner<'_, '_> {
    /// One line for each term of a sum that is not 0. They add up to its value.
    pub(super) fn lines_of_sum(&mut self, items: &[Item]) -> Vec<Draft> {
        let mut terms = Vec::new();
        self.collect_terms(items, false, &mut terms);
        if terms.iter().all(|(line, _)| !line.counted) {
            return [self.line_of_nothing(items)].into_iter().chain(terms.into_iter().map(|(line, _)| line)).collect();
        }
        let mut lines = in_groups(self.shared_by_equals(terms));
        if let Some(position) = lines.iter().position(is_a_starting_amount).filter(|_| lines.len() > 1) {
            lines[..=position].rotate_right(1);
            (lines[0].detail, lines[0].look.is_signed) = ("to begin with".into(), false);
        }
        let is_negative =
            |line: &Draft| line.value.as_ref().and_then(Datum::number).is_some_and(|number| number.is_negative());
        if items.iter().all(|item| item.name.is_some()) && !lines.iter().any(is_negative) {
            lines.iter_mut().for_each(|line| line.look.is_signed = false);
        }
        lines
    }

    fn collect_terms(&mut self, items: &[Item], is_negated: bool, terms: &mut Vec<TermLine>) {
        for item in items {
            let is_subtracted = item.is_subtracted != is_negated;
            let (plain, first) = match item.derivation.is_nothing() {
                true => {
                    let rivals = self.rivals_of_nothing(&item.derivation);
                    terms.extend(
                        self.lines_of_rivals(&rivals, false).into_iter().map(|line| (line.added(is_subtracted), None)),
                    );
                    continue;
                }
                false if is_subtracted => (self.plain_without_rivals(&item.derivation), terms.len()),
                false => (self.plain(&item.derivation), terms.len()),
            };
            if let Some(name) = &item.name {
                let level = if let ItemName::Level(level) = name { Some((*level, *level)) } else { None };
                terms.push((self.line_of_item(name, &item.derivation).added(is_subtracted), level));
                continue;
            }
            if let Form::Sum(inner) = &plain.form {
                crate::stack::deeper(|| self.collect_terms(inner, is_subtracted, terms));
                let (remarks, because) = self.conditions_in_words(&plain.conditions);
                for (line, _) in terms[first..].iter_mut().filter(|(line, _)| line.counted) {
                    line.detail.extend(remarks.iter().map(|remark| format!(", {remark}")));
                    line.also_because(because.clone());
                }
            } else {
                terms.push((self.line(&plain).added(is_subtracted), None));
            }
            terms.extend(
                self.lines_of_rivals(&plain.rivals, false).into_iter().map(|line| (line.added(is_subtracted), None)),
            );
        }
    }

    /// What a term would have given, if a condition had not limited it to 0.
    pub(super) fn rivals_of_nothing(&mut self, term: &Shared) -> Vec<Rival> {
        let mut term = self.plain(term);
        if let Some(start) = term.key().and_then(|key| self.formula_alone(key, &term)) {
            term = start.in_place_of(&term);
        }
        let is_telling = |condition: &&Condition| matches!(condition, Condition::Test { is_routine: false, .. });
        let conditions = term.conditions.iter().filter(is_telling).cloned().collect_vec();
        let rivals = term.rivals.iter().filter(|rival| !conditions.is_empty() && !rival.loser.is_nothing());
        rivals.map(|rival| Rival { loser: rival.loser.under(conditions.clone()), ..rival.clone() }).collect()
    }

    /// The one line of a sum whose terms are all 0. It names them.
    fn line_of_nothing(&mut self, items: &[Item]) -> Draft {
        let mut lines = Vec::new();
        for item in items.iter().filter(|item| item.name.is_some() || !item.derivation.is_fixed) {
            lines.push(match &item.name {
                Some(name) => self.line_of_item(name, &item.derivation),
                None => self.line(&item.derivation),
            });
        }
        let names =
            lines.iter().map(|line| line.subject.clone()).filter(|name| !name.is_empty()).unique().collect_vec();
        let mut line = Draft::new("", Some(Datum::Int(0)), ReasonOperation::Add);
        line.detail = match names.len() {
            1..=4 => format!("nothing from {}", enumeration(names, "or")),
            _ => "nothing adds to it".into(),
        };
        line.look.is_summed_up = true;
        Draft { below: Below::Lines(lines), ..line }
    }
}

/// Whether a line is a constant without a name that a sum can be said to start from.
pub(super) fn is_a_starting_amount(line: &Draft) -> bool {
    let is_negative = line.value.as_ref().and_then(Datum::number).is_some_and(|number| number.is_negative());
    line.detail == FIXED_AMOUNT && line.counted && line.because.is_none() && !is_negative
}
