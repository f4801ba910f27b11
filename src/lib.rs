//! A small typed language for tabletop rules.

mod diagnostic;
mod limit;
mod number;
mod source;
mod text;

mod dice;
mod spreadsheet;

mod syntax;

mod format;

pub use diagnostic::{Code, Diagnostic, Fix, Label, Severity};
pub use dice::{Dice, Odds, OddsError, Outcome, Rolled, RolledDie, Roller};
pub use format::format;
pub use number::Number;
pub use source::Place;
