//! A small typed language for tabletop rules.

mod diagnostic;
mod limit;
mod number;
mod source;

mod dice;

mod syntax;

pub use diagnostic::{Code, Diagnostic, Fix, Label, Severity};
pub use number::Number;
pub use source::Place;
