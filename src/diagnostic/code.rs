//! The names of the kinds of mistake.

macro_rules! codes {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// What kind of mistake a diagnostic is about. It is shown and serialized by its name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[$doc])* #[serde(rename = $name)] $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name, such as `unknown-name`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

codes! {
    /// The text is not in the language.
    Syntax = "syntax",
    /// Nothing has this name.
    UnknownName = "unknown-name",
    /// The kind has no such field.
    UnknownField = "unknown-field",
    /// The name could mean several things.
    AmbiguousName = "ambiguous-name",
    /// Something is declared or set twice.
    Duplicate = "duplicate",
    /// A declaration hides an older one with its name.
    Hides = "hides",
    /// An entry lacks a field that its kind demands.
    MissingField = "missing-field",
    /// A value is of another type than its place needs.
    TypeMismatch = "type-mismatch",
    /// A fraction stands where a whole number is needed.
    NeedsRounding = "needs-rounding",
    /// A value that may be `none` is used as if it never were.
    MaybeNone = "maybe-none",
    /// A type cannot be worked out and has to be written.
    NeedsType = "needs-type",
    /// Values, functions, kinds, books or grants depend on themselves.
    Loop = "loop",
    /// Two rows of a table hold the same key.
    TableOverlap = "table-overlap",
    /// A table leaves out keys between its rows.
    TableGap = "table-gap",
    /// A table or a list has nothing under the key that was looked up.
    NoRow = "no-row",
    /// Two house rules or two effects disagree.
    Conflict = "conflict",
    /// An amendment throws away an entry's own formula.
    Discards = "discards",
    /// A character does not meet a requirement.
    Requirement = "requirement",
    /// A character has spent more than a budget.
    OverBudget = "over-budget",
    /// Something is not among the allowed values, or may not stand where it does.
    NotAllowed = "not-allowed",
    /// A pick is chosen more often than it may be.
    TooManyCopies = "too-many-copies",
    /// A choice or an input is still open, or a budget unspent.
    OpenChoice = "open-choice",
    /// Division by zero, overflow and the like.
    Arithmetic = "arithmetic",
    /// One of the language's limits is passed.
    Limit = "limit",
    /// A file or a book cannot be read.
    File = "file",
    /// A cell of a spreadsheet cannot be read as its column's type.
    Cell = "cell",
    /// A column of a spreadsheet matches no field.
    UnusedColumn = "unused-column",
    /// A test's expectation does not hold.
    Expectation = "expectation",
    /// A book warns of something in a character, which stays legal.
    Advice = "advice",
    /// A cell reads a value of the sheet where it probably means its table's key.
    TableKey = "table-key",
    /// Dice are written as if they were kept before they explode.
    DiceOrder = "dice-order",
    /// The sum of a pool is compared where its successes were probably to be counted.
    DiceSum = "dice-sum",
    /// A line is for a pick that the character never takes.
    NotTaken = "not-taken",
    /// A line names one pick, and sets an input that all picks of its entry share.
    SharedInput = "shared-input",
}

impl std::fmt::Display for Code {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(self.name())
    }
}
