//! Turns a derivation into lines: one that stands for it, or all that stand under it.

use itertools::Itertools;

use super::{
    Reasoner,
    conditions::asks_for_a_sign,
    data::ReasonOperation,
    derivation::{Condition, Extreme, Form, Shared},
    draft::{Below, Draft},
    phrases::{LONGEST_INLINE, Mentions},
    sums::FIXED_AMOUNT,
};
use crate::program::Datum;

impl Reasoner<'_, '_> {
    /// The lines under the title of an explanation. There is at least one.
    pub(super) fn lines_of_the_answer(&mut self, answer: &Shared) -> Vec<Draft> {
        let is_bare = answer.conditions.is_empty() && answer.rivals.is_empty();
        let mut lines =
            if answer.key().is_some() && is_bare { self.lines_under(answer) } else { self.lines_of(answer) };
        if let [only] = lines.as_mut_slice()
            && let Below::Reasons(other) = &only.below
            && let Some(key) = other.key().filter(|_| only.detail.is_empty() && self.lines_under(other).is_empty())
        {
            only.detail = format!(", {}", self.origin_in_words(key, other));
        }
        if !lines.is_empty() {
            return lines;
        }
        let mut line = self.only_line(answer);
        if let Some(key) = answer.key() {
            (line.subject, line.detail) = (String::new(), self.origin_in_words(key, answer));
        }
        vec![line]
    }

    /// The lines under the line that stands for a derivation.
    pub(super) fn lines_under(&mut self, derivation: &Shared) -> Vec<Draft> {
        match &derivation.form {
            Form::Named(key, _) => {
                self.introduced.extend(key.pick);
                let mut lines = self.lines_of_value(*key, derivation);
                // A constant of an entry is explained by why it is that entry's.
                if let Some(owner) = derivation.owner.as_ref().filter(|_| lines.is_empty())
                    && self.is_decided_by_the_rules(owner)
                {
                    lines.push(self.line(owner));
                }
                lines
            }
            _ => self.lines_of(derivation),
        }
    }

    /// Whether a table or a condition gave a value, and not the character.
    fn is_decided_by_the_rules(&mut self, value: &Shared) -> bool {
        let Some(formula) = value.key().and_then(|key| self.formula_alone(key, value)) else { return false };
        matches!(formula.form, Form::Described(..))
            || (matches!(formula.form, Form::Constant) && !formula.conditions.is_empty())
    }

    /// The lines that say how a derivation's value comes about. A constant has none.
    pub(super) fn lines_of(&mut self, derivation: &Shared) -> Vec<Draft> {
        let derivation = self.plain(derivation);
        let mut lines = match (&derivation.form, &derivation.value) {
            (form, Err(fault)) if !matches!(form, Form::Named(..)) && derivation.elsewhere.is_none() => {
                let mut lines = derivation.parts().into_iter().map(|part| self.line(part)).collect_vec();
                if derivation.parts().iter().all(|part| part.value.is_ok()) {
                    lines.push(Draft { span: Some(derivation.span), ..Draft::remark(self.fault_in_words(fault)) });
                }
                return lines;
            }
            (Form::Sum(items), _) => self.lines_of_sum(items),
            (Form::List(items), _) if !items.is_empty() => self.lines_of_list(items, &derivation),
            (Form::Text(pieces), _) if !derivation.bare().is_fixed => self.lines_of_text(pieces, &derivation),
            (Form::Constant | Form::List(_) | Form::Text(_), _) if derivation.rivals.is_empty() => {
                let facts = self.lines_of_facts(&derivation.conditions);
                let constant = Draft { because: None, ..self.only_line(&derivation) };
                return match facts.as_slice() {
                    [fact] if constant.is_amount() => {
                        vec![Draft { because: fact.because.clone(), below: fact.below.clone(), ..constant }]
                    }
                    [_, ..] if constant.is_amount() => [constant].into_iter().chain(facts).collect(),
                    _ => facts,
                };
            }
            (Form::Comparison(..) | Form::Not(_) | Form::Junction(..) | Form::Claim(..), _) => {
                return self.lines_of_facts(&[Condition::Test { test: derivation.clone(), is_routine: false }]);
            }
            _ => {
                let rivals = self.lines_of_rivals(&derivation.rivals, derivation.is_nothing());
                return [self.only_line(&derivation)].into_iter().chain(rivals).collect();
            }
        };
        lines.extend(self.lines_of_rivals(&derivation.rivals, derivation.is_nothing()));
        let (remarks, because) = self.conditions_in_words(&derivation.conditions);
        let closing = remarks.into_iter().map(Draft::remark).chain(because.map(Draft::condition));
        lines.extend(closing.map(|line| Draft {
            span: Some(derivation.span),
            house_rule: derivation.house_rule,
            ..line
        }));
        lines
    }

    /// The line of a derivation that is all there is to a value.
    fn only_line(&mut self, derivation: &Shared) -> Draft {
        let mut line = self.line(derivation);
        // The line above names the value already, so a long phrase goes without its function's label.
        if matches!(derivation.form, Form::Phrase(_)) && line.detail.chars().count() > LONGEST_INLINE / 2 {
            line.subject.clear();
        }
        line.operation = match derivation.form {
            Form::Phrase(_) | Form::Described(..) | Form::Has(..) => ReasonOperation::From,
            _ if line.is_amount() => ReasonOperation::Add,
            _ => ReasonOperation::Set,
        };
        line
    }

    /// One line for a derivation, with its conditions but without its rivals.
    pub(super) fn line(&mut self, derivation: &Shared) -> Draft {
        let mut line = Draft::new("", derivation.value.clone().ok(), ReasonOperation::From);
        (line.span, line.house_rule) = (Some(derivation.span), derivation.house_rule);
        let mut mentions = Mentions { conditions: derivation.conditions.clone(), ..Mentions::default() };
        match &derivation.form {
            _ if let Some(read) = &derivation.elsewhere => {
                (line.subject, line.below) = (read.words.clone(), Below::Elsewhere(read.clone()));
            }
            Form::Named(key, _) => self.name_line(&mut line, *key, derivation),
            Form::Constant => match (&derivation.name, derivation.house_rule) {
                _ if !line.is_amount() => line.detail = "as the rules give it".into(),
                (_, Some(book)) => line.subject = self.evaluator.program[book].about.label(),
                (Some(name), None) => line.subject.clone_from(name),
                (None, None) => line.detail = FIXED_AMOUNT.into(),
            },
            Form::Bound(Extreme::Highest) => line.detail = "the least that it can be".into(),
            Form::Bound(Extreme::Lowest) => line.detail = "the most that it can be".into(),
            Form::Has(world, pick) => {
                line.subject = self.value_in_words(&Datum::Pick(*pick));
                line.detail = format!(", {}", self.how_taken(*world, *pick));
            }
            Form::Described(words, sources) => {
                *if words.starts_with(char::is_uppercase) { &mut line.subject } else { &mut line.detail } =
                    words.clone();
                let sources = sources.iter().map(|source| self.plain_without_rivals(source)).collect_vec();
                line.below = Below::Lines(sources.iter().map(|source| self.line(source)).collect());
            }
            Form::Sum(_) | Form::List(_) | Form::Text(_) => {
                let is_sum = matches!(derivation.form, Form::Sum(_));
                let words = is_sum.then(|| self.phrase(derivation, &mut Mentions::default()));
                match words.filter(|words| words.chars().count() <= LONGEST_INLINE) {
                    Some(words) => (line.detail, line.look.is_summed_up) = (words, true),
                    None if is_sum => line.subject = self.label_of_operand(derivation),
                    None => {}
                }
                line.below = Below::Reasons(derivation.bare());
            }
            _ => {
                line.detail = self.phrase(derivation, &mut mentions);
                if let Some(name) = derivation
                    .telling_name()
                    .filter(|name| !line.detail.starts_with(name) && !line.detail.starts_with("the chance"))
                {
                    (line.subject, line.detail) = (name.into(), format!(": {}", line.detail));
                }
                line.below = Below::Lines(self.lines_of_mentions(&mentions));
                line.house_rule = line.house_rule.or(mentions.house_rule);
                mentions
                    .conditions
                    .retain(|condition| !condition.test().is_some_and(|test| asks_for_a_sign(test, derivation)));
            }
        }
        let (remarks, because) = self.conditions_in_words(&mentions.conditions);
        line.detail.extend(remarks.iter().map(|remark| format!(", {remark}")));
        line.because = because;
        line
    }
}
