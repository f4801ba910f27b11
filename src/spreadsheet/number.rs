//! Reads numbers as people and spreadsheets write them, and refuses those that could mean two things.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Zero;

use super::{Unreadable, check_intact};
use crate::{number::Number, text::shorten};

/// The most bytes of a number.
pub(super) const LONGEST: usize = 1_000;
pub(super) const MINUS_SIGNS: [char; 4] = ['-', '−', '–', '‑'];
/// What can only stand between thousands, in any country.
const GROUP_MARKS: [char; 7] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’', '_'];
pub(super) const FRACTION_SIGNS: [(&str, &str); 6] =
    [("½", " 1/2"), ("⅓", " 1/3"), ("⅔", " 2/3"), ("¼", " 1/4"), ("¾", " 3/4"), ("⅛", " 1/8")];

/// What is known of the mark before a number's decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    /// Nothing, so it is taken to be a point.
    Unstated,
    /// Semicolons separate the cells, as they do where a comma marks decimals. So `1,5` is one and a half, and `1,200`
    /// and `1.200` are both in doubt.
    BetweenSemicolons,
    Point,
    Comma,
}

/// Reads one number without words. Where it must be whole, `1,200` is a thousand two hundred unless a comma is said to
/// mark decimals.
pub(super) fn read_figures(text: &str, notation: Notation, must_be_whole: bool) -> Result<Number, Unreadable> {
    if let Ok(whole) = text.parse::<i64>()
        && text.len() <= LONGEST
    {
        return Ok(whole.into());
    }
    let doubtful_marks: &[char] = match notation {
        Notation::Unstated | Notation::BetweenSemicolons if must_be_whole => &['.'],
        Notation::BetweenSemicolons => &['.', ','],
        _ => &[],
    };
    let has_decimal_comma = notation == Notation::BetweenSemicolons && !must_be_whole;
    let read = |text: &str| Cell { text, doubtful_marks, has_decimal_comma }.read();
    let swapped = || {
        text.chars().map(|mark| {
            if mark == ',' {
                '.'
            } else if mark == '.' {
                ','
            } else {
                mark
            }
        })
    };
    let (number, mark) = match notation {
        Notation::Point => (read(text), '.'),
        Notation::Comma => (check_intact(text).and_then(|()| read(&swapped().collect::<String>())), ','),
        _ => return read(text),
    };
    number.map_err(|fault| match fault {
        Unreadable::DecimalComma { .. } => Unreadable::OtherDecimalMark(mark),
        // Its advice would have the marks swapped.
        Unreadable::MoreThanNumber { .. } | Unreadable::UnclearSign { .. } if mark == ',' => Unreadable::NotNumber,
        other => other,
    })
}

/// Whether a cell has only what numbers are written with, so that it is meant as one even if it cannot be read.
pub(crate) fn is_figures(text: &str) -> bool {
    let figures = text.trim_start_matches(MINUS_SIGNS).trim_start_matches('+').trim_end_matches('%');
    figures.starts_with(|first: char| first.is_ascii_digit())
        && figures.chars().all(|character| character.is_ascii_digit() || ".,".contains(character))
}

/// The digits of a text like `1st`.
pub(crate) fn ordinal_digits(text: &str) -> Option<&str> {
    let ending = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let is_ordinal = ending.len() < text.len() && ["st", "nd", "rd", "th"].contains(&ending);
    is_ordinal.then(|| &text[..text.len() - ending.len()])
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
    fn read(&self) -> Result<Number, Unreadable> {
        if self.text.len() > LONGEST {
            return Err(Unreadable::TooLong);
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
        Number::from_big(amount * BigRational::new(sign.into(), per.into())).map_err(|_| Unreadable::TooLong)
    }

    /// Reads `1/2` and `1 1/2`.
    fn fraction(&self, above: &str, below: &str) -> Result<BigRational, Unreadable> {
        let (whole, above) = above.split_once(char::is_whitespace).unwrap_or(("0", above));
        let (Some(whole), Some(above), Some(below)) = (digits(whole), digits(above.trim()), digits(below)) else {
            return Err(self.no_number());
        };
        if below.is_zero() {
            return Err(Unreadable::DividesByZero);
        }
        if !whole.is_zero() && above >= below {
            return Err(self.no_number());
        }
        Ok(BigRational::new(above, below) + whole)
    }

    /// Reads `2.5E+03` too. From twelve digits on, spreadsheets write numbers so unasked, and drop their last digits.
    fn scientific(&self, text: &str) -> Result<BigRational, Unreadable> {
        match text.split_once(['E', 'e']).map(|(figures, power)| (figures, power.parse::<i8>())) {
            Some((figures, Ok(power @ ..=10))) => {
                let figures = Cell { doubtful_marks: &[], ..*self }.decimal(figures)?;
                Ok(figures * BigRational::from(BigInt::from(10)).pow(power.into()))
            }
            _ => self.decimal(text),
        }
    }

    /// Reads `1200`, `1,200`, `1 200`, `1.200.000`, `.5` and `1,200.50`.
    fn decimal(&self, text: &str) -> Result<BigRational, Unreadable> {
        if let Some((whole, part)) = text.split_once(self.doubtful_marks)
            && part.len() == 3
            && digits(part).is_some()
            && grouped(text, self.doubtful_marks).is_some()
        {
            // A fourth decimal, or fewer than three, cannot be taken for thousands.
            let decimals = if part.ends_with('0') { part.trim_end_matches('0').to_owned() } else { format!("{part}0") };
            let small = format!("{whole}.{decimals}");
            let small = small.trim_end_matches('.');
            return Err(Unreadable::TwoReadings { thousands: format!("{whole}{part}"), decimals: small.into() });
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
    fn no_number(&self) -> Unreadable {
        let text = self.text.trim_start_matches(MINUS_SIGNS).trim_start_matches('+');
        let sign = &self.text[..self.text.len() - text.len()];
        let is_figure = |character: char| character.is_ascii_digit();
        let is_digits = |text: &str| digits(text.trim()).is_some();
        let (first, last) = (text.find(is_figure), text.rfind(is_figure));
        let figures = first.zip(last).map_or("", |(first, last)| &text[first..=last]);
        let is_one_number = figures.chars().all(|character| is_figure(character) || ".,/ ".contains(character));
        if let Some(hidden) = text.chars().find(|character| is_invisible(*character)) {
            Unreadable::Invisible(hidden)
        } else if let Some((whole, part)) = text.trim_end_matches(['%', ' ', '\u{a0}']).split_once(',')
            && is_digits(&whole.replace(['.', ' ', '\u{a0}'], ""))
            && digits(part).is_some()
        {
            let with_point = format!("{sign}{}", text.replace('.', "").replace(',', "."));
            Unreadable::DecimalComma { with_point: shorten(&with_point, 40).into() }
        } else if text.split_once(MINUS_SIGNS).is_some_and(|(low, high)| is_digits(low) && is_digits(high)) {
            Unreadable::Range
        } else if text.split_once(['E', 'e']).is_some_and(|(_, power)| power.starts_with(['+', '-']))
            && text.starts_with(is_figure)
        {
            Unreadable::Shortened
        } else if text.starts_with('=') {
            Unreadable::Formula
        } else if !figures.is_empty() && (text == format!("({figures})") || text == format!("{figures}-")) {
            Unreadable::UnclearSign { figures: shorten(figures, 40).into() }
        } else if !figures.is_empty() && is_one_number && figures.len() < text.len() {
            Unreadable::MoreThanNumber { number: format!("{sign}{}", shorten(figures, 40)) }
        } else {
            Unreadable::NotNumber
        }
    }
}

/// Soft hyphens, marks of the writing direction, and joiners and spaces without width.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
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
