//! Reads the numbers and lists of a cell in the way that its file and its column ask for.

use super::{
    Notation, Unreadable, Words,
    cell::{check_intact, is_date, read_bool, split_list},
    doubt::is_slashed_list,
    number::{LONGEST, MINUS_SIGNS, ordinal_digits, read_figures},
    words::{Amount, amounts, is_plausible},
};
use crate::number::Number;

/// How one cell is read.
#[derive(Clone, Copy)]
pub(crate) struct CellStyle<'a> {
    pub notation: Notation,
    pub words: &'a Words,
    /// Whether the readings hold that a block after `from "…"` brings: `1st` is 1, and `;` and `/` part lists.
    pub has_block_readings: bool,
}

/// What the items of a list are, which says what may stand between them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ListOf {
    WholeNumbers,
    Numbers,
    Others,
}

impl CellStyle<'_> {
    /// Reads a whole number.
    pub fn int(&self, text: &str) -> Result<i64, Unreadable> {
        let text = text.trim();
        let number = self.amount(text, true)?;
        match number.to_integer() {
            _ if text.ends_with('%') && self.words.number("%").is_none() => Err(Unreadable::Percentage),
            Some(whole) => Ok(whole),
            None if number.big().is_integer() => Err(Unreadable::TooLarge),
            None => Err(Unreadable::NotWhole),
        }
    }

    /// Reads any number.
    pub fn number(&self, text: &str) -> Result<Number, Unreadable> {
        self.amount(text.trim(), false)
    }

    /// Reads yes or no, or a word that stands for 1 or 0.
    pub fn truth(&self, text: &str) -> Result<bool, Unreadable> {
        match self.words.number(text).and_then(Number::to_integer) {
            Some(number @ (0 | 1)) => Ok(number == 1),
            _ => read_bool(text),
        }
    }

    /// The items of a list, which may stand in square brackets.
    pub fn items<'t>(&self, text: &'t str, of: ListOf) -> Result<Vec<&'t str>, Unreadable> {
        let text = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
        if of == ListOf::Others {
            return Ok(split_list(text, if self.has_block_readings { &[',', ';'] } else { &[','] }));
        }
        let has_slashes = self.has_block_readings && of == ListOf::WholeNumbers && text.contains('/');
        if has_slashes && is_date(text) && !is_slashed_list(text) {
            return Err(Unreadable::Date);
        }
        let signs: &[char] = if has_slashes { &[';', '/'] } else { &[';'] };
        let runs = if self.has_block_readings { split_list(text, signs) } else { vec![text] };
        let is_parted = runs.len() > 1;
        let mut items = Vec::new();
        for run in runs {
            let has_decimal_comma = self.notation == Notation::Comma
                || (self.notation == Notation::BetweenSemicolons && of == ListOf::Numbers);
            let is_inside_number = |(at, _): (usize, &str)| {
                let following = run[at + 1..].bytes().take_while(u8::is_ascii_digit).count();
                run[..at].ends_with(|last: char| last.is_ascii_digit())
                    && (following == 3 || (following > 0 && has_decimal_comma))
            };
            if !run.match_indices(',').any(is_inside_number) {
                items.extend(split_list(run, &[',']));
            } else if is_parted || (self.notation == Notation::Comma && of == ListOf::Numbers) {
                items.extend(run.split(", "));
            } else {
                return Err(Unreadable::CommaInList);
            }
        }
        Ok(items)
    }

    /// The words of a cell that have no number, each without a final full stop, and whether it multiplies a number there.
    pub fn unknown_words<'t>(&self, text: &'t str) -> Vec<(&'t str, bool)> {
        let amounts = amounts(split_sign(text).1).filter(|amounts| amounts.iter().all(is_plausible));
        let unknown = amounts.into_iter().flatten().filter(|amount| self.words.number(amount.word).is_none());
        unknown
            .map(|amount| (amount.word.strip_suffix('.').unwrap_or(amount.word), !amount.figures.is_empty()))
            .collect()
    }

    /// Whether a cell has a number such as `40/20`, before a word or alone.
    pub fn has_slashed_list(&self, text: &str) -> bool {
        let before_words = || amounts(text).into_iter().flatten().any(|amount| is_slashed_list(amount.figures));
        text.contains('/') && (is_slashed_list(text) || before_words())
    }

    fn amount(&self, text: &str, must_be_whole: bool) -> Result<Number, Unreadable> {
        if let Some(number) = self.words.number(text) {
            return Ok(number.clone());
        }
        if text.len() > LONGEST {
            return Err(Unreadable::TooLong);
        }
        if must_be_whole && self.has_block_readings && self.has_slashed_list(text) {
            return Err(Unreadable::SeveralNumbers);
        }
        let lowered = (self.has_block_readings && text.ends_with(char::is_alphabetic)).then(|| text.to_lowercase());
        let figures = lowered.as_deref().and_then(ordinal_digits).unwrap_or(text);
        let has_percent_word = text.ends_with('%') && self.words.number("%").is_some();
        match read_figures(figures, self.notation, must_be_whole) {
            Ok(number) if !has_percent_word => Ok(number),
            Ok(_) => self.sum_of_amounts(text, must_be_whole).unwrap_or(Err(Unreadable::NotNumber)),
            Err(fault) => self.sum_of_amounts(text, must_be_whole).unwrap_or_else(|| match fault {
                _ if self.has_slashed_list(text) => Err(Unreadable::SeveralNumbers),
                Unreadable::NotNumber | Unreadable::MoreThanNumber { .. } if !self.unknown_words(text).is_empty() => {
                    check_intact(text).and(Err(Unreadable::UnknownWord))
                }
                fault => Err(fault),
            }),
        }
    }

    /// What a cell such as `2 gp 5 sp` comes to, if each of its words has a number.
    fn sum_of_amounts(&self, text: &str, must_be_whole: bool) -> Option<Result<Number, Unreadable>> {
        let (is_negative, unsigned) = split_sign(text);
        let amounts = self.words.has_numbers().then(|| amounts(unsigned))??;
        let rates: Vec<_> = amounts.iter().map(|amount| self.words.number(amount.word)).collect::<Option<_>>()?;
        let add = |sum: Number, (Amount { figures, .. }, rate): (&Amount, &Number)| {
            let count =
                if figures.is_empty() { 1.into() } else { read_figures(figures, self.notation, must_be_whole)? };
            count.multiply(rate).and_then(|worth| sum.add(&worth)).map_err(|_| Unreadable::TooLarge)
        };
        let sum = amounts.iter().zip(rates).try_fold(Number::from(0), add);
        Some(sum.map(|sum| if is_negative { sum.negate() } else { sum }))
    }
}

/// Whether a text starts with a minus, and the text after any sign.
fn split_sign(text: &str) -> (bool, &str) {
    text.strip_prefix(MINUS_SIGNS).map_or((false, text.strip_prefix('+').unwrap_or(text)), |rest| (true, rest))
}
