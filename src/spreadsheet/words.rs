//! The words in cells of numbers, such as the units of `2 gp 5 sp`.

use rustc_hash::FxHashMap;

use super::number::FRACTION_SIGNS;
use crate::{number::Number, words::word_key};

/// The words that a column's cells may have, each with its number.
#[derive(Debug, Default)]
pub(crate) struct Words(FxHashMap<String, Option<Number>>);

/// A word of a cell, and the number that it multiplies.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Amount<'a> {
    /// Empty if the word stands alone.
    pub figures: &'a str,
    pub word: &'a str,
}

impl Words {
    /// From each word and its number. A word without one stands for an empty cell.
    pub fn new<'a>(meanings: impl IntoIterator<Item = (&'a str, Option<Number>)>) -> Self {
        Self(meanings.into_iter().map(|(word, number)| (word_key(word), number)).collect())
    }

    /// The number of a word.
    pub fn number(&self, word: &str) -> Option<&Number> {
        self.meaning(word)?.as_ref()
    }

    /// Whether the word stands for an empty cell.
    pub fn means_empty(&self, word: &str) -> bool {
        self.meaning(word).is_some_and(Option::is_none)
    }

    /// Whether any word has a number.
    pub fn has_numbers(&self) -> bool {
        self.0.values().any(Option::is_some)
    }

    fn meaning(&self, word: &str) -> Option<&Option<Number>> {
        if self.0.is_empty() { None } else { self.0.get(&word_key(word)) }
    }
}

/// The amounts of a cell without its sign: a word alone, a word after each number, or a word before one number.
pub(crate) fn amounts(text: &str) -> Option<Vec<Amount<'_>>> {
    let (before, mut rest) = split_word(text);
    if !before.is_empty() {
        let (figures, after) = split_figures(rest);
        return after.trim().is_empty().then(|| vec![Amount { figures, word: before }]);
    }
    let mut amounts = Vec::new();
    while !rest.is_empty() {
        let (figures, after) = split_figures(rest);
        let (word, after) = split_word(after);
        if word.is_empty() {
            return None;
        }
        amounts.push(Amount { figures, word });
        rest = after;
    }
    (!amounts.is_empty()).then_some(amounts)
}

/// Whether a word could be a unit or name a number, unlike the `d` of `2d6` or the `-` of `3-4`.
pub(super) fn is_plausible(amount: &Amount) -> bool {
    let is_currency = |sign: char| matches!(sign, '$' | '£' | '€' | '¥' | '¢');
    amount.word.starts_with(|first: char| first.is_alphabetic() || is_currency(first))
        && amount.word.chars().all(|letter| letter.is_alphabetic() || is_currency(letter) || " ./'’".contains(letter))
        && amount.word.len() <= 40
        && (amount.figures.is_empty() || !matches!(amount.word, "d" | "D" | "to" | "or"))
}

fn is_figure(character: char) -> bool {
    character.is_ascii_digit() || FRACTION_SIGNS.iter().any(|(sign, _)| sign.starts_with(character))
}

/// What stands before the first number, without spaces and commas around it, and the text from that number on.
fn split_word(text: &str) -> (&str, &str) {
    let (word, _) = text.split_at(text.find(is_figure).unwrap_or(text.len()));
    // The point of `.5` is a part of the number, and that of `lb.5` is not.
    let has_point = |before: &&str| word.len() < text.len() && !before.ends_with(char::is_alphabetic);
    let (word, rest) = text.split_at(word.strip_suffix('.').filter(has_point).unwrap_or(word).len());
    (word.trim_matches(|character: char| character.is_whitespace() || character == ','), rest)
}

/// The number that a text starts with, and what follows it.
fn split_figures(text: &str) -> (&str, &str) {
    let is_inside = |character: char| is_figure(character) || character.is_whitespace() || ".,/⁄'’".contains(character);
    let run = &text[..text.find(|character| !is_inside(character)).unwrap_or(text.len())];
    text.split_at(run.trim_end_matches(|character| !is_figure(character)).len())
}
