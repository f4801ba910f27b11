//! What differs between two characters, as plain data.

use serde::Serialize;

use crate::{diagnostic::Diagnostic, legality::Refusal, source::Place, value::Value};

/// All that differs between two characters, or between one character without and with house rules.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// The first character.
    pub before: Compared,
    /// The second.
    pub after: Compared,
    /// What the books declare differently.
    pub rules: Vec<RuleChange>,
    /// The values that differ: those that the sheet shows, its other values, and then fields of entries.
    pub values: Vec<ValueChange>,
    /// The errors that only one of the two has.
    pub errors: Vec<ErrorChange>,
    /// The picks that only one of the two qualifies for, or that cost them differently.
    pub options: Vec<OptionChange>,
    /// What only one of the two has left to choose, or has more or less of. Blank characters have none.
    pub open: Vec<ErrorChange>,
    /// The error for the limit of work that was met while comparing, so that some differences may be missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub incomplete: Option<Diagnostic>,
}

impl Diff {
    /// Whether nothing differs. That is never known of an incomplete one.
    pub fn is_empty(&self) -> bool {
        let are_alike = self.rules.is_empty() && self.values.is_empty() && self.options.is_empty();
        are_alike && self.errors.is_empty() && self.open.is_empty() && self.incomplete.is_none()
    }
}

/// One of the two characters.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Compared {
    /// Its name; nothing for a blank one.
    pub character: Option<String>,
    /// Its label.
    pub title: String,
    /// Its level, in a book that has levels.
    pub level: Option<u16>,
    /// The title of the game, and then those of its house rules.
    pub books: Vec<String>,
    /// Whether it has no error of its own.
    pub legal: bool,
}

/// A line that only the books of one of the two have.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Cause {
    /// The title of its book.
    pub book: String,
    /// Where it stands.
    #[serde(flatten)]
    pub place: Place,
}

/// How the second differs from the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Change {
    /// Only the second has it.
    Added,
    /// Both have it, differently.
    Changed,
    /// Only the first has it.
    Removed,
}

/// Something that the books declare differently. What belongs to an added or removed thing is not listed apart.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RuleChange {
    /// What becomes of it.
    pub change: Change,
    /// What it is: `kind`, `entry`, `value`, `field`, `input`, `option`, `choice`, `function`, `table`, `effect`,
    /// `grant`, `requirement`, `warning`, `action`, `section` or `levels`.
    pub what: String,
    /// Its name, such as `defense` or `Fira.damage`; for an effect, a grant, a requirement or a warning, that of its owner.
    pub name: String,
    /// For an entry, the name of its kind.
    pub kind: Option<String>,
    /// What was written before.
    pub before: Option<String>,
    /// What is written after.
    pub after: Option<String>,
    /// The line that does it.
    pub cause: Cause,
}

/// A value that differs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ValueChange {
    /// The name of the value or the field, or the formula of a section's cell.
    pub name: String,
    /// Its label, without that of its entry.
    pub label: String,
    /// The pick that has the field, or the item of the table's row.
    pub entry: Option<Value>,
    /// The name of that pick's kind.
    pub kind: Option<String>,
    /// The label of the section that shows it.
    pub section: Option<String>,
    /// The label of its table, if that is one of several which a `for` block makes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    /// The first value, unless it is missing, is unknown or has an error.
    pub before: Option<Value>,
    /// The second.
    pub after: Option<Value>,
    /// The first as a sheet shows it, `?` and `error` included; nothing if those books have no such value.
    pub before_text: Option<String>,
    /// The second likewise.
    pub after_text: Option<String>,
    /// The lines that change it, or change what it is computed from.
    pub causes: Vec<Cause>,
}

/// An error or a warning of one character that the other does not have.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ErrorChange {
    /// Whether it is added or removed; what is left to choose can also be changed.
    pub change: Change,
    /// The error.
    pub error: Diagnostic,
    /// The lines that bring it or take it away.
    pub causes: Vec<Cause>,
}

/// A pick that a choice offers differently. Budgets play no part here: they are among the values.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OptionChange {
    /// `Added` if only the second qualifies for it, `Removed` if only the first does, `Changed` if its cost differs.
    pub change: Change,
    /// The name of the choice.
    pub choice: String,
    /// The pick, as a formula writes it.
    pub name: String,
    /// The pick, as a sheet shows it.
    pub label: String,
    /// What it costs the first.
    pub cost_before: Option<Value>,
    /// What it costs the second.
    pub cost_after: Option<Value>,
    /// Why the other does not qualify; none if its books lack or ban the entry.
    pub reasons: Vec<Refusal>,
    /// The lines that make the difference.
    pub causes: Vec<Cause>,
}
