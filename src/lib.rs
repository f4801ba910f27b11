//! A small typed language for tabletop rules: it checks rulebooks, computes character sheets and explains every number.
//!
#![doc = include_str!("../docs/embedding.md")]
#![warn(missing_docs)]
// The app uses less than the command and the language server, whose build finds what nothing uses.
#![cfg_attr(feature = "app", allow(dead_code, unused_imports))]

mod analysis;
mod api;
#[cfg(feature = "app")]
#[warn(dead_code, unused_imports)]
mod app;
#[cfg_attr(not(feature = "web"), allow(dead_code, unused_imports))]
mod builder;
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod diagnostic;
mod dice;
#[cfg(feature = "disk")]
mod disk;
mod edit;
mod eval;
mod explain;
mod format;
#[cfg(feature = "ide")]
mod ide;
mod legality;
mod limit;
mod load;
#[cfg(feature = "lsp")]
mod lsp;
mod memory;
mod number;
mod order;
mod program;
#[cfg_attr(not(feature = "web"), allow(dead_code, unused_imports))]
mod search;
mod sheet;
mod source;
mod spreadsheet;
mod stack;
mod suggest;
#[cfg(all(test, feature = "web"))]
mod surface;
mod syntax;
#[cfg(feature = "target")]
mod target;
mod text;
mod value;
#[cfg(feature = "pages")]
mod web;
mod words;

pub use analysis::diff::{Cause, Change, Compared, Diff, ErrorChange, OptionChange, RuleChange, ValueChange};
pub use analysis::roll::{Chances, Roll, RollStep, RowOdds, TableOdds};
pub use analysis::sweep::{Sweep, SweepAxis, SweepColumn, SweepMark, SweepMarkKind, SweepRow, SweepTable};
pub use api::{
    ActionChange, ActionOutcome, BundledBook, BundledPart, Character, Error, ErrorKind, Loader, Rulebook, TestFailure,
    TestResult, bundled_books,
};
pub use builder::options::{Candidate, ChoiceOptions, ChoiceShape, EntryOption};
pub use diagnostic::{Code, Diagnostic, Fix, Label, Severity};
pub use dice::{Dice, Odds, OddsError, Outcome, Rolled, RolledDie, Roller};
#[cfg(feature = "disk")]
pub use disk::DiskFiles;
pub use eval::Throws;
pub use explain::{Depth, EffectExplanation, Explanation, Reason, ReasonOperation};
pub use format::format;
pub use legality::{Comparison, Refusal};
pub use load::{Files, MemoryFiles};
pub use number::Number;
pub use sheet::{Action, ActionParameter, Cell, Part, Row, Section, Sheet};
pub use source::Place;
pub use value::{Pick, Value};
