//! Conditions in words: "you are not flat-footed", "Level (8) is at least 3".

use itertools::Itertools;

use super::{
    Reasoner,
    derivation::{Condition, Derivation, Form, Shared, ValueKey},
    phrases::Mentions,
    values::BY_DEFAULT,
    wording::{lower_case, reads_as_an_adjective},
};
use crate::{
    program::{Datum, Infix, Role, Type},
    suggest::enumeration,
};

impl Reasoner<'_, '_> {
    /// The single facts that settled a test. Those that no character could change are left out.
    pub(super) fn facts(&mut self, test: &Shared) -> Vec<Shared> {
        crate::stack::deeper(|| {
            let mut facts =
                test.conditions.iter().filter_map(Condition::test).flat_map(|test| self.facts(test)).collect_vec();
            match &test.form {
                Form::Constant => {}
                _ if test.is_fixed => {}
                Form::Comparison(_, left, right) if left.key().is_none() && right.value == Ok(Datum::text("")) => {}
                Form::Not(inner) => facts.extend(self.facts(inner)),
                Form::Junction(_, parts) => facts.extend(parts.iter().flat_map(|part| self.facts(part)).collect_vec()),
                // A yes-or-no value that stands for one fact is said as that fact.
                Form::Named(key, circumstance) if circumstance.is_empty() => {
                    let is_computed = matches!(self.evaluator.program[key.definition].role, Role::Value);
                    let start = self.formula_alone(*key, test).filter(|_| is_computed);
                    let inner = start.and_then(|start| self.single_fact(*key, &start));
                    facts.push(inner.unwrap_or_else(|| test.bare()));
                }
                _ => facts.push(test.bare()),
            }
            facts
        })
    }

    fn single_fact(&mut self, key: ValueKey, formula: &Shared) -> Option<Shared> {
        if !self.single_facts.contains_key(&key) {
            let fact = self.facts(formula).into_iter().exactly_one().ok();
            self.single_facts.insert(key, fact);
        }
        self.single_facts[&key].clone()
    }

    /// The words for these conditions: their remarks, and what follows "because".
    pub(super) fn conditions_in_words(&mut self, conditions: &[Condition]) -> (Vec<String>, Option<String>) {
        let (mut remarks, mut clauses) = (Vec::new(), Vec::new());
        for condition in conditions {
            match condition {
                Condition::Remark(words) => remarks.push(words.clone()),
                Condition::Test { is_routine: true, .. } if !self.shows_all => {}
                Condition::Test { test, .. } => {
                    for fact in self.facts(test) {
                        clauses.push(self.fact_in_words(&fact, fact.holds(), &mut Mentions::default()));
                    }
                }
            }
        }
        (remarks, (!clauses.is_empty()).then(|| enumeration(clauses.into_iter().unique(), "and")))
    }

    /// What would have to be so for a test to come out the other way.
    pub(super) fn opposite_in_words(&mut self, test: &Shared) -> Option<String> {
        let facts = self.facts(test);
        let clauses = facts.iter().map(|fact| self.fact_in_words(fact, !fact.holds(), &mut Mentions::default()));
        (!facts.is_empty()).then(|| enumeration(clauses.unique(), "or"))
    }

    /// A test as it came out. One on dice, whose value is a chance, is said as it is written.
    pub(super) fn statement(&mut self, test: &Shared, mentions: &mut Mentions) -> String {
        let facts = if matches!(test.value, Ok(Datum::Bool(_))) { self.facts(test) } else { Vec::new() };
        match &test.form {
            _ if !facts.is_empty() => enumeration(
                facts.iter().map(|fact| self.fact_in_words(fact, fact.holds(), mentions)).collect_vec(),
                "and",
            ),
            Form::Not(inner) if matches!(test.value, Ok(Datum::Bool(_))) => self.statement(inner, mentions),
            Form::Not(inner) => format!("it is not so that {}", self.statement(inner, mentions)),
            Form::Junction(operator, parts) if !parts.is_empty() => {
                let clauses = parts.iter().map(|part| self.statement(part, mentions)).collect_vec();
                enumeration(clauses, if *operator == Infix::And { "and" } else { "or" })
            }
            _ => self.fact_in_words(test, test.value != Ok(Datum::Bool(false)), mentions),
        }
    }

    /// That a fact is so, or with `truth` false that it is not, whichever is really the case.
    pub(super) fn fact_in_words(&mut self, fact: &Shared, truth: bool, mentions: &mut Mentions) -> String {
        let not = if truth { "" } else { "not " };
        match &fact.form {
            _ if let Some(read) = &fact.elsewhere => {
                mentions.sources.push(fact.clone());
                read.clauses[usize::from(truth)].clone()
            }
            Form::Has(_, pick) => format!("{} {}", self.you_have(truth), self.value_in_words(&Datum::Pick(*pick))),
            Form::Named(key, circumstance) => {
                mentions.sources.push(fact.clone());
                self.flag_in_words(key.definition, key.pick, truth) + circumstance
            }
            Form::Claim(subject, words) => format!("{} is {not}{words}", self.side(subject, true, mentions)),
            Form::Comparison(operator, left, right)
                if let Some(words) = self.presence(*operator, truth, left, right, mentions) =>
            {
                words
            }
            Form::Comparison(operator, left, right) => {
                let swaps = left.is_fixed && !right.is_fixed && !matches!(operator, Infix::In | Infix::Is);
                let (operator, left, right) =
                    if swaps { (mirrored(*operator), right, left) } else { (*operator, left, right) };
                self.comparison(if truth { operator } else { negated(operator) }, truth, left, right, mentions)
            }
            Form::Described(words, _) => format!("{words} says {}", if truth { "yes" } else { "no" }),
            Form::Junction(..) => "there is nothing to ask it of".into(),
            _ => format!("it is {not}so"),
        }
    }

    fn comparison(
        &mut self,
        operator: Infix,
        truth: bool,
        left: &Shared,
        right: &Shared,
        mentions: &mut Mentions,
    ) -> String {
        let is_same = left.value == right.value;
        let relation = match operator {
            Infix::AtMost | Infix::AtLeast if is_same && right.is_fixed => "is",
            Infix::Equal => "is",
            Infix::NotEqual => "is not",
            Infix::Less => "is below",
            Infix::AtMost => "is at most",
            Infix::Greater => "is above",
            Infix::AtLeast => "is at least",
            Infix::In => {
                if truth {
                    "is among"
                } else {
                    "is not among"
                }
            }
            _ => {
                if truth {
                    "is"
                } else {
                    "is not"
                }
            }
        };
        let repeats_itself = is_same && right.is_fixed && matches!(relation, "is" | "is not");
        let left = self.side(left, !repeats_itself, mentions);
        format!("{left} {relation} {}", self.side(right, operator != Infix::In, mentions))
    }

    /// A comparison that asks whether something is there: with `none`, with `true`, or of copies with 0.
    fn presence(
        &mut self,
        operator: Infix,
        truth: bool,
        left: &Shared,
        right: &Shared,
        mentions: &mut Mentions,
    ) -> Option<String> {
        let (value, other) = (left.value.as_ref().ok()?, right.value.as_ref().ok().filter(|_| right.is_fixed)?);
        let (key, operator) = (left.key()?, if truth { operator } else { negated(operator) });
        let definition = &self.evaluator.program[key.definition];
        let is_there = match (operator, other) {
            (Infix::Greater | Infix::NotEqual | Infix::AtMost | Infix::Equal, Datum::Int(0))
                if matches!(definition.role, Role::Copies) =>
            {
                let have = self.you_have(matches!(operator, Infix::Greater | Infix::NotEqual));
                return Some(format!("{have} {}", self.owner_in_words(key.pick?)));
            }
            (Infix::Equal | Infix::NotEqual, _) if other.items().is_empty() => operator == Infix::NotEqual,
            (Infix::Equal | Infix::NotEqual, Datum::Bool(_)) if (operator == Infix::Equal) == (value == other) => {
                *value != Datum::None
            }
            _ => return None,
        };
        mentions.sources.push(left.bare());
        let (label, owner) = (definition.about.label(), key.pick.map(|pick| self.owner_in_words(pick)));
        Some(match (value, owner) {
            (Datum::Bool(truth), _) if is_there => self.flag_in_words(key.definition, key.pick, *truth),
            (Datum::None | Datum::List(_), Some(owner)) if is_there => format!("{owner} has {}", lower_case(&label)),
            (Datum::None | Datum::List(_), None) if is_there => format!("{label} is given"),
            _ if is_there => format!("{} is {}", self.label_of_operand(left), self.value_in_words(value)),
            (_, Some(owner)) if *definition.ty().required() == Type::Bool => {
                format!("“{label}” is left open for {owner}")
            }
            (_, Some(owner)) => format!("{owner} has no {}", lower_case(&label)),
            (_, None) => format!("there is no {}", lower_case(&label)),
        })
    }

    /// One side of a comparison: a label with its value in parentheses, or a phrase.
    fn side(&mut self, side: &Shared, with_value: bool, mentions: &mut Mentions) -> String {
        let plain = self.plain_without_rivals(side);
        let (Form::Named(..) | Form::Described(..), Ok(value)) = (&plain.form, &plain.value) else {
            return self.operand(&plain.bare(), false, mentions);
        };
        if value.pick().is_some() && plain.key().is_none() {
            return self.value_in_words(value);
        }
        // A value that is asked whether it is there keeps the label that the book asks by.
        let named = if value.items().is_empty() && side.key().is_some() { side } else { &plain };
        mentions.sources.push(named.bare());
        let label = self.label_of_operand(named);
        if with_value { format!("{label} ({})", self.value_in_words(value)) } else { label }
    }

    /// Whether a test only finds that nothing special is the case, or makes sure that a rule can be used at all. What
    /// the character switches does not go without saying.
    pub(super) fn goes_without_saying(&mut self, test: &Shared, instead: Instead) -> bool {
        if let Form::Junction(_, parts) = &test.form {
            return parts.iter().all(|part| self.goes_without_saying(part, instead));
        }
        let is_a_guard =
            instead == Instead::NoValue || (instead == Instead::Zero && (!test.holds() || test.key().is_some()));
        self.facts(test).iter().all(|fact| match &fact.form {
            Form::Has(..) => false,
            Form::Named(..) if instead == Instead::Something && self.is_a_variant_left_off(fact) => true,
            Form::Named(..) => {
                !self.is_given_by_the_character(fact) && (instead != Instead::Something || !fact.holds())
            }
            Form::Comparison(Infix::Equal | Infix::NotEqual, left, right) if right.is_fixed && right.is_nothing() => {
                instead != Instead::Something || !self.is_given_by_the_character(left)
            }
            Form::Comparison(Infix::In, ..) if test.key().is_some() && !fact.holds() => true,
            _ => is_a_guard,
        })
    }

    /// Whether a fact is a switch that is off by default, and is no state of the character's such as "surprised".
    fn is_a_variant_left_off(&mut self, fact: &Shared) -> bool {
        let Some(key) = fact.key().filter(|_| !fact.holds()) else { return false };
        self.account(key, &fact.value).origin.as_deref() == Some(BY_DEFAULT)
            && !reads_as_an_adjective(&self.evaluator.program[key.definition].about.label(), key.pick.is_none())
    }

    /// Whether a test only makes sure that values which the rules work out are there: above 0, or not `none`.
    pub(super) fn only_asks_what_is_there(&mut self, test: &Shared) -> bool {
        self.facts(test).iter().all(|fact| match &fact.form {
            Form::Comparison(Infix::Greater | Infix::NotEqual, left, right) => {
                let is_copies = |key: ValueKey| matches!(self.evaluator.program[key.definition].role, Role::Copies);
                fact.holds()
                    && right.is_fixed
                    && right.is_nothing()
                    && !left.key().is_some_and(is_copies)
                    && !self.is_given_by_the_character(left)
            }
            _ => false,
        })
    }
}

/// What a way that was not taken would have given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Instead {
    NoValue,
    Zero,
    Something,
}

/// The comparison that holds where this one does not. `in` and `is` stay, and are negated in words.
pub(super) fn negated(operator: Infix) -> Infix {
    match operator {
        Infix::Equal => Infix::NotEqual,
        Infix::NotEqual => Infix::Equal,
        Infix::Less => Infix::AtLeast,
        Infix::AtLeast => Infix::Less,
        Infix::Greater => Infix::AtMost,
        Infix::AtMost => Infix::Greater,
        other => other,
    }
}

/// The comparison that says the same with its sides swapped.
fn mirrored(operator: Infix) -> Infix {
    match operator {
        Infix::Less => Infix::Greater,
        Infix::Greater => Infix::Less,
        Infix::AtMost => Infix::AtLeast,
        Infix::AtLeast => Infix::AtMost,
        other => other,
    }
}

/// Whether a test only asks for the sign of a value that a phrase shows anyway.
pub(super) fn asks_for_a_sign(test: &Derivation, line: &Derivation) -> bool {
    fn shows(phrase: &Derivation, key: ValueKey) -> bool {
        matches!(phrase.form, Form::Phrase(_))
            && phrase.parts().iter().any(|part| part.key() == Some(key) || shows(part, key))
    }
    matches!(&test.form, Form::Comparison(_, value, zero) if zero.is_constant(0) && value.key().is_some_and(|key| shows(line, key)))
}
