//! A small typed language for tabletop rules: it checks rulebooks, computes character sheets and explains every number.
//!
//! ```
//! use rules::{Depth, Loader, MemoryFiles, Value};
//!
//! let files = MemoryFiles::new().with("house.rules", "use gamma\namend defense = previous + 1");
//! let rulebook = Loader::new(&files).with("house.rules").example("Vivi").load("gamma")?;
//! assert!(rulebook.diagnostics().is_empty());
//!
//! let mut vivi = rulebook.character("Vivi")?;
//! assert_eq!(vivi.get("defense")?, Value::Int(15));
//!
//! vivi.set("effects = [Blink, Blinka]")?;
//! let explanation = vivi.explain("defense", Depth::default())?;
//! assert_eq!(explanation.value, Some(Value::Int(18)));
//! assert!(explanation.effects.iter().any(|effect| effect.source == "Blink" && !effect.applied));
//! # Ok::<(), rules::Error>(())
//! ```
//!
//! Without its default features the library touches no file, clock or thread.

#![warn(missing_docs)]

mod analysis;
mod api;
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod diagnostic;
mod dice;
#[cfg(feature = "disk")]
mod disk;
#[cfg(feature = "web")]
mod edit;
mod eval;
mod explain;
mod format;
#[cfg(feature = "lsp")]
mod ide;
mod legality;
mod limit;
mod load;
#[cfg(feature = "lsp")]
mod lsp;
mod number;
mod program;
mod sheet;
mod source;
mod spreadsheet;
mod stack;
mod suggest;
mod syntax;
mod text;
mod value;
#[cfg(feature = "web")]
mod web;
mod words;

pub use analysis::diff::{Cause, Change, Compared, Diff, ErrorChange, OptionChange, RuleChange, ValueChange};
pub use analysis::options::{Candidate, ChoiceOptions, ChoiceShape, Comparison, EntryOption, Refusal};
pub use analysis::roll::{Chances, Roll, RollStep, RowOdds, TableOdds};
pub use api::{
    BundledBook, BundledPart, Character, Error, ErrorKind, Loader, Rulebook, TestFailure, TestResult, bundled_books,
};
pub use diagnostic::{Code, Diagnostic, Fix, Label, Severity};
pub use dice::{Dice, Odds, OddsError, Outcome, Rolled, RolledDie, Roller};
#[cfg(feature = "disk")]
pub use disk::DiskFiles;
pub use explain::{Depth, EffectExplanation, Explanation};
pub use format::format;
pub use load::{Files, MemoryFiles};
pub use number::Number;
pub use sheet::{Cell, Part, Row, Section, Sheet};
pub use source::Place;
pub use value::{Pick, Value};
