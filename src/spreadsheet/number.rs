//! Reads numbers as people and spreadsheets write them, and refuses those that could mean two things.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Zero;

use super::{CellError, check_intact};
use crate::{number::Number, text::shorten};

/// The most bytes of a number.
const LONGEST: usize = 1_000;
const MINUS_SIGNS: [char; 4] = ['-', '−', '–', '‑'];
/// What can only stand between thousands, in any country.
const GROUP_MARKS: [char; 7] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’', '_'];
const FRACTION_SIGNS: [(&str, &str); 6] =
    [("½", " 1/2"), ("⅓", " 1/3"), ("⅔", " 2/3"), ("¼", " 1/4"), ("¾", " 3/4"), ("⅛", " 1/8")];

/// Reads a whole number. `1,200` is a thousand two hundred, whatever the file's separator.
pub(crate) fn read_int(text: &str, _separator: u8) -> Result<i64, CellError> {
    let text = text.trim();
    let number = Cell { text, doubtful_marks: &['.'], has_decimal_comma: false }.read()?;
    if let Some(bare) = text.strip_suffix('%') {
        let help = format!("Write `{}` without the sign, or make the field a `Number`.", shorten(bare.trim(), 40));
        return Err(CellError::new(text, "is a percentage, and this column holds whole numbers", help));
    }
    number.to_integer().ok_or_else(|| match number.big().is_integer() {
        true => CellError::new(text, "is too large", "A whole number may have up to 18 digits."),
        false => CellError::new(text, "is not a whole number", "Round it, or make the field a `Number`."),
    })
}

/// Reads any number. Semicolons separate the cells where a comma marks decimals, so there `1,5` is one and a half,
/// and `1,200` and `1.200` are both in doubt.
pub(crate) fn read_number(text: &str, separator: u8) -> Result<Number, CellError> {
    let has_decimal_comma = separator == b';';
    Cell { text: text.trim(), doubtful_marks: if has_decimal_comma { &['.', ','] } else { &[] }, has_decimal_comma }
        .read()
}

/// Whether a cell has only what numbers are written with, so that it is meant as one even if it cannot be read.
pub(crate) fn is_figures(text: &str) -> bool {
    let figures = text.trim_start_matches(MINUS_SIGNS).trim_start_matches('+').trim_end_matches('%');
    figures.starts_with(|first: char| first.is_ascii_digit())
        && figures.chars().all(|character| character.is_ascii_digit() || ".,".contains(character))
}

/// Refuses a list of numbers with a comma that could as well be inside one of them. With `fractions`, it may have any.
pub(crate) fn check_list_of_numbers(text: &str, separator: u8, fractions: bool) -> Result<(), CellError> {
    let is_inside = |(at, _): (usize, &str)| {
        let following = text[at + 1..].bytes().take_while(u8::is_ascii_digit).count();
        text[..at].ends_with(|last: char| last.is_ascii_digit())
            && (following == 3 || (following > 0 && fractions && separator == b';'))
    };
    if !text.match_indices(',').any(is_inside) {
        return Ok(());
    }
    let help = "Put a space after each comma of the list, and write its numbers without commas: `1200, 2.5`.";
    Err(CellError::new(text, "has a comma that could be inside a number, or between two", help))
}

/// A cell in a column of numbers.
struct Cell<'a> {
    text: &'a str,
    /// The marks that, alone before three digits, could stand for decimals or for thousands.
    doubtful_marks: &'a [char],
    /// Whether a comma that cannot separate thousands marks decimals.
    has_decimal_comma: bool,
}

impl Cell<'_> {
    fn read(&self) -> Result<Number, CellError> {
        let too_long = || self.error("is too long for a number", "Write a number of fewer than 1,000 digits.");
        if self.text.len() > LONGEST {
            return Err(too_long());
        }
        check_intact(self.text)?;
        let (sign, unsigned) = match self.text.strip_prefix(MINUS_SIGNS) {
            Some(rest) => (-1, rest),
            None => (1, self.text.strip_prefix('+').unwrap_or(self.text)),
        };
        let (per, amount) = unsigned.strip_suffix('%').map_or((1, unsigned), |amount| (100, amount));
        let amount = FRACTION_SIGNS
            .iter()
            .fold(amount.chars().map(narrow).collect::<String>(), |text, (sign, plain)| text.replace(sign, plain));
        let amount = match amount.trim().split_once(['/', '⁄']) {
            Some((above, below)) => self.fraction(above.trim(), below.trim())?,
            None => self.scientific(amount.trim())?,
        };
        Number::from_big(amount * BigRational::new(sign.into(), per.into())).map_err(|_| too_long())
    }

    /// Reads `1/2` and `1 1/2`.
    fn fraction(&self, above: &str, below: &str) -> Result<BigRational, CellError> {
        let (whole, above) = above.split_once(char::is_whitespace).unwrap_or(("0", above));
        let (Some(whole), Some(above), Some(below)) = (digits(whole), digits(above.trim()), digits(below)) else {
            return Err(self.no_number());
        };
        if below.is_zero() {
            return Err(self.error("divides by zero", "Write a number other than 0 after the `/`."));
        }
        if !whole.is_zero() && above >= below {
            return Err(self.no_number());
        }
        Ok(BigRational::new(above, below) + whole)
    }

    /// Reads `2.5E+03` too. From twelve digits on, spreadsheets write numbers so unasked, and drop their last digits.
    fn scientific(&self, text: &str) -> Result<BigRational, CellError> {
        match text.split_once(['E', 'e']).map(|(figures, power)| (figures, power.parse::<i8>())) {
            Some((figures, Ok(power @ ..=10))) => {
                let figures = Cell { doubtful_marks: &[], ..*self }.decimal(figures)?;
                Ok(figures * BigRational::from(BigInt::from(10)).pow(power.into()))
            }
            _ => self.decimal(text),
        }
    }

    /// Reads `1200`, `1,200`, `1 200`, `1.200.000`, `.5` and `1,200.50`.
    fn decimal(&self, text: &str) -> Result<BigRational, CellError> {
        if let Some((whole, part)) = text.split_once(self.doubtful_marks)
            && part.len() == 3
            && digits(part).is_some()
            && grouped(text, self.doubtful_marks).is_some()
        {
            // A fourth decimal, or fewer than three, cannot be taken for thousands.
            let decimals = if part.ends_with('0') { part.trim_end_matches('0').to_owned() } else { format!("{part}0") };
            let small = format!("{whole}.{decimals}");
            let small = small.trim_end_matches('.');
            let help = format!("Write `{whole}{part}` or `{small}`, whichever you mean.");
            return Err(self.error(&format!("could mean {whole}{part} or {small}"), help));
        }
        if let Some((whole, part)) = text.split_once(',').filter(|_| self.has_decimal_comma)
            && let Some(whole) =
                digits(whole).or_else(|| grouped(whole, &['.'])).or_else(|| grouped(whole, &GROUP_MARKS))
            && let Some(decimals) = digits(part)
        {
            return Ok(BigRational::new(decimals, BigInt::from(10).pow(part.len() as u32)) + whole);
        }
        if text.matches('.').count() > 1 {
            return grouped(text, &['.']).map(BigRational::from).ok_or_else(|| self.no_number());
        }
        let (whole, part) = text.split_once('.').unwrap_or((text, ""));
        let whole = if whole.is_empty() && !part.is_empty() { "0" } else { whole };
        let whole = digits(whole).or_else(|| grouped(whole, &[','])).or_else(|| grouped(whole, &GROUP_MARKS));
        let (whole, decimals) = whole.zip(digits(&format!("0{part}"))).ok_or_else(|| self.no_number())?;
        Ok(BigRational::new(decimals, BigInt::from(10).pow(part.len() as u32)) + whole)
    }

    /// Says what the cell is instead of a number.
    fn no_number(&self) -> CellError {
        let text = self.text.trim_start_matches(MINUS_SIGNS).trim_start_matches('+');
        let sign = &self.text[..self.text.len() - text.len()];
        let is_figure = |character: char| character.is_ascii_digit();
        let is_digits = |text: &str| digits(text.trim()).is_some();
        let (first, last) = (text.find(is_figure), text.rfind(is_figure));
        let figures = first.zip(last).map_or("", |(first, last)| &text[first..=last]);
        let is_one_number = figures.chars().all(|character| is_figure(character) || ".,/ ".contains(character));
        if let Some((whole, part)) = text.trim_end_matches(['%', ' ', '\u{a0}']).split_once(',')
            && is_digits(&whole.replace(['.', ' ', '\u{a0}'], ""))
            && digits(part).is_some()
        {
            let with_point = format!("{sign}{}", text.replace('.', "").replace(',', "."));
            let help = format!("Write decimals with a point: `{}`. A cell holds one number.", shorten(&with_point, 40));
            self.error("has a comma that does not separate thousands", help)
        } else if text.split_once(MINUS_SIGNS).is_some_and(|(low, high)| is_digits(low) && is_digits(high)) {
            self.error("is a range, not one number", "Write one number, or give each end a column of its own.")
        } else if text.split_once(['E', 'e']).is_some_and(|(_, power)| power.starts_with(['+', '-']))
            && text.starts_with(is_figure)
        {
            let help = "Format the column as a number with all its digits, and save the file again.";
            self.error("is a number that a spreadsheet has shortened", help)
        } else if text.starts_with('=') {
            self.error("is a formula, not its result", "Save the file with the values of its cells.")
        } else if !figures.is_empty() && (text == format!("({figures})") || text == format!("{figures}-")) {
            let help = format!("Write `-{0}` or `{0}`, whichever you mean.", shorten(figures, 40));
            self.error("may or may not be below zero", help)
        } else if !figures.is_empty() && is_one_number && figures.len() < text.len() {
            let help = format!("Write the number alone, such as `{sign}{}`.", shorten(figures, 40));
            self.error("has more in it than a number", help)
        } else {
            self.error("is not a number", "Write a number in digits, such as `12`.")
        }
    }

    fn error(&self, predicate: &str, help: impl Into<String>) -> CellError {
        CellError::new(self.text, predicate, help)
    }
}

/// The usual character for one of the wide ones that East Asian keyboards type.
fn narrow(character: char) -> char {
    match character {
        '！'..='～' => char::from(b'!' + (u32::from(character) - u32::from('！')) as u8),
        _ => character,
    }
}

/// The number that is written in digits alone.
fn digits(text: &str) -> Option<BigInt> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

/// The number whose thousands are set apart by these marks.
fn grouped(text: &str, marks: &[char]) -> Option<BigInt> {
    let (first, rest) = text.split_once(marks)?;
    let is_grouped =
        (1..=3).contains(&first.len()) && !first.starts_with('0') && rest.split(marks).all(|group| group.len() == 3);
    is_grouped.then(|| digits(&text.replace(marks, "")))?
}
