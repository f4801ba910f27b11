//! Says a derivation in one line, with labels and numbers: "Level 8 ÷ 2, rounded down".

use super::{
    Reasoner,
    derivation::{Condition, Extreme, Form, Item, Piece, Rival, Shared},
    wording::TIMES_YOU_HAVE,
};
use crate::{
    program::{BookId, Datum},
    suggest::enumeration,
};

/// An operand that takes more characters than this to say gets a line of its own.
pub(super) const LONGEST_INLINE: usize = 80;

/// What a phrase mentions and leaves to other lines.
#[derive(Default)]
pub(super) struct Mentions {
    /// The values whose own reasons belong under it.
    pub sources: Vec<Shared>,
    pub conditions: Vec<Condition>,
    pub rivals: Vec<Rival>,
    /// The first house rule that wrote a part of it.
    pub house_rule: Option<BookId>,
}

impl Mentions {
    fn take_in(&mut self, other: Self) {
        self.sources.extend(other.sources);
        self.conditions.extend(other.conditions);
        self.rivals.extend(other.rivals);
        self.house_rule = self.house_rule.or(other.house_rule);
    }
}

impl Reasoner<'_, '_> {
    /// A derivation as an operand, where nothing more is said of it.
    pub(super) fn words_for(&mut self, derivation: &Shared) -> String {
        self.operand(derivation, true, &mut Mentions::default())
    }

    /// A derivation in one line, without its own conditions and rivals.
    pub(super) fn phrase(&mut self, derivation: &Shared, mentions: &mut Mentions) -> String {
        crate::stack::deeper(|| match &derivation.form {
            Form::Phrase(phrase) => {
                let piece = |piece: &Piece| match piece {
                    Piece::Words(words) => (*words).to_owned(),
                    Piece::Text(text) => text.clone(),
                    Piece::Operand(operand) => self.operand(operand, true, mentions),
                    Piece::Whole(operand) => self.operand(operand, false, mentions),
                };
                phrase.pieces.iter().map(piece).collect()
            }
            Form::Sum(items) => self.sum_in_words(items, mentions),
            Form::List(items) if !items.is_empty() => enumeration(
                items.iter().map(|item| self.operand(&item.derivation, true, mentions)).collect::<Vec<_>>(),
                "and",
            ),
            Form::Comparison(..) | Form::Not(_) | Form::Junction(..) | Form::Claim(..) | Form::Has(..) => {
                self.statement(derivation, mentions)
            }
            Form::Named(..) | Form::Described(..) | Form::Text(_) | Form::Bound(_) | Form::Constant | Form::List(_) => {
                self.operand(&derivation.bare(), false, mentions)
            }
        })
    }

    fn sum_in_words(&mut self, items: &[Item], mentions: &mut Mentions) -> String {
        let mut words = String::new();
        let has_something = items.iter().any(|item| !item.derivation.is_nothing());
        let mut follows_rounding = false;
        for item in items.iter().filter(|item| !has_something || !item.derivation.is_nothing()) {
            let is_first = words.is_empty() && !item.is_subtracted;
            if std::mem::take(&mut follows_rounding) {
                words += ", then";
            }
            words += match (words.is_empty(), item.is_subtracted) {
                (true, false) => "",
                (true, true) => "minus ",
                (false, false) => " + ",
                (false, true) => " − ",
            };
            let is_sum = matches!(self.plain(&item.derivation).form, Form::Sum(_));
            words += &match (&item.name, &item.derivation.value) {
                (Some(name), Ok(value)) if item.derivation.key().is_none() => {
                    let name = self.name_of_item(name);
                    self.label_with_value(name, value)
                }
                _ => self.operand(&item.derivation, item.is_subtracted || !is_sum, mentions),
            };
            // What is rounded first of all is read from left to right, and needs no parentheses.
            if is_first && words.starts_with('(') && words.ends_with(", rounded down)") {
                (words, follows_rounding) = (words[1..words.len() - 1].to_owned(), true);
            }
        }
        if words.is_empty() { "0".into() } else { words }
    }

    /// A derivation inside a phrase. With `is_tight`, one that has operators of its own gets parentheses.
    pub(super) fn operand(&mut self, derivation: &Shared, is_tight: bool, mentions: &mut Mentions) -> String {
        let derivation = self.plain_without_rivals(derivation);
        mentions.conditions.extend(derivation.conditions.iter().cloned());
        mentions.house_rule = mentions.house_rule.or(derivation.house_rule);
        let Ok(value) = &derivation.value else { return "?".into() };
        let mut inner = Mentions::default();
        let words = match (&derivation.form, derivation.rivals.as_slice()) {
            (Form::Bound(keeps), [rival]) => {
                let limit = if *keeps == Extreme::Highest { "at least" } else { "at most" };
                format!("{}, but {limit} {}", self.operand(&rival.loser, false, &mut inner), self.value_in_words(value))
            }
            (Form::Constant | Form::Bound(_) | Form::List(_), _) if derivation.parts().is_empty() => {
                mentions.rivals.extend(derivation.rivals.iter().cloned());
                return match derivation.telling_name().filter(|_| matches!(value, Datum::Int(_))) {
                    Some(name) => self.label_with_value(name.into(), value),
                    None => self.constant_in_words(&derivation, value),
                };
            }
            (Form::Text(pieces), _) => {
                mentions.sources.extend(pieces.iter().filter(|piece| !piece.is_fixed).cloned());
                return self.value_in_words(value);
            }
            (Form::Described(..) | Form::Has(..), _) if value.pick().is_some() => return self.value_in_words(value),
            (Form::Named(..) | Form::Described(..), _) => {
                mentions.rivals.extend(derivation.rivals.iter().cloned());
                mentions.sources.push(derivation.bare());
                let label = self.label_of_operand(&derivation);
                return match derivation.key() {
                    None if !matches!(value, Datum::List(_) | Datum::Dice(_)) => {
                        format!("{label} ({})", self.value_in_words(value))
                    }
                    _ => self.label_with_value(label, value),
                };
            }
            _ => {
                inner.rivals.extend(derivation.rivals.iter().cloned());
                self.phrase(&derivation, &mut inner)
            }
        };
        let has_a_name = derivation.telling_name().is_some()
            && matches!(derivation.form, Form::Sum(_) | Form::Bound(_) | Form::Phrase(_));
        if is_tight && (has_a_name || words.chars().count() > LONGEST_INLINE) {
            let name = derivation.name.clone().unwrap_or_else(|| "Subtotal".into());
            mentions
                .sources
                .push(derivation.changed(|copy| (copy.name, copy.conditions) = (Some(name.clone()), Vec::new())));
            return self.label_with_value(name, value);
        }
        mentions.take_in(inner);
        // "the average of" and its like have one operand and no operator.
        let has_no_operator = matches!(&derivation.form, Form::Phrase(phrase)
            if matches!(phrase.pieces.as_slice(), [Piece::Words(_), Piece::Operand(_)]));
        if is_tight && !has_no_operator { format!("({words})") } else { words }
    }

    /// The label of a value, or the words that describe one.
    pub(super) fn label_of_operand(&mut self, derivation: &Shared) -> String {
        match &derivation.form {
            Form::Named(key, circumstance) => self.label_of_value(*key) + circumstance,
            Form::Described(words, _) => words.clone(),
            _ => derivation.name.clone().unwrap_or_else(|| "Subtotal".into()),
        }
    }

    /// "Level 8". Any value but a plain number after a single word stands in parentheses.
    fn label_with_value(&mut self, label: String, value: &Datum) -> String {
        let words = self.value_in_words(value);
        match value {
            Datum::List(list) if list.items.len() > 3 => label,
            Datum::Dice(_) if words.starts_with("a roll") => label,
            Datum::Int(times @ 1..) if let Some(pick) = label.strip_prefix(TIMES_YOU_HAVE) => {
                format!("{pick} (taken {})", if *times == 1 { "once".into() } else { format!("{times} times") })
            }
            Datum::Int(0..) if label.ends_with(char::is_alphabetic) && !label.contains(' ') => {
                format!("{label} {words}")
            }
            _ => format!("{label} ({words})"),
        }
    }

    /// A constant. A fraction is written as its book has it, so that `5%` stays a percentage.
    fn constant_in_words(&mut self, constant: &Shared, value: &Datum) -> String {
        let written = self.evaluator.sources.text(constant.span);
        let is_number = written.chars().all(|letter| letter.is_ascii_digit() || "./%".contains(letter));
        match value {
            Datum::Number(_) if is_number && !written.is_empty() => written.to_owned(),
            _ => self.value_in_words(value),
        }
    }
}
