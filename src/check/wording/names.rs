//! The sentences for names that mean nothing, or several things.

use itertools::Itertools;

use super::{Wording, calls::RANDOM_TABLE_HELP};
use crate::{
    check::finding::{Confidence, FieldAdvice, ForeignFunction, NameFinding, OtherSense, Sought, Suggestion},
    diagnostic::{Code, Problem},
    program::{BookId, DefinitionId, KindId, Owner, Symbol},
    source::Span,
    suggest::{self, listing},
    words::with_article,
};

const ADD_LEVELS: &str = "To give characters levels, add `levels 1..20` to the book.";

impl Wording<'_> {
    pub(super) fn name(&self, span: Span, finding: &NameFinding) -> Problem {
        let program = self.program;
        let unknown = |message: String| Problem::error(Code::UnknownName, span, message);
        match finding {
            NameFinding::Unknown { name, sought, suggestion } => {
                let code = if sought.is_part() { Code::UnknownField } else { Code::UnknownName };
                let problem = Problem::error(code, span, self.not_found(name, sought));
                with_suggestion(Problem { help: self.last_resort(name, sought), ..problem }, name, suggestion)
            }
            NameFinding::Hyphenated { meant } => unknown(format!("Nothing is called `{}`", self.source(span)))
                .help(format!("Did you mean `{meant}`? A `-` subtracts, and cannot be part of a name."))
                .likely_fix(span, meant),
            NameFinding::Label { meant } => unknown(format!("`{}` is a label, and no name", self.quote(span)))
                .help(format!("Did you mean `{meant}`?"))
                .likely_fix(span, meant),
            NameFinding::ForeignWord { name, keyword, confidence } => {
                let problem = unknown(format!("Nothing is called `{name}`")).help(format!("Write `{keyword}`."));
                with_edit(problem, keyword, *confidence)
            }
            NameFinding::CannotStandAlone { name, sense } => {
                let message = match name.as_str() {
                    "level" if program.levels.is_none() => "There is no `level` here".to_owned(),
                    _ => format!("`{name}` cannot stand alone here"),
                };
                unknown(message).help(self.other_sense(name, sense))
            }
            NameFinding::EntryOfOtherKind { entry, wanted } => {
                let name = &program[*entry].about.name;
                let [found, needed] = [program[*entry].kind, *wanted].map(|kind| self.one_of_kind(kind));
                unknown(self.not_found(name, &Sought::Entry(*wanted)))
                    .help(format!("`{name}` is {found}, not {needed}."))
            }
            NameFinding::InSeveralBooks { name, declarations, counts } => {
                let message = format!("Two books declare `{name}`");
                let problem = match counts {
                    Some(own) => Problem::warning(Code::Hides, span, message)
                        .note(format!("this is the one of {}, not the bundled one", program[*own].about.label()))
                        .help("Give yours another name, if you need both."),
                    None => Problem::error(Code::AmbiguousName, span, message)
                        .note("this could be either")
                        .help("Rename one of them, or let one book `use` the other, whose name then wins."),
                };
                let declared =
                    |problem: Problem, symbol: &Symbol| problem.related(program.about(*symbol).span, "declared here");
                declarations.iter().fold(problem, declared)
            }
            NameFinding::InSeveralKinds { name, entries } => {
                let kinds = entries.iter().map(|entry| &program[program[*entry].kind].about.name);
                let spellings = listing(kinds.clone().map(|kind| format!("{kind}::{name}")), "or");
                let could_be = suggest::enumeration(kinds.map(|kind| with_article(kind)), "or");
                Problem::error(Code::AmbiguousName, span, format!("`{name}` could be {could_be}"))
                    .help(format!("Say which: {spellings}."))
            }
            NameFinding::FieldAndValue { field, value } => {
                let name = &program[*value].about.name;
                Problem::error(Code::AmbiguousName, span, format!("`{name}` is both a field and a value of the sheet"))
                    .related(program[*field].about.span, "the field")
                    .related(program[*value].about.span, "the value")
                    .help(format!("Say which: `this.{name}` or `sheet.{name}`."))
            }
            NameFinding::PrivateField { field } => {
                let about = &program[*field].about;
                Problem::error(Code::UnknownField, span, format!("`{}` is a private helper", about.name))
                    .related(about.span, "declared with `let`")
                    .help("Only its own entry can read it. To share it, make it a field of the kind.")
            }
            NameFinding::ThisOutsideEntry => unknown("`this` stands only in a kind or an entry".into())
                .help("In a choice, the pick being chosen is `it`."),
            NameFinding::ItOutsideChoice => unknown(
                "`it` stands only in a choice's `cost` and `require`, a section's columns and a named table's cells"
                    .into(),
            )
            .help("In a kind or an entry, write `this`, or just the field's name."),
        }
    }

    /// Such as "an `ability`".
    fn one_of_kind(&self, kind: KindId) -> String {
        with_article(&format!("`{}`", self.program[kind].about.name))
    }

    /// The message for an unknown name.
    fn not_found(&self, name: &str, sought: &Sought) -> String {
        let program = self.program;
        let noun = match sought {
            Sought::Anything | Sought::Text => return format!("Nothing is called `{name}`"),
            Sought::ValueOfKind { kind, .. } | Sought::Entry(kind) | Sought::Function { kind: Some(kind), .. } => {
                program[*kind].about.name.as_str()
            }
            Sought::Type => "type",
            Sought::Kind => "kind",
            Sought::Character => "character",
            Sought::RandomTable | Sought::AmendedTable => "table",
            Sought::TableOrList => "table or list",
            Sought::SheetValue | Sought::AmendedValue { .. } => "value",
            Sought::Settable { .. } => "input or choice",
            Sought::Function { kind: None, .. } | Sought::AmendedFunction => "function",
            Sought::AmendedChoice => "choice",
            Sought::AmendedSection => "section",
            Sought::Action { holder: Owner::Kind(kind), .. } => {
                return format!("A{} has no action `{name}`", &self.one_of_kind(*kind)[1..]);
            }
            Sought::Action { holder: Owner::Entry(entry), .. } => {
                return format!("`{}` has no action `{name}`", program[*entry].about.name);
            }
            Sought::Action { .. } | Sought::AmendedAction => "action",
            Sought::Field { kind, .. } => {
                let subject = kind.map_or_else(|| "an entry".into(), |kind| self.one_of_kind(kind));
                return format!("A{} has no field `{name}`", &subject[1..]);
            }
            Sought::DiceField => return format!("Dice have no field `{name}`"),
            Sought::Column(table) | Sought::AmendedColumn(table) => {
                return format!("The table `{}` has no column `{name}`", program[*table].about.name);
            }
            Sought::ChoicePart => return format!("A choice has no `{name}`"),
            Sought::Budget { choice } => return format!("The choice `{}` has no budget", program[*choice].about.name),
            Sought::Argument { callee, .. } => {
                let (callee, noun) = self.callee(*callee);
                return format!("`{callee}` has no {noun} `{name}`");
            }
        };
        format!("There is no {noun} `{name}`")
    }

    /// The help for an unknown name that is like no known one.
    fn last_resort(&self, name: &str, sought: &Sought) -> Option<String> {
        let program = self.program;
        Some(match sought {
            Sought::Anything => format!("If it is spelt right, declare it: `{name} = …`."),
            Sought::Text => format!("A text stands in quotes: `\"{name}\"`."),
            Sought::ValueOfKind { entries, .. } => suggest::there_are(entries),
            Sought::Type => {
                "A type is `Int`, `Number`, `Bool`, `Text`, `Dice` or a kind. `[Int]` is a list of `Int`.".into()
            }
            Sought::Kind => format!("To make a new kind, write `kind {name} {{ … }}` with its fields."),
            Sought::Entry(kind) => format!("To make a new one, write `{} {name}`.", program[*kind].about.name),
            Sought::Character => "A test for a character stands in its file, or in one that has a `use` for that. \
                Or leave out `for …`, and set in the test what it needs."
                .into(),
            Sought::RandomTable => RANDOM_TABLE_HELP.into(),
            Sought::TableOrList => "Brackets look a key up in a table, or a position in a list.".into(),
            Sought::SheetValue => "`sheet.` reads a value of the sheet.".into(),
            Sought::Settable { settable, sense } => match sense {
                _ if name == "level" => ADD_LEVELS.into(),
                Some(sense @ (OtherSense::Field { .. } | OtherSense::Owned(_) | OtherSense::Copies)) => {
                    self.other_sense(name, sense)
                }
                _ if settable.is_empty() => format!("To let characters give it, declare it: `input {name}: Int`."),
                _ => format!("A character can set {}.", listing(settable, "and")),
            },
            Sought::Function { table: Some(table), .. } => {
                format!("A table is looked up with brackets: `{}`.", self.lookup_example(*table))
            }
            Sought::Function { foreign: Some(foreign), .. } => instead_of_foreign(*foreign).into(),
            Sought::Function { .. } => format!("Check the spelling, or declare it: `fn {name}(x: Int) = …`."),
            Sought::AmendedValue { field_of: Some(kind) } => {
                format!("It is a field. Write `amend kind {} {{ {name} = … }}`.", program[*kind].about.name)
            }
            Sought::AmendedValue { field_of: None } => "To declare a new value, leave out `amend`.".into(),
            Sought::AmendedChoice => "To declare a new choice, leave out `amend`.".into(),
            Sought::AmendedFunction => "To declare a new function, leave out `amend`.".into(),
            Sought::AmendedSection => "To add a new section, leave out `amend`.".into(),
            Sought::AmendedAction => self.instead_of_amending_action(name),
            Sought::Action { holder, viewer } => self.actions_there_are(name, *holder, *viewer),
            Sought::AmendedTable => "To declare a new table, leave out `amend`.".into(),
            Sought::Field { advice: Some(advice), .. } => self.field_advice(name, advice),
            Sought::Field { kind, declared, viewer, advice: None } => {
                self.fields_there_are(name, *kind, declared, *viewer)
            }
            Sought::DiceField => "They have `min`, `max`, `mean`, `count`, `sides`, `dice` and `flat`.".into(),
            Sought::Column(table) => {
                let others = self.definition_names(&program[*table].columns, "and");
                format!("Its first column holds the keys. The others are {others}.")
            }
            Sought::AmendedColumn(_) => return None,
            Sought::ChoicePart => "It may have `budget = …`, `cost = …` and `require …`.".into(),
            Sought::Budget { .. } => "Give it one: `{ budget = … }`.".into(),
            Sought::Argument { callee, names } => self.arguments_taken(*callee, names),
        })
    }

    fn field_advice(&self, name: &str, advice: &FieldAdvice) -> String {
        match advice {
            FieldAdvice::SheetValue(Some(effect)) => {
                format!("To change the sheet's `{name}` while this is taken, write `{name} {}`.", self.effect(effect))
            }
            FieldAdvice::SheetValue(None) => format!(
                "`{name}` is a value of the sheet. Add to it with `{name} += …`, or replace it with `{name} := …`."
            ),
            FieldAdvice::Narrower(owner) => {
                format!("`{owner}` has it. Ask first: `if x is {owner} then x.{name} else …`.")
            }
        }
    }

    fn fields_there_are(&self, name: &str, kind: Option<KindId>, declared: &[DefinitionId], viewer: BookId) -> String {
        let has = match declared {
            [] => "It has no fields of its own.".to_owned(),
            _ => format!("It has {}.", self.definition_names(declared, "and")),
        };
        let more = match kind.map(|kind| &self.program[kind].about) {
            _ if matches!(name, "level" | "levels") => {
                " How often it is taken, as a class is at each level, is `copies`.".into()
            }
            Some(kind) if kind.book == viewer => format!(" A new field is declared in `kind {}`.", kind.name),
            Some(kind) => format!(" A new field is declared in `amend kind {} {{ … }}`.", kind.name),
            None => String::new(),
        };
        has + &more
    }

    fn other_sense(&self, name: &str, sense: &OtherSense) -> String {
        match sense {
            OtherSense::Table(table) => {
                format!("`{name}` is a table. Look a cell up: `{}`.", self.lookup_example(*table))
            }
            OtherSense::Kind => {
                format!("`{name}` is a kind. `all({name})` lists its entries, and `taken({name})` the character's.")
            }
            OtherSense::Field { kind, has_it } => {
                let kind = &self.program[*kind];
                let entry = kind.entries.first().map_or("SomeEntry", |entry| &self.program[*entry].about.name);
                let whose = if *has_it { "it" } else { entry };
                format!("`{name}` is a field of each `{}`. Say whose: `{whose}.{name}`.", kind.about.name)
            }
            OtherSense::Owned(id) => {
                let (program, field) = (self.program, &self.program[*id]);
                let entry = match field.owner {
                    Owner::Entry(entry) => Some(entry),
                    Owner::Kind(kind) => program[kind].entries.first().copied(),
                    Owner::Sheet | Owner::EveryKind => None,
                };
                let whose = entry.map_or("SomeEntry", |entry| program[entry].about.name.as_str());
                let has_options = field.each_pick && entry.is_some_and(|entry| !program[entry].options.is_empty());
                let options = if has_options { "(…)" } else { "" };
                format!("That belongs to a pick. Say whose, as in `{whose}{options}.{} = …`.", field.about.name)
            }
            OtherSense::Level => ADD_LEVELS.into(),
            OtherSense::Nth => "`nth` stands only in a choice's `cost`.".into(),
            OtherSense::Copies => "Say whose: `it.copies` in a choice, or `SomeEntry.copies`.".into(),
            OtherSense::Action => {
                format!("`{name}` is an action, and has no value. An action or a test can do it: `do {name}(…)`.")
            }
            OtherSense::Function => {
                format!("`{name}` is a function. Give it its arguments in parentheses: `{name}(…)`.")
            }
        }
    }
}

/// Puts the suggestion before, or in the place of, the problem's help.
fn with_suggestion(problem: Problem, name: &str, suggestion: &Suggestion) -> Problem {
    let span = problem.span;
    let books = suggestion.books.first().map(|first| {
        let (verb, line) = if suggestion.books.len() == 1 { ("has", "the line") } else { ("have", "a line such as") };
        let holders = listing(&suggestion.books, "and");
        format!("{holders} {verb} `{name}`. If you mean that, add {line} `use {first}` at the top.")
    });
    match (&suggestion.meant, books) {
        (Some((meant, Confidence::NotEditable)), None) => problem.help(format!("Did you mean `{meant}`?")),
        (Some((meant, confidence)), None) => {
            with_edit(suggest::did_you_mean(problem, span, name, meant), meant, *confidence)
        }
        (Some((meant, confidence)), Some(books)) => {
            with_edit(problem.help(format!("Did you mean `{meant}`?\n{books}")), meant, *confidence)
        }
        (None, Some(books)) => {
            let help = std::iter::once(books).chain(problem.help.clone()).join("\n");
            problem.help(help)
        }
        (None, None) => problem,
    }
}

/// Adds the edit that writes `meant` at the problem's place.
fn with_edit(problem: Problem, meant: &str, confidence: Confidence) -> Problem {
    let span = problem.span;
    match confidence {
        Confidence::Certain => problem.certain_fix(span, meant),
        Confidence::Likely => problem.likely_fix(span, meant),
        Confidence::NotEditable => problem,
    }
}

fn instead_of_foreign(function: ForeignFunction) -> &'static str {
    match function {
        ForeignFunction::Length => "The length of a list is `count(list)`.",
        ForeignFunction::RoundDown => "`floor(…)` rounds down.",
        ForeignFunction::RoundUp => "`ceil(…)` rounds up.",
        ForeignFunction::Power => "Write `a ^ b`.",
        ForeignFunction::Average => "Write `sum(list) / count(list)`, or `.mean` after dice.",
        ForeignFunction::LookUp => "A table is looked up with brackets: `xp[level].total`.",
        ForeignFunction::If => "Write `if condition then a else b`.",
    }
}
