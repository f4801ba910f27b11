//! Why a cell cannot be read as its column's type, and the words for that.

use std::borrow::Cow;

use crate::{limit::Limit, text::shorten};

/// What is wrong with the text of a cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Unreadable {
    /// `#REF!`
    SpreadsheetError,
    /// `4-Mar`
    Date,
    /// `=A1+1`
    Formula,
    /// `1.2E+11`
    Shortened,
    Invisible(char),
    TooLong,
    TooLarge,
    PastLimit(Limit),
    /// `25%` among whole numbers.
    Percentage,
    NotWhole,
    DividesByZero,
    /// `1.200`, with the two numbers that it could be.
    TwoReadings {
        thousands: String,
        decimals: String,
    },
    /// `1,5` where nothing says that a comma marks decimals.
    DecimalComma {
        with_point: String,
    },
    /// `1.5` where this other mark is said to stand before the decimals.
    OtherDecimalMark(char),
    /// `1,200` in a list of numbers.
    CommaInList,
    /// `3-4`
    Range,
    /// `40/20`
    SeveralNumbers,
    /// `(2)`
    UnclearSign {
        figures: String,
    },
    /// `2 gp` or `Free`, where nothing says what the word is worth.
    UnknownWord,
    /// `~2`
    MoreThanNumber {
        number: String,
    },
    NotNumber,
    NotYesOrNo,
    NotDice,
}

impl Unreadable {
    /// A clause that quotes the cell, such as "`3-4` is a range, not one number".
    pub fn cause(&self, cell: &str) -> String {
        let predicate: Cow<str> = match self {
            Self::SpreadsheetError => "is a spreadsheet's error, not a value".into(),
            Self::Date => "looks like a date".into(),
            Self::Formula => "is a formula, not its result".into(),
            Self::Shortened => "is a number that a spreadsheet has shortened".into(),
            Self::Invisible('\u{ad}') => "has a soft hyphen in it, which cannot be seen".into(),
            Self::Invisible(_) => "has a character in it that cannot be seen".into(),
            Self::TooLong => "is too long for a number".into(),
            Self::TooLarge => "is too large".into(),
            Self::PastLimit(limit) => format!("is past the limit of {limit}").into(),
            Self::Percentage => "is a percentage, and this column holds whole numbers".into(),
            Self::NotWhole => "is not a whole number".into(),
            Self::DividesByZero => "divides by zero".into(),
            Self::TwoReadings { thousands, decimals } => format!("could mean {thousands} or {decimals}").into(),
            Self::DecimalComma { .. } => "has a comma that does not separate thousands".into(),
            Self::OtherDecimalMark(mark) => format!("is no number where the decimal mark is `{mark}`").into(),
            Self::CommaInList => "has a comma that could be inside a number, or between two".into(),
            Self::Range => "is a range, not one number".into(),
            Self::SeveralNumbers => "looks like several numbers, not one".into(),
            Self::UnclearSign { .. } => "may or may not be below zero".into(),
            Self::UnknownWord if !cell.contains(char::is_numeric) => "is not a number".into(),
            Self::UnknownWord | Self::MoreThanNumber { .. } => "has more in it than a number".into(),
            Self::NotNumber => "is not a number".into(),
            Self::NotYesOrNo => "is neither yes nor no".into(),
            Self::NotDice => "is not a roll of dice".into(),
        };
        let shown = match self {
            Self::Invisible(hidden) => shorten(cell, 40).replace(*hidden, &format!("<U+{:04X}>", u32::from(*hidden))),
            _ => shorten(cell, 40).into_owned(),
        };
        format!("`{shown}` {predicate}")
    }

    /// What to write in the cell instead, in whole sentences.
    pub fn advice(&self) -> Cow<'static, str> {
        match self {
            Self::SpreadsheetError => {
                "Mend the cell in the spreadsheet, so that it shows its value, and save the file again.".into()
            }
            Self::Date => {
                "Spreadsheets turn `3-4` and `1/2` into dates. Format the column as text and type the value again."
                    .into()
            }
            Self::Formula => "Save the file with the values of its cells.".into(),
            Self::Shortened => "Format the column as a number with all its digits, and save the file again.".into(),
            Self::Invisible(_) => {
                "Text that is pasted from a PDF often has such, also in the place of a minus. Type the cell anew."
                    .into()
            }
            Self::TooLong => "Write a number of fewer than 1,000 digits.".into(),
            Self::TooLarge => "A whole number may have up to 18 digits.".into(),
            Self::PastLimit(_) => "Shorten it.".into(),
            Self::Percentage => "Leave out the `%`, or make the field a `Number`.".into(),
            Self::NotWhole => "Round it, or make the field a `Number`.".into(),
            Self::DividesByZero => "Write a number other than 0 after the `/`.".into(),
            Self::TwoReadings { thousands, decimals } => {
                format!("Write `{thousands}` or `{decimals}`, whichever you mean.").into()
            }
            Self::DecimalComma { with_point } => {
                format!("Write decimals with a point: `{with_point}`. A cell holds one number.").into()
            }
            Self::OtherDecimalMark(mark) => {
                format!("Write its decimals after `{mark}`, or change the line `decimal \"{mark}\"`.").into()
            }
            Self::CommaInList => {
                "Put a space after each comma of the list, and write its numbers without commas: `1200, 2.5`.".into()
            }
            Self::Range => "Write one number, or give each end a column of its own.".into(),
            Self::SeveralNumbers => "To read each of them, make the field a list: `[Int]`.".into(),
            Self::UnclearSign { figures } => format!("Write `-{figures}` or `{figures}`, whichever you mean.").into(),
            Self::MoreThanNumber { number } => format!("Write the number alone, such as `{number}`.").into(),
            Self::UnknownWord | Self::NotNumber => "Write a number in digits, such as `12`.".into(),
            Self::NotYesOrNo => "Write `yes` or `no`.".into(),
            Self::NotDice => "Write dice such as `2d6 + 1` or `3d6 * 10`, or a whole number.".into(),
        }
    }
}
